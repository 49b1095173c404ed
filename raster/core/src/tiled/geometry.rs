//! The front end: one chunk of a draw, from indices to binned triangles.

use twinpass_maths::lanes::{Kernel, Mask, Wide, Word, prefetch};

use super::bins::{Binned, Unsorted};
use super::cull::{self, Culler, UNCLIPPED};
use super::piece::{Numbering, Piece};
use super::{CHUNK_TRIANGLES, LANES, Pass, inlined};
use crate::clip::{self, MAX_POLYGON, Polygon};
use crate::{Program, Vertex, image, outlined, samples};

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

#[derive(Default)]
pub(super) struct Scratch {
    unsorted: Unsorted,
    polygon: Polygon,
    /// The triangles that sixteen become once some are clipped.
    fans: Vec<[u32; 3]>,
}

pub(super) struct Job<'a, P> {
    pub pass: &'a Pass<'a, P>,
    pub piece: Piece<'a>,
    /// The indices that this thread will read next.
    pub ahead: &'a [u32],
    pub chunk: &'a mut Chunk,
    pub scratch: &'a mut Scratch,
}

impl<P: Program> Kernel for Job<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(mut self) {
        let any_outside = outlined!(F, self.position_vertices::<F>());
        let state = &self.pass.draws[self.piece.draw].state;
        let (rules, scissor) =
            (self.pass.rules, state.scissor.within(state.pixels(self.pass.size)));
        let reach = if state.multisampled { samples::reach(rules) } else { 0 };
        let culler = Culler::new(rules, state, scissor, reach);
        for instance in 0..self.piece.instances {
            let Chunk { binned, numbering, .. } = &*self.chunk;
            if let (Some(least), false) = (numbering.least, any_outside) {
                let base = (instance * numbering.stride()).wrapping_sub(least);
                let mut lines = (0..self.ahead.len()).step_by(16);
                for triangles in self.piece.triangles.chunks(64) {
                    lines.by_ref().take(12).for_each(|line| prefetch(self.ahead, line));
                    culler.cull_listed::<F>(binned, triangles, base, &mut self.scratch.unsorted);
                }
                continue;
            }
            for first in (0..self.piece.triangles.len()).step_by(16) {
                let (corners, live) = self.corners::<F>(instance, first);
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
                    outlined!(F, self.clip::<F>(instance, first, lanes, &culler));
                } else {
                    let on_screen = inlined!(|corner| [window[corner].x, window[corner].y]);
                    culler.cull(corners, on_screen, live, &mut self.scratch.unsorted);
                }
            }
        }
        self.scratch.unsorted.sort_into(&mut self.chunk.binned.bins, image::tiles(self.pass.size));
    }
}

impl<P: Program> Job<'_, P> {
    /// Says whether any of them needs the clipper.
    #[inline(always)]
    fn position_vertices<F: Wide>(&mut self) -> bool {
        let Piece { draw, triangles, first_instance, instances } = self.piece;
        let (draw, numbering) = (&self.pass.draws[draw], Numbering::of(triangles));
        let chunk = &mut *self.chunk;
        chunk.numbering = numbering;
        chunk.first_clipped = instances * numbering.stride();
        chunk.clipped_varyings.clear();
        chunk.binned.vertices.resize(4 * chunk.first_clipped as usize, 0);

        let (last, mut tags) = (F::Word::splat(numbering.count - 1), F::Word::splat(0));
        let viewport = draw.state.viewport;
        let each_instance = chunk.binned.vertices.chunks_exact_mut(4 * numbering.stride() as usize);
        for (words, instance) in each_instance.zip(first_instance..) {
            let instance = F::Word::splat(instance);
            for (first, words) in (0..).step_by(16).zip(words.chunks_exact_mut(64)) {
                let index = numbering.index::<F>(triangles, (F::load(&LANES) + first).min(last));
                let position = draw.program.position::<F>(Vertex { index, instance });
                let placed = cull::place(&viewport, position, true);
                tags = tags | placed[3];
                F::store_interleaved(placed, words);
            }
        }
        tags.lt(F::Word::splat(0)).any()
    }

    /// The chunk's vertices for one of its instances' sixteen triangles from `first` on, and which
    /// of those exist.
    #[inline(always)]
    fn corners<F: Wide>(&self, instance: u32, first: usize) -> ([F::Word; 3], F::Mask) {
        let (indices, exists) = cull::indices::<F>(self.piece.triangles, first);
        let base = instance * self.chunk.numbering.stride();
        let corners = match self.chunk.numbering.least {
            Some(least) => inlined!(|corner| indices[corner] + base.wrapping_sub(least)),
            None => {
                let triangle = F::Word::select(exists, F::load(&LANES), F::Word::splat(0));
                inlined!(|corner| triangle * 3 + (base + (3 * first + corner) as u32))
            }
        };
        (corners, exists)
    }

    /// Replaces each `crossing` triangle by its clipped fan, in its place in the order.
    #[inline(always)]
    fn clip<F: Wide>(
        &mut self,
        instance: u32,
        first: usize,
        [live, crossing]: [u32; 2],
        culler: &Culler,
    ) {
        let (draw, chunk) = (&self.pass.draws[self.piece.draw], &mut *self.chunk);
        let base = instance * chunk.numbering.stride();
        let (Scratch { unsorted, polygon, fans }, interface) =
            (&mut *self.scratch, draw.program.interface());
        fans.clear();
        for lane in (0..16).filter(|lane| live >> lane & 1 != 0) {
            let indices = self.piece.triangles[first + lane];
            if crossing >> lane & 1 == 0 {
                fans.push(match chunk.numbering.least {
                    Some(least) => indices.map(|index| base + (index - least)),
                    None => [0, 1, 2].map(|corner| base + 3 * (first + lane) as u32 + corner),
                });
                continue;
            }
            let instance = self.piece.first_instance + instance;
            let triangle = clip::triangle(&draw.program, indices, instance);
            polygon.clip(&triangle, interface.into(), &draw.state.viewport);
            let start = chunk.binned.vertices.len() / 4;
            fans.extend(polygon.fan().map(|corners| corners.map(|it| (start + it) as u32)));
            for (vertex, window) in polygon.vertices.iter().zip(&polygon.window) {
                chunk.binned.vertices.extend(window.to_array().map(f32::to_bits));
                let varyings = &vertex.varyings[..interface.varyings()];
                chunk.clipped_varyings.extend(varyings.iter().map(|value| value.to_bits()));
            }
        }
        culler.cull_listed::<F>(&chunk.binned, fans, 0, unsorted);
    }
}
