//! Everything that an instruction can do.

use std::sync::Arc;

use naga::Span;

use super::Op;
use crate::exec::Site;

/// What an instruction does. One that depends on which lanes are active takes their mask first.
/// A texture, sampler or buffer is named by its place among the program's bindings.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Op(Op),

    /// Jumps past the matching [`Self::End`] if its mask is empty.
    Skip,
    End,
    /// Starts a loop, and gives the number of iterations so far.
    Loop,
    /// Goes round again unless its mask is empty. Also takes what its [`Self::Loop`] gave.
    Repeat(Span),
    /// Lets the rest of the workgroup catch up.
    Barrier,

    /// Gives the word at each of these offsets from an address.
    Load(Memory, Vec<u32>),
    /// Takes an address and a word for each offset.
    Store(Memory, Vec<u32>),
    /// Takes an address, a value and a comparand, and gives what was at this offset.
    Atomic(Memory, u32, Atomic),
    /// Zeroes these words of every lane's scratch memory.
    Clear(std::ops::Range<u32>),
    /// Gives how many words a buffer has.
    Length(usize),

    /// Gives the six numbers of an [`Extent`](crate::exec::Extent).
    Extent(usize),
    /// Takes the six integers of a [`Texel`](crate::exec::Texel), and gives four channels. The flag
    /// is its `is_flat`.
    LoadTexel(usize, Access, bool),
    /// Takes the six integers, then four channels.
    StoreTexel(usize),
    /// Takes three coordinates, a layer, a reference, a level or bias and two gradients.
    Sample(Sampling),

    /// Reports the first lane of its mask, with the float that it takes.
    NotFinite(Span),
    /// Reports the first lane of its mask, with the index and the length that it takes.
    OutOfRange {
        span: Span,
        signed: bool,
    },
    /// Adds the words that it takes to the trace, if the watched lane is in its mask.
    Note(Arc<Site>),
}

/// Words that are reached by address. Past the end, they read as zero and ignore writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Buffer(usize, Access),
    Immediates,
    /// The program's constant arrays.
    Tables,
    Workgroup,
    /// Each invocation's own, for arrays that are too large for registers.
    Scratch,
}

/// Whether the shader declares that a resource may change while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
}

/// What an atomic makes of the old word and its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Combine(Op),
    Exchange,
    CompareExchange,
}

/// The parts of a [`Sample`](crate::exec::Sample) that are the same for every batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub texture: usize,
    pub sampler: usize,
    pub level: Level,
    pub offset: [i32; 3],
    pub compares: bool,
    pub gather: Option<usize>,
    pub clamp_to_edge: bool,
}

/// A [`Lod`](crate::exec::Lod) without its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Implicit,
    Bias,
    Zero,
    Exact,
    Gradient,
}

impl Memory {
    /// Whether it stays the same throughout a draw.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Buffer(_, Access::Read) | Self::Immediates | Self::Tables)
    }
}

impl Action {
    pub fn needs_quads(&self) -> bool {
        match self {
            Self::Op(op) => matches!(op, Op::Dpdx | Op::Dpdy),
            Self::Sample(sampling) => matches!(sampling.level, Level::Implicit | Level::Bias),
            _ => false,
        }
    }

    /// Whether it writes to a resource.
    pub fn has_side_effects(&self) -> bool {
        match self {
            Self::Store(memory, _) | Self::Atomic(memory, ..) => {
                matches!(memory, Memory::Buffer(..))
            }
            _ => matches!(self, Self::StoreTexel(_)),
        }
    }

    /// Whether it must run even if nothing needs its results.
    pub(super) fn is_essential(&self) -> bool {
        use Action::*;
        matches!(self, Store(..) | Atomic(..) | Clear(_) | StoreTexel(_) | Barrier)
            || matches!(self, NotFinite(_) | OutOfRange { .. } | Note(_))
    }

    pub(super) fn bindings(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Load(Memory::Buffer(binding, _), _)
            | Self::Store(Memory::Buffer(binding, _), _)
            | Self::Atomic(Memory::Buffer(binding, _), ..)
            | Self::Length(binding)
            | Self::Extent(binding)
            | Self::LoadTexel(binding, ..)
            | Self::StoreTexel(binding) => vec![binding],
            Self::Sample(Sampling { texture, sampler, .. }) => vec![texture, sampler],
            _ => vec![],
        }
    }
}
