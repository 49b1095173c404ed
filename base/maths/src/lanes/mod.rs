//! Lane types: the numbers that shaders and the rasterizer are generic over.
//!
//! Each trait adds what the one before cannot promise:
//!
//! | Trait | Adds | Also implemented by |
//! |---|---|---|
//! | [`Real`] | arithmetic and comparisons | intervals |
//! | [`Exact`] | bit patterns and integers | `f32`, shader expressions |
//! | [`Packed`] | memory, and neighbours in a 2×2 quad | [`Quad`], the scalar path |
//! | [`Wide`] | sixteen lanes in vector registers | reached through [`Simd::dispatch`] |
//!
//! A function that is generic over these must be `#[inline(always)]`, and so must its closures:
//! that is how it inherits the instruction set of the kernel that calls it.

mod dispatch;
mod gather;
mod native;
mod quad;
mod scalar;
mod share;
mod wide;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub use dispatch::{Kernel, Simd};
pub use gather::prefetch;
pub use quad::Quad;
pub use scalar::Bits;
pub use share::share;

/// An `f32` in each lane.
pub trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// The result of a comparison.
    type Mask: Mask;

    /// `value` in every lane.
    fn splat(value: f32) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The nearest integer at or below.
    fn floor(self) -> Self;
    /// Two to this power: [`portable::exp2`](crate::portable::exp2) on every exact type.
    fn exp2(self) -> Self;
    /// The binary logarithm: [`portable::log2`](crate::portable::log2) on every exact type.
    fn log2(self) -> Self;
    /// `self < other`; false if either is NaN.
    fn lt(self, other: Self) -> Self::Mask;
    /// `self <= other`; false if either is NaN.
    fn le(self, other: Self) -> Self::Mask;
    /// `self == other`; false if either is NaN.
    fn eq(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` is set, `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// `self > other`; false if either is NaN.
    #[inline(always)]
    fn gt(self, other: Self) -> Self::Mask {
        other.lt(self)
    }

    /// `self >= other`; false if either is NaN.
    #[inline(always)]
    fn ge(self, other: Self) -> Self::Mask {
        other.le(self)
    }

    /// `self` if it is below `other`, else `other`. CPUs disagree on zeros and NaN; this doesn't.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    /// `self` if it is above `other`, else `other`.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(self.gt(other), self, other)
    }

    /// WGSL's `clamp`. NaN gives `low`.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// WGSL's `saturate`. NaN gives zero.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.clamp(Self::splat(0.0), Self::splat(1.0))
    }

    /// `1 / self`, by a true division.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::splat(1.0) / self
    }
}

/// A truth value in each lane.
pub trait Mask: Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// `value` in every lane.
    fn splat(value: bool) -> Self;
    /// False only if no lane is set, so that work which no lane needs can be skipped. A type that
    /// cannot know answers true.
    fn any(self) -> bool;
}

/// A [`Real`] whose lanes each hold one definite bit pattern.
pub trait Exact: Real {
    /// The integer type with the same lanes.
    type Word: Word<Mask = Self::Mask>;

    /// The bit pattern.
    fn to_bits(self) -> Self::Word;
    /// The float with this bit pattern.
    fn from_bits(bits: Self::Word) -> Self;
    /// The nearest integer, ties to even, as WGSL's `round`.
    fn round(self) -> Self;
    /// Truncates to a signed integer. The caller keeps the value within `i32`: other lanes,
    /// NaN among them, hold something that differs between CPUs.
    fn to_int(self) -> Self::Word;
    /// The float nearest to a signed integer.
    fn from_int(int: Self::Word) -> Self;
}

/// 32 bits in each lane. Arithmetic wraps, `>>` shifts zeros in, and order is that of `i32`.
pub trait Word:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<u32, Output = Self>
    + Sub<u32, Output = Self>
    + Mul<u32, Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<u32, Output = Self>
    + BitXor<u32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The result of a comparison.
    type Mask: Mask;

    /// `value` in every lane.
    fn splat(value: u32) -> Self;
    /// Shifts right by `count`, below 32, copying the sign bit in.
    fn shr_signed(self, count: u32) -> Self;
    /// Shifts each lane right by its own count, below 32.
    fn shr_each(self, counts: Self) -> Self;
    /// `self < other`, as signed integers.
    fn lt(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn eq(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` is set, `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// The lesser, as signed integers.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    /// The greater, as signed integers.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(other.lt(self), self, other)
    }
}

