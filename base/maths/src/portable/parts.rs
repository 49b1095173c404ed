//! Taking a float apart: its sign, its whole part and its exponent.

use crate::lanes::{Exact, Real, Word};

const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = 0xff << 23;

/// The magnitude of `x` with the sign bit of `sign`.
#[inline(always)]
pub fn copysign<F: Exact>(x: F, sign: F) -> F {
    F::from_bits(x.to_bits() & !SIGN | sign.to_bits() & SIGN)
}

/// 1, 0 or −1. Unlike Rust's `signum`, it gives +0 for either zero and for NaN.
#[inline(always)]
pub fn sign<F: Real>(x: F) -> F {
    let zero = F::splat(0.0);
    F::select(x.gt(zero), F::splat(1.0), F::select(x.lt(zero), F::splat(-1.0), zero))
}

/// The nearest integer at or above.
#[inline(always)]
pub fn ceil<F: Real>(x: F) -> F {
    -(-x).floor()
}

/// The nearest integer towards zero.
#[inline(always)]
pub fn trunc<F: Real>(x: F) -> F {
    F::select(x.lt(F::splat(0.0)), ceil(x), x.floor())
}

/// WGSL's `x % y`, which is `x − y · trunc(x / y)` and so, unlike Rust's, not exact.
#[inline(always)]
pub fn remainder<F: Real>(x: F, y: F) -> F {
    x - y * trunc(x / y)
}

/// The fractional part and the whole part, neither with a sign opposite to that of `x`.
#[inline(always)]
pub fn modf<F: Real>(x: F) -> (F, F) {
    let whole = trunc(x);
    (x - whole, whole)
}

/// A fraction with a magnitude in [½, 1), and the power of two that scales it to `x`. Zeros,
/// denormals, infinities and NaN come back as they are, with an exponent of zero.
#[inline(always)]
pub fn frexp<F: Exact>(x: F) -> (F, F::Word) {
    let (field, zero) = (x.to_bits() & EXPONENT, F::Word::splat(0));
    let special = field.eq(zero) | field.eq(F::Word::splat(EXPONENT));
    let exponent = F::Word::select(special, zero, (field >> 23) - 126);
    (F::from_bits(x.to_bits() - (exponent << 23)), exponent)
}

/// `x` times two to the power of a signed `exponent`.
#[inline(always)]
pub fn ldexp<F: Exact>(mut x: F, mut exponent: F::Word) -> F {
    // Three factors, each a normal float, are enough to take any float out of range.
    for _ in 0..3 {
        let step = exponent.max(F::Word::splat(-126i32 as u32)).min(F::Word::splat(127));
        x = x * F::from_bits((step + 127) << 23);
        exponent = exponent - step;
    }
    x
}
