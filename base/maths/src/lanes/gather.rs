//! Gathers and permutes, which `fearless_simd` lacks and each instruction set does its own way.

#![expect(unsafe_code, reason = "a gather checks its sixteen bounds with one comparison")]

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x16, u64x8};

#[cfg(target_arch = "x86_64")]
use super::native::width;
use super::{each, four, sixteen};

/// Hints that `words[index]` will soon be read. It has no effect on any result, and may have none.
#[inline(always)]
pub fn prefetch(words: &[u32], index: usize) {
    let _place = words.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and a prefetch never faults, whatever its address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_place.cast()) }
    }
}

/// Whether `span` words lie at every index. x86 takes its offsets as signed, hence the cap.
#[inline(always)]
fn in_bounds<S: Simd>(words: &[u32], index: u32x16<S>, span: usize) -> bool {
    let starts = (words.len() + 1).saturating_sub(span).min(i32::MAX as usize);
    index.simd_lt(starts as u32).all_true()
}

#[cold]
#[inline(never)]
fn gather_or_zero(words: &[u32], index: [u32; 16], skip: usize) -> [u32; 16] {
    let words = words.get(skip..).unwrap_or_default();
    index.map(|index| words.get(index as usize).copied().unwrap_or(0))
}

#[inline(always)]
pub(super) fn gather<S: Simd>(words: &[u32], index: u32x16<S>) -> u32x16<S> {
    let simd = index.token();
    if !in_bounds(words, index, 1) {
        return gather_or_zero(words, index.to_array(), 0).simd_into(simd);
    }
    let index = in_memory(index);
    // AVX-512's own gather is slower than sixteen loads on Zen, and doesn't set the prefetcher going.
    // The compiler would make one of them, if they weren't volatile.
    // SAFETY: every index is in bounds.
    sixteen(|lane| unsafe { words.as_ptr().add(index[lane] as usize).read_volatile() })
        .simd_into(simd)
}

/// A gather costs by the element, so a pair costs no more than one word.
#[inline(always)]
pub(super) fn gather2<S: Simd>(words: &[u32], index: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
    let simd = index.token();
    if !in_bounds(words, index, 2) {
        let index = index.to_array();
        return (
            gather_or_zero(words, index, 0).simd_into(simd),
            gather_or_zero(words, index, 1).simd_into(simd),
        );
    }
    let index = in_memory(index);
    let pairs: [u64; 16] = sixteen(
        #[inline(always)]
        // SAFETY: two words lie at every index.
        |lane| unsafe { words.as_ptr().add(index[lane] as usize).cast::<u64>().read_unaligned() },
    );
    let [low, high]: [[u32; 16]; 2] = bytemuck::cast(pairs);
    u32x16::simd_from(simd, low).deinterleave(u32x16::simd_from(simd, high))
}

#[inline(always)]
pub(super) fn gather4<S: Simd>(words: &[u32], index: u32x16<S>) -> [u32x16<S>; 4] {
    let simd = index.token();
    if !in_bounds(words, index, 4) {
        return four(
            #[inline(always)]
            |part| gather_or_zero(words, index.to_array(), part).simd_into(simd),
        );
    }
    let index = in_memory(index);
    // Row `r` holds the records of lanes r, r + 4, r + 8 and r + 12, so that a 4×4 transpose
    // inside each 128 bits finishes the job.
    let [r0, r1, r2, r3]: [u32x16<S>; 4] = four(
        #[inline(always)]
        |row| {
            let [a, b, c, d] = four(
                #[inline(always)]
                |block| {
                    let start = index[row + 4 * block] as usize;
                    // SAFETY: four words lie at every index.
                    u32x4::from_slice(simd, unsafe { words.get_unchecked(start..start + 4) })
                },
            );
            a.combine(b).combine(c.combine(d))
        },
    );
    let ((xy02, zw02), (xy13, zw13)) = (zip_blocks(r0, r2), zip_blocks(r1, r3));
    let ((x, y), (z, w)) = (zip_blocks(xy02, xy13), zip_blocks(zw02, zw13));
    [x, y, z, w]
}

/// The texels of `WORDS` words, one or two, from each index on, if each odd lane's follows the lane
/// before it, as a quad's do in a picture. That takes half as many loads.
#[inline(always)]
pub(super) fn gather_pairs<S: Simd, const WORDS: usize>(
    words: &[u32],
    index: u32x16<S>,
) -> Option<[u32x16<S>; WORDS]> {
    let simd = index.token();
    let lanes: [u64; 8] = bytemuck::cast(index.to_array());
    let lanes = u64x8::simd_from(simd, lanes);
    let expected: u32x16<S> = ((lanes & 0xffff_ffff) | (lanes + WORDS as u64) << 32).bitcast();
    if !(in_bounds(words, index, WORDS) & index.simd_eq(expected).all_true()) {
        return None;
    }
    let index = in_memory(index);
    let [low, high]: [[[u32; WORDS]; 8]; 2] = each(
        #[inline(always)]
        |half| {
            let pairs: [[[u32; WORDS]; 2]; 4] = four(
                #[inline(always)]
                // SAFETY: two texels lie end to end from each even lane's index.
                |pair| unsafe {
                    words
                        .as_ptr()
                        .add(index[8 * half + 2 * pair] as usize)
                        .cast::<[[u32; WORDS]; 2]>()
                        .read()
                },
            );
            *pairs.as_flattened().first_chunk().expect("there are eight")
        },
    );
    let all = [low, high];
    let all = all.as_flattened().as_flattened();
    let first = u32x16::from_slice(simd, &all[..16]);
    let (even, odd) = match all.get(16..) {
        Some(rest @ [_, ..]) => first.deinterleave(u32x16::from_slice(simd, rest)),
        _ => (first, first),
    };
    Some(each(|word| [even, odd][word]))
}

