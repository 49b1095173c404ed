//! Shading, four quads to a vector, whichever of sixteen triangles each belongs to.

use twinpass_maths::lanes::{Mask, Packed, Wide, Word, each};
use twinpass_maths::vector::{Vec4, vec4};

use super::bins::Triangles;
use super::cover::quad;
use super::geometry::Chunk;
use super::output::{Output, Pixels};
use super::piece::Piece;
use super::samples::Shaded;
use super::setup::{Planes, Row, Setup};
use super::tile::Tile;
use super::{LANES, inlined};
use crate::image::{self, Quads};
use crate::interpolate::{self, Basis};
use crate::{Draw, Fragment, MAX_COLOURS, MAX_VARYINGS, Program, Rules, outlined};

/// Sixteen triangles that have been covered.
pub(super) struct Batch<'a, F: Packed, P> {
    pub draw: &'a Draw<'a, P>,
    pub chunk: &'a Chunk,
    /// What the chunk was made from.
    pub piece: &'a Piece<'a>,
    pub triangles: Triangles<F>,
    pub setup: &'a Setup,
    /// Each quad's live samples, if the draw is multisampled.
    pub samples: &'a [u16],
    /// Whether depth is still to be tested and stored.
    pub late_depth: bool,
    pub output: &'a Output<'a>,
}

/// The fragment stage's registers.
pub(super) struct Shader<F> {
    rules: Rules,
    /// Each corner's varyings, by triangle.
    corners: [[F; MAX_VARYINGS]; 3],
    /// Each perspective varying over `w`.
    planes: [Planes; MAX_VARYINGS],
    varyings: [F; MAX_VARYINGS],
    colours: [Vec4<F>; MAX_COLOURS],
}

impl<F: Wide> Shader<F> {
    #[inline(always)]
    pub fn new(rules: Rules) -> Self {
        let zero = F::splat(0.0);
        Self {
            rules,
            corners: [[zero; MAX_VARYINGS]; 3],
            planes: [Planes::default(); MAX_VARYINGS],
            varyings: [zero; MAX_VARYINGS],
            colours: [Vec4::all(zero); MAX_COLOURS],
        }
    }

    /// Shades `quads`, which ends in sixteen spare words, and writes them to the tile.
    #[inline(always)]
    pub fn shade<P: Program>(&mut self, batch: &Batch<F, P>, quads: &mut [u32], tile: &mut Tile) {
        let (Draw { program, state, .. }, count) = (batch.draw, quads.len() - 16);
        let interface = program.interface();
        // The last vector is filled up with dead copies of the last quad.
        let dead = quads[count - 1] & !(15 << quad::LIVE);
        quads[count..][..3].fill(dead);

        if interface.varyings() > 0 {
            outlined!(F, self.run_vertex_shader(batch));
        }
        let inverse_w =
            self.set_up_planes(batch.chunk, batch.triangles, state.inset(), interface.perspective);
        let front_facing = Row::of::<F>(batch.triangles.front_facing);
        let targets = tile.colours.len();

        for first in (0..count).step_by(4) {
            let four = quads[first..].first_chunk::<16>().expect("the quads are padded");
            let (packed, lane) = (F::lookup(four, F::load(&LANES) >> 2), F::load(&LANES) & 3);
            let triangle = packed >> quad::TRIANGLE;
            let pixel = image::pixels::<F>(packed & quad::OFFSET | lane, tile.origin);
            let centre = [pixel[0] + 0.5, pixel[1] + 0.5];
            let at = if state.multisampled { centre } else { pixel };

            let inverse_w = inverse_w.pick::<F>(triangle).at(at);
            let w = inverse_w.recip();
            for (varying, plane) in
                self.varyings[..interface.perspective].iter_mut().zip(&self.planes)
            {
                *varying = plane.pick::<F>(triangle).at(at) * w;
            }
            for index in interface.perspective..interface.varyings() {
                self.varyings[index] =
                    Row::of::<F>(self.corners[0][index].to_bits()).pick(triangle);
            }
            let (plane, bias) = (batch.setup.depth.pick(triangle), batch.setup.bias.pick(triangle));
            let depth: F = interpolate::depth(plane, bias, at, &state.viewport);

            let offsets = each(|index| four[index] & quad::OFFSET);
            let fragment = Fragment {
                position: vec4(centre[0], centre[1], depth, inverse_w),
                front_facing: F::lookup(&front_facing.0, triangle).eq(F::Word::splat(1)),
                varyings: &self.varyings[..interface.varyings()],
                pixel: Quads { tile: tile.index, offsets },
            };
            let kept = program.fragment(&fragment, &mut self.colours[..targets]);
            let covered = (packed.shr_each(lane + quad::LIVE) & 1).eq(F::Word::splat(1));
            let live = F::bitmask(covered & (kept | F::Mask::splat(!interface.discards)));

            if live != 0 && state.multisampled {
                let mut kept = [live; 4];
                if interface.discards {
                    let masks = program.samples(&fragment);
                    kept = inlined!(|sample| live & F::bitmask(masks[sample]));
                }
                let shaded = Shaded {
                    quads: &four[..4],
                    live: &batch.samples[first..],
                    kept,
                    colours: &self.colours[..targets],
                    late_depth: batch.late_depth.then_some((batch.setup, &state.viewport)),
                };
                shaded.write(batch.output, tile);
            } else if live != 0 {
                let pixels = Pixels { live, offsets: &offsets };
                batch.output.write(batch.late_depth.then_some(depth), &self.colours, pixels, tile);
            }
        }
    }

    #[inline(always)]
    fn run_vertex_shader<P: Program>(&mut self, batch: &Batch<F, P>) {
        let (chunk, count) = (batch.chunk, batch.draw.program.interface().varyings());
        for (varyings, vertex) in self.corners.iter_mut().zip(batch.triangles.corners) {
            let (varyings, zero) = (&mut varyings[..count], F::Word::splat(0));
            let clipped = !vertex.lt(F::Word::splat(chunk.first_clipped));
            let input =
                chunk.numbering.vertex::<F>(batch.piece, F::Word::select(clipped, zero, vertex));
            batch.draw.program.varyings(input, varyings);
            if clipped.any() {
                let start = (vertex - chunk.first_clipped).max(zero) * count as u32;
                for (offset, varying) in (0..).zip(varyings) {
                    let stored = F::from_bits(F::gather(&chunk.clipped_varyings, start + offset));
                    *varying = F::select(clipped, stored, *varying);
                }
            }
        }
    }

    /// Finds the planes of the first `count` varyings, and gives that of `1/w`.
    #[inline(always)]
    fn set_up_planes(
        &mut self,
        chunk: &Chunk,
        triangles: Triangles<F>,
        inset: f32,
        count: usize,
    ) -> Planes {
        outlined!(F, {
            let window = chunk.binned.window::<F>(triangles.corners);
            let (basis, r) = (Basis::about(self.rules, window, inset), inlined!(|at| window[at].w));
            for (index, plane) in self.planes[..count].iter_mut().enumerate() {
                *plane = Planes::of(basis.plane(inlined!(|at| self.corners[at][index] * r[at])));
            }
            Planes::of(basis.plane(r))
        })
    }
}
