//! Stopping a pass, with the same error however its threads were timed.

use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// A [`Machine`](super::Machine)'s reason to stop.
#[derive(Debug)]
pub struct Fault {
    /// The invocation that is to blame.
    pub place: Place,
    /// What it did.
    pub error: Box<dyn Error + Send + Sync>,
}

/// One invocation of a draw's shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A vertex.
    Vertex {
        /// Its `vertex_index`.
        index: u32,
        /// Its `instance_index`.
        instance: u32,
    },
    /// A fragment, at this column and row.
    Pixel([u32; 2]),
}

/// The fault that ended a pass.
#[derive(Debug)]
pub struct Stopped {
    /// Its draw's place in the list.
    pub draw: usize,
    /// What the machine said.
    pub fault: Fault,
}

/// When one thread alone would come to some work, if it finished each draw before the next.
#[derive(Clone, Copy)]
pub(super) struct Turn(u64);

impl Turn {
    pub fn of_piece(draw: usize, piece: usize) -> Self {
        Self((draw as u64) << 32 | piece as u64)
    }

    pub fn of_tile(draw: usize, tile: usize) -> Self {
        Self((draw as u64) << 32 | 1 << 31 | tile as u64)
    }
}

/// The earliest fault so far. Work that comes after it is skipped: a shader that runs away in one
/// place mostly does so everywhere, and each time costs a whole iteration limit.
pub(super) struct FirstFault {
    turn: AtomicU64,
    fault: Mutex<Option<Fault>>,
}

impl Default for FirstFault {
    fn default() -> Self {
        Self { turn: AtomicU64::new(u64::MAX), fault: Mutex::new(None) }
    }
}

impl FirstFault {
    /// Does `work`, unless there has been a fault in this turn or an earlier one.
    pub fn attempt(&self, Turn(turn): Turn, work: impl FnOnce() -> Result<(), Fault>) {
        if turn < self.turn.load(Ordering::Relaxed)
            && let Err(fault) = work()
        {
            let mut first = self.fault.lock().unwrap_or_else(PoisonError::into_inner);
            if turn < self.turn.fetch_min(turn, Ordering::Relaxed) {
                *first = Some(fault);
            }
        }
    }

    pub fn into_result(self) -> Result<(), Stopped> {
        let fault = self.fault.into_inner().unwrap_or_else(PoisonError::into_inner);
        let draw = (self.turn.into_inner() >> 32) as usize;
        fault.map_or(Ok(()), |fault| Err(Stopped { draw, fault }))
    }
}
