//! Runs recorded commands, one after another.

use std::iter;
use std::mem::discriminant;
use std::sync::Arc;

use twinpass_raster::batched;
use twinpass_wgsl::exec::{self, BindError, Invocation};

use crate::command::{Command, ComputePass, Dispatch, Draw, RenderPass, Transfer};
use crate::draw::{self, Finding, Renderer};
use crate::lease::{Lease, lease};
use crate::pipeline::NotInvariant;
use crate::tape::Tape;
use crate::{Call, Diagnostic, Options, Place, Problem};

/// How much later each timestamp is than the last, in nanoseconds. No clock is read, so that a
/// picture that shows timings is the same on every run.
const TIMESTAMP_STEP_NS: u64 = 1000;

pub(crate) struct Queue {
    pub options: Options,
    renderer: Renderer,
    clock_ns: u64,
}

/// A submission was cut short, and the reason has been reported.
pub(crate) struct Stopped;

/// What one pass found, or else what stopped it.
pub(crate) type Verdict = Result<Vec<Diagnostic>, Box<Diagnostic>>;

impl Queue {
    pub fn new(options: Options) -> Self {
        Self { renderer: Renderer::new(options.simd), options, clock_ns: 0 }
    }

    pub fn submit<'a>(
        &mut self,
        mut commands: impl Iterator<Item = &'a Command>,
    ) -> Result<(), Stopped> {
        let mut found = Vec::new();
        let tape = self.options.tape.clone().filter(Tape::is_recording);
        let result = commands.try_for_each(|command| {
            let verdict = match &tape {
                Some(tape) => tape.record(self, command),
                None => self.run(command),
            };
            verdict.map(|new| found.extend(new))
        });
        let result = result.map_err(|fatal| {
            found.push(*fatal);
            Stopped
        });
        self.options.report(found);
        result
    }

    pub fn run(&mut self, command: &Command) -> Verdict {
        match command {
            Command::Clear(slice) => slice.edit(|bytes| bytes.fill(0)),
            Command::CopyBuffer { from, to } => to.copy_from(from),
            Command::Upload(Transfer { buffer, layout, texture, corner, size }) => {
                buffer.inspect(|bytes| texture.upload(*corner, *size, bytes, *layout));
            }
            Command::Download(Transfer { buffer, layout, texture, corner, size }) => {
                buffer.edit(|bytes| texture.download(*corner, *size, bytes, *layout));
            }
            Command::CopyTexture { from, to, size } => to.0.copy_from(to.1, &from.0, from.1, *size),
            Command::ResetQuery(query) => query.set(0),
            Command::Timestamp(query) => {
                self.clock_ns += TIMESTAMP_STEP_NS;
                query.set(self.clock_ns);
            }
            Command::ResolveQuery { from, to } => {
                to.edit(|bytes| bytes.copy_from_slice(&from.get().to_le_bytes()));
            }
            Command::Render(pass) => return self.render(pass),
            Command::Compute(pass) => return self.compute(pass, &mut drop),
        }
        Ok(Vec::new())
    }

    pub fn render(&mut self, pass: &RenderPass) -> Verdict {
        let found = pass.lend(|lease, draws, origins| {
            let outcome = self.renderer.run(&pass.attachments, lease, draws)?;
            for (query, recorded) in &pass.occlusion {
                let [start, end] =
                    [recorded.start, recorded.end].map(|at| origins.partition_point(|&it| it < at));
                query.set(outcome.samples_passed[start..end].iter().sum());
            }
            let diagnose = |finding: Finding| pass.diagnose(origins[finding.draw], finding);
            Ok(outcome.findings.into_iter().map(diagnose).collect::<Vec<_>>())
        })?;
        Ok(pass.not_invariant().chain(found).collect())
    }

    /// Tells `launched` the size of each of the user's dispatches, which an earlier one may decide.
    pub fn compute(&self, pass: &ComputePass, launched: &mut dyn FnMut([u32; 3])) -> Verdict {
        let (simd, mut index) = (self.options.simd, 0);
        let mut found: Vec<Diagnostic> = Vec::new();
        for dispatch @ Dispatch { pipeline, bindings, .. } in &pass.dispatches {
            let call = || Call {
                pass: pass.label.clone(),
                index,
                pipeline: pipeline.label.clone(),
                compute: true,
            };
            let diagnose = |met: exec::Diagnostic<Invocation>| Diagnostic {
                problem: met.problem.into(),
                call: Some(call()),
                place: Some(Place::Invocation(met.at.global)),
                line: pipeline.source.as_ref().and_then(|source| source.line(met.span)),
            };

            let workgroups = dispatch.read_workgroups();
            // A group that an earlier pipeline left bound may clash with this one's.
            let used = pipeline.program.interface().bindings.iter();
            let entries = used.filter_map(|used| bindings.get(used.group, used.binding));
            let met = lease(entries, iter::empty(), |lease| {
                let resource = |binding: &_| lease.resource(bindings, binding);
                let shader = (pipeline.program.bind(simd, &bindings.immediates, resource))
                    .map_err(|error| Box::new(unbound(call(), &error)))?;
                shader.dispatch(workgroups).map_err(|fatal| Box::new(diagnose(fatal)))
            })?;

            for new in met.into_iter().map(diagnose) {
                let kind = discriminant(&new.problem);
                if found.iter().all(|old| discriminant(&old.problem) != kind) {
                    found.push(new);
                }
            }
            if !pipeline.is_wgpus {
                launched(workgroups);
                index += 1;
            }
        }
        Ok(found)
    }
}

