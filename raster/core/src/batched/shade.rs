//! The inputs of a fragment shader, for sixteen quads of any of a chunk's primitives.
//!
//! Planes are set up with one lane for each quad, so it costs the same whether a batch comes from
//! one primitive or sixteen. They are then evaluated with one lane for each pixel.

use twinpass_maths::lanes::{Packed, Word, each};

use super::front::Chunk;
use super::path::Covered;
use super::plan::Plan;
use super::{Fragments, LANES, Lanes};
use crate::interpolate::{self, Plane};
use crate::tiled::setup::{Planes, Row};
use crate::tiled::{self, inlined};
use crate::{MAX_VARYINGS, image, outlined};

/// How many quads a batch has.
pub(super) const QUADS: usize = LANES / 4;

/// Sixteen quads on their way through the fragment shader.
pub(super) struct Batch {
    pub fragments: Fragments,
    /// By sample, the lanes that passed the early tests.
    pub live: [u64; 4],
    /// The fields of [`Covered`], with a word for each quad, as in all the rows here.
    pub offset: Row,
    primitive: Row,
    inside: Row,
    sample: Row,
    front_facing: Row,
    depth: Planes,
    bias: Row,
    inverse_w: Planes,
    /// Over `w`, if they have perspective. A flat one is the value at the origin.
    varyings: [Planes; MAX_VARYINGS],
    centres: Points,
    centroids: Points,
    samples: Points,
    /// Each lane's column and row.
    pixels: [Lanes; 2],
}

/// Where each lane evaluates its planes, and `w` there.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Points([Lanes; 3]);

impl Default for Batch {
    fn default() -> Self {
        let (row, planes, points) = (Row::default(), Planes::default(), Points([[0; LANES]; 3]));
        Self {
            fragments: Fragments::default(),
            live: [0; 4],
            offset: row,
            primitive: row,
            inside: row,
            sample: row,
            front_facing: row,
            depth: planes,
            bias: row,
            inverse_w: planes,
            varyings: [planes; MAX_VARYINGS],
            centres: points,
            centroids: points,
            samples: points,
            pixels: [[0; LANES]; 2],
        }
    }
}

impl Batch {
    /// Must be called before a batch of another chunk.
    pub fn forget_planes(&mut self) {
        self.primitive = Row([u32::MAX; QUADS]);
    }

    /// Becomes `quads`, one at least, of the tile at `origin`.
    pub fn prepare<F: Packed>(
        &mut self,
        plan: &Plan,
        chunk: &Chunk,
        origin: [u32; 2],
        quads: &[Covered],
    ) {
        let primitives = self.primitive;
        outlined!(F, self.take(plan, quads));
        // A large primitive fills many batches in a row.
        if self.primitive.0 != primitives.0 {
            outlined!(F, self.set_up_planes::<F>(plan, chunk));
        }
        outlined!(F, self.find_centres::<F>(plan, origin));
        if plan.samples > 1 {
            outlined!(F, self.find_samples::<F>(plan));
        }
        if plan.stride() > 0 {
            outlined!(F, self.interpolate::<F>(plan));
        }
    }

    #[inline(always)]
    fn take(&mut self, plan: &Plan, quads: &[Covered]) {
        let mut padded;
        let quads = match quads.first_chunk::<QUADS>() {
            Some(quads) => quads,
            None => {
                padded = [Covered { live: 0, ..quads[0] }; QUADS];
                padded[..quads.len()].copy_from_slice(quads);
                &padded
            }
        };
        let live = |sample: usize| {
            let pixels = |quad: &Covered| u64::from(quad.live >> (4 * sample) & 15);
            quads.iter().rev().fold(0, |live, quad| live << 4 | pixels(quad))
        };
        self.offset.0 = each(|index| quads[index].offset.into());
        self.primitive.0 = each(|index| quads[index].primitive);
        self.live = [live(0), 0, 0, 0];
        if plan.samples > 1 {
            self.inside.0 = each(|index| quads[index].inside.into());
            self.sample.0 = each(|index| quads[index].sample.into());
            self.live = each(live);
        }
        self.fragments.live = self.live.into_iter().fold(0, |any, live| any | live);
    }

