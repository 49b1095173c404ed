//! The register file, and how an operation goes over it a vector at a time.

use bytemuck::{Pod, Zeroable};
use twinpass_maths::lanes::{Packed, Word, each};

use crate::exec::graph::{BLOCK, Code, Operand, Operands};
use crate::exec::{LANES, Lanes};

/// The registers of one batch.
#[derive(Default)]
pub struct Registers {
    blocks: Vec<Block>,
    masks: Vec<u64>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([u32; BLOCK]);

impl Registers {
    /// Makes room for `code`, and spreads the prologue's `scalars` over their registers.
    pub fn bind(&mut self, code: &Code, scalars: &[u32]) {
        self.blocks.resize(code.blocks.max(self.blocks.len()), Block::zeroed());
        self.masks.resize(code.masks.max(self.masks.len()), 0);
        for (block, &scalar) in self.blocks.iter_mut().zip(&code.uniform_blocks) {
            *block = Block([scalars[scalar]; BLOCK]);
        }
        for (mask, &scalar) in self.masks[2..].iter_mut().zip(&code.uniform_masks) {
            *mask = if scalars[scalar] == 0 { 0 } else { u64::MAX };
        }
    }

    #[inline(always)]
    pub fn file(&mut self) -> File<'_> {
        File { words: bytemuck::cast_slice_mut(&mut self.blocks), masks: &mut self.masks }
    }

    #[inline(always)]
    pub fn whole(&self, place: u16) -> &Lanes {
        register(bytemuck::cast_slice(&self.blocks), place)
    }
}

/// The registers as slices, whose bounds the interpreter can keep in the CPU's own registers.
pub struct File<'a> {
    words: &'a mut [u32],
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
        register(self.words, place)
    }

    #[inline(always)]
    pub fn whole_mut(self, place: u16) -> &'a mut Lanes {
        let first = usize::from(place) * BLOCK;
        (&mut self.words[first..first + LANES]).try_into().expect("the lengths agree")
    }

    /// The block of `operand` that holds `lane`, from that lane on.
    #[inline(always)]
    fn from(&self, operand: Operand, lane: usize) -> &[u32] {
        &self.whole(operand.place)[lane & usize::from(operand.lanes)..]
    }
}

#[inline(always)]
fn register(words: &[u32], place: u16) -> &Lanes {
    let first = usize::from(place) * BLOCK;
    words[first..first + LANES].try_into().expect("the lengths agree")
}

/// The first lane of each vector of a register.
#[inline(always)]
pub fn vectors<F: Packed>() -> impl Iterator<Item = usize> {
    (0..LANES / F::LANES).map(
        #[inline(always)]
        |vector| vector * F::LANES,
    )
}

/// The registers that one step reads and writes.
pub struct StepOperands<'a> {
    pub file: File<'a>,
    pub result: u16,
    /// A copy, or each store would make the compiler read them again.
    pub operands: [Operand; 3],
}

impl StepOperands<'_> {
    #[inline(always)]
    fn load<F: Packed, const N: usize>(&self, first: usize, lane: usize) -> [F::Word; N] {
        each(
            #[inline(always)]
            |index| F::load(self.file.from(self.operands[first + index], lane)),
        )
    }

    #[inline(always)]
    fn result(&mut self, lane: usize) -> &mut [u32] {
        &mut self.file.reborrow().whole_mut(self.result)[lane..]
    }
}

impl<F: Packed> Operands<F> for StepOperands<'_> {
    #[inline(always)]
    fn words<const N: usize>(mut self, operation: impl Fn([F::Word; N]) -> F::Word) {
        for lane in vectors::<F>() {
            F::store(operation(self.load::<F, N>(0, lane)), self.result(lane));
        }
    }

    #[inline(always)]
    fn scalars(mut self, operation: impl Fn(u32, u32) -> u32) {
        for lane in (0..LANES).step_by(BLOCK) {
            let a = &self.file.from(self.operands[0], lane)[..BLOCK];
            let b = &self.file.from(self.operands[1], lane)[..BLOCK];
            let mut block = [0; BLOCK];
            for index in 0..BLOCK {
                block[index] = operation(a[index], b[index]);
            }
            self.result(lane)[..BLOCK].copy_from_slice(&block);
        }
    }

    #[inline(always)]
    fn compare(mut self, operation: impl Fn([F::Word; 2]) -> F::Mask) {
        let mut mask = 0;
        for lane in vectors::<F>() {
            mask |= u64::from(F::bitmask(operation(self.load::<F, 2>(0, lane)))) << lane;
        }
        self.file.set_mask(self.result, mask);
    }

    #[inline(always)]
    fn select(mut self) {
        let mask = self.file.mask(self.operands[0].place);
        for lane in vectors::<F>() {
            let [yes, no] = self.load::<F, 2>(1, lane);
            F::store(F::Word::select(part::<F>(mask, lane), yes, no), self.result(lane));
        }
    }

    #[inline(always)]
    fn masks(mut self, operation: impl Fn([u64; 3]) -> u64) {
        let [a, b, c] = self.operands;
        let masks = [self.file.mask(a.place), self.file.mask(b.place), self.file.mask(c.place)];
        self.file.set_mask(self.result, operation(masks));
    }
}

/// The part of `mask` for the vector that starts at `lane`.
#[inline(always)]
pub fn part<F: Packed>(mask: u64, lane: usize) -> F::Mask {
    F::from_bitmask((mask >> lane) as u32 & ((1 << F::LANES) - 1))
}
