//! The front end: one chunk of a draw, from indices to binned triangles.

use twinpass_maths::lanes::{Kernel, Mask, Packed, Wide, Word};
use twinpass_maths::vector::Vec4;

use super::bins::{Bins, Triangles, Unsorted};
use super::setup::{self, Snapped};
use super::{CHUNK_TRIANGLES, LANES, Pass, inlined};
use crate::clip::{self, MAX_POLYGON, Polygon};
use crate::{Program, Rect, Rules, State, Winding, image, outlined, window};

const _: () = assert!(CHUNK_TRIANGLES * (3 + MAX_POLYGON) + 16 <= 1 << 16);

/// Set in place of `1/w` in a vertex that needs the clipper, with one bit below for each plane
/// that it is outside of. A true `1/w` is positive, so the sign tells them apart.
const UNCLIPPED: u32 = 1 << 31;

/// What the tiles need of one chunk.
#[derive(Default)]
pub(super) struct Chunk {
    /// Four words for each: its [`window::position`].
    vertices: Vec<u32>,
    pub numbering: Numbering,
    /// Vertices from this one on come from the clipper.
    pub first_clipped: u32,
    /// The varyings of those vertices.
    pub clipped_varyings: Vec<u32>,
    pub bins: Bins,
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

impl Chunk {
    /// The window positions of these corners.
    #[inline(always)]
    pub fn window<F: Wide>(&self, corners: [F::Word; 3]) -> [Vec4<F>; 3] {
        inlined!(|corner| {
            let words = F::gather4(&self.vertices, corners[corner] << 2);
            Vec4::from(inlined!(|part| F::from_bits(words[part])) as [F; 4])
        })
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
        let culler = Culler::new(self.pass.rules, state, self.pass.size);
        for first in (0..self.triangles.len()).step_by(16) {
            let (corners, live) = self.corners::<F>(first);
            let window = self.chunk.window::<F>(corners);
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
        self.scratch.unsorted.sort_into(&mut self.chunk.bins, image::tiles(self.pass.size));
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
        chunk.vertices.resize(4 * chunk.first_clipped as usize, 0);

        for (first, words) in (0..).step_by(16).zip(chunk.vertices.chunks_exact_mut(64)) {
            let vertex = (F::load(&LANES) + first).min(F::Word::splat(count as u32 - 1));
            let position = draw.program.position::<F>(numbering.index::<F>(self.triangles, vertex));
            let Vec4 { x, y, z, w: r } = window::position(&draw.state.viewport, position, true);

            let zero = F::splat(0.0);
            let mut inside = r.gt(zero) & r.lt(F::splat(f32::INFINITY));
            let mut tag = F::Word::splat(UNCLIPPED);
            for (plane, distance) in clip::distances(position).into_iter().enumerate() {
                inside = inside & distance.ge(zero);
                tag = F::Word::select(distance.lt(zero), tag | 1 << plane, tag);
            }
            // Beyond this `w`, a distance could overflow, and the clipper decides what that means.
            inside = inside & position.w.lt(F::splat(f32::MAX / 2.0));
            let r = F::Word::select(inside, r.to_bits(), tag);
            F::store_interleaved([x.to_bits(), y.to_bits(), z.to_bits(), r], words);
        }
    }

    /// The chunk's vertices for the sixteen triangles from `first` on, and which of those exist.
    #[inline(always)]
    fn corners<F: Wide>(&self, first: usize) -> ([F::Word; 3], F::Mask) {
        let (triangle, count) = (F::load(&LANES) + first as u32, self.triangles.len() as u32);
        let start = triangle.min(F::Word::splat(count - 1)) * 3;
        let corners = match self.chunk.numbering {
            Numbering::From(least) => {
                let [a, b, c, _] = F::gather4(self.triangles.as_flattened(), start);
                [a - least, b - least, c - least]
            }
            Numbering::Corners => [start, start + 1, start + 2],
        };
        (corners, triangle.lt(F::Word::splat(count)))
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
            polygon.clip(&triangle, interface, &draw.state.viewport);
            let start = chunk.vertices.len() / 4;
            pieces.extend(polygon.fan().map(|corners| corners.map(|it| (start + it) as u32)));
            for (vertex, window) in polygon.vertices.iter().zip(&polygon.window) {
                chunk.vertices.extend(window.to_array().map(f32::to_bits));
                let varyings = &vertex.varyings[..interface.varyings()];
                chunk.clipped_varyings.extend(varyings.iter().map(|value| value.to_bits()));
            }
        }
        pieces.chunks(16).for_each(|pieces| culler.cull_listed::<F>(chunk, pieces, unsorted));
    }
}

/// Drops the triangles that face the wrong way or have no pixel centre in their bounding box.
struct Culler {
    rules: Rules,
    scissor: Rect,
    /// [`State::facing`], counter-clockwise and then clockwise.
    facing: [Option<bool>; 2],
}

impl Culler {
    #[inline(always)]
    fn new(rules: Rules, state: &State, size: [u32; 2]) -> Self {
        let facing = [state.facing(Winding::CounterClockwise), state.facing(Winding::Clockwise)];
        Self { rules, scissor: state.scissor.within(size), facing }
    }

    #[inline(always)]
    fn cull_listed<F: Wide>(
        &self,
        chunk: &Chunk,
        triangles: &[[u32; 3]],
        survivors: &mut Unsorted,
    ) {
        outlined!(F, {
            let start = F::load(&LANES) * 3;
            let corners =
                inlined!(|corner| F::gather(triangles.as_flattened(), start + corner as u32));
            let live = F::load(&LANES).lt(F::Word::splat(triangles.len() as u32));
            self.cull(corners, chunk.window::<F>(corners), live, survivors);
        });
    }

    #[inline(always)]
    fn cull<F: Wide>(
        &self,
        [a, b, c]: [F::Word; 3],
        window: [Vec4<F>; 3],
        live: F::Mask,
        survivors: &mut Unsorted,
    ) {
        let snapped = Snapped::new(self.rules, window);
        let ([x0, x1, x2], [y0, y1, y2], zero) = (snapped.x, snapped.y, F::Word::splat(0));
        let area = setup::saturating_dot::<F>([x1 - x0, y0 - y1], [y2 - y0, x2 - x0]);
        let (counter_clockwise, clockwise) = (area.lt(zero), zero.lt(area));
        let drawn = counter_clockwise & F::Mask::splat(self.facing[0].is_some())
            | clockwise & F::Mask::splat(self.facing[1].is_some());
        let [first, last] = snapped.bounds(self.scissor);
        let live = live & drawn & !last[0].lt(first[0]) & !last[1].lt(first[1]);

        let [if_counter, if_clockwise] = self.facing.map(|front| u32::from(front == Some(true)));
        let triangles = Triangles::<F> {
            corners: [a, F::Word::select(clockwise, c, b), F::Word::select(clockwise, b, c)],
            front_facing: F::Word::select(clockwise, zero + if_clockwise, zero + if_counter),
        };
        survivors.push(triangles, [first, last], live);
    }
}
