//! Sixteen lanes on `fearless_simd`.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x4, mask32x16, u32x4, u32x16};

use super::{Exact, Mask, Packed, Real, Wide, Word, each, four, gather, native, sixteen};
use crate::portable;

#[derive(Clone, Copy)]
pub(super) struct Floats<S: Simd>(f32x16<S>);

#[derive(Clone, Copy)]
pub(super) struct Words<S: Simd>(u32x16<S>);

#[derive(Clone, Copy)]
pub(super) struct Masks<S: Simd>(mask32x16<S>);

/// The proof that the CPU has `S`, so that a constant can be made without another value at hand.
#[inline(always)]
#[expect(unsafe_code)]
fn token<S: Simd>() -> S {
    const { assert!(size_of::<S>() == 0) };
    // SAFETY: a token has no bytes, so this is one. The types of this file can't be named outside
    // `lanes`, and `dispatch::run` hands them to a kernel only while holding a real token.
    unsafe { std::mem::zeroed() }
}

macro_rules! operators {
    ($lanes:ident $(, and $uniform:ty)?:) => {};
    ($lanes:ident $(, and $uniform:ty)?: $operator:ident $method:ident $($rest:tt)*) => {
        impl<S: Simd> $operator for $lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
        $(impl<S: Simd> $operator<$uniform> for $lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $uniform) -> Self {
                Self(self.0.$method(other))
            }
        })?
        operators!($lanes $(, and $uniform)?: $($rest)*);
    };
}

operators!(Floats, and f32: Add add Sub sub Mul mul Div div);
operators!(Words, and u32: Add add Sub sub Mul mul BitAnd bitand BitOr bitor BitXor bitxor Shl shl Shr shr);
operators!(Masks: BitAnd bitand BitOr bitor);

impl<S: Simd> Neg for Floats<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Not for Masks<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Mask for Masks<S> {
    #[inline(always)]
    fn splat(value: bool) -> Self {
        Self(mask32x16::splat(token(), value))
    }
    #[inline(always)]
    fn any(self) -> bool {
        self.0.any_true()
    }
}

impl<S: Simd> Words<S> {
    #[inline(always)]
    fn signed(self) -> i32x16<S> {
        self.0.bitcast()
    }
}

impl<S: Simd> Word for Words<S> {
    type Mask = Masks<S>;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(u32x16::splat(token(), value))
    }
    #[inline(always)]
    fn shr_signed(self, count: u32) -> Self {
        Self((self.signed() >> count).bitcast())
    }
    #[inline(always)]
    fn shr_each(self, counts: Self) -> Self {
        self >> counts
    }
    #[inline(always)]
    fn lt(self, other: Self) -> Masks<S> {
        Masks(self.signed().simd_lt(other.signed()))
    }
    #[inline(always)]
    fn eq(self, other: Self) -> Masks<S> {
        Masks(self.0.simd_eq(other.0))
    }
    #[inline(always)]
    fn select(mask: Masks<S>, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.signed().min(other.signed()).bitcast())
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.signed().max(other.signed()).bitcast())
    }
}

impl<S: Simd> Real for Floats<S> {
    type Mask = Masks<S>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x16::splat(token(), value))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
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
    fn lt(self, other: Self) -> Masks<S> {
        Masks(self.0.simd_lt(other.0))
    }
    #[inline(always)]
    fn le(self, other: Self) -> Masks<S> {
        Masks(self.0.simd_le(other.0))
    }
    #[inline(always)]
    fn eq(self, other: Self) -> Masks<S> {
        Masks(self.0.simd_eq(other.0))
    }
    #[inline(always)]
    fn select(mask: Masks<S>, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(native::extreme::<S, false>(self.0, other.0))
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(native::extreme::<S, true>(self.0, other.0))
    }
}

impl<S: Simd> Exact for Floats<S> {
    type Word = Words<S>;

    #[inline(always)]
    fn to_bits(self) -> Words<S> {
        Words(self.0.bitcast())
    }
    #[inline(always)]
    fn from_bits(bits: Words<S>) -> Self {
        Self(bits.0.bitcast())
    }
    #[inline(always)]
    fn round(self) -> Self {
        Self(self.0.round_ties_even())
    }
    #[inline(always)]
    fn to_int(self) -> Words<S> {
        Words(self.0.to_int::<i32x16<S>>().bitcast())
    }
    #[inline(always)]
    fn from_int(int: Words<S>) -> Self {
        Self(int.signed().to_float())
    }
}

impl<S: Simd> Floats<S> {
    /// Each lane takes the lane of its own quad that `source` names.
    #[inline(always)]
    fn within_quads(self, source: [u8; 4]) -> Self {
        let block = sixteen(|byte| source[byte / 4] * 4 + (byte % 4) as u8);
        let bytes: [u8; 64] = bytemuck::cast([block; 4]);
        Self(self.0.swizzle_dyn_within_blocks(bytes))
    }
}

/// Whether the quads lie end to end, as they do inside any large triangle.
#[inline(always)]
fn is_block<S: Simd>(offsets: &[u32; 4]) -> bool {
    let block = u32x4::from_slice(token::<S>(), &[0, 4, 8, 12]) + offsets[0];
    block.simd_eq(u32x4::from_slice(token(), offsets)).all_true()
}

impl<S: Simd> Packed for Floats<S> {
    const LANES: usize = 16;

