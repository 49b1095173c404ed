//! Runs the workgroups of a compute shader as if one after another.
//!
//! Threads run them ahead of their turn, with their writes held in a journal. One that comes to
//! read writable memory is abandoned there, and run again in its turn.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::batch::{Batch, Shared, Stop};
use super::memory::Journal;
use super::{Shader, keep_first};
use crate::exec::{BuiltIn, Diagnostic, Invocation, LANES, Role, Trace};

type Finding = Diagnostic<Invocation>;

/// How many workgroups each thread runs ahead before the journals are replayed.
const AHEAD: u64 = 64;

impl Shader<'_> {
    /// Runs a grid of workgroups, on the current rayon pool, and gives the first problem of each
    /// kind that the [checks](crate::exec::Checks) found.
    ///
    /// The result is that of running them in order, `x` changing fastest. Within a workgroup each
    /// batch in turn runs to the next barrier, and within a batch the lowest lane goes first.
    ///
    /// # Errors
    ///
    /// If a loop passes the [limit](crate::exec::Options::iteration_limit). Later workgroups then
    /// write nothing.
    ///
    /// # Panics
    ///
    /// If a side of the grid is 2³¹ or more.
    pub fn dispatch(&self, workgroups: [u32; 3]) -> Result<Vec<Finding>, Finding> {
        let count = workgroups.iter().fold(1u64, |count, &side| count.saturating_mul(side.into()));
        let threads = (rayon::current_num_threads() as u64).min(count);
        let mut workers: Vec<_> = (0..threads).map(|_| Worker::new(self, workgroups)).collect();
        let mut findings = Vec::new();
        let (mut next, mut run_ahead) = (0, threads > 1);
        while next < count {
            let wave = next..count.min(next + threads * AHEAD);
            let early = if run_ahead { ahead_of_turn(&mut workers, wave.clone()) } else { vec![] };
            run_ahead = early.len() as u64 * 2 > wave.end - wave.start;
            let mut early = early.into_iter().peekable();
            for index in wave.clone() {
                let outcome = early.next_if(|outcome| outcome.index == index);
                let outcome = outcome.or_else(|| workers[0].run(index, None));
                let Outcome { journal, diagnostics, failure, .. } =
                    outcome.expect("it is its turn");
                journal.into_iter().for_each(|journal| journal.replay(self));
                diagnostics.into_iter().for_each(|finding| keep_first(&mut findings, finding));
                failure.map_or(Ok(()), Err)?;
            }
            next = wave.end;
        }
        Ok(findings)
    }

    /// Runs the grid as far as the invocation with this `global_invocation_id`, and gives what that
    /// one did, as [`Machine::trace`](super::Machine::trace) does. `None` if the grid lacks it.
    ///
    /// # Errors
    ///
    /// As [`dispatch`](Self::dispatch).
    pub fn trace(&self, workgroups: [u32; 3], global: [u32; 3]) -> Result<Option<Trace>, Finding> {
        let size = self.interface().workgroup_size;
        let workgroup: [u32; 3] = from_fn(|axis| global[axis] / size[axis]);
        if (0..3).any(|axis| workgroup[axis] >= workgroups[axis]) {
            return Ok(None);
        }
        let local = rank(from_fn(|axis| global[axis] % size[axis]), size) as usize;
        let (mut worker, last) = (Worker::new(self, workgroups), rank(workgroup, workgroups));
        for index in 0..=last {
            let watched = (index == last).then(|| (local % LANES, Trace::default()));
            worker.batches[local / LANES].watched = watched;
            worker.run(index, None).and_then(|outcome| outcome.failure).map_or(Ok(()), Err)?;
        }
        Ok(worker.batches[local / LANES].watched.take().map(|(_, trace)| trace))
    }
}

/// The outcomes, in order, of those workgroups of `wave` that didn't have to wait for their turn.
fn ahead_of_turn(workers: &mut [Worker], wave: Range<u64>) -> Vec<Outcome> {
    let next = AtomicU64::new(wave.start);
    let work = |worker: &mut Worker| {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let outcomes = claims
            .take_while(|index| wave.contains(index))
            .filter_map(|index| worker.run(index, Some(Journal::default())));
        // Whatever follows a failure is thrown away, and may be as slow to fail.
        let stop = |_: &Finding| _ = next.fetch_max(wave.end, Ordering::Relaxed);
        outcomes.inspect(|outcome| outcome.failure.iter().for_each(stop)).collect::<Vec<_>>()
    };
    let mut outcomes: Vec<_> = workers.par_iter_mut().flat_map_iter(work).collect();
    outcomes.sort_by_key(|outcome| outcome.index);
    outcomes
}

