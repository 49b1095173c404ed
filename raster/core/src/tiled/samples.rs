//! Coverage and output with four [samples](crate::samples): a vector is the samples of one quad.
//!
//! A tile of such a target holds a quarter of a tile of pixels. Quads are numbered as in that
//! larger tile, so shading is the same as with one sample, and reads the same images.

use std::ops::Range;

use twinpass_maths::lanes::{Mask, Wide, Word, each};
use twinpass_maths::vector::Vec4;

use super::bins::Binned;
use super::cover::{self, Coverage, Scratch, quad};
use super::output::{Output, Pixels};
use super::setup::{self, Edges, Planes, Row, Setup, Snapped};
use super::tile::Tile;
use super::{LANES, blocks, inlined};
use crate::image::{self, PLANE_WORDS, TILE};
use crate::interpolate::{self, Basis};
use crate::samples::{self, EIGHTHS};
use crate::{MAX_COLOURS, Rect, Viewport, outlined};

/// By axis, how far each lane's sample lies from the first corner of its quad, in pixels.
const LANE_PLACES: [[u32; 16]; 2] = {
    let (mut places, mut index) = ([[0; 16]; 2], 0);
    while index < 32 {
        let (axis, lane) = (index / 16, index % 16);
        let eighths = 8 * (lane >> (2 + axis) & 1) as i32 + 4 + EIGHTHS[lane % 4][axis];
        places[axis][lane] = (eighths as f32 / 8.0).to_bits();
        index += 1;
    }
    places
};

/// Gives a tile of samples the place of the tile that its pixels lie in, in a picture of this many
/// pixels, and returns those pixels.
pub(super) fn place_among_pixels(tile: &mut Tile, size: [u32; 2]) -> Rect {
    let start = tile.origin.map(|it| it / 2);
    let [column, row] = each(|axis| start[axis] / TILE[axis]);
    tile.origin = [column * TILE[0], row * TILE[1]];
    tile.index = row as usize * image::tiles(size)[0] + column as usize;
    Rect { start, end: each(|axis| start[axis] + TILE[axis] / 2) }
}

impl Coverage<'_> {
    /// [`run`](Self::run) with four samples. Each quad's live ones go to [`Scratch::samples`].
    #[inline(always)]
    pub(super) fn run_samples<F: Wide>(
        &self,
        chunk: &Binned,
        triangles: Range<usize>,
        mut depth: Option<&mut [u32; PLANE_WORDS]>,
        Scratch { blocks, quads, samples, setup }: &mut Scratch,
    ) -> usize {
        outlined!(F, {
            let window = chunk.window::<F>(chunk.bins.load::<F>(triangles.clone()).corners);
            let shifts;
            (*setup, shifts) = self.set_up(window);
            let listed = blocks::list::<F, 3>(&setup.blocks, &setup.edges, triangles.len(), blocks);
            let (mut found, lanes, zero) = (0, F::load(&LANES), F::Word::splat(0));
            let within_quad = [lanes >> 2 & 1, lanes >> 3];
            let (is_right, is_lower) = (!(lanes & 1).eq(zero), !(lanes & 2).eq(zero));

            for &listed in &blocks[..listed] {
                let (triangle, block, _) = cover::unlist::<F>(listed);
                let shifts: [F::Word; 3] = inlined!(|edge| {
                    let [a, b, c, d] = inlined!(|it| shifts[edge][it].broadcast::<F>(triangle));
                    let [upper, lower] =
                        [F::Word::select(is_right, b, a), F::Word::select(is_right, d, c)];
                    F::Word::select(is_lower, lower, upper)
                });
                for offset in (block << 4..).step_by(4).take(4) {
                    let corner = image::pixel(offset);
                    let local: [F::Word; 2] = inlined!(|axis| within_quad[axis] + corner[axis]);
                    let [a, b, c] =
                        inlined!(|edge| setup.edges[edge].at::<F>(triangle, local) + shifts[edge]);
                    let pixel = inlined!(|axis| local[axis] + self.origin[axis]);
                    let mut live = !(a | b | c | cover::beyond::<F>(self.bounds, pixel)).lt(zero);
                    if !live.any() {
                        continue;
                    }
                    if let Some(depth) = &mut depth {
                        let words = &mut depth[block_of(offset) as usize..][..16];
                        let new: F = depths(setup, triangle, self.origin, offset, self.viewport);
                        let stored = F::from_bits(F::load(words));
                        live = live & self.compare.test(new, stored);
                        if self.write {
                            F::store_where(new.to_bits(), live, words);
                        }
                    }
                    quads[found] = listed & !quad::OFFSET | offset | 15 << quad::LIVE;
                    samples[found] = F::bitmask(live) as u16;
                    found += usize::from(self.shaded && live.any());
                }
            }
            found
        })
    }

    /// Each edge's function is that of whichever sample lies farthest inside it. By edge and then
    /// by sample, the rows say what to add to that.
    #[inline(always)]
    fn set_up<F: Wide>(&self, window: [Vec4<F>; 3]) -> (Setup, [[Row; 4]; 3]) {
        let (rules, snapped) = (self.rules, Snapped::new(self.rules, window));
        let steps: [_; 4] = each(|sample| samples::steps(rules, sample));
        let (mut edges, mut shifts) = ([Edges::default(); 3], [[Row::default(); 4]; 3]);
        for side in 0..3 {
            (edges[side], shifts[side]) =
                snapped.edge_of_samples(side, (side + 1) % 3, self.origin, &steps);
        }
        let (basis, depths) = (Basis::about(rules, window, 0.0), inlined!(|at| window[at].z));
        let bounds = snapped.bounds(self.bounds, samples::reach(rules));
        let setup = Setup {
            edges,
            depth: Planes::of(basis.plane(depths)),
            bias: Row::of::<F>(basis.bias(self.bias, depths).to_bits()),
            blocks: setup::blocks::<F>(bounds, self.origin),
        };
        (setup, shifts)
    }
}

