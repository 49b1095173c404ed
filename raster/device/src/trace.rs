//! Runs single invocations of a frozen pass again, and keeps their values line by line.

use std::collections::btree_map::{BTreeMap, Entry};
use std::iter;
use std::sync::Arc;

use twinpass_wgsl::exec::{self, Machine, Program, Stage};
pub use twinpass_wgsl::exec::{Event, Happening, Trace};

use crate::bindings::Bindings;
use crate::command::{Dispatch, Draw, RenderPass};
use crate::draw::{self, Refusal, feed_quad, feed_vertex};
use crate::history::{Fate, Fragment, History};
use crate::lease::{Lease, lease};
use crate::pipeline::RenderPipeline;
use crate::shader::{Code, Source};
use crate::tape::{Pass, Work};

/// In how many dispatches of a pass an invocation is traced. Each reruns all before it.
pub const MOST_DISPATCHES: usize = 16;

/// What one invocation did.
pub struct Run {
    /// Its events.
    pub trace: Trace,
    /// The function that it ran.
    pub entry_point: String,
    source: Option<Arc<Source>>,
}

/// The invocations behind one fragment.
pub struct Shading {
    /// One for each of its primitive's vertices.
    pub vertices: Vec<Run>,
    /// Absent if its draw has no fragment shader, or it never came to that.
    pub fragment: Option<Run>,
    /// Whether a shader writes to memory. It has read that as it was before the pass.
    pub has_side_effects: bool,
}

/// One invocation of one dispatch.
pub struct Invoked {
    /// The dispatch's place in its pass.
    pub dispatch: usize,
    /// The label of its pipeline.
    pub pipeline: String,
    /// What it did.
    pub run: Run,
}

/// A render pipeline, compiled again to be traced.
struct Traced {
    /// Interpolates every varying that `fragment` reads.
    pipeline: Arc<RenderPipeline>,
    vertex: Program,
    fragment: Option<Program>,
}

impl Run {
    fn new(trace: Trace, code: &Code) -> Self {
        Self { trace, entry_point: code.entry_point.clone(), source: code.module.source.clone() }
    }

    /// The module's label and the text that spans point into, if wgpu was given WGSL.
    pub fn source(&self) -> Option<(&str, &str)> {
        self.source.as_ref().map(|source| (&*source.label, &*source.text))
    }
}

impl Pass {
    /// Traces the fragments at these places in one of this pass's histories.
    ///
    /// # Errors
    /// Why a shader can't be traced: it may be too large once nothing is pruned from it.
    pub fn trace_fragments(
        &self,
        history: &History,
        chosen: &[usize],
    ) -> Result<Vec<Shading>, String> {
        let Work::Render(pass) = &self.work else { return Ok(Vec::new()) };
        let draw_of = |fragment: &Fragment| fragment.primitive.call.index;
        let mut wanted: Vec<_> = chosen.iter().map(|&it| draw_of(&history.fragments[it])).collect();
        wanted.dedup();

        // A traced shader reads the varyings that were pruned, so its draw is rasterized again.
        let (mut pipelines, mut draws) = (BTreeMap::new(), Vec::new());
        for draw in wanted.iter().map(|&index| &pass.draws[index]) {
            let traced = match pipelines.entry(Arc::as_ptr(&draw.pipeline)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(self.traced(&draw.pipeline)?),
            };
            draws.push(Draw { pipeline: traced.pipeline.clone(), ..draw.clone() });
        }
        let mut again = self.clone();
        again.work = Work::Render(RenderPass { draws, ..pass.clone() });
        let fragments = again.history(history.pixel).map_err(|error| error.to_string())?;
        let fragments = fragments.into_iter().flat_map(|history| history.fragments);

        let is_wanted = |(_, it): &(usize, &Fragment)| wanted.contains(&draw_of(it));
        let places = history.fragments.iter().enumerate().filter(is_wanted).map(|it| it.0);
        let pairs = places.zip(fragments).filter(|(place, _)| chosen.contains(place));
        let shading = |(place, fragment): (usize, Fragment)| {
            let original = &pass.draws[draw_of(&history.fragments[place])].pipeline;
            again.shading(&pipelines[&Arc::as_ptr(original)], &fragment)
        };
        pairs.map(shading).collect()
    }

    /// Traces the invocation with this `global_invocation_id` in one dispatch, or else in each that
    /// has it. All that comes before it runs too, so it reads what it really did.
    ///
    /// # Errors
    /// Why a shader can't be traced.
    pub fn trace_invocation(
        &self,
        global: [u32; 3],
        only: Option<usize>,
    ) -> Result<Vec<Invoked>, String> {
        let Work::Compute(pass) = &self.work else { return Ok(Vec::new()) };
        let has_it = |dispatch: &Dispatch| {
            let size = dispatch.pipeline.program.interface().workgroup_size;
            (0..3).all(|axis| global[axis] / size[axis] < dispatch.read_workgroups()[axis])
        };
        let indices = (0..pass.dispatches.len())
            .filter(|&it| only.is_none_or(|only| only == it) && has_it(&pass.dispatches[it]));
        indices.take(MOST_DISPATCHES).map(|index| self.invoked(index, global)).collect()
    }

