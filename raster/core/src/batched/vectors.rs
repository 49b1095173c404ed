//! Culling and coverage, sixteen lanes wide.
//!
//! Triangles with one sample, float depth and no early stencil test take the very route that a
//! [`Program`](crate::Program)'s do. The rest share its edge functions and its list of blocks.

use std::ops::Range;

use twinpass_maths::lanes::{Mask, Wide, Word, each};

use super::depth_stencil::{Samples, Tests};
use super::path::{Covered, Path};
use super::plan::Plan;
use super::shape::Shape;
use super::target::Tile;
use crate::tiled::bins::{Binned, Triangles, Unsorted};
use crate::tiled::cover::{self, Coverage, quad};
use crate::tiled::cull::{self, Culler};
use crate::tiled::setup::{self, Edges, Planes, Row, Snapped};
use crate::tiled::{blocks, inlined};
use crate::{image, interpolate, outlined};

pub(super) struct Vectors;

impl<F: Wide> Path<F> for Vectors {
    fn cull(plan: &Plan, chunk: &Binned, primitives: &[[u32; 3]], survivors: &mut Unsorted) {
        if plan.shape == Shape::Triangle {
            let culler = Culler::new(plan.rules, &plan.draw.state, plan.scissor, plan.reach());
            return culler.cull_listed::<F>(chunk, primitives, 0, survivors);
        }
        outlined!(F, {
            for first in (0..primitives.len()).step_by(16) {
                let ([a, b, c], exists) = cull::indices::<F>(primitives, first);
                let [x, y] = plan.outline(chunk.window::<F>([a, b, c]));
                let outline = Snapped::<F, 4> { x, y, bits: plan.rules.subpixel_bits };
                let [first, last] = outline.bounds(plan.scissor, plan.reach());
                let live = exists & !last[0].lt(first[0]) & !last[1].lt(first[1]);
                let listed = Triangles::<F> { corners: [a, b, c], front_facing: F::Word::splat(1) };
                survivors.push(listed, [first, last], live);
            }
        });
    }

    fn cover(
        plan: &Plan,
        chunk: &Binned,
        primitives: Range<usize>,
        tile: &mut Tile,
        scratch: &mut cover::Scratch,
        queue: &mut Vec<Covered>,
    ) {
        let (first, simple) = (primitives.start as u32, plan.early.stencil.is_none());
        if simple
            && plan.shape == Shape::Triangle
            && plan.samples == 1
            && plan.depth_steps.is_none()
        {
            let count = cover_simply::<F>(plan, chunk, primitives, tile, scratch);
            queue.extend(scratch.quads[..count].iter().map(|&word| {
                let (primitive, live) = (first + (word >> quad::TRIANGLE & 15), word >> quad::LIVE);
                let (offset, live) = ((word & quad::OFFSET) as u16, live as u16);
                Covered { primitive, offset, inside: live, live, sample: 0 }
            }));
        } else {
            let setup = outlined!(F, Setup::new::<F>(plan, chunk, primitives.clone(), tile.origin));
            outlined!(F, {
                // A triangle's fourth function is zero, which leaves out no block.
                let Setup { boxes, edges, .. } = &setup;
                let count =
                    blocks::list::<F, 4>(boxes, edges, primitives.len(), &mut scratch.blocks);
                for &listed in &scratch.blocks[..count] {
                    setup.cover_block::<F>(plan, first, listed, tile, queue);
                }
            });
        }
    }

    #[inline(always)]
    fn store_quads(value: F::Word, live: u32, plane: &mut [u32], offsets: &[u32; 4]) {
        F::store_quads(value, live, plane, offsets);
    }

    #[inline(always)]
    fn store_interleaved(parts: [F::Word; 4], words: &mut [u32]) {
        F::store_interleaved(parts, words);
    }
}

/// Says how many quads it left in `scratch`.
fn cover_simply<F: Wide>(
    plan: &Plan,
    chunk: &Binned,
    triangles: Range<usize>,
    tile: &mut Tile,
    scratch: &mut cover::Scratch,
) -> usize {
    let (origin, bounds) = (tile.origin, image::part_of_tile(plan.scissor, tile.origin));
    let coverage = Coverage {
        rules: plan.rules,
        origin,
        bounds,
        scissored: bounds != image::whole_tile(origin),
        bias: plan.draw.state.depth.bias,
        viewport: &plan.draw.state.viewport,
        compare: plan.early.compare,
        write: plan.early.write,
        shaded: plan.queues(),
        aligns: false,
    };
    let depth = if plan.early.uses_depth() { tile.depth.sample(0).first_chunk_mut() } else { None };
    coverage.run::<F>(chunk, triangles, depth, scratch)
}

