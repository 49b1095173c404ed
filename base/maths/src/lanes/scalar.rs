//! One lane: the definition that the wider types must match.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::{Exact, Mask, Real, Word};
use crate::portable;

/// A `u32` whose arithmetic wraps in every build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits(pub u32);

macro_rules! operators {
    ($($operator:ident $method:ident $by:ident;)*) => {$(
        impl $operator for Bits {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$by(other.0))
            }
        }
        impl $operator<u32> for Bits {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: u32) -> Self {
                Self(self.0.$by(other))
            }
        }
    )*};
}

operators! {
    Add add wrapping_add;
    Sub sub wrapping_sub;
    Mul mul wrapping_mul;
    BitAnd bitand bitand;
    BitOr bitor bitor;
    BitXor bitxor bitxor;
    Shl shl wrapping_shl;
    Shr shr wrapping_shr;
}

impl Mask for bool {
    #[inline(always)]
    fn splat(value: bool) -> Self {
        value
    }
    #[inline(always)]
    fn any(self) -> bool {
        self
    }
}

impl Word for Bits {
    type Mask = bool;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(value)
    }
    #[inline(always)]
    fn shr_signed(self, count: u32) -> Self {
        Self((self.0 as i32 >> count) as u32)
    }
    #[inline(always)]
    fn shr_each(self, counts: Self) -> Self {
        self >> counts
    }
    #[inline(always)]
    fn lt(self, other: Self) -> bool {
        (self.0 as i32) < other.0 as i32
    }
    #[inline(always)]
    fn eq(self, other: Self) -> bool {
        self == other
    }
    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

impl Real for f32 {
    type Mask = bool;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        self.sqrt()
    }
    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn floor(self) -> Self {
        self.floor()
    }
    #[inline(always)]
    fn exp2(self) -> Self {
        portable::exp2(self)
    }
    #[inline(always)]
    fn log2(self) -> Self {
        portable::log2(self)
    }
    #[inline(always)]
    fn lt(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn le(self, other: Self) -> bool {
        self <= other
    }
    #[inline(always)]
    fn eq(self, other: Self) -> bool {
        self == other
    }
    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

impl Exact for f32 {
    type Word = Bits;

    #[inline(always)]
    fn to_bits(self) -> Bits {
        Bits(self.to_bits())
    }
    #[inline(always)]
    fn from_bits(bits: Bits) -> Self {
        Self::from_bits(bits.0)
    }
    #[inline(always)]
    fn round(self) -> Self {
        self.round_ties_even()
    }
    #[inline(always)]
    fn to_int(self) -> Bits {
        Bits(self as i32 as u32)
    }
    #[inline(always)]
    fn from_int(int: Bits) -> Self {
        int.0 as i32 as f32
    }
}
