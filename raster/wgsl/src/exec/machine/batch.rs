//! The interpreter: runs one batch of invocations in step.

use twinpass_maths::lanes::{Kernel, Packed, Quad, Wide};

use super::memory::{self, Journal, Own};
use super::registers::{File, Registers};
use super::texture::{self, Channels};
use super::{Shader, keep_first, operations};
use crate::exec::graph::{Access, Action, Call, Memory, Step};
use crate::exec::{Diagnostic, Event, LANES, Lanes, Problem, Trace};

/// Up to [`LANES`] invocations, and how far they have got.
#[derive(Default)]
pub struct Batch {
    pub registers: Registers,
    scratch: Vec<Lanes>,
    next_step: usize,
    /// How many times any loop has gone round.
    iterations: u64,
    /// A lane, and what it has done so far.
    pub watched: Option<(usize, Trace)>,
}

/// What the batches of a workgroup have in common.
#[derive(Default)]
pub struct Shared {
    pub workgroup: Vec<u32>,
    /// If there is one, writes to resources go here instead.
    pub journal: Option<Journal>,
    pub diagnostics: Vec<Diagnostic>,
    pub channels: Channels,
}

/// Why a batch stopped before its end.
pub enum Stop {
    Barrier,
    /// With a journal, it came to read what an earlier workgroup may not have written yet.
    OutOfTurn,
    Failed(Diagnostic),
}

impl Batch {
    pub fn new(shader: &Shader) -> Self {
        let mut batch = Self::default();
        batch.bind(shader);
        batch
    }

    pub fn bind(&mut self, shader: &Shader) {
        self.registers.bind(&shader.program.code, &shader.scalars);
        self.scratch.resize(shader.program.memory.scratch as usize, [0; LANES]);
    }

    pub fn start(&mut self, running: u64, live: u64) {
        let mut file = self.registers.file();
        file.set_mask(0, running);
        file.set_mask(1, live);
        self.next_step = 0;
    }

    /// Runs on from where it stopped. A batch that has ended ends again.
    pub fn resume(&mut self, shader: &Shader, shared: &mut Shared) -> Result<(), Stop> {
        let vectors = shader.simd.dispatch(Run { batch: self, shader, shared });
        vectors.unwrap_or_else(|| {
            Run { batch: self, shader, shared }.interpret::<Quad, { LANES / 4 }>()
        })
    }
}

struct Run<'a> {
    batch: &'a mut Batch,
    shader: &'a Shader<'a>,
    shared: &'a mut Shared,
}

impl Kernel for Run<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<F: Wide>(self) -> Self::Output {
        self.interpret::<F, { LANES / 16 }>()
    }
}

impl Run<'_> {
    #[inline(always)]
    fn interpret<F: Packed, const VECTORS: usize>(self) -> Result<(), Stop> {
        let Self { batch, shader, shared } = self;
        let (code, limit) = (&shader.program.code, shader.program.iteration_limit);
        let mut file = batch.registers.file();
        let mut steps = code.steps[batch.next_step..].iter();
        batch.next_step = code.steps.len();
        loop {
            match steps.next() {
                Some(Step::Run(run)) => {
                    let run = &code.operations[run.start as usize..run.end as usize];
                    operations::run::<F, VECTORS>(run, file.reborrow(), &shader.scalars);
                }
                Some(&Step::Skip { mask, target }) if file.mask(mask) == 0 => {
                    steps = code.steps[target as usize..].iter();
                }
                Some(&Step::Loop { entered }) => file.set_mask(entered, batch.iterations),
                Some(&Step::Repeat { mask, entered, target, call }) if file.mask(mask) != 0 => {
                    batch.iterations += 1;
                    if batch.iterations - file.mask(entered) > limit.into() {
                        return Err(endless(&code.calls[call as usize], file.mask(mask), limit));
                    }
                    steps = code.steps[target as usize..].iter();
                }
                Some(Step::Barrier) => {
                    batch.next_step -= steps.len();
                    return Err(Stop::Barrier);
                }
                Some(&Step::Call(call)) => {
                    let (call, file) = (&code.calls[call as usize], file.reborrow());
                    perform::<F>(
                        call,
                        file,
                        &mut batch.scratch,
                        &mut batch.watched,
                        shader,
                        shared,
                    )?;
                }
                Some(Step::Skip { .. } | Step::Repeat { .. }) => {}
                None => return Ok(()),
            }
        }
    }
}

