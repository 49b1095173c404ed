//! WGSL's float built-ins, each as one fixed sequence of correctly rounded operations.
//!
//! A Rust twin calls these and a pinned shader is lowered to them, so both get the same bits.
//! Each keeps within WGSL's accuracy bounds; the tests hold it to tighter ones.

mod conversion;
mod exponential;
mod geometry;
mod hyperbolic;
mod parts;
mod trigonometry;

pub use conversion::{
    from_f16, from_snorm, from_u32, from_unorm, to_f16, to_i32, to_snorm, to_u32, to_unorm,
};
pub use exponential::{exp, exp2, log, log2, pow};
pub use geometry::{determinant2, determinant3, determinant4};
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use parts::{ceil, copysign, frexp, ldexp, modf, remainder, sign, trunc};
pub use trigonometry::{acos, asin, atan, atan2, cos, degrees, radians, sin, tan};

use crate::lanes::Real;

/// `1 / √x`, by a true root and a true division.
#[inline(always)]
pub fn inverse_sqrt<F: Real>(x: F) -> F {
    x.sqrt().recip()
}

/// The linear blend, in the form that is exact at both ends.
#[inline(always)]
pub fn mix<F: Real>(from: F, to: F, weight: F) -> F {
    from * (F::splat(1.0) - weight) + to * weight
}

/// `x − floor(x)`, which unlike Rust's `fract` is never negative.
#[inline(always)]
pub fn fract<F: Real>(x: F) -> F {
    x - x.floor()
}

/// 1 from `edge` on, and 0 before it.
#[inline(always)]
pub fn step<F: Real>(edge: F, x: F) -> F {
    F::select(edge.le(x), F::splat(1.0), F::splat(0.0))
}

/// The Hermite step from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep<F: Real>(low: F, high: F, x: F) -> F {
    let t = ((x - low) / (high - low)).saturate();
    t * t * (F::splat(3.0) - t * 2.0)
}

/// `coefficients[0] + coefficients[1]·x + …`, by Horner's rule.
#[inline(always)]
pub(crate) fn polynomial<F: Real, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let mut sum = F::splat(coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

/// `x + coefficients[0]·x³ + coefficients[1]·x⁵ + …`. The leading term is added last, which keeps
/// the error of the rest below half an ULP or so.
#[inline(always)]
fn odd_series<F: Real, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let square = x * x;
    x + x * (square * polynomial(square, coefficients))
}
