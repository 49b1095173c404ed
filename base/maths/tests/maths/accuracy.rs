//! The transcendental built-ins against `f64`. Every bound here implies WGSL's.

use std::f32::consts::PI;

use rstest::rstest;
use twinpass_maths::portable::*;

use crate::values::{Random, canonical};

const SAMPLES: usize = 100_000;
const INFINITY: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

/// Rounding the exponent adds `|x|` ULP or so to `exp` and its kin: WGSL allows `3 + 2|x|`.
#[rstest]
#[case::exp2(exp2, libm::exp2, [-126.0, 126.0], 2.0, 0.0)]
#[case::exp2(exp2, libm::exp2, [126.0, 128f32.next_down()], 2.0, 0.0)]
#[case::exp(exp, libm::exp, [-87.0, 87.0], 2.0, 1.3)]
#[case::log2(log2, libm::log2, [f32::MIN_POSITIVE, 0.5], 1.5, 0.0)]
#[case::log2(log2, libm::log2, [0.5, 2.0], 4.0, 0.0)]
#[case::log2(log2, libm::log2, [2.0, f32::MAX], 1.5, 0.0)]
#[case::log(log, libm::log, [f32::MIN_POSITIVE, 0.5], 2.0, 0.0)]
#[case::log(log, libm::log, [0.5, 2.0], 4.0, 0.0)]
#[case::log(log, libm::log, [2.0, f32::MAX], 2.0, 0.0)]
#[case::inverse_sqrt(inverse_sqrt, |x| 1.0 / f64::sqrt(x), [f32::MIN_POSITIVE, f32::MAX], 1.5, 0.0)]
#[case::sin(sin, libm::sin, [-PI, PI], 2.0, 0.0)]
#[case::cos(cos, libm::cos, [-PI, PI], 2.0, 0.0)]
#[case::tan(tan, libm::tan, [-PI, PI], 4.0, 0.0)]
#[case::asin(asin, libm::asin, [-1.0, 1.0], 4.0, 0.0)]
#[case::acos(acos, libm::acos, [-1.0, 1.0], 4.0, 0.0)]
#[case::atan(atan, libm::atan, [-4.0, 4.0], 3.0, 0.0)]
#[case::atan(atan, libm::atan, [-f32::MAX, f32::MAX], 3.0, 0.0)]
#[case::sinh(sinh, libm::sinh, [-88.0, 88.0], 2.0, 1.3)]
#[case::cosh(cosh, libm::cosh, [-88.0, 88.0], 2.0, 1.3)]
#[case::tanh(tanh, libm::tanh, [-12.0, 12.0], 4.0, 0.0)]
#[case::tanh(tanh, libm::tanh, [-f32::MAX, f32::MAX], 4.0, 0.0)]
#[case::asinh(asinh, libm::asinh, [-4.0, 4.0], 6.0, 0.0)]
#[case::asinh(asinh, libm::asinh, [-1e38, 1e38], 6.0, 0.0)]
#[case::acosh(acosh, libm::acosh, [1.0, 2.0], 6.0, 0.0)]
#[case::acosh(acosh, libm::acosh, [2.0, 1e38], 3.0, 0.0)]
#[case::atanh(atanh, libm::atanh, [-1f32.next_down(), 1f32.next_down()], 6.0, 0.0)]
#[case::radians(radians, f64::to_radians, [-1e30, 1e30], 1.5, 0.0)]
#[case::degrees(degrees, f64::to_degrees, [-1e30, 1e30], 1.5, 0.0)]
fn within_ulps(
    #[case] function: fn(f32) -> f32,
    #[case] truth: fn(f64) -> f64,
    #[case] range: [f32; 2],
    #[case] ulps: f64,
    #[case] ulps_per_unit: f64,
) {
    for x in arguments(range) {
        let error = ulps_between(function(x), truth(x.into()));
        assert!(error <= ulps + ulps_per_unit * f64::from(x.abs()), "{error} ULP at {x}");
    }
}

#[rstest]
#[case::sin(sin, libm::sin)]
#[case::cos(cos, libm::cos)]
fn waves_hold_for_a_thousand_turns_and_stay_bounded(
    #[case] function: fn(f32) -> f32,
    #[case] truth: fn(f64) -> f64,
) {
    for x in arguments([-2000.0 * PI, 2000.0 * PI]) {
        let error = (f64::from(function(x)) - truth(x.into())).abs();
        assert!(error <= f32::EPSILON.into(), "{error} at {x}");
    }
    for x in arguments([-f32::MAX, f32::MAX]) {
        assert!(function(x).abs() <= 1.0, "{} at {x}", function(x));
    }
}

