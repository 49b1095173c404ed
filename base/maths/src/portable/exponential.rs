//! Powers and logarithms. Denormal arguments and results count as zero, as drivers may flush them.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::polynomial;
use crate::lanes::{Exact, Real, Word};

/// `(2^x − 1) / x` on [−½, ½]: a minimax fit.
const EXP2: [f32; 6] =
    [LN_2, 0.240_226_48, 0.055_503_324, 0.009_618_437, 0.001_339_887_5, 0.000_153_533_6];

/// `log2((1 + s) / (1 − s)) / s` in `s²`, for mantissas between √½ and √2: a minimax fit.
const LOG2: [f32; 4] = [2.0 * LOG2_E, 0.961_798_85, 0.576_713_6, 0.431_754_74];

/// Two to the power `x`. Exact at integers.
#[inline(always)]
pub fn exp2<F: Exact>(x: F) -> F {
    let (least, most) = (F::splat(-126.0), F::splat(128.0));
    let whole = x.clamp(least, most).round();
    let fraction = x - whole;
    let power = polynomial(fraction, EXP2) * fraction + 1.0;
    let scaled = F::from_bits(power.to_bits() + (whole.to_int() << 23));
    let beyond = F::select(x.lt(least), F::splat(0.0), x + f32::INFINITY);
    F::select(x.ge(least) & x.lt(most), scaled, beyond)
}

/// The binary logarithm. Exact at powers of two.
#[inline(always)]
pub fn log2<F: Exact>(x: F) -> F {
    let exponent = (x.to_bits() - FRAC_1_SQRT_2.to_bits()).shr_signed(23);
    let mantissa = F::from_bits(x.to_bits() - (exponent << 23));
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let logarithm = F::from_int(exponent) + s * polynomial(s * s, LOG2);

    let (least, infinity) = (F::splat(f32::MIN_POSITIVE), F::splat(f32::INFINITY));
    let beyond = F::select(x.eq(infinity), infinity, F::splat(f32::NAN));
    let beyond = F::select(x.abs().lt(least), -infinity, beyond);
    F::select(x.ge(least) & x.lt(infinity), logarithm, beyond)
}

/// `exp2(exponent · log2(base))`, as WGSL defines it: NaN for a negative base.
#[inline(always)]
pub fn pow<F: Real>(base: F, exponent: F) -> F {
    (exponent * base.log2()).exp2()
}

/// `e` to the power `x`. Rounding the exponent costs about `|x|` ULP, as WGSL allows.
#[inline(always)]
pub fn exp<F: Real>(x: F) -> F {
    (x * LOG2_E).exp2()
}

/// The natural logarithm.
#[inline(always)]
pub fn log<F: Real>(x: F) -> F {
    x.log2() * LN_2
}