/// What became of one workgroup.
struct Outcome {
    index: u64,
    journal: Option<Journal>,
    diagnostics: Vec<Finding>,
    failure: Option<Finding>,
}

/// What a thread needs to run a workgroup.
struct Worker<'a> {
    shader: &'a Shader<'a>,
    workgroups: [u32; 3],
    /// The `local_invocation_id` of each invocation.
    locals: Vec<[u32; 3]>,
    batches: Vec<Batch>,
    shared: Shared,
}

impl<'a> Worker<'a> {
    fn new(shader: &'a Shader<'a>, workgroups: [u32; 3]) -> Self {
        assert!(workgroups.iter().all(|side| side >> 31 == 0), "{workgroups:?} is out of range");
        let size = shader.interface().workgroup_size;
        let invocations = 0..size.iter().copied().map(u64::from).product();
        let locals: Vec<_> = invocations.map(|index| coordinates(index, size)).collect();
        let batches = locals.chunks(LANES).map(|_| Batch::new(shader)).collect();
        let workgroup = vec![0; shader.program.memory.workgroup as usize];
        Self {
            shader,
            workgroups,
            locals,
            batches,
            shared: Shared { workgroup, ..Shared::default() },
        }
    }

    /// `None` if it has a journal and must wait for its turn.
    fn run(&mut self, index: u64, journal: Option<Journal>) -> Option<Outcome> {
        let workgroup = coordinates(index, self.workgroups);
        self.start(workgroup);
        self.shared.journal = journal;
        let size = self.shader.interface().workgroup_size;
        let (mut diagnostics, mut failure, mut waiting) = (Vec::new(), None, true);
        'barriers: while std::mem::take(&mut waiting) {
            for (batch, locals) in self.batches.iter_mut().zip(self.locals.chunks(LANES)) {
                let locate = |Diagnostic { problem, at, span }: Diagnostic| {
                    let local = locals[at];
                    let global = from_fn(|axis| global(workgroup, size, local, axis));
                    Diagnostic { problem, at: Invocation { workgroup, local, global }, span }
                };
                let stop = batch.resume(self.shader, &mut self.shared);
                for diagnostic in self.shared.diagnostics.drain(..) {
                    keep_first(&mut diagnostics, locate(diagnostic));
                }
                match stop {
                    Ok(()) => {}
                    Err(Stop::Barrier) => waiting = true,
                    Err(Stop::OutOfTurn) => return None,
                    Err(Stop::Failed(diagnostic)) => {
                        failure = Some(locate(diagnostic));
                        break 'barriers;
                    }
                }
            }
        }
        Some(Outcome { index, journal: self.shared.journal.take(), diagnostics, failure })
    }

    fn start(&mut self, workgroup: [u32; 3]) {
        let interface = self.shader.interface();
        self.shared.workgroup.fill(0);
        let batches = self.batches.iter_mut().zip(self.locals.chunks(LANES));
        for ((batch, locals), first) in batches.zip((0..).step_by(LANES)) {
            let mask = u64::MAX >> (LANES - locals.len());
            batch.start(mask, mask);
            for input in &interface.inputs {
                for (axis, slot) in input.slots.iter().enumerate() {
                    let (Some(slot), Role::BuiltIn(built_in)) = (slot, input.role) else {
                        continue;
                    };
                    let lanes = batch.registers.file().whole_mut(slot.0 as u16);
                    for ((lane, &local), index) in lanes.iter_mut().zip(locals).zip(first..) {
                        *lane = match built_in {
                            BuiltIn::LocalInvocationId => local[axis],
                            BuiltIn::LocalInvocationIndex => index,
                            BuiltIn::WorkgroupId => workgroup[axis],
                            BuiltIn::NumWorkgroups => self.workgroups[axis],
                            _ => global(workgroup, interface.workgroup_size, local, axis),
                        };
                    }
                }
            }
        }
    }
}

/// The place of the `index`th cell in a grid of `size`.
fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(u64::from);
    [index % width, index / width % height, index / width / height].map(|axis| axis as u32)
}

/// The opposite of [`coordinates`].
fn rank(cell: [u32; 3], size: [u32; 3]) -> u64 {
    let ([x, y, z], [width, height, _]) = (cell.map(u64::from), size.map(u64::from));
    x + width * (y + height * z)
}

fn global(workgroup: [u32; 3], size: [u32; 3], local: [u32; 3], axis: usize) -> u32 {
    workgroup[axis].wrapping_mul(size[axis]).wrapping_add(local[axis])
}