/// Lanes that hold whole 2×2 quads of pixels, each in reading order, and can read memory.
pub trait Packed: Exact + Send + Sync + 'static {
    /// How many lanes there are.
    const LANES: usize;

    /// Reads the first [`LANES`](Self::LANES) of `words`.
    fn load(words: &[u32]) -> Self::Word;
    /// Overwrites the first [`LANES`](Self::LANES) of `words`.
    fn store(value: Self::Word, words: &mut [u32]);
    /// `words[index]` for each lane; zero past the end.
    fn gather(words: &[u32], index: Self::Word) -> Self::Word;
    /// `words[index..index + 2]` for each lane; zero past the end.
    fn gather2(words: &[u32], index: Self::Word) -> [Self::Word; 2];
    /// `words[index..index + 4]` for each lane; zero past the end.
    fn gather4(words: &[u32], index: Self::Word) -> [Self::Word; 4];
    /// `table[index % 16]` for each lane.
    fn lookup(table: &[u32; 16], index: Self::Word) -> Self::Word;
    /// Reads each quad from the four words that start at its offset.
    fn load_quads(words: &[u32], offsets: &[u32; 4]) -> Self::Word;
    /// One bit for each lane, the first lane lowest.
    fn bitmask(mask: Self::Mask) -> u32;
    /// The inverse of [`bitmask`](Self::bitmask).
    fn from_bitmask(bits: u32) -> Self::Mask;
    /// `self · factor + addend` with one rounding, on every CPU. Only the rasterizer's own rules
    /// call for it: shader arithmetic is never fused.
    fn fma(self, factor: Self, addend: Self) -> Self;
    /// The right pixel minus the left, in each row of a quad.
    fn dpdx(self) -> Self;
    /// The lower pixel minus the upper, in each column of a quad.
    fn dpdy(self) -> Self;
    /// Runs `work`, an `#[inline(always)]` closure, in a function of its own that keeps this
    /// type's instruction set. It stops a large routine from being copied into each caller.
    fn outlined<R>(work: impl FnOnce() -> R) -> R;

    /// Whether [`lookup`](Self::lookup) is one instruction, and so far cheaper than a gather.
    #[inline(always)]
    fn has_fast_lookup() -> bool {
        false
    }

    /// The low and the high half float of each word, if the instruction set converts those itself.
    #[inline(always)]
    fn from_halves(_pairs: Self::Word) -> Option<[Self; 2]> {
        None
    }

    /// The opposite, rounding toward zero. A NaN keeps some of its payload.
    #[inline(always)]
    fn to_halves(_low_and_high: [Self; 2]) -> Option<Self::Word> {
        None
    }

    /// `words[index..index + WORDS]` for each lane, if there is a quicker way than a gather. There
    /// may be where the two lanes of each row of a quad are neighbours. `WORDS` is one or two.
    #[inline(always)]
    fn gather_pairs<const WORDS: usize>(
        _words: &[u32],
        _index: Self::Word,
    ) -> Option<[Self::Word; WORDS]> {
        None
    }

    /// `words[3·lane + part]` for each lane of each part.
    ///
    /// # Panics
    /// If there are fewer words than that.
    #[inline(always)]
    fn load_triples(words: &[u32]) -> [Self::Word; 3] {
        let words = &words[..3 * Self::LANES];
        each(
            #[inline(always)]
            |part| Self::load(&sixteen(|lane| words[3 * (lane % Self::LANES) + part])),
        )
    }

    /// The first lane.
    #[inline(always)]
    fn first(value: Self::Word) -> u32 {
        let mut words = [0; 16];
        Self::store(value, &mut words);
        words[0]
    }
}

/// Sixteen lanes in vector registers: a 4×4 block of pixels, or sixteen triangles.
pub trait Wide: Packed {
    /// Writes the lanes of `mask` to the start of `words`, closing the gaps, and overwrites the
    /// rest of its first sixteen with anything.
    fn compress(value: Self::Word, mask: Self::Mask, words: &mut [u32]);
    /// The opposite: the first of `words` go to the lanes of `mask`, and anything to the others.
    fn expand(words: &[u32], mask: Self::Mask) -> Self::Word;
    /// Takes each word as two signed halves, and adds the product of the low ones to that of the high.
    fn dot_halves(a: Self::Word, b: Self::Word) -> Self::Word;
    /// Writes the lanes of `mask` to their own places among the first sixteen of `words`.
    fn store_where(value: Self::Word, mask: Self::Mask, words: &mut [u32]);
    /// Writes the lanes of `mask` to the four words at their quad's offset, first quad first.
    fn store_quads(value: Self::Word, mask: u32, words: &mut [u32], offsets: &[u32; 4]);
    /// Lane `i` of part `k` goes to `words[4·i + k]`.
    fn store_interleaved(parts: [Self::Word; 4], words: &mut [u32]);
}

/// `[make(0), make(1), …]`. The standard library's version isn't always inlined, and a vector
/// kernel that calls out of line is many times slower.
#[inline(always)]
pub fn each<T: Copy, const N: usize>(mut make: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [make(0); N];
    for (index, item) in items.iter_mut().enumerate().skip(1) {
        *item = make(index);
    }
    items
}

/// [`each`] with no loop, for a lane type's own operations. A kernel has thousands of those, and
/// LLVM takes quadratic time to unroll as many loops. `Copy` leaves nothing to drop, and so no code
/// for unwinding.
#[inline(always)]
fn four<T: Copy>(make: impl Fn(usize) -> T + Copy) -> [T; 4] {
    [make(0), make(1), make(2), make(3)]
}

/// The same for sixteen.
#[inline(always)]
#[rustfmt::skip]
fn sixteen<T: Copy>(make: impl Fn(usize) -> T + Copy) -> [T; 16] {
    [
        make(0), make(1), make(2), make(3), make(4), make(5), make(6), make(7),
        make(8), make(9), make(10), make(11), make(12), make(13), make(14), make(15),
    ]
}