/// `words[3·lane + part]` for each lane of each part.
#[inline(always)]
pub(super) fn triples<S: Simd>(simd: S, words: &[u32]) -> [u32x16<S>; 3] {
    let [a, b, c] = each(
        #[inline(always)]
        |vector| u32x16::from_slice(simd, &words[16 * vector..][..16]),
    );
    // Three and sixteen share no factor, so no two words of a part are loaded into the same lane.
    let thirds = u32x16::simd_from(simd, sixteen(|lane| lane as u32 % 3));
    each(
        #[inline(always)]
        |part| {
            let rest = thirds.simd_eq((part as u32 + 2) % 3).select(b, c);
            let mixed = thirds.simd_eq(part as u32).select(a, rest);
            let order = sixteen(|lane| (3 * lane + part) as u32 % 16);
            lookup(&mixed.to_array(), order.simd_into(simd))
        },
    )
}

/// The lanes, read back from the stack: sixteen loads beat sixteen register extractions.
#[inline(always)]
fn in_memory<S: Simd>(index: u32x16<S>) -> [u32; 16] {
    std::hint::black_box(index.to_array())
}

/// Interleaves the low and the high halves of each 128 bits.
#[inline(always)]
fn zip_blocks<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
    let (simd, a, b) = (a.token(), a.to_array(), b.to_array());
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        let pair = |low, high| (u32x16::simd_from(simd, low), u32x16::simd_from(simd, high));
        if const { width::<S>() == 16 } {
            assert!(simd.level().as_avx512().is_some());
            let (a, b) = (cast(a), cast(b));
            // SAFETY: the token proves AVX-512.
            let (low, high) = unsafe { (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)) };
            return pair(cast::<_, [u32; 16]>(low), cast::<_, [u32; 16]>(high));
        }
        if const { width::<S>() == 8 } {
            assert!(simd.level().as_avx2().is_some());
            let ([a0, a1], [b0, b1]): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
            // SAFETY: the token proves AVX2.
            let (low, high) = unsafe {
                (
                    [_mm256_unpacklo_epi32(a0, b0), _mm256_unpacklo_epi32(a1, b1)],
                    [_mm256_unpackhi_epi32(a0, b0), _mm256_unpackhi_epi32(a1, b1)],
                )
            };
            return pair(cast(low), cast(high));
        }
    }
    let [p, q, r, s] = four(
        #[inline(always)]
        |block| {
            let [a, b] = [&a[4 * block..][..4], &b[4 * block..][..4]];
            u32x4::from_slice(simd, a).interleave(u32x4::from_slice(simd, b))
        },
    );
    (p.0.combine(q.0).combine(r.0.combine(s.0)), p.1.combine(q.1).combine(r.1.combine(s.1)))
}

#[inline(always)]
pub(super) fn has_fast_lookup<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[inline(always)]
pub(super) fn lookup<S: Simd>(table: &[u32; 16], index: u32x16<S>) -> u32x16<S> {
    let simd = index.token();
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        if const { width::<S>() == 16 } {
            assert!(simd.level().as_avx512().is_some());
            // SAFETY: the token proves AVX-512.
            let lanes = unsafe { _mm512_permutexvar_epi32(cast(index.to_array()), cast(*table)) };
            return cast::<_, [u32; 16]>(lanes).simd_into(simd);
        }
        if const { width::<S>() == 8 } {
            assert!(simd.level().as_avx2().is_some());
            let ([low, high], index): ([__m256; 2], [__m256i; 2]) =
                (cast(*table), cast(index.to_array()));
            let halves: [__m256; 2] = each(
                #[inline(always)]
                // SAFETY: the token proves AVX2.
                |half| unsafe {
                    _mm256_blendv_ps(
                        _mm256_permutevar8x32_ps(low, index[half]),
                        _mm256_permutevar8x32_ps(high, index[half]),
                        cast(_mm256_slli_epi32::<28>(index[half])),
                    )
                },
            );
            return cast::<_, [u32; 16]>(halves).simd_into(simd);
        }
    }
    let index = index.to_array();
    sixteen(|lane| table[index[lane] as usize % 16]).simd_into(simd)
}