    fn invoked(&self, index: usize, global: [u32; 3]) -> Result<Invoked, String> {
        let Work::Compute(mut pass) = self.thaw() else { unreachable!("it is a compute pass") };
        let dispatch @ Dispatch { pipeline, bindings, .. } = &pass.dispatches[index].clone();
        pass.dispatches.truncate(index);
        Work::Compute(pass).run(&self.options).map_err(|error| error.to_string())?;

        let program = self.compile(&pipeline.code, Stage::Compute)?;
        let trace = lease(bindings.entries(), iter::empty(), |lease| {
            let shader = self.bind(&program, lease, bindings)?;
            shader.trace(dispatch.read_workgroups(), global).map_err(|error| error.to_string())
        })?;
        let run = Run::new(trace.unwrap_or_default(), &pipeline.code);
        Ok(Invoked { dispatch: index, pipeline: pipeline.label.clone(), run })
    }

    fn shading(&self, traced: &Traced, fragment: &Fragment) -> Result<Shading, String> {
        let Work::Render(pass) = self.thaw() else { unreachable!("it is a render pass") };
        let primitive = &fragment.primitive;
        let Draw { pipeline, bindings, vertex_buffers, .. } = &pass.draws[primitive.call.index];
        let interface = primitive.call.state.interface;
        lease(bindings.entries(), vertex_buffers.iter().flatten(), |lease| {
            let shader = self.bind(&traced.vertex, lease, bindings)?;
            let mut machine = Machine::new(&shader);
            let vertices = primitive.vertices.iter().map(|vertex| {
                let inputs = (&pipeline.state, &vertex_buffers[..], lease);
                let indices = [vertex.index, primitive.instance];
                feed_vertex((&mut machine, shader.interface()), inputs, indices);
                run(&mut machine, 0, &pipeline.vertex)
            });
            let vertices = vertices.collect::<Result<_, _>>()?;

            let stage = pipeline.fragment.as_ref().zip(traced.fragment.as_ref());
            let stage = stage.filter(|_| fragment.fate >= Fate::Discarded);
            let fragment = stage.map(|(code, program)| {
                let shader = self.bind(program, lease, bindings)?;
                let mut machine = Machine::new(&shader);
                feed_quad((&mut machine, program.interface()), fragment);
                run(&mut machine, fragment.inputs.lane, code)
            });
            let has_side_effects = interface.vertex_effects || interface.fragment_effects;
            Ok(Shading { vertices, fragment: fragment.transpose()?, has_side_effects })
        })
    }

    fn traced(&self, pipeline: &RenderPipeline) -> Result<Traced, String> {
        let (vertex, fragment) =
            (pipeline.vertex.stage(), pipeline.fragment.as_ref().map(Code::stage));
        let compiled =
            draw::Pipeline::new(&vertex, fragment.as_ref(), &pipeline.state, &self.tracing());
        let again = RenderPipeline {
            compiled: compiled.map_err(|Refusal { error, .. }| error.to_string())?,
            label: pipeline.label.clone(),
            vertex: Code::new(&vertex),
            fragment: fragment.as_ref().map(Code::new),
            state: pipeline.state.clone(),
            vertex_source: pipeline.vertex_source.clone(),
            fragment_source: pipeline.fragment_source.clone(),
            not_invariant: None,
        };
        let fragment = pipeline.fragment.as_ref().map(|it| self.compile(it, Stage::Fragment));
        Ok(Traced {
            pipeline: Arc::new(again),
            vertex: self.compile(&pipeline.vertex, Stage::Vertex)?,
            fragment: fragment.transpose()?,
        })
    }

    fn tracing(&self) -> exec::Options {
        exec::Options { trace: true, ..self.options.executor() }
    }

    fn compile(&self, code: &Code, stage: Stage) -> Result<Program, String> {
        code.stage().compile(stage, &self.tracing()).map_err(|error| error.to_string())
    }

    fn bind<'a>(
        &self,
        program: &'a Program,
        lease: &'a Lease,
        bindings: &'a Bindings,
    ) -> Result<exec::Shader<'a>, String> {
        let resource = |binding: &_| lease.resource(bindings, binding);
        let shader = program.bind(self.options.simd, &bindings.immediates, resource);
        shader.map_err(|error| error.to_string())
    }
}

fn run(machine: &mut Machine, lane: usize, code: &Code) -> Result<Run, String> {
    let trace = machine.trace(lane).map_err(|error| error.to_string())?;
    Ok(Run::new(trace, code))
}
