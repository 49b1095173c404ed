//! Closed intervals, with the arithmetic of real numbers.
//!
//! Ends are `f64` and are not rounded outwards: every use adds `f32`-sized errors, 2²⁹ times larger.
//! No end is ever NaN. A large frame takes some billions of these operations, so all are inlined.

use std::ops::{Add, Div, Mul, Neg, Sub};

use twinpass_maths::lanes::each;

/// One unit in the last place of an `f32`, at most, relative to its value.
pub(super) const ULP: f64 = f32::EPSILON as f64;

/// One span for each channel of a texel.
pub(super) type Colour = [Span; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// Anything at all, NaN included.
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    #[inline(always)]
    pub fn new(low: f64, high: f64) -> Self {
        if low <= high { Self { low, high } } else { Self::ANY }
    }

    #[inline(always)]
    pub fn point(value: impl Into<f64>) -> Self {
        let value = value.into();
        Self::new(value, value)
    }

    #[inline(always)]
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value) || self == Self::ANY
    }

    #[inline(always)]
    pub fn middle(self) -> f64 {
        0.5 * (self.low + self.high)
    }

    #[inline(always)]
    pub fn radius(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The greatest absolute value.
    #[inline(always)]
    pub fn magnitude(self) -> f64 {
        greater(-self.low, self.high)
    }

    #[inline(always)]
    pub fn widened(self, by: f64) -> Self {
        Self::new(self.low - by, self.high + by)
    }

    /// Widened by this many last places of its own value.
    #[inline(always)]
    pub fn rounded(self, ulps: f64) -> Self {
        Self::new(self.low - self.low.abs() * ulps * ULP, self.high + self.high.abs() * ulps * ULP)
    }

    /// Widened to the nearest `f32`s, which hold any rounding of a value within it.
    #[inline(always)]
    pub fn in_floats(self) -> Self {
        let (low, high) = (self.low as f32, self.high as f32);
        Self::new(
            if f64::from(low) > self.low { low.next_down() } else { low }.into(),
            if f64::from(high) < self.high { high.next_up() } else { high }.into(),
        )
    }

    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self { low: lesser(self.low, other.low), high: greater(self.high, other.high) }
    }

    #[inline(always)]
    pub fn clamped(self, low: f64, high: f64) -> Self {
        Self {
            low: lesser(greater(self.low, low), high),
            high: lesser(greater(self.high, low), high),
        }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { low: greater(greater(self.low, -self.high), 0.0), high: self.magnitude() }
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        if self.contains(0.0) { Self::ANY } else { Self::new(1.0 / self.high, 1.0 / self.low) }
    }

    /// The image under a function that never falls.
    #[inline(always)]
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self::new(rising(self.low), rising(self.high))
    }
}

/// The least colour that holds both.
#[inline]
pub(super) fn hull(a: Colour, b: Colour) -> Colour {
    each(|part| a[part].hull(b[part]))
}

/// `f64::min`, in one instruction since it needn't mind a NaN.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl Neg for Span {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Add for Span {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

impl Sub for Span {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }
}

impl Mul for Span {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.low * other.low, self.low * other.high);
        let (c, d) = (self.high * other.low, self.high * other.high);
        if (a + b + c + d).is_nan() {
            return Self::ANY;
        }
        Self {
            low: lesser(lesser(a, c), lesser(b, d)),
            high: greater(greater(a, c), greater(b, d)),
        }
    }
}

impl Mul<f64> for Span {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        let (low, high) = (self.low * factor, self.high * factor);
        if (low + high).is_nan() {
            return Self::ANY;
        }
        Self { low: lesser(low, high), high: greater(low, high) }
    }
}

impl Div for Span {
    type Output = Self;
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        self.mul(other.recip())
    }
}
