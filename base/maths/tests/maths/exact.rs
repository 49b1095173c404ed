//! The built-ins that have one right answer.

use rstest::rstest;
use twinpass_maths::lanes::Bits;
use twinpass_maths::portable::*;

use crate::values::{Random, canonical, edge_values};

#[rstest]
#[case::ceil(ceil, f32::ceil)]
#[case::trunc(trunc, f32::trunc)]
#[case::whole(|x| modf(x).1, f32::trunc)]
#[case::fraction(|x| modf(x).0, f32::fract)]
#[case::sign(sign, |x| f32::from(i8::from(x > 0.0) - i8::from(x < 0.0)))]
#[case::copysign(|x| copysign(-3.0, x), |x| 3f32.copysign(x))]
#[case::step(|x| step(1.0, x), |x| f32::from(x >= 1.0))]
#[case::to_i32(|x| to_i32::<f32>(x).0 as i32 as f32, |x| (x as i32).min(0x7fff_ff80) as f32)]
#[case::to_u32(|x| to_u32::<f32>(x).0 as f32, |x| (x as u32).min(0xffff_ff00) as f32)]
#[case::from_u32(|x| from_u32(Bits(f32::to_bits(x))), |x| f32::to_bits(x) as f32)]
fn agrees_with_rust(#[case] function: fn(f32) -> f32, #[case] truth: fn(f32) -> f32) {
    for x in floats() {
        assert_eq!(canonical(function(x)), canonical(truth(x)), "at {x}");
    }
}

#[test]
fn remainders_take_the_sign_of_the_dividend() {
    let pairs = [(7.5, 2.0), (-7.5, 2.0), (7.5, -2.0), (1.0, 4.0), (6.0, 3.0)];
    assert_eq!(pairs.map(|(x, y)| remainder(x, y)), [1.5, -1.5, 1.5, 1.0, 0.0]);
}

#[test]
fn blends_meet_their_ends() {
    assert_eq!([0.0, 1.0].map(|weight| mix(0.1, 1e9, weight)), [0.1, 1e9]);
    let steps = [-9.0, 2.0, 3.0, 4.0, 6.0, 9.0].map(|x| smoothstep(2.0, 6.0, x));
    assert_eq!(steps, [0.0, 0.0, 0.156_25, 0.5, 1.0, 1.0]);
}

#[test]
fn frexp_splits_normal_floats_and_leaves_the_rest() {
    for x in floats() {
        let (fraction, Bits(exponent)) = frexp(x);
        let expected = if x.is_normal() { libm::frexpf(x) } else { (x, 0) };
        assert_eq!((canonical(fraction), exponent as i32), (canonical(expected.0), expected.1));
    }
}

#[test]
fn ldexp_is_exact_unless_its_result_is_denormal() {
    let exponents = (-300..300).chain([i32::MIN, i32::MAX]).cycle();
    for (x, exponent) in floats().zip(exponents) {
        let (found, expected) = (ldexp(x, Bits(exponent as u32)), libm::ldexpf(x, exponent));
        let tiny = found.abs().max(expected.abs()) < f32::MIN_POSITIVE;
        assert!(tiny || canonical(found) == canonical(expected), "{x} · 2^{exponent}");
    }
}

#[test]
fn every_half_is_decoded_and_is_the_nearest_up_to_each_midpoint() {
    // At the bits of infinity this gives 2¹⁶, which puts the point of overflow where IEEE 754 does.
    let value = |half: u32| match (half >> 10, (half & 0x3ff) as f32) {
        (0, mantissa) => libm::ldexpf(mantissa, -24),
        (exponent, mantissa) => libm::ldexpf(1024.0 + mantissa, exponent as i32 - 25),
    };
    for (sign_bit, sign) in [(0, 1.0), (0x8000, -1.0)] {
        for half in 0..0x7c00 {
            let (exact, middle) = (value(half), (value(half) + value(half + 1)) / 2.0);
            assert_eq!(from_f16::<f32>(Bits(half | sign_bit)).to_bits(), (exact * sign).to_bits());
            let found = [exact, middle.next_down(), middle, middle.next_up()];
            let expected = [half, half, half + half % 2, half + 1];
            assert_eq!(found.map(|x| to_f16(x * sign).0), expected.map(|half| half | sign_bit));
        }
        assert_eq!(from_f16::<f32>(to_f16(f32::MAX * sign)), f32::INFINITY * sign);
    }
    assert!(from_f16::<f32>(to_f16(f32::NAN)).is_nan());
}

#[rstest]
fn normalised_integers_survive_a_round_trip(#[values(8, 16)] bits: u32) {
    let (all, least) = ((1 << bits) - 1, 1 << (bits - 1));
    for channel in (0..=all).map(Bits) {
        assert_eq!(to_unorm(from_unorm::<f32>(channel, bits), bits), channel);
        // Two patterns stand for −1.
        let expected = channel + u32::from(channel.0 == least);
        assert_eq!(to_snorm(from_snorm::<f32>(channel, bits), bits), expected);
    }
    assert_eq!([-2.0, 0.5, 2.0].map(|x| to_unorm(x, bits).0), [0, least, all]);
    assert_eq!([-2.0, 0.0, 2.0].map(|x| to_snorm(x, bits).0), [least + 1, 0, least - 1]);
}

fn floats() -> impl Iterator<Item = f32> {
    let mut random = Random(2);
    let draw = move |_| [f32::from_bits(random.word()), random.between(-300.0, 300.0)];
    edge_values().into_iter().chain((0..20_000).flat_map(draw))
}
