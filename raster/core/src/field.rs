//! Reading buffers of records, one record to a lane.

use bytemuck::Pod;
use twinpass_maths::lanes::{Mask, Packed, Word, prefetch};

use crate::outlined;
use crate::tiled::{LANES, inlined};

/// The same `N` words of every record in a buffer. Records past the end are zeros.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a, const N: usize> {
    /// From the first record's field on.
    words: &'a [u32],
    /// How many words a record has.
    stride: u32,
    records: u32,
}

impl<'a, const N: usize> Field<'a, N> {
    /// The words that start this many bytes into each record.
    ///
    /// # Panics
    /// If they don't lie within a record, or records aren't made of words.
    #[inline(always)]
    pub fn new<T: Pod>(records: &'a [T], offset_bytes: usize) -> Self {
        assert!(offset_bytes + 4 * N <= size_of::<T>(), "the field lies outside its record");
        let words: &[u32] = bytemuck::cast_slice(records);
        Self {
            words: words.get(offset_bytes / 4..).unwrap_or_default(),
            stride: (size_of::<T>() / 4) as u32,
            records: records.len() as u32,
        }
    }

    /// The first `N` words of each record.
    #[inline(always)]
    pub fn whole<T: Pod>(records: &'a [T]) -> Self {
        Self::new(records, 0)
    }

    /// The field of each lane's record.
    #[inline(always)]
    pub fn gather<F: Packed>(self, index: F::Word) -> [F::Word; N] {
        // Each `const` keeps code that this `N` can't reach from being inlined into every shader.
        if const { N == 3 }
            && let Some(words) = self.triples_in_order::<F>(index)
        {
            // A mesh's positions are read this way, and are too many to stay in the cache.
            (0..3).for_each(|line| prefetch(words, 16 * (24 + line)));
            let triples = F::load_triples(words);
            return inlined!(|part| triples[part % 3]);
        }
        // An index far past the end would wrap round once multiplied, so it stops at the end.
        let (zero, end) = (F::Word::splat(0), F::Word::splat(self.records));
        let start = F::Word::select(index.lt(zero), end, index.min(end)) * self.stride;
        let mut field = [zero; N];
        let (fours, rest) = field.as_chunks_mut::<4>();
        if const { N >= 4 } {
            for (part, words) in fours.iter_mut().enumerate() {
                *words = F::gather4(self.words, start + 4 * part as u32);
            }
        }
        let start = start + (N - N % 4) as u32;
        if const { N % 4 == 3 } {
            // A fourth word may lie past the end, which sends a gather down its slow path.
            if index.eq(end - 1).any() {
                let [first, _] = F::gather2(self.words, start);
                let [second, third] = F::gather2(self.words, start + 1);
                rest.copy_from_slice(&[first, second, third]);
            } else {
                rest.copy_from_slice(&F::gather4(self.words, start)[..3]);
            }
        } else if const { !N.is_multiple_of(4) } {
            rest.copy_from_slice(&F::gather2(self.words, start)[..N % 4]);
        }
        field
    }

    /// The words from the first lane's on, if the lanes want consecutive records of three words.
    #[inline(always)]
    fn triples_in_order<F: Packed>(self, index: F::Word) -> Option<&'a [u32]> {
        if self.stride != 3 {
            return None;
        }
        let first = F::first(index);
        let words = self.words.get((first as usize).saturating_mul(3)..)?;
        (words.len() >= 3 * F::LANES && !(!index.eq(F::load(&LANES) + first)).any())
            .then_some(words)
    }

    /// [`gather`](Self::gather), for lanes that mostly agree on their record, as they do on their
    /// instance. Then it is read once and broadcast.
    #[inline(always)]
    pub fn broadcast<F: Packed>(self, index: F::Word) -> [F::Word; N] {
        let first = F::first(index);
        if first >= self.records || (!index.eq(F::Word::splat(first))).any() {
            // Copied word by word, or the other branch would pass through memory too.
            let (field, index) = (self, index);
            let gathered = outlined!(F, field.gather::<F>(index));
            return inlined!(|part| gathered[part]);
        }
        let field = &self.words[first as usize * self.stride as usize..][..N];
        inlined!(|part| F::Word::splat(field[part]))
    }
}