/// What it takes to cover sixteen primitives in one tile.
#[derive(Default)]
struct Setup {
    /// Each side's function, at whichever sample is farthest inside it.
    edges: [Edges; 4],
    /// By side and then by sample, what to add to that.
    at_sample: [[Row; 4]; 4],
    /// As [`setup::Setup::blocks`].
    boxes: [Row; 4],
    depth: Planes,
    bias: Row,
    front_facing: Row,
}

impl Setup {
    #[inline(always)]
    fn new<F: Wide>(plan: &Plan, chunk: &Binned, range: Range<usize>, origin: [u32; 2]) -> Self {
        let (primitives, bits) = (chunk.bins.load::<F>(range), plan.rules.subpixel_bits);
        let window = chunk.window::<F>(primitives.corners);
        let ([x, y], (depth, bias)) =
            (plan.outline(window), plan.depth(&plan.slopes(window), window));
        let within = image::part_of_tile(plan.scissor, origin);
        let outline = Snapped::<F, 4> { x, y, bits };
        let bounds = outline.bounds(within, plan.reach());
        let mut setup = Self {
            boxes: setup::blocks::<F>(bounds, origin),
            depth: Planes::of(depth),
            bias: Row::of::<F>(bias.to_bits()),
            front_facing: Row::of::<F>(primitives.front_facing),
            ..Self::default()
        };
        let steps: [_; 4] = each(|sample| plan.sample_steps(sample));
        for side in 0..plan.shape.sides() {
            (setup.edges[side], setup.at_sample[side]) =
                outline.edge_of_samples(side, (side + 1) % 4, origin, &steps[..plan.samples]);
        }
        setup
    }

    /// `first` is the place in the bins of the first of the sixteen.
    #[inline(always)]
    fn cover_block<F: Wide>(
        &self,
        plan: &Plan,
        first: u32,
        listed: u32,
        tile: &mut Tile,
        queue: &mut Vec<Covered>,
    ) {
        let (primitive, block, local) = cover::unlist::<F>(listed);
        let pixel: [F::Word; 2] = inlined!(|axis| local[axis] + tile.origin[axis]);
        // A triangle's fourth function is zero, which is inside.
        let edges: [F::Word; 4] = inlined!(|side| self.edges[side].at::<F>(primitive, local));
        let (beyond, offsets) =
            (cover::beyond::<F>(plan.scissor, pixel), each(|it| block << 4 | (it as u32) << 2));

        let (mut inside, mut live) = ([0; 4], [0; 4]);
        for sample in (0..plan.samples).filter(|it| plan.draw.multisample.mask >> it & 1 != 0) {
            let mut outside = beyond;
            for (edge, shifts) in edges.into_iter().zip(&self.at_sample) {
                outside = outside | (edge + shifts[sample].broadcast::<F>(primitive));
            }
            inside[sample] = F::bitmask(!outside.lt(F::Word::splat(0)));
            live[sample] = inside[sample];
            if live[sample] != 0 && plan.early != Tests::NONE {
                let at = plan.at_sample(inlined!(|axis| F::from_int(pixel[axis])), sample);
                let (plane, viewport) =
                    (self.depth.broadcast(primitive), &plan.draw.state.viewport);
                let bias = F::from_bits(self.bias.broadcast::<F>(primitive));
                let samples = Samples {
                    sample,
                    offsets: &offsets,
                    live: live[sample],
                    depth: interpolate::depth(plane, bias, at, viewport),
                    front_facing: F::Mask::splat(self.front_facing.0[primitive % 16] != 0),
                };
                live[sample] = plan.early.run::<F, Vectors>(plan, tile, samples);
            }
        }
        if plan.queues() && live != [0; 4] {
            for (quad, offset) in offsets.into_iter().enumerate() {
                let [inside, live] = [inside, live].map(|by_sample| {
                    let pixels =
                        |sample: usize| (by_sample[sample] >> (4 * quad) & 15) << (4 * sample);
                    (0..4).map(pixels).sum::<u32>() as u16
                });
                let (primitive, offset) = (first + primitive as u32, offset as u16);
                Covered { primitive, offset, inside, live, sample: 0 }.enqueue(plan, queue);
            }
        }
    }
}