/// Four shaded quads, on their way to their samples.
pub(super) struct Shaded<'a, F> {
    pub quads: &'a [u32],
    /// For each of those, the samples that are covered and passed the early test.
    pub live: &'a [u16],
    /// By sample, the pixels that keep it.
    pub kept: [u32; 4],
    pub colours: &'a [Vec4<F>],
    /// The triangles and their viewport, if depth is still to be tested and stored.
    pub late_depth: Option<(&'a Setup, &'a Viewport)>,
}

impl<F: Wide> Shaded<'_, F> {
    #[inline(always)]
    pub fn write(&self, output: &Output, tile: &mut Tile) {
        outlined!(F, {
            let mut colours = [Vec4::all(F::splat(0.0)); MAX_COLOURS];
            for (first, (&word, &live)) in (0..).step_by(4).zip(self.quads.iter().zip(self.live)) {
                let kept = (0..4).map(|sample| spaced(self.kept[sample] >> first) << sample);
                let live = u32::from(live) & kept.sum::<u32>();
                if live == 0 {
                    continue;
                }
                let pixel = (F::load(&LANES) >> 2) + first;
                for (spread, colour) in colours.iter_mut().zip(self.colours) {
                    let parts = colour.to_array();
                    let parts: [F; 4] =
                        inlined!(|it| Row::of::<F>(parts[it].to_bits()).pick(pixel));
                    *spread = parts.into();
                }
                let (triangle, offset) = ((word >> quad::TRIANGLE) as usize, word & quad::OFFSET);
                let mut depth = None;
                if let Some((setup, viewport)) = self.late_depth {
                    depth = Some(depths::<F>(setup, triangle, tile.origin, offset, viewport));
                }
                let offsets = &each(|pixel| block_of(offset) + 4 * pixel as u32);
                output.write(depth, &colours, Pixels { live, offsets }, tile);
            }
        });
    }
}

/// A triangle's depth at each sample of the quad with this offset.
#[inline(always)]
fn depths<F: Wide>(
    setup: &Setup,
    triangle: usize,
    origin: [u32; 2],
    offset: u32,
    viewport: &Viewport,
) -> F {
    let corner = image::pixel(offset);
    let at = inlined!(|axis| {
        F::from_bits(F::load(&LANE_PLACES[axis])) + (origin[axis] + corner[axis]) as f32
    });
    let bias = F::from_bits(setup.bias.broadcast::<F>(triangle));
    interpolate::depth(setup.depth.broadcast(triangle), bias, at, viewport)
}

/// Where the samples of the quad with this offset start, in each plane of their own tile.
#[inline(always)]
fn block_of(offset: u32) -> u32 {
    let [column, row] = samples::texel(image::pixel(offset), 0);
    image::offset([column % TILE[0], row % TILE[1]])
}

/// The lowest four bits, moved four places apart.
#[inline(always)]
fn spaced(bits: u32) -> u32 {
    bits & 1 | (bits & 2) << 3 | (bits & 4) << 6 | (bits & 8) << 9
}
