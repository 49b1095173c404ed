//! A program in the form that the machine runs.

use std::ops::Range;

use super::{Action, Instruction, Op};

#[derive(Default)]
pub struct Code {
    /// The uniform values, with the constants among them filled in.
    pub scalars: Vec<u32>,
    /// Works out the rest of those. Its values are indices of `scalars`.
    pub prologue: Vec<Instruction>,
    /// The scalar to spread over each of the first registers, for a call or a result.
    pub uniform_registers: Vec<usize>,
    /// The scalar to spread over each mask that follows the two of the batch itself.
    pub uniform_masks: Vec<usize>,
    pub steps: Vec<Step>,
    pub operations: Vec<Operation>,
    pub calls: Vec<Call>,
    pub tables: Vec<u32>,
    pub registers: usize,
    pub masks: usize,
}

pub enum Step {
    /// These [`Code::operations`], each of which leaves its result in the accumulator for the next.
    Run(Range<u32>),
    Skip {
        mask: u16,
        target: u32,
    },
    Loop {
        entered: u16,
    },
    /// `call` is the [`Action::Repeat`] that has the loop's span.
    Repeat {
        mask: u16,
        entered: u16,
        target: u32,
        call: u32,
    },
    Barrier,
    Call(u32),
}

/// Small, since the operations share the first-level cache with the registers.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: Op,
    /// Where each operand is: the words, and then the masks.
    pub sources: [Source; 3],
    pub places: [u16; 3],
    /// Whether the accumulator is copied to the register `result`. A mask always goes there.
    pub is_stored: bool,
    pub result: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Register,
    /// One of the [`Code::scalars`].
    Scalar,
    /// No word needs fetching: it is in the accumulator, or the operand is a mask.
    Ready,
}

/// An action that is more than an [`Op`]. Each of its words has a register.
pub struct Call {
    pub action: Action,
    pub operands: Vec<u16>,
    pub results: Vec<u16>,
}