#[test]
fn atan2_holds_in_every_quadrant() {
    for (y, x) in arguments([-1e3, 1e3]).zip(arguments([-1.0, 1.0]).skip(5)) {
        let truth = libm::atan2(y.into(), x.into());
        let error = ulps_between(atan2(y, x), truth);
        assert!(error <= 3.0, "{error} ULP at ({x}, {y})");
    }
}

#[test]
fn pow_inherits_only_the_error_of_its_exponent() {
    for (base, exponent) in arguments([1e-3, 1e3]).zip(arguments([-10.0, 10.0]).skip(5)) {
        let truth = libm::pow(base.into(), exponent.into());
        let error = ulps_between(pow(base, exponent), truth);
        assert!(error <= 2.0 + 3.0 * libm::log2(truth).abs(), "{error} ULP at {base}^{exponent}");
    }
}

#[test]
fn powers_of_two_are_exact() {
    for exponent in -126..=127 {
        let power = libm::ldexpf(1.0, exponent);
        assert_eq!((exp2(exponent as f32), log2(power)), (power, exponent as f32));
    }
}

#[rstest]
#[case::exp2(exp2, &[(-INFINITY, 0.0), (-126.5, 0.0), (128.0, INFINITY), (INFINITY, INFINITY)])]
#[case::log2(log2, &[(0.0, -INFINITY), (1e-40, -INFINITY), (-1.0, NAN), (INFINITY, INFINITY)])]
#[case::exp(exp, &[(0.0, 1.0), (-100.0, 0.0), (100.0, INFINITY)])]
#[case::log(log, &[(1.0, 0.0), (0.0, -INFINITY), (-1.0, NAN)])]
#[case::sin(sin, &[(0.0, 0.0), (PI / 2.0, 1.0), (INFINITY, NAN)])]
#[case::cos(cos, &[(0.0, 1.0), (PI, -1.0), (-INFINITY, NAN)])]
#[case::asin(asin, &[(0.0, 0.0), (-1.0, -PI / 2.0), (1.001, NAN)])]
#[case::acos(acos, &[(1.0, 0.0), (-1.0, PI), (-1.001, NAN)])]
#[case::atan(atan, &[(-0.0, -0.0), (-INFINITY, -PI / 2.0)])]
#[case::atan2(|x| atan2(0.0, x), &[(0.0, 0.0), (-1.0, PI)])]
#[case::sinh(sinh, &[(0.0, 0.0), (-100.0, -INFINITY)])]
#[case::cosh(cosh, &[(0.0, 1.0), (-100.0, INFINITY)])]
#[case::tanh(tanh, &[(0.0, 0.0), (100.0, 1.0), (-INFINITY, -1.0)])]
#[case::asinh(asinh, &[(0.0, 0.0), (-INFINITY, -INFINITY)])]
#[case::acosh(acosh, &[(1.0, 0.0), (0.999, NAN), (-1e20, NAN), (INFINITY, INFINITY)])]
#[case::atanh(atanh, &[(0.0, 0.0), (-1.0, -INFINITY), (1.001, NAN), (1e20, NAN)])]
fn special_values(#[case] function: fn(f32) -> f32, #[case] pairs: &[(f32, f32)]) {
    for &(x, expected) in pairs.iter().chain(&[(NAN, NAN)]) {
        assert_eq!(canonical(function(x)), canonical(expected), "{} at {x}", function(x));
    }
}

/// The ends of a range, then values from it: half of them evenly spread, and half evenly over the
/// bit patterns, which reaches every binade.
fn arguments([low, high]: [f32; 2]) -> impl Iterator<Item = f32> {
    let mut random = Random(1);
    let (least, most) = (low.max(1e-30).to_bits(), high.to_bits());
    let draw = move |_| {
        let even = random.between(low, high);
        [even, f32::from_bits(least + random.word() % (most - least)).copysign(even)]
    };
    [low, high].into_iter().chain((0..SAMPLES / 2).flat_map(draw))
}

fn ulps_between(found: f32, truth: f64) -> f64 {
    let binade = libm::ilogb(truth).max(-126);
    libm::ldexp((f64::from(found) - truth).abs(), 23 - binade)
}
