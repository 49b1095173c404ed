//! The register file.

use bytemuck::{Pod, Zeroable};
use twinpass_maths::lanes::Packed;

use crate::exec::graph::Code;
use crate::exec::{LANES, Lanes};

/// The registers of one batch.
#[derive(Default)]
pub struct Registers {
    words: Vec<Register>,
    masks: Vec<u64>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Register(Lanes);

impl Registers {
    /// Makes room for `code`, and spreads the prologue's `scalars` over their registers.
    pub fn bind(&mut self, code: &Code, scalars: &[u32]) {
        self.words.resize(code.registers.max(self.words.len()), Register::zeroed());
        self.masks.resize(code.masks.max(self.masks.len()), 0);
        for (register, &scalar) in self.words.iter_mut().zip(&code.uniform_registers) {
            register.0.fill(scalars[scalar]);
        }
        for (mask, &scalar) in self.masks[2..].iter_mut().zip(&code.uniform_masks) {
            *mask = if scalars[scalar] == 0 { 0 } else { u64::MAX };
        }
    }

    #[inline(always)]
    pub fn file(&mut self) -> File<'_> {
        File { words: &mut self.words, masks: &mut self.masks }
    }

    #[inline(always)]
    pub fn whole(&self, place: u16) -> &Lanes {
        &self.words[usize::from(place)].0
    }
}

/// The registers as slices, whose bounds the interpreter can keep in the CPU's own registers.
pub struct File<'a> {
    words: &'a mut [Register],
    masks: &'a mut [u64],
}

impl<'a> File<'a> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> File<'_> {
        File { words: self.words, masks: self.masks }
    }

    #[inline(always)]
    pub fn mask(&self, place: u16) -> u64 {
        self.masks[usize::from(place)]
    }

    #[inline(always)]
    pub fn set_mask(&mut self, place: u16, mask: u64) {
        self.masks[usize::from(place)] = mask;
    }

    #[inline(always)]
    pub fn whole(&self, place: u16) -> &Lanes {
        &self.words[usize::from(place)].0
    }

    #[inline(always)]
    pub fn whole_mut(self, place: u16) -> &'a mut Lanes {
        &mut self.words[usize::from(place)].0
    }
}

/// The first lane of each vector of a register.
#[inline(always)]
pub fn vectors<F: Packed>() -> impl Iterator<Item = usize> {
    (0..LANES / F::LANES).map(
        #[inline(always)]
        |vector| vector * F::LANES,
    )
}

/// The part of `mask` for the vector that starts at `lane`.
#[inline(always)]
pub fn part<F: Packed>(mask: u64, lane: usize) -> F::Mask {
    F::from_bitmask((mask >> lane) as u32 & ((1 << F::LANES) - 1))
}