    #[inline(always)]
    fn load(words: &[u32]) -> Words<S> {
        Words(u32x16::from_slice(token(), &words[..16]))
    }
    #[inline(always)]
    fn store(value: Words<S>, words: &mut [u32]) {
        value.0.store_slice(&mut words[..16]);
    }
    #[inline(always)]
    fn gather(words: &[u32], index: Words<S>) -> Words<S> {
        Words(gather::gather(words, index.0))
    }
    #[inline(always)]
    fn gather2(words: &[u32], index: Words<S>) -> [Words<S>; 2] {
        let (first, second) = gather::gather2(words, index.0);
        [Words(first), Words(second)]
    }
    #[inline(always)]
    fn gather4(words: &[u32], index: Words<S>) -> [Words<S>; 4] {
        let [x, y, z, w] = gather::gather4(words, index.0);
        [Words(x), Words(y), Words(z), Words(w)]
    }
    #[inline(always)]
    fn lookup(table: &[u32; 16], index: Words<S>) -> Words<S> {
        Words(gather::lookup(table, index.0))
    }
    #[inline(always)]
    fn load_triples(words: &[u32]) -> [Words<S>; 3] {
        let [a, b, c] = gather::triples(token(), words);
        [Words(a), Words(b), Words(c)]
    }
    #[inline(always)]
    fn first(value: Words<S>) -> u32 {
        native::first(value.0)
    }
    #[inline(always)]
    fn has_fast_lookup() -> bool {
        gather::has_fast_lookup(token::<S>())
    }
    #[inline(always)]
    fn from_halves(pairs: Words<S>) -> Option<[Self; 2]> {
        let (low, high) = (native::widen((pairs & 0xffff).0)?, native::widen((pairs >> 16).0)?);
        Some([Self::from_bits(Words(low)), Self::from_bits(Words(high))])
    }
    #[inline(always)]
    fn to_halves([low, high]: [Self; 2]) -> Option<Words<S>> {
        Some(Words(native::narrow(low.0)? | native::narrow(high.0)? << 16))
    }
    #[inline(always)]
    fn gather_pairs<const WORDS: usize>(
        words: &[u32],
        index: Words<S>,
    ) -> Option<[Words<S>; WORDS]> {
        let texels = gather::gather_pairs::<S, WORDS>(words, index.0)?;
        Some(each(|word| Words(texels[word])))
    }
    #[inline(always)]
    fn load_quads(words: &[u32], offsets: &[u32; 4]) -> Words<S> {
        if is_block::<S>(offsets) {
            return Self::load(&words[offsets[0] as usize..]);
        }
        let [a, b, c, d] = four(
            #[inline(always)]
            |quad| u32x4::from_slice(token(), &words[offsets[quad] as usize..][..4]),
        );
        Words(a.combine(b).combine(c.combine(d)))
    }
    #[inline(always)]
    fn bitmask(mask: Masks<S>) -> u32 {
        mask.0.to_bitmask() as u32
    }
    #[inline(always)]
    fn from_bitmask(bits: u32) -> Masks<S> {
        Masks(mask32x16::from_bitmask(token(), bits.into()))
    }
    #[inline(always)]
    fn fma(self, factor: Self, addend: Self) -> Self {
        Self(self.0.mul_add_precise(factor.0, addend.0))
    }
    #[inline(always)]
    fn dpdx(self) -> Self {
        self.within_quads([1, 1, 3, 3]) - self.within_quads([0, 0, 2, 2])
    }
    #[inline(always)]
    fn dpdy(self) -> Self {
        self.within_quads([2, 3, 2, 3]) - self.within_quads([0, 1, 0, 1])
    }
    #[inline(never)]
    fn outlined<R>(work: impl FnOnce() -> R) -> R {
        token::<S>().vectorize(work)
    }
}

impl<S: Simd> Wide for Floats<S> {
    #[inline(always)]
    fn compress(value: Words<S>, mask: Masks<S>, words: &mut [u32]) {
        value.0.compress(mask.0).store_slice(&mut words[..16]);
    }
    #[inline(always)]
    fn expand(words: &[u32], mask: Masks<S>) -> Words<S> {
        Words(Self::load(words).0.expand(mask.0))
    }
    #[inline(always)]
    fn dot_halves(a: Words<S>, b: Words<S>) -> Words<S> {
        Words(native::dot_halves(a.0, b.0))
    }
    #[inline(always)]
    fn store_where(value: Words<S>, mask: Masks<S>, words: &mut [u32]) {
        let blended = Words::select(mask, value, Self::load(words));
        Self::store(blended, native::untraced(token::<S>(), words));
    }
    #[inline(always)]
    fn store_quads(value: Words<S>, mask: u32, words: &mut [u32], offsets: &[u32; 4]) {
        if is_block::<S>(offsets) {
            let place = &mut words[offsets[0] as usize..];
            return match mask {
                0xffff => Self::store(value, place),
                _ => Self::store_where(value, Self::from_bitmask(mask), place),
            };
        }
        let (low, high) = value.0.split();
        let ((a, b), (c, d)) = (low.split(), high.split());
        for (quad, new) in [a, b, c, d].into_iter().enumerate() {
            let place = &mut words[offsets[quad] as usize..][..4];
            let mask = mask32x4::from_bitmask(token(), u64::from(mask >> (4 * quad) & 15));
            let blended = mask.select(new, u32x4::from_slice(token::<S>(), place));
            blended.store_slice(native::untraced(token::<S>(), place));
        }
    }
    #[inline(always)]
    fn store_interleaved([x, y, z, w]: [Words<S>; 4], words: &mut [u32]) {
        let (xz, yw) = (x.0.interleave(z.0), y.0.interleave(w.0));
        let ((a, b), (c, d)) = (xz.0.interleave(yw.0), xz.1.interleave(yw.1));
        for (row, place) in [a, b, c, d].into_iter().zip(words[..64].chunks_exact_mut(16)) {
            row.store_slice(place);
        }
    }
}
