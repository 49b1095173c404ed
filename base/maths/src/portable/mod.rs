//! WGSL's scalar built-ins, each as one fixed sequence of correctly rounded operations.
//!
//! A Rust twin calls these and a pinned shader is lowered to them, so both get the same bits.

mod exponential;

pub use exponential::{exp2, log2, pow};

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
