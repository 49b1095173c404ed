//! Render passes: recorded draws in, texels out.
//!
//! This joins the executor, which runs shaders, to the rasterizer, which does everything else.

mod attachments;
mod fetch;
mod machine;
mod pipeline;
mod state;
mod traced;

use std::ptr;

pub use attachments::Held;
pub use machine::Finding;
pub use pipeline::{Pipeline, Refusal};
use rayon::prelude::*;
pub use state::{Dynamic, RenderState, VertexBuffer};
pub use traced::{feed_quad, feed_vertex};
use twinpass_maths::lanes::Simd;
use twinpass_raster::Rules;
use twinpass_raster::batched::{self, Indices, Primitives, Rasterizer, Stopped};
use twinpass_wgsl::exec::{self, BindError};

use self::machine::{Call, Machine};
use crate::bindings::Bindings;
use crate::buffer::Slice;
use crate::command::{Attachments, DrawArguments};
use crate::lease::Lease;
use crate::wgt;

/// Runs passes on the current rayon pool, keeping its working memory from one to the next.
pub struct Renderer {
    simd: Simd,
    rules: Rules,
    rasterizer: Rasterizer,
}

/// One direct draw, with the state that was set when it was recorded.
pub struct Draw<'a> {
    pub pipeline: &'a Pipeline,
    pub bindings: &'a Bindings,
    /// By slot.
    pub vertex_buffers: &'a [Option<Slice>],
    /// Present if the draw is indexed.
    pub indices: Option<&'a (Slice, wgt::IndexFormat)>,
    pub arguments: DrawArguments,
    pub dynamic: Dynamic,
    /// Whether an occlusion query is active.
    pub counted: bool,
}

/// What a pass gives besides texels.
pub struct Outcome {
    /// For each draw, how many samples passed every test; zero unless it was counted.
    pub samples_passed: Vec<u64>,
    /// The first of each kind that the checks looked for.
    pub findings: Vec<Finding>,
}

/// Why a pass was not finished.
pub enum Error {
    /// The draw at this place in the list lacks a resource.
    Unbound(usize, BindError),
    /// A shader ran away.
    Stopped(Finding),
}

impl Renderer {
    pub fn new(simd: Simd) -> Self {
        Self::following(simd, Rules::default())
    }

    /// One that snaps, interpolates and stores as some driver does.
    pub fn following(simd: Simd, rules: Rules) -> Self {
        Self { simd, rules, rasterizer: Rasterizer::new(simd, rules) }
    }

    /// Runs one pass. `lease` holds everything that `draws` bind.
    pub fn run(
        &mut self,
        attachments: &Attachments,
        lease: &Lease,
        draws: &[Draw],
    ) -> Result<Outcome, Error> {
        prepare(self.simd, lease, draws, |prepared| {
            let Prepared { simd, calls, ref draws } = *prepared;
            let mut machines: Vec<_> =
                (0..rayon::current_num_threads()).map(|_| Machine::new(simd, calls)).collect();
            let mut borrowed: Vec<_> =
                machines.iter_mut().map(|it| it as &mut dyn batched::Machine).collect();
            let mut held = Held::take(attachments, draws, self.rules);
            let samples_passed = self.rasterizer.draw(held.targets(), draws, &mut borrowed)?;
            Ok(Outcome { samples_passed, findings: machine::first_findings(machines) })
        })
    }
}

/// A pass's draws, with their shaders bound.
pub struct Prepared<'a> {
    simd: Simd,
    calls: &'a [Call<'a>],
    /// In the rasterizer's terms.
    pub draws: Vec<batched::Draw<'a>>,
}

impl<'a> Prepared<'a> {
    /// One thread's means of running the shaders.
    pub fn machine(&self) -> impl batched::Machine + use<'a> {
        Machine::new(self.simd, self.calls)
    }
}

/// Binds the shaders of `draws` for as long as `work` runs.
pub fn prepare<R>(
    simd: Simd,
    lease: &Lease,
    draws: &[Draw],
    work: impl FnOnce(&Prepared<'_>) -> Result<R, Stopped>,
) -> Result<R, Error> {
    // Neighbours that bind the same things share their shaders' uniform work.
    let alike =
        |a: &Draw, b: &Draw| ptr::eq(a.pipeline, b.pipeline) && ptr::eq(a.bindings, b.bindings);
    let runs: Vec<_> = draws.chunk_by(alike).collect();
    let bound = runs.par_iter().with_min_len(16);
    let bound: Vec<_> =
        bound.map(|run| run[0].pipeline.bind(simd, lease, run[0].bindings)).collect();
    let mut shaders = Vec::with_capacity(runs.len());
    for (index, result) in bound.into_iter().enumerate() {
        let first = || runs[..index].iter().map(|run| run.len()).sum();
        shaders.push(result.map_err(|error| Error::Unbound(first(), error))?);
    }
    let calls = runs
        .iter()
        .zip(&shaders)
        .flat_map(|(run, shaders)| run.iter().map(move |draw| Call::new(draw, shaders, lease)));
    let calls: Vec<_> = calls.collect();

    let draws = draws.iter().map(|draw| draw.lower(lease)).collect();
    work(&Prepared { simd, calls: &calls, draws }).map_err(|Stopped { draw, fault }| {
        let diagnostic = fault.error.downcast::<exec::Diagnostic>();
        let diagnostic = diagnostic.expect("only the executor stops a pass");
        Error::Stopped(Finding::new(draw, fault.place, &diagnostic))
    })
}

impl Draw<'_> {
    /// The draw in the rasterizer's terms. Indices past the end of their buffer are left out.
    pub fn lower<'a>(&self, lease: &'a Lease) -> batched::Draw<'a> {
        let DrawArguments { first, count, base_vertex, first_instance, instances } = self.arguments;
        let (indices, base_vertex) = match self.indices {
            None => (Indices::Count(count), first),
            Some((slice, format)) => {
                let (bytes, size) = (lease.bytes(slice), format.byte_size() as usize);
                let end = (first as usize + count as usize).min(bytes.len() / size);
                let bytes = &bytes[size * end.min(first as usize)..size * end];
                let indices = match format {
                    _ if bytes.is_empty() => Indices::Count(0),
                    wgt::IndexFormat::Uint16 => Indices::U16(bytemuck::cast_slice(bytes)),
                    wgt::IndexFormat::Uint32 => Indices::U32(bytemuck::cast_slice(bytes)),
                };
                (indices, base_vertex.cast_unsigned())
            }
        };
        let mut draw = self.pipeline.template;
        draw.primitives =
            Primitives { indices, base_vertex, first_instance, instances, ..draw.primitives };
        draw.counted = self.counted;
        self.dynamic.apply(&mut draw);
        draw
    }
}
