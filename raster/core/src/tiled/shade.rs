//! Shading: four quads to a vector, or sixteen lone pixels, whichever of sixteen triangles each
//! belongs to.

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
use crate::interpolate::{self, Basis, Plane};
use crate::{Draw, Fragment, MAX_COLOURS, MAX_VARYINGS, Needs, Program, Rules, outlined};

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
    beside: [Vec4<F>; 2],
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
            beside: [Vec4::all(zero); 2],
            colours: [Vec4::all(zero); MAX_COLOURS],
        }
    }

    /// Shades `quads`, which ends in sixteen spare words, and writes them to the tile.
    #[inline(always)]
    pub fn shade<P: Program>(
        &mut self,
        batch: &Batch<F, P>,
        quads: &mut [u32],
        spare: &mut [u32],
        tile: &mut Tile,
    ) {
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

        let (needs, mut lone) = (program.needs(), None);
        if needs != Needs::Quad && !state.multisampled && !batch.output.is_ordered() {
            lone = lone_pixels::<F>(quads, spare);
        }
        for vector in 0..lone.map_or(count.div_ceil(4), |pixels| pixels.len() / 16) {
            let first = 4 * vector;
            let four = quads[first..].first_chunk::<16>().expect("the quads are padded");
            let (packed, covered) = match lone {
                Some(pixels) => (F::load(&pixels[16 * vector..]), F::Mask::splat(true)),
                None => spread::<F>(four),
            };
            let triangle = packed >> quad::TRIANGLE;
            let pixel = image::pixels::<F>(packed & quad::OFFSET, tile.origin);
            let centre = [pixel[0] + 0.5, pixel[1] + 0.5];
            let at = if state.multisampled { centre } else { pixel };

            let (inverse_w, mut beside) = (inverse_w.pick::<F>(triangle), None);
            if let (Some(_), Needs::Varyings(first)) = (lone, needs) {
                let planes = self.planes[first..].first_chunk().expect("there are four");
                self.beside = find_beside(planes, inverse_w, triangle, packed, pixel);
                beside = Some(&self.beside);
            }
            let inverse_w = inverse_w.at(at);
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
                beside,
            };
            let kept = program.fragment(&fragment, &mut self.colours[..targets]);
            let live = F::bitmask(covered & (kept | F::Mask::splat(!interface.discards)));

            if let Some(pixels) = lone {
                let offsets = pixels[16 * vector..].first_chunk().expect("the pixels are padded");
                batch.output.scatter(&self.colours, live, offsets, tile);
            } else if live != 0 && state.multisampled {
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

/// Each pixel of the first four of `quads`, packed as its quad is, and whether it is live.
#[inline(always)]
fn spread<F: Wide>(quads: &[u32; 16]) -> (F::Word, F::Mask) {
    let (packed, lane) = (F::lookup(quads, F::load(&LANES) >> 2), F::load(&LANES) & 3);
    (packed | lane, (packed.shr_each(lane + quad::LIVE) & 1).eq(F::Word::splat(1)))
}

/// The live pixels of padded `quads`, in order and with the last repeated to fill a vector, if that
/// saves enough vectors to pay for storing each pixel by itself.
#[inline(always)]
fn lone_pixels<'a, F: Wide>(quads: &[u32], spare: &'a mut [u32]) -> Option<&'a [u32]> {
    let (quads_count, mut count) = (quads.len() - 16, 0);
    if 4 * quads_count + 32 > spare.len() {
        return None;
    }
    for four in quads.windows(16).take(quads_count).step_by(4) {
        let (packed, covered) = spread::<F>(four.first_chunk()?);
        F::compress(packed, covered, &mut spare[count..]);
        count += F::bitmask(covered).count_ones() as usize;
    }
    F::store(F::Word::splat(spare[count - 1]), &mut spare[count..]);
    let vectors = count.div_ceil(16);
    (5 * vectors <= 4 * quads_count.div_ceil(4)).then_some(&spare[..16 * vectors])
}

/// [`Fragment::beside`], for the pixels that are `packed` and have this column and row.
#[inline(always)]
fn find_beside<F: Wide>(
    planes: &[Planes; 4],
    inverse_w: Plane<F>,
    triangle: F::Word,
    packed: F::Word,
    [column, row]: [F; 2],
) -> [Vec4<F>; 2] {
    // An offset's two lowest bits say which column and row of its quad a pixel is in.
    let [right, lower] = [F::from_int(packed << 1 & 2), F::from_int(packed & 2)];
    let (across, down) = ([column + 1.0 - right, row], [column, row + 1.0 - lower]);
    let (w_across, w_down) = (inverse_w.at(across).recip(), inverse_w.at(down).recip());
    let pairs: [[F; 2]; 4] = inlined!(|part| {
        let plane = planes[part].pick::<F>(triangle);
        [plane.at(across) * w_across, plane.at(down) * w_down]
    });
    inlined!(|side| vec4(pairs[0][side], pairs[1][side], pairs[2][side], pairs[3][side]))
}
