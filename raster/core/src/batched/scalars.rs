//! Culling and coverage at their plainest: one primitive and one sample at a time, in 64 bits.

use std::ops::{Range, RangeInclusive};

use twinpass_maths::lanes::{Bits, Mask, Packed, Quad, Word, each};

use super::depth_stencil::Samples;
use super::path::{Covered, Path};
use super::plan::Plan;
use super::shape::Shape;
use super::target::Tile;
use crate::tiled::bins::{Binned, Triangles, Unsorted};
use crate::tiled::cover;
use crate::{Rect, Winding, image, interpolate, plain};

pub(super) struct Scalars;

impl Path<Quad> for Scalars {
    fn cull(plan: &Plan, chunk: &Binned, primitives: &[[u32; 3]], survivors: &mut Unsorted) {
        for corners in primitives {
            let mut corners = corners.map(Word::splat);
            let outline = Outline::new(plan, chunk, corners);
            let mut facing = Some(true);
            if plan.shape == Shape::Triangle {
                let winding = plain::winding(each(|corner| outline.corners[corner]));
                if winding == Some(Winding::Clockwise) {
                    corners.swap(1, 2);
                }
                facing = winding.and_then(|winding| plan.draw.state.facing(winding));
            }
            let [columns, rows] = outline.pixels(plan.scissor);
            if let Some(front) = facing.filter(|_| !columns.is_empty() && !rows.is_empty()) {
                let bounds = [[columns.start(), rows.start()], [columns.end(), rows.end()]];
                let bounds = bounds.map(|pixel| pixel.map(|&it| Word::splat(it as u32)));
                let front_facing = Word::splat(front.into());
                survivors.push_one(Triangles { corners, front_facing }, bounds);
            }
        }
    }

    fn cover(
        plan: &Plan,
        chunk: &Binned,
        primitives: Range<usize>,
        tile: &mut Tile,
        _: &mut cover::Scratch,
        queue: &mut Vec<Covered>,
    ) {
        for primitive in primitives.map(|place| place as u32) {
            let Triangles { corners, front_facing } =
                chunk.bins.pick::<Quad>(Word::splat(primitive));
            let (outline, window) =
                (Outline::new(plan, chunk, corners), chunk.window::<Quad>(corners));
            let (plane, bias) = plan.depth(&plan.slopes(window), window);
            let front_facing = front_facing.eq(Word::splat(1));

            for [left, top] in outline.quads(image::part_of_tile(plan.scissor, tile.origin)) {
                let pixels: [_; 4] = each(|lane| [left + lane as u32 % 2, top + lane as u32 / 2]);
                let offset = image::offset([left - tile.origin[0], top - tile.origin[1]]);
                let mut quad =
                    Covered { primitive, offset: offset as u16, inside: 0, live: 0, sample: 0 };
                for sample in 0..plan.samples {
                    let inside = Quad(pixels.map(|pixel| outline.covers(pixel, sample)));
                    if !inside.any() {
                        continue;
                    }
                    let at =
                        plan.at_sample(each(|axis| Quad(pixels.map(|it| it[axis] as f32))), sample);
                    let depth = interpolate::depth(plane, bias, at, &plan.draw.state.viewport);
                    let (offsets, live) = (&[offset; 4], Quad::bitmask(inside));
                    let samples = Samples { sample, offsets, live, depth, front_facing };
                    quad.inside |= (live as u16) << (4 * sample);
                    quad.live |=
                        (plan.early.run::<Quad, Self>(plan, tile, samples) as u16) << (4 * sample);
                }
                if plan.queues() {
                    quad.enqueue(plan, queue);
                }
            }
        }
    }

    fn store_quads(value: Quad<Bits>, live: u32, plane: &mut [u32], offsets: &[u32; 4]) {
        let words = &mut plane[offsets[0] as usize..];
        Quad::store(Word::select(Quad::from_bitmask(live), value, Quad::load(words)), words);
    }

    fn store_interleaved(parts: [Quad<Bits>; 4], words: &mut [u32]) {
        for (place, word) in words[..16].iter_mut().enumerate() {
            *word = parts[place % 4].0[place / 4].0;
        }
    }
}

struct Outline<'a> {
    plan: &'a Plan<'a>,
    /// As [`Plan::outline`] gives them.
    corners: [[i64; 2]; 4],
}

impl<'a> Outline<'a> {
    fn new(plan: &'a Plan, chunk: &Binned, vertices: [Quad<Bits>; 3]) -> Self {
        let axes = plan.outline(chunk.window::<Quad>(vertices));
        Self { plan, corners: each(|corner| axes.map(|it| (it[corner].0[0].0 as i32).into())) }
    }

    /// The columns and the rows of `within` that may have a sample in the bounding box.
    fn pixels(&self, within: Rect) -> [RangeInclusive<i64>; 2] {
        let (bits, reach) = (self.plan.rules.subpixel_bits, i64::from(self.plan.reach()));
        [0, 1].map(|axis| {
            let steps = self.corners.map(|corner| corner[axis]).into_iter();
            let first = -((reach - steps.clone().fold(i64::MAX, i64::min)) >> bits);
            let last = (steps.fold(i64::MIN, i64::max) + reach) >> bits;
            first.max(within.start[axis].into())..=last.min(i64::from(within.end[axis]) - 1)
        })
    }

    /// The first pixel of each quad of the blocks that those pixels lie in.
    fn quads(&self, within: Rect) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [columns, rows] =
            self.pixels(within).map(|it| (it.start() & !3..=*it.end()).step_by(4));
        let blocks =
            rows.flat_map(move |top| columns.clone().map(move |left| [left as u32, top as u32]));
        blocks.flat_map(|[left, top]| {
            [[left, top], [left + 2, top], [left, top + 2], [left + 2, top + 2]]
        })
    }

    fn covers(&self, pixel: [u32; 2], sample: usize) -> bool {
        let (plan, steps) = (self.plan, self.plan.sample_steps(sample));
        let point = each(|axis| {
            (i64::from(pixel[axis]) << plan.rules.subpixel_bits) + i64::from(steps[axis])
        });
        plan.draw.multisample.mask >> sample & 1 != 0
            && plan.scissor.contains(pixel)
            && plain::covers(&self.corners[..plan.shape.sides()], point)
    }
}
