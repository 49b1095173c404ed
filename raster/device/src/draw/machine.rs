//! The executor, as the rasterizer calls it: one machine for each thread.

use std::mem::discriminant;

use twinpass_maths::lanes::Simd;
use twinpass_raster::batched::{self, Fault, Fragments, Lanes, Outputs, Place, Vertices, Wanted};
use twinpass_wgsl::exec::{self, BuiltIn, Diagnostic, Problem, Shader, Span};

use super::fetch::{Stream, fetch};
use super::pipeline::{Shaders, VertexProgram};
use super::{Draw, Pipeline};
use crate::lease::Lease;

/// A problem that a shader met.
#[derive(Clone, Copy)]
pub struct Finding {
    /// Its draw's place in the list.
    pub draw: usize,
    /// The invocation, and so the stage.
    pub place: Place,
    pub problem: Problem,
    pub span: Span,
}

impl Finding {
    pub(super) fn new(draw: usize, place: Place, diagnostic: &Diagnostic) -> Self {
        Self { draw, place, problem: diagnostic.problem, span: diagnostic.span }
    }

    /// By draw; vertices by instance and index, then pixels in reading order; then by line.
    fn rank(&self) -> impl Ord + use<> {
        let place = match self.place {
            Place::Vertex { index, instance } => [0, instance, index],
            Place::Pixel([x, y]) => [1, y, x],
        };
        let detail = match self.problem {
            Problem::NotFinite { value } => value.abs().to_bits().into(),
            Problem::OutOfRange { index, .. } => index,
            Problem::IterationLimit { limit } => limit.into(),
        };
        (self.draw, place, self.span.to_range().map(|range| range.start), detail)
    }
}

/// The first finding of each kind. The same batches run at any thread count, so it is the same.
pub(super) fn first_findings(machines: Vec<Machine>) -> Vec<Finding> {
    let mut first = Vec::new();
    machines.into_iter().flat_map(|it| it.findings).for_each(|it| keep_first(&mut first, it));
    first.sort_by_key(Finding::rank);
    first
}

fn keep_first(findings: &mut Vec<Finding>, new: Finding) {
    match findings.iter_mut().find(|it| discriminant(&it.problem) == discriminant(&new.problem)) {
        Some(old) if new.rank() < old.rank() => *old = new,
        Some(_) => {}
        None => findings.push(new),
    }
}

/// What a machine needs of one draw.
pub(super) struct Call<'a> {
    pipeline: &'a Pipeline,
    shaders: &'a Shaders<'a>,
    /// Those that the position needs, and those that the varyings do.
    streams: [Vec<Stream<'a>>; 2],
}

impl<'a> Call<'a> {
    pub fn new(draw: &Draw<'a>, shaders: &'a Shaders<'a>, lease: &'a Lease) -> Self {
        let pipeline = draw.pipeline;
        let streams = [Some(&pipeline.position), pipeline.varyings.as_ref()].map(|program| {
            let attributes = program.into_iter().flat_map(|program| &program.attributes);
            attributes.map(|attribute| attribute.stream(draw.vertex_buffers, lease)).collect()
        });
        Self { pipeline, shaders, streams }
    }

    fn vertex_stage(&self, wanted: Wanted) -> (&'a VertexProgram, &'a Shader<'a>, &[Stream<'a>]) {
        match (wanted, &self.pipeline.varyings, &self.shaders.varyings) {
            (Wanted::Varyings, Some(program), Some(shader)) => (program, shader, &self.streams[1]),
            _ => (&self.pipeline.position, &self.shaders.position, &self.streams[0]),
        }
    }
}

pub(super) struct Machine<'a> {
    simd: Simd,
    calls: &'a [Call<'a>],
    /// Made when the thread is first given work.
    executor: Option<exec::Machine<'a>>,
    /// The first of each kind on this thread.
    findings: Vec<Finding>,
}

impl<'a> Machine<'a> {
    pub fn new(simd: Simd, calls: &'a [Call<'a>]) -> Self {
        Self { simd, calls, executor: None, findings: Vec::new() }
    }

    /// Runs the `live` lanes of `shader`, once `give` has set its inputs. Says which were kept.
    fn run(
        &mut self,
        (draw, shader): (usize, &'a Shader<'a>),
        live: u64,
        place: impl Fn(usize) -> Place,
        give: impl FnOnce(&mut exec::Machine<'a>),
    ) -> Result<(u64, &exec::Machine<'a>), Fault> {
        let executor = self.executor.get_or_insert_with(|| exec::Machine::new(shader));
        executor.bind(shader);
        give(executor);
        let kept =
            executor.run(live, 0).map_err(|it| Fault { place: place(it.at), error: it.into() })?;
        for diagnostic in executor.diagnostics() {
            keep_first(&mut self.findings, Finding::new(draw, place(diagnostic.at), diagnostic));
        }
        Ok((kept, executor))
    }
}

impl batched::Machine for Machine<'_> {
    fn shade_vertices(
        &mut self,
        draw: usize,
        vertices: &Vertices,
        wanted: Wanted,
        outputs: &mut [Lanes],
    ) -> Result<(), Fault> {
        let (simd, (program, shader, streams)) = (self.simd, self.calls[draw].vertex_stage(wanted));
        let Vertices { index, instance, live } = vertices;
        let place = |lane: usize| Place::Vertex { index: index[lane], instance: instance[lane] };
        let (_, executor) = self.run((draw, shader), *live, place, |executor| {
            for (slot, lanes) in [(program.vertex_index, index), (program.instance_index, instance)]
            {
                if let Some(slot) = slot {
                    *executor.input(slot) = *lanes;
                }
            }
            fetch(simd, streams, vertices, executor);
        })?;
        for (output, &slot) in outputs.iter_mut().zip(&program.outputs) {
            *output = *executor.output(slot);
        }
        Ok(())
    }

    fn shade_fragments(
        &mut self,
        draw: usize,
        fragments: &Fragments,
        outputs: &mut Outputs,
    ) -> Result<u64, Fault> {
        let Call { pipeline, shaders, .. } = self.calls[draw];
        let Some((program, shader)) = pipeline.fragment.as_ref().zip(shaders.fragment.as_ref())
        else {
            return Ok(fragments.live);
        };
        let place = |lane| Place::Pixel(fragments.pixel(lane));
        let (kept, executor) = self.run((draw, shader), fragments.live, place, |executor| {
            for &(built_in, component, slot) in &program.built_ins {
                *executor.input(slot) = *match built_in {
                    BuiltIn::FrontFacing => &fragments.front_facing,
                    BuiltIn::SampleIndex => &fragments.sample_index,
                    BuiltIn::SampleMask => &fragments.sample_mask,
                    _ => &fragments.position[component],
                };
            }
            for (&slot, varying) in program.varyings.iter().zip(&fragments.varyings) {
                *executor.input(slot) = *varying;
            }
        })?;
        for &([location, channel], slot) in &program.colours {
            if let Some(colour) = outputs.colours.get_mut(location) {
                colour[channel] = *executor.output(slot);
            }
        }
        for &location in &program.lacking_alpha {
            if let Some([.., alpha]) = outputs.colours.get_mut(location) {
                alpha.fill(1f32.to_bits());
            }
        }
        for (output, slot) in
            [(&mut outputs.depth, program.depth), (&mut outputs.sample_mask, program.sample_mask)]
        {
            if let Some(slot) = slot {
                *output = *executor.output(slot);
            }
        }
        Ok(kept)
    }
}
