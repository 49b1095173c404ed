//! Four scalars side by side: the least that can take a derivative.
//!
//! Its methods need no instruction set, so they aren't `#[inline(always)]`. The compiler then
//! simplifies each once, and not again wherever a shader calls it.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::{Bits, Exact, Mask, Packed, Real, Word, four};
use crate::portable;

/// One value for each pixel of a 2×2 quad, in reading order, computed one at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad<T = f32>(pub [T; 4]);

impl<T: Copy> Quad<T> {
    #[inline]
    fn map<U: Copy>(self, operation: impl Fn(T) -> U) -> Quad<U> {
        Quad(four(|lane| operation(self.0[lane])))
    }

    #[inline]
    fn zip<U: Copy>(self, other: Self, operation: impl Fn(T, T) -> U) -> Quad<U> {
        Quad(four(|lane| operation(self.0[lane], other.0[lane])))
    }

    #[inline]
    fn pick(mask: Quad<bool>, yes: Self, no: Self) -> Self {
        Quad(four(|lane| if mask.0[lane] { yes.0[lane] } else { no.0[lane] }))
    }
}

macro_rules! operators {
    ($lane:ty $(, and $uniform:ty)?:) => {};
    ($lane:ty $(, and $uniform:ty)?: $operator:ident $method:ident $($rest:tt)*) => {
        impl $operator for Quad<$lane> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                self.zip(other, <$lane>::$method)
            }
        }
        $(impl $operator<$uniform> for Quad<$lane> {
            type Output = Self;
            #[inline]
            fn $method(self, other: $uniform) -> Self {
                self.map(|lane| lane.$method(other))
            }
        })?
        operators!($lane $(, and $uniform)?: $($rest)*);
    };
}

operators!(f32, and f32: Add add Sub sub Mul mul Div div);
operators!(Bits, and u32: Add add Sub sub Mul mul BitAnd bitand BitOr bitor BitXor bitxor Shl shl Shr shr);
operators!(bool: BitAnd bitand BitOr bitor);

impl Neg for Quad {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Not for Quad<bool> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        self.map(Not::not)
    }
}

impl Mask for Quad<bool> {
    #[inline]
    fn splat(value: bool) -> Self {
        Self([value; 4])
    }
    #[inline]
    fn any(self) -> bool {
        self.0 != [false; 4]
    }
}

impl Word for Quad<Bits> {
    type Mask = Quad<bool>;

    #[inline]
    fn splat(value: u32) -> Self {
        Self([Bits(value); 4])
    }
    #[inline]
    fn shr_signed(self, count: u32) -> Self {
        self.map(|lane| lane.shr_signed(count))
    }
    #[inline]
    fn shr_each(self, counts: Self) -> Self {
        self >> counts
    }
    #[inline]
    fn lt(self, other: Self) -> Quad<bool> {
        self.zip(other, Word::lt)
    }
    #[inline]
    fn eq(self, other: Self) -> Quad<bool> {
        self.zip(other, Word::eq)
    }
    #[inline]
    fn select(mask: Quad<bool>, yes: Self, no: Self) -> Self {
        Self::pick(mask, yes, no)
    }
}

impl Real for Quad {
    type Mask = Quad<bool>;

    #[inline]
    fn splat(value: f32) -> Self {
        Self([value; 4])
    }
    #[inline]
    fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }
    #[inline]
    fn abs(self) -> Self {
        self.map(f32::abs)
    }
    #[inline]
    fn floor(self) -> Self {
        self.map(f32::floor)
    }
    #[inline]
    fn exp2(self) -> Self {
        portable::exp2(self)
    }
    #[inline]
    fn log2(self) -> Self {
        portable::log2(self)
    }
    #[inline]
    fn lt(self, other: Self) -> Quad<bool> {
        self.zip(other, Real::lt)
    }
    #[inline]
    fn le(self, other: Self) -> Quad<bool> {
        self.zip(other, Real::le)
    }
    #[inline]
    fn eq(self, other: Self) -> Quad<bool> {
        self.zip(other, Real::eq)
    }
    #[inline]
    fn select(mask: Quad<bool>, yes: Self, no: Self) -> Self {
        Self::pick(mask, yes, no)
    }
}

impl Exact for Quad {
    type Word = Quad<Bits>;

    #[inline]
    fn to_bits(self) -> Quad<Bits> {
        self.map(Exact::to_bits)
    }
    #[inline]
    fn from_bits(bits: Quad<Bits>) -> Self {
        bits.map(Exact::from_bits)
    }
    #[inline]
    fn round(self) -> Self {
        self.map(Exact::round)
    }
    #[inline]
    fn to_int(self) -> Quad<Bits> {
        self.map(Exact::to_int)
    }
    #[inline]
    fn from_int(int: Quad<Bits>) -> Self {
        int.map(Exact::from_int)
    }
}

impl Packed for Quad {
    const LANES: usize = 4;

    #[inline]
    fn load(words: &[u32]) -> Quad<Bits> {
        Quad(four(|lane| Bits(words[lane])))
    }
    #[inline]
    fn store(value: Quad<Bits>, words: &mut [u32]) {
        words[..4].copy_from_slice(&value.map(|lane| lane.0).0);
    }
    #[inline]
    fn gather(words: &[u32], index: Quad<Bits>) -> Quad<Bits> {
        index.map(|index| Bits(words.get(index.0 as usize).copied().unwrap_or(0)))
    }
    #[inline]
    fn gather2(words: &[u32], index: Quad<Bits>) -> [Quad<Bits>; 2] {
        [Self::gather(words, index), Self::gather(words.get(1..).unwrap_or_default(), index)]
    }
    #[inline]
    fn gather4(words: &[u32], index: Quad<Bits>) -> [Quad<Bits>; 4] {
        four(|part| Self::gather(words.get(part..).unwrap_or_default(), index))
    }
    #[inline]
    fn lookup(table: &[u32; 16], index: Quad<Bits>) -> Quad<Bits> {
        Self::gather(table, index & 15)
    }
    #[inline]
    fn load_quads(words: &[u32], offsets: &[u32; 4]) -> Quad<Bits> {
        Self::load(&words[offsets[0] as usize..])
    }
    #[inline]
    fn bitmask(mask: Quad<bool>) -> u32 {
        let [a, b, c, d] = mask.map(u32::from).0;
        a | b << 1 | c << 2 | d << 3
    }
    #[inline]
    fn from_bitmask(bits: u32) -> Quad<bool> {
        Quad(four(|lane| bits >> lane & 1 != 0))
    }
    #[inline]
    fn fma(self, factor: Self, addend: Self) -> Self {
        Quad(four(|lane| self.0[lane].mul_add(factor.0[lane], addend.0[lane])))
    }
    #[inline]
    fn dpdx(self) -> Self {
        Quad(four(|lane| self.0[lane | 1] - self.0[lane & !1]))
    }
    #[inline]
    fn dpdy(self) -> Self {
        Quad(four(|lane| self.0[lane | 2] - self.0[lane & !2]))
    }
    #[inline(never)]
    fn outlined<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
