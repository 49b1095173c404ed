//! Arithmetic for which x86 has an instruction with just our bits, and the compiler can't tell.

#![cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "these call instructions by name")
)]

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

/// How many lanes one of `S`'s registers holds. A token is asked what it is only after all the
/// answers have been inlined, but a `const` test of this keeps the wrong ones out of a kernel.
#[cfg(target_arch = "x86_64")]
pub(super) const fn width<S: Simd>() -> usize {
    size_of::<S::f32s>() / 4
}

/// `a` where it is below `b`, or with `GREATER` above it, and else `b`: x86's own rule.
#[inline(always)]
pub(super) fn extreme<S: Simd, const GREATER: bool>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        let (simd, a, b) = (a.token(), a.to_array(), b.to_array());
        if const { width::<S>() == 16 } {
            assert!(simd.level().as_avx512().is_some());
            let (a, b) = (cast(a), cast(b));
            // SAFETY: the token proves AVX-512.
            let lanes = unsafe { if GREATER { _mm512_max_ps(a, b) } else { _mm512_min_ps(a, b) } };
            return cast::<_, [f32; 16]>(lanes).simd_into(simd);
        }
        if const { width::<S>() == 8 } {
            assert!(simd.level().as_avx2().is_some());
            let ([a, c], [b, d]): ([__m256; 2], [__m256; 2]) = (cast(a), cast(b));
            // SAFETY: the token proves AVX2.
            let lanes = unsafe {
                match GREATER {
                    true => [_mm256_max_ps(a, b), _mm256_max_ps(c, d)],
                    false => [_mm256_min_ps(a, b), _mm256_min_ps(c, d)],
                }
            };
            return cast::<_, [f32; 16]>(lanes).simd_into(simd);
        }
    }
    if GREATER { b.simd_lt(a) } else { a.simd_lt(b) }.select(a, b)
}

/// Takes each word as two signed halves, and adds the product of the low ones to that of the high.
#[inline(always)]
pub(super) fn dot_halves<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        let (simd, a, b) = (a.token(), a.to_array(), b.to_array());
        if let Some(_avx512) = simd.level().as_avx512() {
            // SAFETY: the token proves AVX-512.
            let lanes = unsafe { _mm512_madd_epi16(cast(a), cast(b)) };
            return cast::<_, [u32; 16]>(lanes).simd_into(simd);
        }
        if let Some(_avx2) = simd.level().as_avx2() {
            let ([a, c], [b, d]): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
            // SAFETY: the token proves AVX2.
            let lanes = unsafe { [_mm256_madd_epi16(a, b), _mm256_madd_epi16(c, d)] };
            return cast::<_, [u32; 16]>(lanes).simd_into(simd);
        }
    }
    let (a, b): (i32x16<S>, i32x16<S>) = (a.bitcast(), b.bitcast());
    ((a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16)).bitcast()
}

/// The bits of the `f32` that each lane's half float stands for, if an instruction gives them.
#[inline(always)]
pub(super) fn widen<S: Simd>(_halves: u32x16<S>) -> Option<u32x16<S>> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        let (simd, halves) = (_halves.token(), _halves.to_array());
        if let Some(_avx512) = simd.level().as_avx512() {
            // SAFETY: the token proves AVX-512.
            let floats = unsafe { _mm512_cvtph_ps(_mm512_cvtepi32_epi16(cast(halves))) };
            return Some(cast::<_, [u32; 16]>(floats).simd_into(simd));
        }
        if let Some(_avx2) = simd.level().as_avx2() {
            let [a, b, c, d]: [__m128i; 4] = cast(halves);
            // SAFETY: the token proves x86-64-v3, which has F16C.
            let floats = unsafe {
                [_mm256_cvtph_ps(_mm_packus_epi32(a, b)), _mm256_cvtph_ps(_mm_packus_epi32(c, d))]
            };
            return Some(cast::<_, [u32; 16]>(floats).simd_into(simd));
        }
    }
    None
}

/// A half float for each lane, rounded toward zero, if an instruction gives them.
#[inline(always)]
pub(super) fn narrow<S: Simd>(_floats: f32x16<S>) -> Option<u32x16<S>> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        let (simd, floats) = (_floats.token(), _floats.to_array());
        if let Some(_avx512) = simd.level().as_avx512() {
            // SAFETY: the token proves AVX-512.
            let halves = unsafe {
                _mm512_cvtepu16_epi32(_mm512_cvtps_ph::<_MM_FROUND_TO_ZERO>(cast(floats)))
            };
            return Some(cast::<_, [u32; 16]>(halves).simd_into(simd));
        }
        if let Some(_avx2) = simd.level().as_avx2() {
            let [low, high]: [__m256; 2] = cast(floats);
            // SAFETY: the token proves x86-64-v3, which has F16C.
            let halves = unsafe {
                [
                    _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_ZERO>(low)),
                    _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_ZERO>(high)),
                ]
            };
            return Some(cast::<_, [u32; 16]>(halves).simd_into(simd));
        }
    }
    None
}

/// The first lane. Indexing would have the compiler load the whole vector piece by piece.
#[inline(always)]
pub(super) fn first<S: Simd>(words: u32x16<S>) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(_avx512) = words.token().level().as_avx512() {
        use std::arch::x86_64::_mm512_cvtsi512_si32;
        // SAFETY: the token proves AVX-512.
        return unsafe { _mm512_cvtsi512_si32(bytemuck::cast(words.to_array())) } as u32;
    }
    words[0]
}

/// The same words, at an address that the compiler can't trace. It would otherwise turn a load, a
/// blend and a store into AVX's masked store, which takes twenty times as long on Zen 3.
#[inline(always)]
pub(super) fn untraced<S: Simd>(_simd: S, words: &mut [u32]) -> &mut [u32] {
    #[cfg(target_arch = "x86_64")]
    if _simd.level().as_avx512().is_none() {
        let mut zero = 0usize;
        // SAFETY: the assembly is empty, so the offset is still zero and the slice is the same.
        return unsafe {
            std::arch::asm!("/* {} */", inout(reg) zero, options(pure, nomem, nostack, preserves_flags));
            &mut *std::ptr::from_mut(words).byte_add(zero)
        };
    }
    words
}
