//! Closed intervals, with the arithmetic of real numbers.
//!
//! Ends are `f64` and are not rounded outwards: every use adds `f32`-sized errors, 2²⁹ times larger.

use std::ops::{Add, Div, Mul, Neg, Sub};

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

    pub fn new(low: f64, high: f64) -> Self {
        if low <= high { Self { low, high } } else { Self::ANY }
    }

    pub fn point(value: impl Into<f64>) -> Self {
        let value = value.into();
        Self::new(value, value)
    }

    pub fn contains(self, value: f64) -> bool {
        self == Self::ANY || (self.low..=self.high).contains(&value)
    }

    pub fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }

    pub fn radius(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The greatest absolute value.
    pub fn magnitude(self) -> f64 {
        (-self.low).max(self.high)
    }

    pub fn widened(self, by: f64) -> Self {
        Self::new(self.low - by, self.high + by)
    }

    /// Widened by this many last places of its own value.
    pub fn rounded(self, ulps: f64) -> Self {
        Self::new(self.low - self.low.abs() * ulps * ULP, self.high + self.high.abs() * ulps * ULP)
    }

    /// Widened to the nearest `f32`s, which hold any rounding of a value within it.
    pub fn in_floats(self) -> Self {
        let (low, high) = (self.low as f32, self.high as f32);
        Self::new(
            if f64::from(low) > self.low { low.next_down() } else { low }.into(),
            if f64::from(high) < self.high { high.next_up() } else { high }.into(),
        )
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn clamped(self, low: f64, high: f64) -> Self {
        self.map(|end| end.clamp(low, high))
    }

    pub fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.magnitude() }
    }

    /// The image under a function that never falls.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self::new(rising(self.low), rising(self.high))
    }
}

/// The least colour that holds both.
pub(super) fn hull(a: Colour, b: Colour) -> Colour {
    std::array::from_fn(|part| a[part].hull(b[part]))
}

impl Neg for Span {
    type Output = Self;
    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Add for Span {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

impl Sub for Span {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }
}

impl Mul for Span {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.low * other.low, self.low * other.high);
        let (c, d) = (self.high * other.low, self.high * other.high);
        if (a + b + c + d).is_nan() {
            return Self::ANY;
        }
        Self { low: a.min(b).min(c.min(d)), high: a.max(b).max(c.max(d)) }
    }
}

impl Mul<f64> for Span {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        let (low, high) = (self.low * factor, self.high * factor);
        if factor < 0.0 { Self::new(high, low) } else { Self::new(low, high) }
    }
}

impl Div for Span {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        if other.contains(0.0) {
            Self::ANY
        } else {
            self * Self::new(1.0 / other.high, 1.0 / other.low)
        }
    }
}