    /// The depth of one sample, in the lanes from `first` on.
    #[inline(always)]
    pub fn depth_of<F: Packed>(&self, plan: &Plan, first: usize, sample: usize) -> F {
        let pixel = inlined!(|axis| load::<F>(&self.pixels[axis], first));
        self.depth_at(plan, first, plan.at_sample(pixel, sample))
    }

    #[inline(always)]
    fn depth_at<F: Packed>(&self, plan: &Plan, first: usize, at: [F; 2]) -> F {
        let bias = F::from_bits(spread::<F>(&self.bias, first));
        interpolate::depth(spread_plane(&self.depth, first), bias, at, &plan.draw.state.viewport)
    }

    #[inline(always)]
    fn set_up_planes<F: Packed>(&mut self, plan: &Plan, chunk: &Chunk) {
        let (varyings, stride) = (plan.draw.interface.varyings, plan.stride());
        for first in (0..QUADS).step_by(F::LANES) {
            let primitives = chunk.binned.bins.pick::<F>(F::load(&self.primitive.0[first..]));
            let window = chunk.binned.window::<F>(primitives.corners);
            let (slopes, r) = (plan.slopes(window), inlined!(|corner| window[corner].w));
            let (depth, bias) = plan.depth(&slopes, window);
            F::store(primitives.front_facing, &mut self.front_facing.0[first..]);
            F::store(bias.to_bits(), &mut self.bias.0[first..]);
            store_plane(depth, &mut self.depth, first);
            store_plane(slopes.plane(r), &mut self.inverse_w, first);

            let records: [F::Word; 3] =
                inlined!(|corner| primitives.corners[corner] * stride as u32);
            for start in (0..stride).step_by(4) {
                let four: [_; 3] =
                    inlined!(|corner| F::gather4(&chunk.varyings, records[corner] + start as u32));
                for (part, index) in (start..start + 4).enumerate() {
                    let mut values: [F; 3] = inlined!(|corner| F::from_bits(four[corner][part]));
                    let planes = &mut self.varyings[index];
                    if varyings.flat >> index & 1 != 0 {
                        F::store(values[0].to_bits(), &mut planes.0[2].0[first..]);
                    } else if index < varyings.count {
                        if varyings.linear >> index & 1 == 0 {
                            values = inlined!(|corner| values[corner] * r[corner]);
                        }
                        store_plane(slopes.plane(values), planes, first);
                    }
                }
            }
        }
    }

    /// Also sets the built-in inputs, as they are with one sample.
    #[inline(always)]
    fn find_centres<F: Packed>(&mut self, plan: &Plan, origin: [u32; 2]) {
        let interface = &plan.draw.interface;
        for first in (0..LANES).step_by(F::LANES) {
            let offset = spread::<F>(&self.offset, first) | F::load(&tiled::LANES) & 3;
            let [column, row] = image::pixels::<F>(offset, origin);
            let at = [column + (0.5 - plan.inset()), row + (0.5 - plan.inset())];
            store([column, row], &mut self.pixels, first);
            store(at, &mut self.centres.0, first);
            store([column + 0.5, row + 0.5], &mut self.fragments.position, first);
            if !interface.ignores_depth || interface.varyings.count > 0 {
                let inverse_w = spread_plane::<F>(&self.inverse_w, first).at(at);
                store([inverse_w.recip()], &mut self.centres.0[2..], first);
                if !interface.ignores_depth {
                    let depth = self.depth_at(plan, first, at);
                    store([depth, inverse_w], &mut self.fragments.position[2..], first);
                }
            }

            let Fragments { front_facing, sample_index, sample_mask, .. } = &mut self.fragments;
            F::store(spread::<F>(&self.front_facing, first), &mut front_facing[first..]);
            F::store(F::Word::splat(0), &mut sample_index[first..]);
            F::store(F::Word::splat(1), &mut sample_mask[first..]);
        }
    }

