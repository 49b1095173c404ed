//! A chunk's visible triangles, sorted by tile and otherwise in order.

use std::ops::Range;

use twinpass_maths::lanes::{Bits, Packed, Quad, Wide, Word, prefetch};
use twinpass_maths::vector::{Vec4, vec4};

use super::{LANES, inlined};
use crate::image::TILE;

/// A chunk as the tiles see it.
#[derive(Default)]
pub(crate) struct Binned {
    /// Four words for each: its [`window::position`](crate::window::position).
    pub vertices: Vec<u32>,
    pub bins: Bins,
}

impl Binned {
    /// Sends for the first sixteen of these triangles' vertices, and for the triangles after them.
    /// A chunk was made long before a tile reads it, and a tile's share is too short for the CPU to
    /// see a pattern.
    #[inline(always)]
    pub fn prefetch(&self, triangles: Range<usize>) {
        self.bins.prefetch(triangles.start + 16);
        // Neighbouring triangles mostly have their vertices in the same few lines.
        for low in self.bins.words[0][triangles].iter().take(16).step_by(2) {
            prefetch(&self.vertices, 4 * (low & 0xffff) as usize);
            prefetch(&self.vertices, 4 * (low >> 16) as usize);
        }
    }

    /// The window positions of these corners.
    #[inline(always)]
    pub fn window<F: Packed>(&self, [a, b, c]: [F::Word; 3]) -> [Vec4<F>; 3] {
        // A loop of this length is not unrolled, and its results would then pass through memory.
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    #[inline(always)]
    fn vertex<F: Packed>(&self, number: F::Word) -> Vec4<F> {
        let [x, y, z, r] = F::gather4(&self.vertices, number << 2);
        vec4(F::from_bits(x), F::from_bits(y), F::from_bits(z), F::from_bits(r))
    }
}

/// One chunk's triangles in one tile.
pub(crate) struct Bin {
    pub chunk: usize,
    pub triangles: Range<usize>,
}

/// Sixteen triangles, counter-clockwise, as they travel from a chunk to a tile.
#[derive(Clone, Copy)]
pub(crate) struct Triangles<F: Packed> {
    /// Indices into the chunk's vertices.
    pub corners: [F::Word; 3],
    /// 1 for a front face, else 0.
    pub front_facing: F::Word,
}

impl<F: Packed> Triangles<F> {
    /// Two words for each, and a third for the tiles of its pixels from `first` to `last`.
    #[inline(always)]
    fn pack(self, [first, last]: [[F::Word; 2]; 2]) -> [F::Word; 3] {
        let ([a, b, c], [x, y]) = (self.corners, TILE.map(u32::ilog2));
        let tiles = first[0] >> x | first[1] >> y << 8 | last[0] >> x << 16 | last[1] >> y << 24;
        [a | b << 16, c | self.front_facing << 16, tiles]
    }

    #[inline(always)]
    fn unpack([low, high]: [F::Word; 2]) -> Self {
        Self { corners: [low & 0xffff, low >> 16, high & 0xffff], front_facing: high >> 16 }
    }
}

/// Triangles waiting to be sorted.
#[derive(Default)]
pub(crate) struct Unsorted {
    /// The two words of each triangle, and the first and last tiles of its bounding box.
    columns: [Vec<u32>; 3],
    len: usize,
    counts: Vec<u32>,
}

impl Unsorted {
    /// Appends the `live` lanes, whose pixels lie from the first of `bounds` to the second.
    #[inline(always)]
    pub fn push<F: Wide>(
        &mut self,
        triangles: Triangles<F>,
        bounds: [[F::Word; 2]; 2],
        live: F::Mask,
    ) {
        if self.columns[0].len() < self.len + 16 {
            self.grow();
        }
        for (column, words) in self.columns.iter_mut().zip(triangles.pack(bounds)) {
            F::compress(words, live, &mut column[self.len..]);
        }
        self.len += F::bitmask(live).count_ones() as usize;
    }

