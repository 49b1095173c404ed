//! Coverage and the early depth test, one 4×4 block to a vector.
//!
//! Small triangles span one to a few blocks, unpredictably. So their blocks are first listed, with
//! no branch, and one long loop then tests them all.

use std::ops::Range;

use twinpass_maths::lanes::{Mask, Wide, Word};

use super::bins::Binned;
use super::setup::{Edges, Row, Setup, ShortSteps};
use super::{LANES, inlined};
use crate::image::{BLOCKS_ACROSS, PLANE_WORDS};
use crate::{Compare, DepthBias, Rect, Rules, Viewport, interpolate, outlined};

const BLOCKS: usize = PLANE_WORDS / 16;

/// Each lane's column and row within its block.
const LANE_PIXELS: [[u32; 16]; 2] = [
    [0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3],
    [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3],
];

/// For each box of up to 4×4 blocks, by `4·(rows − 1) + columns − 1`: its blocks, from its first.
static SMALL_BOXES: [[u32; 16]; 16] = {
    let (mut boxes, mut index) = ([[0; 16]; 16], 0);
    while index < 256 {
        let (block, columns) = (index as u32 % 16, index as u32 / 16 % 4 + 1);
        boxes[index / 16][index % 16] = block / columns * BLOCKS_ACROSS + block % columns;
        index += 1;
    }
    boxes
};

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
            let listed = list_blocks::<F>(&setup.blocks, &setup.edges, triangles.len(), blocks);
            let blocks = &blocks[..listed];
            // The same loop five times: with its state known, a prepass's sheds its branches.
            match (depth, self.compare, self.scissored, self.write, self.shaded) {
                (Some(depth), compare @ Compare::Greater, false, true, false) => {
                    let known =
                        Self { compare, scissored: false, write: true, shaded: false, ..*self };
                    match &ShortSteps::new::<F>(&setup.edges) {
                        Some(steps) => {
                            known.test_blocks::<F>(setup, Some(steps), blocks, Some(depth), quads)
                        }
                        None => known.test_blocks::<F>(setup, None, blocks, Some(depth), quads),
                    }
                }
                (Some(depth), compare @ Compare::Equal, false, false, true) => {
                    Self { compare, scissored: false, write: false, shaded: true, ..*self }
                        .test_blocks::<F>(setup, None, blocks, Some(depth), quads)
                }
                (None, .., true) => Self { shaded: true, ..*self }
                    .test_blocks::<F>(setup, None, blocks, None, quads),
                (depth, ..) => self.test_blocks::<F>(setup, None, blocks, depth, quads),
            }
        })
    }

    #[inline(always)]
    fn test_blocks<F: Wide>(
        &self,
        setup: &Setup,
        short: Option<&ShortSteps>,
        blocks: &[u32],
        mut depth: Option<&mut [u32; PLANE_WORDS]>,
        quads: &mut [u32],
    ) -> usize {
        let (mut found, viewport) = (0, *self.viewport);
        let halves = F::load(&LANE_PIXELS[0]) | F::load(&LANE_PIXELS[1]) << 16;
        let in_first_block: [F; 2] =
            inlined!(|axis| F::from_int(F::load(&LANE_PIXELS[axis]) + self.origin[axis]));
        for &listed in blocks {
            let (triangle, block, local) = unlist::<F>(listed);
            let (corner_halves, corner) = &CORNERS[block as usize];

            let [a, b, c] = inlined!(|edge| match short {
                Some(steps) =>
                    setup.edges[edge].at_origin.broadcast::<F>(triangle)
                        + steps.rise::<F>(edge, triangle, halves + *corner_halves),
                None => setup.edges[edge].at::<F>(triangle, local),
            });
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

/// Lists the blocks that each triangle may touch, and says how many there are.
#[inline(always)]
pub(crate) fn list_blocks<F: Wide>(
    boxes: &[Row; 4],
    edges: &[Edges],
    count: usize,
    blocks: &mut [u32],
) -> usize {
    let mut listed = 0;
    for triangle in 0..count.min(16) {
        let [left, top, across, down] = inlined!(|part| boxes[part].0[triangle]);
        let tag = (triangle as u32) << quad::TRIANGLE;
        if across | down < 4 {
            let first = tag | (top * BLOCKS_ACROSS + left);
            let offsets = F::load(&SMALL_BOXES[(4 * down + across) as usize]);
            F::store(offsets + first, &mut blocks[listed..]);
            listed += ((across + 1) * (down + 1)) as usize;
            continue;
        }
        // A larger box is mostly empty, so each block is tried at its innermost corner.
        let inward = |step: u32| if step as i32 > 0 { 3 } else { 0 };
        for row in top..=top + down {
            for start in (left..=left + across).step_by(16) {
                let columns = F::load(&LANES) + start;
                let mut outside = F::Word::splat(left + across) - columns;
                for edge in edges {
                    let x = (columns << 2) + inward(edge.per_column.0[triangle]);
                    let y = F::Word::splat(4 * row + inward(edge.per_row.0[triangle]));
                    outside = outside | edge.at::<F>(triangle, [x, y]);
                }
                let touched = !outside.lt(F::Word::splat(0));
                if touched.any() {
                    F::compress(
                        columns + (tag | (row * BLOCKS_ACROSS)),
                        touched,
                        &mut blocks[listed..],
                    );
                    listed += F::bitmask(touched).count_ones() as usize;
                }
            }
        }
    }
    listed
}
