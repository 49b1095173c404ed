//! A pixel's history in a captured render pass: each fragment that reached it, and its fate.
//!
//! 1. `search` takes each draw through its vertex shader and the clipper, and finds where its
//!    primitives meet the chosen pixels.
//! 2. `shade` runs the fragment shader there, with the rest of each quad as helpers.
//! 3. `merge` takes each pixel's fragments in order through the tests and the blender.
//!
//! The arithmetic is the rasterizer's own, so a history ends in the bits that were drawn. The one
//! exception is a shader whose outputs depend on what other invocations wrote to memory.

mod coverage;
mod leeway;
mod merge;
mod record;
mod search;
mod shade;

use std::sync::{Arc, Mutex};

pub use leeway::{Doubt, Leeway, Nudge};
use rayon::prelude::*;
pub use record::{
    Call, Fate, Formats, Fragment, History, Inputs, Outputs, Primitive, Sample, Values, Vertex,
};
use twinpass_raster::Rules;
use twinpass_raster::batched::{self, Indices, Stages, Stopped, Targets};

use self::search::{Meeting, Pixels};
use crate::Diagnostic;
use crate::buffer::unpoisoned;
use crate::draw::{self, Held, Prepared, Renderer};
use crate::tape::{Output, Pass, Work};

/// How many pixels a thread shades at a time. It bounds the fragments that are held at once.
const SHARE_PIXELS: usize = 128;

/// How to follow pixels. The default is what the built-in adapter did.
#[derive(Clone, Copy, Default)]
pub struct Inquiry<'a> {
    /// How to snap, interpolate and store.
    pub rules: Rules,
    /// What to allow for besides. With it, primitives that can't be drawn at a pixel are left out.
    pub leeway: Option<&'a dyn Leeway>,
}

impl Pass {
    /// What it did to one pixel. There is none in a compute pass, or outside the attachments.
    ///
    /// # Errors
    /// If a shader runs away.
    pub fn history(&self, pixel: [u32; 2]) -> Result<Option<History>, Box<Diagnostic>> {
        if self.size().is_none_or(|size| pixel[0] >= size[0] || pixel[1] >= size[1]) {
            return Ok(None);
        }
        Ok(self.histories(&[pixel], Inquiry::default(), |history| history)?.pop())
    }

    /// What `visit` makes of each pixel's history. A compute pass gives nothing.
    ///
    /// # Errors
    /// If a shader runs away.
    ///
    /// # Panics
    /// Unless `pixels` are distinct, in reading order, and inside the attachments.
    pub fn histories<T: Send>(
        &self,
        pixels: &[[u32; 2]],
        inquiry: Inquiry,
        visit: impl Fn(History) -> T + Sync,
    ) -> Result<Vec<T>, Box<Diagnostic>> {
        let results: Vec<_> = pixels.iter().map(|_| Mutex::new(None)).collect();
        self.follow(pixels, inquiry, &|index, history| {
            *unpoisoned(results[index].lock()) = Some(visit(history));
        })?;
        Ok(results.iter().filter_map(|it| unpoisoned(it.lock()).take()).collect())
    }

    /// The outputs that it would have under other rules.
    ///
    /// # Errors
    /// If a shader runs away.
    pub fn outputs_under(&self, rules: Rules) -> Result<Vec<Output>, Box<Diagnostic>> {
        let work = self.thaw();
        let Work::Render(pass) = &work else { return Ok(self.outputs.clone()) };
        let mut renderer = Renderer::following(self.options.simd, rules);
        pass.lend(|lease, draws, _| renderer.run(&pass.attachments, lease, draws))?;
        Ok(work.outputs())
    }

    fn follow(
        &self,
        pixels: &[[u32; 2]],
        inquiry: Inquiry,
        visit: &(dyn Fn(usize, History) + Sync),
    ) -> Result<(), Box<Diagnostic>> {
        let Work::Render(pass) = self.thaw() else { return Ok(()) };
        let pixels = Pixels::new(pixels, pass.attachments.size);
        pass.lend(|lease, draws, origins| {
            draw::prepare(self.options.simd, lease, draws, |prepared| {
                let describe = |(index, draw): (usize, &draw::Draw)| {
                    Arc::new(Call {
                        index: origins[index],
                        pipeline: pass.draws[origins[index]].pipeline.label.clone(),
                        state: without_indices(&prepared.draws[index]),
                        varyings: draw.pipeline.varyings(),
                        samples_mips: draw.pipeline.samples_mips(lease, draw.bindings),
                    })
                };
                let calls = &draws.iter().enumerate().map(describe).collect::<Vec<_>>();
                let mut held = Held::take(&pass.attachments, &prepared.draws, inquiry.rules);
                let targets = &held.targets();
                Case { inquiry, prepared, calls, targets, pixels: &pixels }.follow(visit)
            })
        })
    }
}

/// What the three steps share.
struct Case<'a, 'b> {
    inquiry: Inquiry<'a>,
    prepared: &'a Prepared<'b>,
    /// By draw.
    calls: &'a [Arc<Call>],
    /// As they were before the pass.
    targets: &'a Targets<'a>,
    pixels: &'a Pixels<'a>,
}

impl Case<'_, '_> {
    fn follow(&self, visit: &(dyn Fn(usize, History) + Sync)) -> Result<(), Stopped> {
        let machine = || self.prepared.machine();
        let found = (0..self.calls.len()).into_par_iter().map_init(machine, |machine, draw| {
            self.search(draw, machine).map_err(|fault| Stopped { draw, fault })
        });
        let found = found.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;

        let mut shares = vec![Vec::new(); self.pixels.all.len().div_ceil(SHARE_PIXELS)];
        for piece in found.iter().flatten() {
            for hit in &piece.hits {
                shares[hit.pixel / SHARE_PIXELS].push(Meeting { piece, hit });
            }
        }
        shares.par_iter().enumerate().try_for_each_init(machine, |machine, (share, meetings)| {
            let first = share * SHARE_PIXELS;
            let pixels = self.pixels.all[first..].iter().take(SHARE_PIXELS);
            let mut histories: Vec<_> = pixels.map(|&pixel| self.begin(pixel)).collect();
            for (hit, fragment) in self.shade(meetings, machine)? {
                histories[hit.pixel - first].add(fragment, hit);
            }
            (first..).zip(histories).for_each(|(index, history)| visit(index, history));
            Ok(())
        })
    }

    fn stages(&self, draw: usize) -> Stages<'_> {
        Stages::new(self.inquiry.rules, self.targets, &self.prepared.draws[draw])
    }

    fn samples(&self) -> usize {
        self.targets.samples as usize
    }
}

fn without_indices(draw: &batched::Draw) -> batched::Draw<'static> {
    let batched::Draw { primitives, interface, state, clip_depth, stencil, multisample, counted } =
        *draw;
    let batched::Primitives { topology, base_vertex, first_instance, instances, .. } = primitives;
    let indices = Indices::Count(0);
    let primitives =
        batched::Primitives { topology, indices, base_vertex, first_instance, instances };
    batched::Draw { primitives, interface, state, clip_depth, stencil, multisample, counted }
}