    /// Appends the first lane.
    pub fn push_one(&mut self, triangle: Triangles<Quad>, bounds: [[Quad<Bits>; 2]; 2]) {
        if self.columns[0].len() == self.len {
            self.grow();
        }
        for (column, word) in self.columns.iter_mut().zip(triangle.pack(bounds)) {
            column[self.len] = word.0[0].0;
        }
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.columns.iter_mut().for_each(|column| column.resize(2 * self.len + 16, 0));
    }

    /// Empties itself into `bins`, by a counting sort over a grid of this many tiles.
    pub fn sort_into(&mut self, bins: &mut Bins, [across, down]: [usize; 2]) {
        let len = std::mem::take(&mut self.len);
        let [low, high, tiles] = self.columns.each_ref().map(|column| &column[..len]);
        // Neighbouring triangles mostly share their tiles, and then move as one run.
        let runs = || tiles.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
        let each_tile = |tiles: u32, visit: &mut dyn FnMut(usize)| {
            let [left, top, right, bottom] = tiles.to_le_bytes().map(usize::from);
            (top..=bottom).for_each(|y| (left..=right).for_each(|x| visit(y * across + x)));
        };

        let next = &mut self.counts;
        next.clear();
        next.resize(across * down, 0);
        for (tiles, count) in runs() {
            each_tile(tiles, &mut |tile| next[tile] += count as u32);
        }
        bins.ends.clear();
        let mut total = 0;
        for (tile, count) in (0..).zip(next.iter_mut()).filter(|(_, count)| **count > 0) {
            total += std::mem::replace(count, total);
            bins.ends.push((tile, total));
        }

        // The padding lets the last triangles be loaded as a whole vector.
        bins.words.iter_mut().for_each(|words| words.resize(total as usize + 16, 0));
        let mut start = 0;
        for (tiles, count) in runs() {
            each_tile(tiles, &mut |tile| {
                for (words, source) in bins.words.iter_mut().zip([low, high]) {
                    words[next[tile] as usize..][..count]
                        .copy_from_slice(&source[start..][..count]);
                }
                next[tile] += count as u32;
            });
            start += count;
        }
    }
}

#[derive(Default)]
pub(crate) struct Bins {
    words: [Vec<u32>; 2],
    /// Each tile that has triangles, and where they end.
    ends: Vec<(u32, u32)>,
}

impl Bins {
    pub fn clear(&mut self) {
        self.ends.clear();
    }

    /// Each tile that has triangles, and where they lie.
    pub fn ranges(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.ends.iter().scan(0, |start, &(tile, end)| {
            Some((tile as usize, std::mem::replace(start, end as usize)..end as usize))
        })
    }

    /// Sends for the sixteen triangles from `first` on.
    #[inline(always)]
    pub fn prefetch(&self, first: usize) {
        for words in &self.words {
            prefetch(words, first);
            prefetch(words, first + 15);
        }
    }

    /// Up to sixteen triangles. In the lanes after them, every corner is vertex zero.
    #[inline(always)]
    pub fn load<F: Wide>(&self, range: Range<usize>) -> Triangles<F> {
        let exists = F::load(&LANES).lt(F::Word::splat(range.len() as u32));
        Triangles::unpack(inlined!(|part| {
            F::Word::select(exists, F::load(&self.words[part][range.start..]), F::Word::splat(0))
        }))
    }

    /// The triangles at these places.
    #[inline(always)]
    pub fn pick<F: Packed>(&self, places: F::Word) -> Triangles<F> {
        Triangles::unpack(inlined!(|part| F::gather(&self.words[part], places)))
    }

    /// The corners of each triangle, once for each of its tiles.
    pub fn corners(&self) -> impl Iterator<Item = [usize; 3]> {
        let count = self.ends.last().map_or(0, |&(_, end)| end as usize);
        let triangles = self.words[0].iter().zip(&self.words[1]).take(count);
        triangles.map(|(low, high)| [low & 0xffff, low >> 16, high & 0xffff].map(|it| it as usize))
    }
}