#[cold]
fn endless(repeat: &Call, mask: u64, limit: u32) -> Stop {
    let Action::Repeat(span) = repeat.action else { unreachable!("a loop ends in a repeat") };
    let at = mask.trailing_zeros() as usize;
    Stop::Failed(Diagnostic { problem: Problem::IterationLimit { limit }, at, span })
}

#[cold]
fn note(call: &Call, file: &File, watched: &mut Option<(usize, Trace)>) {
    if let (Action::Note(site), Some((lane, trace))) = (&call.action, watched)
        && file.mask(call.operands[0]) >> *lane & 1 == 1
    {
        let words = call.operands[1..].iter().map(|&place| file.whole(place)[*lane]).collect();
        trace.push(Event { site: site.clone(), words });
    }
}

#[inline(never)]
fn perform<F: Packed>(
    call: &Call,
    file: File,
    scratch: &mut [Lanes],
    watched: &mut Option<(usize, Trace)>,
    shader: &Shader,
    shared: &mut Shared,
) -> Result<(), Stop> {
    if let Action::Clear(words) = &call.action {
        scratch[words.start as usize..words.end as usize].fill([0; LANES]);
        return Ok(());
    }
    let mask = file.mask(call.operands[0]);
    // Helpers read an atomic's result, so it is written even if no lane takes part.
    if mask == 0 && !matches!(call.action, Action::Atomic(..)) {
        return Ok(());
    }
    let Shared { workgroup, journal, diagnostics, channels } = shared;
    let first = mask.trailing_zeros() as usize;
    let word = |operand: usize| file.whole(call.operands[operand])[first];
    let own = Own { scratch, workgroup };
    match call.action {
        Action::Load(Memory::Buffer(_, Access::ReadWrite), _)
        | Action::Atomic(Memory::Buffer(..), ..)
        | Action::LoadTexel(_, Access::ReadWrite, _)
            if journal.is_some() =>
        {
            return Err(Stop::OutOfTurn);
        }
        Action::Load(from, ref offsets) => {
            memory::load::<F>(call, file, shader, own, from, offsets)
        }
        Action::Store(to, ref offsets) => {
            memory::store(call, &file, shader, own, journal.as_mut(), to, offsets);
        }
        Action::Atomic(at, offset, atomic) => {
            memory::update(call, file, shader, own, at, offset, atomic);
        }
        Action::LoadTexel(binding, _, is_flat) => {
            texture::load::<F>(call, file, shader, channels, binding, is_flat)
        }
        Action::StoreTexel(binding) => {
            texture::store(call, &file, shader, journal.as_mut(), binding)
        }
        Action::Sample(ref sampling) => {
            texture::sample::<F>(call, file, shader, channels, sampling)
        }
        Action::NotFinite(span) => {
            let problem = Problem::NotFinite { value: f32::from_bits(word(1)) };
            keep_first(diagnostics, Diagnostic { problem, at: first, span });
        }
        Action::OutOfRange { span, signed } => {
            let index = if signed { word(1).cast_signed().into() } else { word(1).into() };
            let problem = Problem::OutOfRange { index, length: word(2) };
            keep_first(diagnostics, Diagnostic { problem, at: first, span });
        }
        Action::Note(_) => note(call, &file, watched),
        _ => unreachable!("{:?} is not a call", call.action),
    }
    Ok(())
}
