//! Conversions between `f32` and integers, normalised integers and halves.
//!
//! A value narrower than a word lies in its low bits, with zeros above.

use super::copysign;
use crate::lanes::{Exact, Word};

const TWO_31: f32 = (1u32 << 31) as f32;

/// The difference between the exponent biases of an `f32` and a half, in an `f32`'s bits.
const REBIAS: u32 = (127 - 15) << 23;
/// How many more bits of mantissa an `f32` has than a half.
const DROPPED: u32 = 13;
const HALF_SIGN: u32 = 0x8000;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const HALF_LEAST_NORMAL: u32 = 0x0400;
/// The spacing of subnormal halves.
const HALF_QUANTUM: f32 = 1.0 / (1 << 24) as f32;

/// WGSL's `i32(x)`: truncates, and saturates at the last integers that an `f32` holds. NaN gives 0.
#[inline(always)]
pub fn to_i32<F: Exact>(x: F) -> F::Word {
    let clamped = x.clamp(F::splat(-TWO_31), F::splat(TWO_31.next_down()));
    F::select(x.eq(x), clamped, F::splat(0.0)).to_int()
}

/// WGSL's `u32(x)`, by the rules of [`to_i32`].
#[inline(always)]
pub fn to_u32<F: Exact>(x: F) -> F::Word {
    let x = x.clamp(F::splat(0.0), F::splat((2.0 * TWO_31).next_down()));
    // Less 2³², the upper half of the range has the same bits as a signed integer.
    F::select(x.lt(F::splat(TWO_31)), x, x - 2.0 * TWO_31).to_int()
}

/// The float nearest to an unsigned integer.
#[inline(always)]
pub fn from_u32<F: Exact>(int: F::Word) -> F {
    F::from_int(int >> 16) * 65536.0 + F::from_int(int & 0xffff)
}

/// One channel of `pack4x8unorm` or `pack2x16unorm`, `bits` wide.
#[inline(always)]
pub fn to_unorm<F: Exact>(x: F, bits: u32) -> F::Word {
    (x.saturate() * ones(bits) as f32 + 0.5).floor().to_int()
}

/// One channel of `pack4x8snorm` or `pack2x16snorm`, `bits` wide.
#[inline(always)]
pub fn to_snorm<F: Exact>(x: F, bits: u32) -> F::Word {
    let x = x.clamp(F::splat(-1.0), F::splat(1.0));
    (x * ones(bits - 1) as f32 + 0.5).floor().to_int() & ones(bits)
}

/// The inverse of [`to_unorm`].
#[inline(always)]
pub fn from_unorm<F: Exact>(channel: F::Word, bits: u32) -> F {
    F::from_int(channel) / ones(bits) as f32
}

/// The inverse of [`to_snorm`].
#[inline(always)]
pub fn from_snorm<F: Exact>(channel: F::Word, bits: u32) -> F {
    let signed = (channel << (32 - bits)).shr_signed(32 - bits);
    (F::from_int(signed) / ones(bits - 1) as f32).max(F::splat(-1.0))
}

/// The nearest half, ties to even.
#[inline(always)]
pub fn to_f16<F: Exact>(x: F) -> F::Word {
    let (size, word) = (x.abs(), F::Word::splat);
    let bits = size.to_bits();
    let rounded = (bits - REBIAS + ones(DROPPED - 1) + (bits >> DROPPED & 1)) >> DROPPED;
    let quanta = (size * (1.0 / HALF_QUANTUM)).min(F::splat(HALF_LEAST_NORMAL as f32));
    let quanta = quanta.round().to_int();
    let subnormal = size.lt(F::splat(HALF_LEAST_NORMAL as f32 * HALF_QUANTUM));
    let half = F::Word::select(subnormal, quanta, rounded.min(word(HALF_INFINITY)));
    F::Word::select(x.eq(x), half | x.to_bits() >> 16 & HALF_SIGN, word(HALF_NAN))
}

/// The value of a half.
#[inline(always)]
pub fn from_f16<F: Exact>(half: F::Word) -> F {
    let (size, word) = (half & !HALF_SIGN, F::Word::splat);
    let rebias = F::Word::select(size.lt(word(HALF_INFINITY)), word(REBIAS), word(2 * REBIAS));
    let normal = F::from_bits((size << DROPPED) + rebias);
    let subnormal = F::from_int(size) * HALF_QUANTUM;
    let value = F::select(size.lt(word(HALF_LEAST_NORMAL)), subnormal, normal);
    copysign(value, F::from_bits(half << 16))
}

const fn ones(bits: u32) -> u32 {
    (1 << bits) - 1
}
