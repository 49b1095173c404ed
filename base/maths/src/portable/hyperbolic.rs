//! The hyperbolic functions and their inverses, in forms that stay accurate near zero.

use super::{copysign, exp, log, odd_series};
use crate::lanes::{Exact, Real};

/// `sinh` on [−1, 1]: a minimax fit, as an [`odd_series`].
const SINH: [f32; 3] = [0.166_667_16, 0.008_330_272_5, 0.000_203_730_87];

/// Past this, `tanh` rounds to 1.
const TANH_FLAT: f32 = 10.0;

/// Past this, `1 + x` rounds to `x`.
const DWARFS_ONE: f32 = (1 << 25) as f32;

/// The hyperbolic sine. Overflows where [`exp`] does.
#[inline(always)]
pub fn sinh<F: Real>(x: F) -> F {
    F::select(x.abs().lt(F::splat(1.0)), odd_series(x, SINH), (exp(x) - exp(-x)) * 0.5)
}

/// The hyperbolic cosine. Overflows where [`exp`] does.
#[inline(always)]
pub fn cosh<F: Real>(x: F) -> F {
    (exp(x) + exp(-x)) * 0.5
}

/// The hyperbolic tangent. Never overflows.
#[inline(always)]
pub fn tanh<F: Exact>(x: F) -> F {
    F::select(x.abs().gt(F::splat(TANH_FLAT)), copysign(F::splat(1.0), x), sinh(x) / cosh(x))
}

/// The inverse hyperbolic sine.
#[inline(always)]
pub fn asinh<F: Exact>(x: F) -> F {
    let (size, square) = (x.abs(), x * x);
    // √(x² + 1) − 1, without its cancellation or its overflow.
    let excess = square / ((square + 1.0).sqrt() + 1.0);
    copysign(log_1p(size + F::select(size.gt(F::splat(DWARFS_ONE)), size, excess)), x)
}

/// The inverse hyperbolic cosine. NaN below 1.
#[inline(always)]
pub fn acosh<F: Real>(x: F) -> F {
    let excess = x - 1.0;
    log_1p(excess + excess.sqrt() * (x + 1.0).sqrt())
}

/// The inverse hyperbolic tangent. NaN outside [−1, 1].
#[inline(always)]
pub fn atanh<F: Exact>(x: F) -> F {
    let size = x.abs();
    copysign(log_1p(size * 2.0 / (F::splat(1.0) - size)) * 0.5, x)
}

/// `log(1 + x)`, scaled to undo the rounding of the sum: Kahan's method.
#[inline(always)]
fn log_1p<F: Real>(x: F) -> F {
    let sum = x + 1.0;
    let kept = sum - 1.0;
    let correction = F::select(kept.eq(x), F::splat(1.0), x / kept);
    F::select(kept.eq(F::splat(0.0)), x, log(sum) * correction)
}
