//! Coverage and the early depth test, one 4×4 block to a vector.

use std::ops::Range;

use twinpass_maths::lanes::{Wide, Word};

use super::bins::Binned;
use super::setup::{Planes, Setup, ShortEdges};
use super::{blocks, inlined};
use crate::image::{BLOCKS_ACROSS, PLANE_WORDS};
use crate::{Compare, DepthBias, Rect, Rules, Viewport, interpolate, outlined};

const BLOCKS: usize = PLANE_WORDS / 16;

/// Each lane's column and row within its block.
const LANE_PIXELS: [[u32; 16]; 2] = [
    [0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3],
    [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3],
];

/// Each block's first pixel in its tile: as halves of a word, column first, and as floats. Loading
/// one into every lane takes none of the vector arithmetic that working it out would.
static CORNERS: [(u32, [f32; 2]); BLOCKS] = {
    let (mut corners, mut block) = ([(0, [0.0; 2]); BLOCKS], 0);
    while block < BLOCKS as u32 {
        let [x, y] = [block % BLOCKS_ACROSS * 4, block / BLOCKS_ACROSS * 4];
        corners[block as usize] = (x | y << 16, [x as f32, y as f32]);
        block += 1;
    }
    corners
};

/// A quad that has pixels to shade, packed in a word.
pub(crate) mod quad {
    /// The bits of its offset in a plane.
    pub const OFFSET: u32 = 0xffff;
    /// The shift to the number of its triangle among the sixteen.
    pub const TRIANGLE: u32 = 16;
    /// The shift to one bit for each of its live pixels.
    pub const LIVE: u32 = 28;
}

pub(crate) struct Scratch {
    /// A block's number in its tile, with its triangle's at [`quad::TRIANGLE`].
    pub blocks: Vec<u32>,
    /// The quads that the last sixteen triangles left to shade, in order.
    pub quads: Vec<u32>,
    /// For each of those in a multisampled draw, bit `4·pixel + sample` of its live samples.
    pub samples: Vec<u16>,
    /// Those triangles.
    pub setup: Setup,
}

impl Default for Scratch {
    fn default() -> Self {
        // Sixteen triangles may each cover the tile, and a vector may be written past the end.
        Self {
            blocks: vec![0; 16 * BLOCKS + 16],
            quads: vec![0; 4 * 16 * BLOCKS + 16],
            samples: vec![0; 4 * 16 * BLOCKS + 16],
            setup: Setup::default(),
        }
    }
}

/// What holds for all the triangles of a draw in one tile.
pub(crate) struct Coverage<'a> {
    pub rules: Rules,
    pub origin: [u32; 2],
    /// The part of the tile that may be drawn to.
    pub bounds: Rect,
    /// Whether that is less than all of it.
    pub scissored: bool,
    pub bias: DepthBias,
    pub viewport: &'a Viewport,
    /// The test to make before shading.
    pub compare: Compare,
    /// Whether to store depth before shading.
    pub write: bool,
    /// Whether there is anything to shade.
    pub shaded: bool,
    /// Whether a triangle's quads may change places, which a shader with side effects would show.
    pub aligns: bool,
}

