//! The front end: one chunk of a draw, from indices to binned triangles.

use twinpass_maths::lanes::{Kernel, Mask, Packed, Wide, Word};

use super::bins::{Binned, Unsorted};
use super::cull::{self, Culler, UNCLIPPED};
use super::{CHUNK_TRIANGLES, LANES, Pass, inlined};
use crate::clip::{self, MAX_POLYGON, Polygon};
use crate::{Program, image, outlined};

const _: () = assert!(CHUNK_TRIANGLES * (3 + MAX_POLYGON) + 16 <= 1 << 16);

/// What the tiles need of one chunk.
#[derive(Default)]
pub(super) struct Chunk {
    pub binned: Binned,
    pub numbering: Numbering,
    /// Vertices from this one on come from the clipper.
    pub first_clipped: u32,
    /// The varyings of those vertices.
    pub clipped_varyings: Vec<u32>,
}

/// How a chunk's vertices relate to the draw's.
#[derive(Clone, Copy, Default)]
pub(super) enum Numbering {
    /// They are the draw's from this index on, each positioned once.
    From(u32),
    /// The indices are too scattered for that, so each corner of each triangle has its own.
    #[default]
    Corners,
}

impl Numbering {
    /// The draw's index for each of these vertices of a chunk of `triangles`.
    #[inline(always)]
    pub fn index<F: Packed>(self, triangles: &[[u32; 3]], vertex: F::Word) -> F::Word {
        match self {
            Self::From(first) => vertex + first,
            Self::Corners => F::gather(triangles.as_flattened(), vertex),
        }
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    unsorted: Unsorted,
    polygon: Polygon,
    /// The triangles that sixteen become once some are clipped.
    pieces: Vec<[u32; 3]>,
}

pub(super) struct Job<'a, P> {
    pub pass: &'a Pass<'a, P>,
    pub draw: usize,
    pub triangles: &'a [[u32; 3]],
    pub chunk: &'a mut Chunk,
    pub scratch: &'a mut Scratch,
}

impl<P: Program> Kernel for Job<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(mut self) {
        outlined!(F, self.position_vertices::<F>());
        let state = &self.pass.draws[self.draw].state;
        let culler = Culler::new(self.pass.rules, state, state.scissor.within(self.pass.size), 0);
        for first in (0..self.triangles.len()).step_by(16) {
            let (corners, live) = self.corners::<F>(first);
            let window = self.chunk.binned.window::<F>(corners);
            let [a, b, c]: [F::Word; 3] = inlined!(|corner| {
                let tag = window[corner].w.to_bits();
                tag & tag.shr_signed(31)
            });
            let zero = F::Word::splat(0);
            let live = live & (a & b & c & !UNCLIPPED).eq(zero);
            let crossing = live & (a | b | c).lt(zero);
            if crossing.any() {
                let lanes = [F::bitmask(live), F::bitmask(crossing)];
                outlined!(F, self.clip::<F>(first, lanes, &culler));
            } else {
                culler.cull(corners, window, live, &mut self.scratch.unsorted);
            }
        }
        self.scratch.unsorted.sort_into(&mut self.chunk.binned.bins, image::tiles(self.pass.size));
    }
}

impl<P: Program> Job<'_, P> {
    #[inline(always)]
    fn position_vertices<F: Wide>(&mut self) {
        let (draw, indices) = (&self.pass.draws[self.draw], self.triangles.as_flattened());
        let (least, greatest) =
            indices.iter().fold((u32::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        let (numbering, count) = match (greatest - least) as usize {
            span if span < indices.len() => (Numbering::From(least), span + 1),
            _ => (Numbering::Corners, indices.len()),
        };
        let chunk = &mut *self.chunk;
        chunk.numbering = numbering;
        chunk.first_clipped = count.next_multiple_of(16) as u32;
        chunk.clipped_varyings.clear();
        chunk.binned.vertices.resize(4 * chunk.first_clipped as usize, 0);

        for (first, words) in (0..).step_by(16).zip(chunk.binned.vertices.chunks_exact_mut(64)) {
            let vertex = (F::load(&LANES) + first).min(F::Word::splat(count as u32 - 1));
            let position = draw.program.position::<F>(numbering.index::<F>(self.triangles, vertex));
            F::store_interleaved(cull::place(&draw.state.viewport, position, true), words);
        }
    }

    /// The chunk's vertices for the sixteen triangles from `first` on, and which of those exist.
    #[inline(always)]
    fn corners<F: Wide>(&self, first: usize) -> ([F::Word; 3], F::Mask) {
        let (start, exists) = cull::starts::<F>(self.triangles, first);
        let corners = match self.chunk.numbering {
            Numbering::From(least) => {
                let [a, b, c, _] = F::gather4(self.triangles.as_flattened(), start);
                [a - least, b - least, c - least]
            }
            Numbering::Corners => [start, start + 1, start + 2],
        };
        (corners, exists)
    }

    /// Replaces each `crossing` triangle by its clipped fan, in its place in the order.
    #[inline(always)]
    fn clip<F: Wide>(&mut self, first: usize, [live, crossing]: [u32; 2], culler: &Culler) {
        let (draw, chunk) = (&self.pass.draws[self.draw], &mut *self.chunk);
        let (Scratch { unsorted, polygon, pieces }, interface) =
            (&mut *self.scratch, draw.program.interface());
        pieces.clear();
        for lane in (0..16).filter(|lane| live >> lane & 1 != 0) {
            let indices = self.triangles[first + lane];
            if crossing >> lane & 1 == 0 {
                pieces.push(match chunk.numbering {
                    Numbering::From(least) => indices.map(|index| index - least),
                    Numbering::Corners => {
                        [0, 1, 2].map(|corner| 3 * (first + lane) as u32 + corner)
                    }
                });
                continue;
            }
            let triangle = clip::triangle::<F>(&draw.program, indices);
            polygon.clip(&triangle, interface.into(), &draw.state.viewport);
            let start = chunk.binned.vertices.len() / 4;
            pieces.extend(polygon.fan().map(|corners| corners.map(|it| (start + it) as u32)));
            for (vertex, window) in polygon.vertices.iter().zip(&polygon.window) {
                chunk.binned.vertices.extend(window.to_array().map(f32::to_bits));
                let varyings = &vertex.varyings[..interface.varyings()];
                chunk.clipped_varyings.extend(varyings.iter().map(|value| value.to_bits()));
            }
        }
        culler.cull_listed::<F>(&chunk.binned, pieces, unsorted);
    }
}
