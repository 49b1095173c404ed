//! The circular functions and their inverses, in radians.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::{copysign, odd_series, polynomial};
use crate::lanes::{Exact, Real};

/// π/2 as a sum, after Cody and Waite. The first two terms have at most 12 bits, so their products
/// with fewer than 4,096 quarter turns are exact.
const QUARTER_TURN: [f32; 3] = [1.570_312_5, 0.000_483_870_5, -4.371_139e-8];

/// `sin` on [−0.8, 0.8]: a minimax fit, as an [`odd_series`].
const SIN: [f32; 3] = [-0.166_666_54, 0.008_332_095, -0.000_195_055_4];

/// `cos` on [−0.8, 0.8], in `x²`: a minimax fit.
const COS: [f32; 5] = [1.0, -0.5, 0.041_666_64, -0.001_388_713, 2.441_208e-5];

/// `atan` on [−1, 1]: a minimax fit, as an [`odd_series`].
const ATAN: [f32; 8] = [
    -0.333_331_53,
    0.199_937_69,
    -0.142_110_24,
    0.106_658_93,
    -0.075_519_934,
    0.043_209_426,
    -0.016_366_52,
    0.002_920_359_8,
];

/// The sine. Accurate up to 1,000 turns, and within [−1, 1] for every finite `x`.
#[inline(always)]
pub fn sin<F: Exact>(x: F) -> F {
    let (quarters, rest) = reduce(x);
    turned_sine(quarters, rest)
}

/// The cosine, over the same range as [`sin`].
#[inline(always)]
pub fn cos<F: Exact>(x: F) -> F {
    let (quarters, rest) = reduce(x);
    turned_sine(quarters + 1.0, rest)
}

/// The tangent, over the same range as [`sin`].
#[inline(always)]
pub fn tan<F: Exact>(x: F) -> F {
    sin(x) / cos(x)
}

/// The angle of the point (`x`, `y`), in [−π, π]. Zero at the origin.
#[inline(always)]
pub fn atan2<F: Exact>(y: F, x: F) -> F {
    let (rise, run, zero) = (y.abs(), x.abs(), F::splat(0.0));
    let steep = rise.gt(run);
    let slope = F::select(steep, run, rise) / F::select(steep, rise, run);
    let angle = odd_series(F::select((rise + run).eq(zero), zero, slope), ATAN);
    let angle = F::select(steep, F::splat(FRAC_PI_2) - angle, angle);
    copysign(F::select(x.lt(zero), F::splat(PI) - angle, angle), y)
}

/// The inverse tangent.
#[inline(always)]
pub fn atan<F: Exact>(x: F) -> F {
    atan2(x, F::splat(1.0))
}

/// The inverse sine. NaN outside [−1, 1].
#[inline(always)]
pub fn asin<F: Exact>(x: F) -> F {
    atan2(x, other_leg(x))
}

/// The inverse cosine. NaN outside [−1, 1].
#[inline(always)]
pub fn acos<F: Exact>(x: F) -> F {
    atan2(other_leg(x), x)
}

/// Converts from degrees.
#[inline(always)]
pub fn radians<F: Real>(degrees: F) -> F {
    degrees * const { 1f32.to_radians() }
}

/// Converts from radians.
#[inline(always)]
pub fn degrees<F: Real>(radians: F) -> F {
    radians * const { 1f32.to_degrees() }
}

/// Splits an angle into whole quarter turns and at most an eighth of a turn.
#[inline(always)]
fn reduce<F: Exact>(x: F) -> (F, F) {
    let quarters = (x * FRAC_2_PI).round();
    let [high, middle, low] = QUARTER_TURN;
    let rest = x - quarters * high - quarters * middle - quarters * low;
    // Of a huge angle only rounding error is left, and that must not leave the fits' range.
    (quarters, F::select(rest.abs().gt(F::splat(1.0)), F::splat(0.0), rest))
}

/// `sin(quarters · π/2 + rest)`.
#[inline(always)]
fn turned_sine<F: Real>(quarters: F, rest: F) -> F {
    let quadrant = quarters - (quarters * 0.25).floor() * 4.0;
    let odd = quadrant.eq(F::splat(1.0)) | quadrant.eq(F::splat(3.0));
    let value = F::select(odd, polynomial(rest * rest, COS), odd_series(rest, SIN));
    F::select(quadrant.ge(F::splat(2.0)), -value, value)
}

/// `√(1 − x²)`, in the form that doesn't cancel near ±1.
#[inline(always)]
fn other_leg<F: Real>(x: F) -> F {
    ((F::splat(1.0) - x) * (x + 1.0)).sqrt()
}
