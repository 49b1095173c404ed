//! The back end: one tile, from its clear to its last triangle, while it stays in cache.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Kernel, Wide};

use super::bins::Bin;
use super::cover::{self, Coverage};
use super::geometry::Chunk;
use super::output::Output;
use super::piece::Piece;
use super::shade::{Batch, Shader};
use super::{Pass, samples};
use crate::image::{self, PLANE_WORDS, TILE};
use crate::{Compare, Program, Target, Targets, outlined};

/// One tile of every target.
pub(super) struct Tile<'a> {
    pub index: usize,
    /// Its first pixel.
    pub origin: [u32; 2],
    pub depth: Option<Surface<'a>>,
    pub colours: Vec<Surface<'a>>,
}

/// One tile of one target.
pub(super) struct Surface<'a> {
    pub format: Format,
    pub planes: &'a mut [u32],
    clear: Option<[u32; 4]>,
}

impl Tile<'_> {
    /// Fills each surface that asks for it.
    #[inline(always)]
    pub fn clear(&mut self) {
        for surface in self.depth.iter_mut().chain(&mut self.colours) {
            if let Some(texel) = surface.clear {
                image::fill(surface.planes, texel);
            }
        }
    }
}

/// Every tile, in reading order.
pub(super) fn split<'a>(
    targets: &'a mut Targets,
    size: [u32; 2],
) -> impl Iterator<Item = Tile<'a>> {
    fn surfaces<'a>(target: &'a mut Target) -> impl Iterator<Item = Surface<'a>> {
        let (format, clear) = (target.image.format(), target.clear);
        target.image.tiles_mut().map(move |planes| Surface { format, planes, clear })
    }
    let mut depth = targets.depth.as_mut().map(surfaces);
    let mut colours: Vec<_> = targets.colours.iter_mut().map(surfaces).collect();
    let [across, down] = image::tiles(size);
    (0..across * down).map(move |index| Tile {
        index,
        origin: [(index % across) as u32 * TILE[0], (index / across) as u32 * TILE[1]],
        depth: depth.as_mut().and_then(Iterator::next),
        colours: colours.iter_mut().filter_map(Iterator::next).collect(),
    })
}

pub(super) struct Job<'a, P> {
    pub pass: &'a Pass<'a, P>,
    /// What each chunk was made from.
    pub wave: &'a [Piece<'a>],
    pub chunks: &'a [Chunk],
    pub bins: &'a [Bin],
    pub tile: Tile<'a>,
    pub scratch: &'a mut cover::Scratch,
}

impl<P: Program> Kernel for Job<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
        let Self { pass, wave, chunks, bins, mut tile, scratch } = self;
        tile.clear();
        let (mut size, mut pixels) = (pass.size, image::whole_tile(tile.origin));
        if let Some(draw) = pass.draws.first().filter(|it| it.state.multisampled) {
            size = draw.state.pixels(size);
            pixels = samples::place_among_pixels(&mut tile, size);
        }
        let origin = tile.origin;
        // Its registers would crowd the depths out of the cache, and a prepass mostly needs none.
        let mut shader = None;

        for (place, bin) in bins.iter().enumerate() {
            // A bin's triangles lead to its vertices, so they are sent for one bin further ahead.
            if let Some(Bin { chunk, triangles }) = bins.get(place + 2) {
                chunks[*chunk].binned.bins.prefetch(triangles.start);
            }
            let (chunk, piece) = (&chunks[bin.chunk], &wave[bin.chunk]);
            let draw = &pass.draws[piece.draw];
            let (depth, discards) = (draw.state.depth, draw.program.interface().discards);
            let bounds = draw.state.scissor.within(size).intersect(pixels);

            // A fragment that may be discarded stores its depth late. An early test against older
            // depths then still drops only what the late one would, unless it asks for inequality.
            let late_depth = discards && depth.write && tile.depth.is_some();
            let untested = late_depth && depth.compare == Compare::NotEqual;
            let coverage = Coverage {
                rules: pass.rules,
                origin,
                bounds,
                scissored: bounds != image::whole_tile(origin),
                bias: depth.bias,
                viewport: &draw.state.viewport,
                compare: if untested { Compare::Always } else { depth.compare },
                write: depth.write && !late_depth,
                shaded: late_depth || !tile.colours.is_empty(),
                aligns: true,
            };
            let output = &Output::new(pass.rules, &draw.state, late_depth, &tile);

            for first in bin.triangles.clone().step_by(16) {
                let range = first..bin.triangles.end.min(first + 16);
                if range.end < bin.triangles.end {
                    chunk.binned.prefetch(range.end..bin.triangles.end);
                } else if let Some(next) = bins.get(place + 1) {
                    chunks[next.chunk].binned.prefetch(next.triangles.clone());
                }
                let depth =
                    tile.depth.as_mut().and_then(|it| it.planes.first_chunk_mut::<PLANE_WORDS>());
                let quads = if draw.state.multisampled {
                    coverage.run_samples::<F>(&chunk.binned, range.clone(), depth, scratch)
                } else {
                    coverage.run::<F>(&chunk.binned, range.clone(), depth, scratch)
                };
                if quads > 0 {
                    let (triangles, setup) = (chunk.binned.bins.load::<F>(range), &scratch.setup);
                    let samples = &scratch.samples[..quads];
                    let batch =
                        Batch { draw, chunk, piece, triangles, setup, samples, late_depth, output };
                    let (quads, spare) = (&mut scratch.quads[..quads + 16], &mut scratch.blocks);
                    outlined!(F, {
                        let shader = shader.get_or_insert_with(
                            #[inline(always)]
                            || Shader::<F>::new(pass.rules),
                        );
                        shader.shade(&batch, quads, spare, &mut tile);
                    });
                }
            }
        }
    }
}
