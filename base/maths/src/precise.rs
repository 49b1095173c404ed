//! Numbers with more than an `f32`'s 24 bits, and the same interface over a plain one.
//!
//! A [`Double`] is the unevaluated sum of two `f32`s, and keeps about 46 bits. Its operations are
//! Dekker's and Knuth's, which need only that each `f32` sum and product is rounded to nearest.
//! The WGSL twin is `gpu/shaders/double.wgsl`.

use std::ops::{Add, Mul, Neg, Sub};

use crate::lanes::{Bits, Exact, Mask, Word};

/// What a formula needs of its numbers to be run at any precision. There is no division and no
/// root, since drivers only approximate those.
pub trait Precise:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// The integer type with the same lanes.
    type Word: Word;

    /// `value` in every lane.
    fn real(value: f32) -> Self;
    /// A signed integer, which a plain `f32` may round.
    fn from_whole(whole: Self::Word) -> Self;
    /// The product with a power of two, given by its bits as an `f32`. It is exact, and cheap.
    fn scaled(self, power: Self::Word) -> Self;
    /// A whole number, and what is left: from 0 to 1, or outside that by the last place.
    fn parts(self) -> (Self::Word, Self);
    /// `self` where `gate` is above zero, and zero elsewhere.
    fn if_positive(self, gate: Self) -> Self;
    /// Whether any lane is above zero.
    fn is_positive(self) -> bool;
    /// The magnitude.
    fn magnitude(self) -> Self;

    /// The greater of `self` and zero.
    #[inline(always)]
    fn positive(self) -> Self {
        self.if_positive(self)
    }

    /// `self`, kept between 0 and 1.
    #[inline(always)]
    fn saturated(self) -> Self {
        Self::real(1.0) - (Self::real(1.0) - self.positive()).positive()
    }
}

/// A double-float: `high` is the `f32` nearest to the sum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct Double<F> {
    pub high: F,
    pub low: F,
}

/// A plain `f32` in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Single<F>(pub F);

/// The twelve low bits of a significand or an integer. The product of two such halves is exact.
const LOW_BITS: u32 = 0xfff;

impl Double<f32> {
    /// The nearest to `value`.
    pub fn nearest(value: f64) -> Self {
        let high = value as f32;
        Self { high, low: (value - f64::from(high)) as f32 }
    }
}

/// A sum, with all that rounding it loses.
#[inline(always)]
fn two_sum<F: Exact>(a: F, b: F) -> Double<F> {
    let high = a + b;
    let of_b = high - a;
    Double { high, low: (a - (high - of_b)) + (b - of_b) }
}

/// The same, if `large` has the greater exponent or is zero.
#[inline(always)]
fn ordered_sum<F: Exact>(large: F, small: F) -> Double<F> {
    let high = large + small;
    Double { high, low: small - (high - large) }
}

#[inline(always)]
fn halves<F: Exact>(value: F) -> Double<F> {
    let high = F::from_bits(value.to_bits() & !LOW_BITS);
    Double { high, low: value - high }
}

impl<F: Exact> Add for Double<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = two_sum(self.high, other.high);
        ordered_sum(sum.high, sum.low + (self.low + other.low))
    }
}

impl<F: Exact> Sub for Double<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<F: Exact> Mul for Double<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (high, a, b) = (self.high * other.high, halves(self.high), halves(other.high));
        let lost = a.high * b.high - high + a.high * b.low + a.low * b.high + a.low * b.low;
        ordered_sum(high, lost + (self.high * other.low + self.low * other.high))
    }
}

impl<F: Exact> Neg for Double<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl<F: Exact> Precise for Double<F> {
    type Word = F::Word;

    #[inline(always)]
    fn real(value: f32) -> Self {
        Self { high: F::splat(value), low: F::splat(0.0) }
    }

    #[inline(always)]
    fn from_whole(whole: F::Word) -> Self {
        ordered_sum(F::from_int(whole & !LOW_BITS), F::from_int(whole & LOW_BITS))
    }

    #[inline(always)]
    fn scaled(self, power: F::Word) -> Self {
        Self { high: self.high * F::from_bits(power), low: self.low * F::from_bits(power) }
    }

    #[inline(always)]
    fn parts(self) -> (F::Word, Self) {
        // Above 2²⁴, the low half has a whole part of its own.
        let (most, zero) = (self.high.floor(), F::splat(0.0));
        let rest = self - Self { high: most, low: zero };
        let more = rest.high.floor();
        (most.to_int() + more.to_int(), rest - Self { high: more, low: zero })
    }

    #[inline(always)]
    fn if_positive(self, gate: Self) -> Self {
        let (is_open, zero) = (gate.high.gt(F::splat(0.0)), F::splat(0.0));
        Self { high: F::select(is_open, self.high, zero), low: F::select(is_open, self.low, zero) }
    }

    #[inline(always)]
    fn is_positive(self) -> bool {
        self.high.gt(F::splat(0.0)).any()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        let is_negative = self.high.lt(F::splat(0.0));
        let (high, low) = (self.high, self.low);
        Self { high: F::select(is_negative, -high, high), low: F::select(is_negative, -low, low) }
    }
}

macro_rules! single {
    ($($operator:ident $method:ident)*) => {$(
        impl<F: Exact> $operator for Single<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
single!(Add add Sub sub Mul mul);

impl<F: Exact> Neg for Single<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<F> From<Double<F>> for Single<F> {
    #[inline(always)]
    fn from(value: Double<F>) -> Self {
        Self(value.high)
    }
}

impl<F: Exact> Precise for Single<F> {
    type Word = F::Word;

    #[inline(always)]
    fn real(value: f32) -> Self {
        Self(F::splat(value))
    }

    #[inline(always)]
    fn from_whole(whole: F::Word) -> Self {
        Self(F::from_int(whole))
    }

    #[inline(always)]
    fn scaled(self, power: F::Word) -> Self {
        Self(self.0 * F::from_bits(power))
    }

    #[inline(always)]
    fn parts(self) -> (F::Word, Self) {
        let whole = self.0.floor();
        (whole.to_int(), Self(self.0 - whole))
    }

    #[inline(always)]
    fn if_positive(self, gate: Self) -> Self {
        Self(F::select(gate.0.gt(F::splat(0.0)), self.0, F::splat(0.0)))
    }

    #[inline(always)]
    fn is_positive(self) -> bool {
        self.0.gt(F::splat(0.0)).any()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self(self.0.abs())
    }
}

impl Precise for f64 {
    type Word = Bits;

    #[inline(always)]
    fn real(value: f32) -> Self {
        value.into()
    }

    #[inline(always)]
    fn from_whole(whole: Bits) -> Self {
        (whole.0 as i32).into()
    }

    #[inline(always)]
    fn scaled(self, power: Bits) -> Self {
        self * Self::from(f32::from_bits(power.0))
    }

    #[inline(always)]
    fn parts(self) -> (Bits, Self) {
        // Not `floor`, which is a call where the CPU's baseline lacks it.
        let whole = self as i32 - i32::from(self < Self::from(self as i32));
        (Bits(whole as u32), self - Self::from(whole))
    }

    #[inline(always)]
    fn if_positive(self, gate: Self) -> Self {
        if gate > 0.0 { self } else { 0.0 }
    }

    #[inline(always)]
    fn is_positive(self) -> bool {
        self > 0.0
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
}
