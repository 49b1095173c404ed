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

    /// Their `x` and `y` alone.
    #[inline(always)]
    pub fn on_screen<F: Packed>(&self, [a, b, c]: [F::Word; 3]) -> [[F; 2]; 3] {
        [self.point(a), self.point(b), self.point(c)]
    }

    #[inline(always)]
    fn point<F: Packed>(&self, number: F::Word) -> [F; 2] {
        let [x, y] = F::gather2(&self.vertices, number << 2);
        [F::from_bits(x), F::from_bits(y)]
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
    /// Where each run starts, and then where the last ends.
    starts: Vec<u32>,
    runs: Vec<Run>,
    /// Each tile's first run.
    chains: Vec<u32>,
    /// The tiles that have one.
    touched: Vec<u32>,
}

/// Triangles that follow each other and have the same tiles, in one of those tiles.
struct Run {
    start: u32,
    end: u32,
    /// The tile's next run.
    next: u32,
}

impl Run {
    const NONE: u32 = u32::MAX;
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
        if self.columns[0].len() < self.len + 32 {
            self.grow();
        }
        for (column, words) in self.columns.iter_mut().zip(triangles.pack(bounds)) {
            F::compress(words, live, &mut column[self.len..]);
        }
        self.len += F::bitmask(live).count_ones() as usize;
    }

    /// Appends the first lane.
    pub fn push_one(&mut self, triangle: Triangles<Quad>, bounds: [[Quad<Bits>; 2]; 2]) {
        if self.columns[0].len() < self.len + 32 {
            self.grow();
        }
        for (column, word) in self.columns.iter_mut().zip(triangle.pack(bounds)) {
            column[self.len] = word.0[0].0;
        }
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.columns.iter_mut().for_each(|column| column.resize(2 * self.len + 32, 0));
    }

    /// Empties itself into `bins`, over a grid of this many tiles. Neighbouring triangles mostly
    /// share their tiles, so it is their runs that are sorted.
    pub fn sort_into(&mut self, bins: &mut Bins, [across, down]: [usize; 2]) {
        let Self { columns: [low, high, tiles], len, starts, runs, chains, touched } = self;
        let tiles = &tiles[..std::mem::take(len)];
        starts.resize(starts.len().max(tiles.len() + 1), 0);
        let (mut count, mut last) = (0, u32::MAX);
        for (place, &tiles) in (0..).zip(tiles) {
            starts[count] = place;
            count += usize::from(std::mem::replace(&mut last, tiles) != tiles);
        }
        starts[count] = tiles.len() as u32;

        // Each run goes to the front of its tiles' chains, so the last run comes first.
        chains.resize(across * down, Run::NONE);
        runs.clear();
        let mut total = 0;
        for ends in starts[..=count].windows(2).rev() {
            let [left, top, right, bottom] = tiles[ends[0] as usize].to_le_bytes().map(usize::from);
            for row in top..bottom + 1 {
                let first = row * across + left;
                for (tile, chain) in (first..).zip(&mut chains[first..=row * across + right]) {
                    let next = std::mem::replace(chain, runs.len() as u32);
                    if next == Run::NONE {
                        touched.push(tile as u32);
                    }
                    runs.push(Run { start: ends[0], end: ends[1], next });
                    total += (ends[1] - ends[0]) as usize;
                }
            }
        }

        // The padding lets triangles be copied and loaded as whole vectors.
        bins.words.iter_mut().for_each(|words| words.resize(words.len().max(total + 16), 0));
        bins.ends.clear();
        let mut filled = 0;
        for tile in touched.drain(..) {
            let mut run = std::mem::replace(&mut chains[tile as usize], Run::NONE);
            while let Some(&Run { start, end, next }) = runs.get(run as usize) {
                let (start, length) = (start as usize, (end - start) as usize);
                for done in (0..length).step_by(16) {
                    for (words, source) in bins.words.iter_mut().zip([&*low, &*high]) {
                        words[filled + done..][..16].copy_from_slice(&source[start + done..][..16]);
                    }
                }
                (filled, run) = (filled + length, next);
            }
            bins.ends.push((tile, filled as u32));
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
