//! Runs compiled programs.

mod batch;
mod dispatch;
mod memory;
mod operations;
mod registers;
mod shader;
mod texture;

use batch::{Batch, Shared, Stop};
pub use shader::Shader;

use super::graph::whole_quads;
use super::{Diagnostic, Lanes, Slot, Trace};

/// The registers on which one thread runs vertex and fragment shaders.
pub struct Machine<'a> {
    shader: &'a Shader<'a>,
    batch: Batch,
    shared: Shared,
}

impl<'a> Machine<'a> {
    /// A machine that is bound to `shader`.
    pub fn new(shader: &'a Shader<'a>) -> Self {
        Self { shader, batch: Batch::new(shader), shared: Shared::default() }
    }

    /// Turns to another shader, of any program. The inputs must be written again.
    pub fn bind(&mut self, shader: &'a Shader<'a>) {
        if !std::ptr::eq(self.shader, shader) {
            self.shader = shader;
            self.batch.bind(shader);
        }
    }

    /// One component of an input, to be written before a run. A run doesn't change it.
    #[inline]
    pub fn input(&mut self, slot: Slot) -> &mut Lanes {
        self.batch.registers.file().whole_mut(slot.0 as u16)
    }

    /// Runs the `live` lanes, and gives those that weren't discarded.
    ///
    /// If the shader [needs quads](super::Interface::needs_quads), `helpers` and the rest of each
    /// quad run too, with no effects.
    ///
    /// # Errors
    ///
    /// If a loop passes the [limit](super::Options::iteration_limit).
    pub fn run(&mut self, live: u64, helpers: u64) -> Result<u64, Diagnostic> {
        let program = self.shader.program;
        let running =
            if program.interface.needs_quads { whole_quads(live | helpers) } else { live };
        self.shared.diagnostics.clear();
        self.batch.start(running, live);
        match self.batch.resume(self.shader, &mut self.shared) {
            Err(Stop::Failed(diagnostic)) => Err(diagnostic),
            _ => Ok(self.batch.registers.file().mask(program.kept) & live),
        }
    }

    /// Runs `lane` alone, with the rest of its quad as helpers, and gives what it did. That is
    /// nothing unless the program was compiled to [trace](super::Options::trace).
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run).
    pub fn trace(&mut self, lane: usize) -> Result<Trace, Diagnostic> {
        self.batch.watched = Some((lane, Trace::default()));
        let outcome = self.run(1 << lane, 0);
        let (_, trace) = self.batch.watched.take().unwrap_or_default();
        outcome.map(|_| trace)
    }

    /// One component of an output, in the lanes that the last run kept.
    #[inline]
    pub fn output(&self, slot: Slot) -> &Lanes {
        self.batch.registers.whole(slot.0 as u16)
    }

    /// The first problem of each kind that the [checks](super::Checks) found in the last run.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.shared.diagnostics
    }
}

/// The lanes of `mask`, lowest first.
fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Adds `new` unless there is one of its kind already.
fn keep_first<At>(diagnostics: &mut Vec<Diagnostic<At>>, new: Diagnostic<At>) {
    let kind = |diagnostic: &Diagnostic<At>| std::mem::discriminant(&diagnostic.problem);
    if diagnostics.iter().all(|old| kind(old) != kind(&new)) {
        diagnostics.push(new);
    }
}