impl RenderPass {
    /// Lends `work` what the pass binds, its direct draws, and the recorded number of each.
    pub fn lend<R>(
        &self,
        work: impl FnOnce(&Lease, &[draw::Draw], &[usize]) -> Result<R, draw::Error>,
    ) -> Result<R, Box<Diagnostic>> {
        let mut counted = vec![false; self.draws.len()];
        self.occlusion.iter().for_each(|(_, draws)| counted[draws.clone()].fill(true));
        // Nothing in a pass can write its indirect arguments, so they can all be read now. A
        // multi-draw becomes several, and `origins` leads each back to the one that was recorded.
        let (mut draws, mut origins) = (Vec::new(), Vec::new());
        for (index, draw) in self.draws.iter().enumerate() {
            draws.extend(draw.read_arguments().into_iter().map(|arguments| draw::Draw {
                pipeline: &draw.pipeline.compiled,
                bindings: &draw.bindings,
                vertex_buffers: &*draw.vertex_buffers,
                indices: draw.indices.as_ref(),
                arguments,
                dynamic: draw.dynamic,
                counted: counted[index],
            }));
            origins.resize(draws.len(), index);
        }

        let entries = changes(&self.draws, |draw| &draw.bindings).flat_map(|it| it.entries());
        let vertices = changes(&self.draws, |draw| &draw.vertex_buffers).flatten().flatten();
        let indices = self.draws.iter().filter_map(|draw| Some(&draw.indices.as_ref()?.0));
        let outcome = lease(entries, vertices.chain(indices), |it| work(it, &draws, &origins));
        outcome.map_err(|error| match error {
            draw::Error::Stopped(finding) => self.diagnose(origins[finding.draw], finding).into(),
            draw::Error::Unbound(draw, error) => unbound(self.call(origins[draw]), &error).into(),
        })
    }

    fn call(&self, index: usize) -> Call {
        let pipeline = self.draws[index].pipeline.label.clone();
        Call { pass: self.label.clone(), index, pipeline, compute: false }
    }

    fn diagnose(&self, index: usize, finding: Finding) -> Diagnostic {
        let pipeline = &self.draws[index].pipeline;
        let (place, source) = match finding.place {
            batched::Place::Vertex { index, instance } => {
                (Place::Vertex { index, instance }, &pipeline.vertex_source)
            }
            batched::Place::Pixel(pixel) => (Place::Pixel(pixel), &pipeline.fragment_source),
        };
        Diagnostic {
            problem: finding.problem.into(),
            call: Some(self.call(index)),
            place: Some(place),
            line: source.as_ref().and_then(|source| source.line(finding.span)),
        }
    }

    /// The first draw with each pipeline that fails that check.
    fn not_invariant(&self) -> impl Iterator<Item = Diagnostic> {
        let mut seen = Vec::new();
        self.draws.iter().enumerate().filter_map(move |(index, Draw { pipeline, .. })| {
            let NotInvariant(line) = pipeline.not_invariant.as_ref()?;
            if seen.contains(&Arc::as_ptr(pipeline)) {
                return None;
            }
            seen.push(Arc::as_ptr(pipeline));
            let (problem, call) = (Problem::NotInvariant, Some(self.call(index)));
            Some(Diagnostic { problem, call, place: None, line: line.clone() })
        })
    }
}

/// Each value that some state takes, once for every run of draws that share it.
fn changes<'a, T: 'a>(
    draws: &'a [Draw],
    state: fn(&Draw) -> &Arc<T>,
) -> impl Iterator<Item = &'a T> {
    let runs = draws.chunk_by(move |a, b| Arc::ptr_eq(state(a), state(b)));
    runs.map(move |run| &**state(&run[0]))
}

fn unbound(call: Call, error: &BindError) -> Diagnostic {
    let problem = Problem::Unsupported { reason: error.to_string() };
    Diagnostic { problem, call: Some(call), place: None, line: None }
}