impl Coverage<'_> {
    /// Sets up and covers up to sixteen of a chunk's triangles, and says how many quads they left.
    #[inline(always)]
    pub fn run<F: Wide>(
        &self,
        chunk: &Binned,
        triangles: Range<usize>,
        depth: Option<&mut [u32; PLANE_WORDS]>,
        Scratch { blocks, quads, setup, .. }: &mut Scratch,
    ) -> usize {
        outlined!(F, {
            let window = chunk.window::<F>(chunk.bins.load::<F>(triangles.clone()).corners);
            *setup = Setup::new(self.rules, self.bias, window, self.origin, self.bounds);
            let listed = blocks::list::<F, 3>(&setup.blocks, &setup.edges, triangles.len(), blocks);
            let blocks = &blocks[..listed];
            // The same loop four times: with its state known, it sheds its branches.
            match (depth, self.compare, self.scissored, self.write, self.shaded) {
                (Some(depth), compare @ Compare::Greater, false, true, false) => {
                    match ShortEdges::new::<F>(&setup.edges) {
                        Some(edges) if self.bias == DepthBias::default() => {
                            self.raise_depth::<F>(&edges, &setup.depth, blocks, depth);
                            0
                        }
                        _ => {
                            Self { compare, scissored: false, write: true, shaded: false, ..*self }
                                .test_blocks::<F>(setup, blocks, Some(depth), quads)
                        }
                    }
                }
                (Some(depth), compare @ Compare::Equal, false, false, true) => {
                    Self { compare, scissored: false, write: false, shaded: true, ..*self }
                        .test_blocks::<F>(setup, blocks, Some(depth), quads)
                }
                (None, .., true) => {
                    Self { shaded: true, ..*self }.test_blocks::<F>(setup, blocks, None, quads)
                }
                (depth, ..) => self.test_blocks::<F>(setup, blocks, depth, quads),
            }
        })
    }

    /// Keeps the greater depth, which is all that a prepass does, with the least arithmetic.
    #[inline(always)]
    fn raise_depth<F: Wide>(
        &self,
        edges: &ShortEdges,
        planes: &Planes,
        blocks: &[u32],
        depth: &mut [u32; PLANE_WORDS],
    ) {
        let [least, greatest] = self.viewport.depth;
        let halves = F::load(&LANE_PIXELS[0]) | F::load(&LANE_PIXELS[1]) << 16;
        let in_first_block: [F; 2] =
            inlined!(|axis| F::from_int(F::load(&LANE_PIXELS[axis]) + self.origin[axis]));
        for &listed in blocks {
            let (triangle, block, _) = unlist::<F>(listed);
            let (corner_halves, corner) = &CORNERS[block as usize];
            let outside = edges.outside::<F>(triangle, halves + *corner_halves);
            let at = inlined!(|axis| in_first_block[axis] + corner[axis]);
            let new: F = planes.broadcast(triangle).at(at);
            let new = new.min(F::splat(greatest)).max(F::splat(least));
            // Outside the triangle it becomes a NaN, which is never the greater.
            let new = F::from_bits(new.to_bits() | outside.shr_signed(31));
            let words = &mut depth[16 * block as usize..][..16];
            F::store(new.max(F::from_bits(F::load(words))).to_bits(), words);
        }
    }

    #[inline(always)]
    fn test_blocks<F: Wide>(
        &self,
        setup: &Setup,
        blocks: &[u32],
        mut depth: Option<&mut [u32; PLANE_WORDS]>,
        quads: &mut [u32],
    ) -> usize {
        let (mut found, viewport) = (0, *self.viewport);
        let in_first_block: [F; 2] =
            inlined!(|axis| F::from_int(F::load(&LANE_PIXELS[axis]) + self.origin[axis]));
        for &listed in blocks {
            let (triangle, block, local) = unlist::<F>(listed);
            let (_, corner) = &CORNERS[block as usize];
            let [a, b, c] = inlined!(|edge| setup.edges[edge].at::<F>(triangle, local));
            let mut outside = a | b | c;
            if self.scissored {
                outside = outside
                    | beyond::<F>(self.bounds, inlined!(|axis| local[axis] + self.origin[axis]));
            }
            let mut live = !outside.lt(F::Word::splat(0));

            if let Some(depth) = &mut depth {
                let words = &mut depth[16 * block as usize..][..16];
                let bias = F::from_bits(setup.bias.broadcast::<F>(triangle));
                let at = inlined!(|axis| in_first_block[axis] + corner[axis]);
                let new = interpolate::depth(setup.depth.broadcast(triangle), bias, at, &viewport);
                let stored = F::from_bits(F::load(words));
                live = live & self.compare.test(new, stored);
                if self.write {
                    F::store_where(new.to_bits(), live, words);
                }
            }
            if self.shaded {
                let (live, first) = (F::bitmask(live), listed & !quad::OFFSET | block << 4);
                // A whole block goes ahead of its triangle's odd quads, and so fills a vector that
                // is loaded and stored in one piece.
                let start = found & !3;
                let is_whole = self.aligns && live == 0xffff;
                let whole = [0, 4, 8, 12].map(|it| first | it | 15 << quad::LIVE);
                if is_whole && (start == found || is_same_triangle(quads[start], listed)) {
                    let places = &mut quads[start..][..8];
                    places.copy_within(..4, 4);
                    places[..4].copy_from_slice(&whole);
                    found += 4;
                    continue;
                }
                if live == 0xffff {
                    quads[found..][..4].copy_from_slice(&whole);
                    found += 4;
                    continue;
                }
                let (places, mut taken) = (&mut quads[found..][..4], 0);
                for offset in [0, 4, 8, 12] {
                    let live = live >> offset << quad::LIVE;
                    places[taken % 4] = first | offset | live;
                    taken += usize::from(live != 0);
                }
                found += taken;
            }
        }
        found
    }
}

#[inline(always)]
fn is_same_triangle(a: u32, b: u32) -> bool {
    (a ^ b) >> quad::TRIANGLE & 15 == 0
}

/// The triangle and the block of an entry in the list, and each lane's pixel within the tile.
#[inline(always)]
pub(crate) fn unlist<F: Wide>(listed: u32) -> (usize, u32, [F::Word; 2]) {
    let (triangle, block) = ((listed >> quad::TRIANGLE) as usize, listed % BLOCKS as u32);
    let corner = [block % BLOCKS_ACROSS * 4, block / BLOCKS_ACROSS * 4];
    (triangle, block, inlined!(|axis| F::load(&LANE_PIXELS[axis]) + corner[axis]))
}

/// Negative for each pixel that lies outside `rect`.
#[inline(always)]
pub(crate) fn beyond<F: Wide>(Rect { start, end }: Rect, [x, y]: [F::Word; 2]) -> F::Word {
    let last = [F::Word::splat(end[0] - 1), F::Word::splat(end[1] - 1)];
    (x - start[0]) | (last[0] - x) | (y - start[1]) | (last[1] - y)
}