    #[inline(always)]
    fn find_samples<F: Packed>(&mut self, plan: &Plan) {
        for first in (0..LANES).step_by(F::LANES) {
            let inside = spread::<F>(&self.inside, first).shr_each(F::load(&tiled::LANES) & 3);
            let (index, one) = (spread::<F>(&self.sample, first), F::Word::splat(1));
            let pixel: [F; 2] = inlined!(|axis| load(&self.pixels[axis], first));
            let centre: [F; 2] = inlined!(|axis| load(&self.centres.0[axis], first));
            let partial = !(inside & 0x1111).eq(F::Word::splat(0x1111));

            let (mut centroid, mut own, mut mask) = (centre, centre, F::Word::splat(0));
            for sample in (0..4).rev() {
                let (at, bit) = (plan.at_sample(pixel, sample), inside >> (4 * sample as u32) & 1);
                let is_own = index.eq(F::Word::splat(sample as u32));
                centroid =
                    inlined!(|axis| F::select(partial & bit.eq(one), at[axis], centroid[axis]));
                own = inlined!(|axis| F::select(is_own, at[axis], own[axis]));
                let bit = if plan.per_sample { F::Word::select(is_own, bit, one - 1) } else { bit };
                mask = mask | bit << sample as u32;
            }
            F::store(index, &mut self.fragments.sample_index[first..]);
            F::store(mask, &mut self.fragments.sample_mask[first..]);
            let inverse_w = spread_plane::<F>(&self.inverse_w, first);
            if plan.draw.interface.varyings.centroid != 0 {
                let w = inverse_w.at(centroid).recip();
                store([centroid[0], centroid[1], w], &mut self.centroids.0, first);
            }
            if plan.per_sample {
                store([own[0], own[1], inverse_w.at(own).recip()], &mut self.samples.0, first);
                let position = [own[0], own[1], self.depth_at(plan, first, own)];
                store(position, &mut self.fragments.position, first);
            }
        }
    }

    #[inline(always)]
    fn interpolate<F: Packed>(&mut self, plan: &Plan) {
        let varyings = plan.draw.interface.varyings;
        let rows = self.fragments.varyings.iter_mut().zip(&self.varyings).take(varyings.count);
        for (index, (values, planes)) in rows.enumerate() {
            let is_in = |set: u64| set >> index & 1 != 0;
            let Points([x, y, w]) = if plan.per_sample && is_in(varyings.sample) {
                &self.samples
            } else if plan.samples > 1 && is_in(varyings.centroid) {
                &self.centroids
            } else {
                &self.centres
            };
            for first in (0..LANES).step_by(F::LANES) {
                let plane = spread_plane::<F>(planes, first);
                let value = if is_in(varyings.flat) {
                    plane.at_origin
                } else {
                    let linear = plane.at([load(x, first), load(y, first)]);
                    if is_in(varyings.linear) { linear } else { linear * load::<F>(w, first) }
                };
                F::store(value.to_bits(), &mut values[first..]);
            }
        }
    }
}

/// The floats in the lanes from `first` on.
#[inline(always)]
pub(super) fn load<F: Packed>(lanes: &Lanes, first: usize) -> F {
    F::from_bits(F::load(&lanes[first..]))
}

#[inline(always)]
fn store<F: Packed, const N: usize>(values: [F; N], rows: &mut [Lanes], first: usize) {
    for (value, row) in values.into_iter().zip(rows) {
        F::store(value.to_bits(), &mut row[first..]);
    }
}

#[inline(always)]
fn store_plane<F: Packed>(plane: Plane<F>, planes: &mut Planes, first_quad: usize) {
    for (part, row) in
        [plane.per_column, plane.per_row, plane.at_origin].into_iter().zip(&mut planes.0)
    {
        F::store(part.to_bits(), &mut row.0[first_quad..]);
    }
}

/// For each of the lanes from `first` on, its quad's word.
#[inline(always)]
fn spread<F: Packed>(row: &Row, first: usize) -> F::Word {
    // With AVX-512, the compiler may make gathers of the loop below, which take ten times as long.
    if F::has_fast_lookup() {
        return F::lookup(&row.0, (F::load(&tiled::LANES) + first as u32) >> 2);
    }
    let words = &row.0[first / 4..][..F::LANES / 4];
    F::load(&each::<_, 16>(|lane| words[lane % F::LANES / 4]))
}

#[inline(always)]
fn spread_plane<F: Packed>(planes: &Planes, first: usize) -> Plane<F> {
    let [per_column, per_row, at_origin] =
        inlined!(|part| F::from_bits(spread::<F>(&planes.0[part], first)));
    Plane { per_column, per_row, at_origin }
}
