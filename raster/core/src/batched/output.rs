//! What becomes of a shaded batch: coverage, the late tests, and blending.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Packed, Word, each};

use super::depth_stencil::{Samples, Tests};
use super::path::Path;
use super::plan::Plan;
use super::shade::{Batch, load};
use super::target::{Surface, Tile};
use super::{LANES, Lanes, Outputs};
use crate::image::{self, PLANE_WORDS};
use crate::tiled::inlined;
use crate::{ColourState, convert, outlined};

const HALVES: Format = Format::Rgba16Float;

/// Writes the `kept` lanes of a batch to the tile, and says how many samples got there.
pub(super) fn merge<F: Packed, P: Path<F>>(
    plan: &Plan,
    batch: &Batch,
    outputs: &Outputs,
    kept: u64,
    tile: &mut Tile,
) -> u32 {
    if batch.fragments.live & kept == 0 {
        return 0;
    }
    let mut live = batch.live.map(|live| live & kept);
    let live = &mut live[..plan.samples];
    if plan.alpha_to_coverage || plan.draw.interface.writes_sample_mask {
        outlined!(F, thin::<F>(plan, outputs, live));
    }
    if plan.late != Tests::NONE {
        outlined!(F, test::<F, P>(plan, batch, outputs, live, tile));
    }
    let targets = tile.colours.iter_mut().zip(&plan.draw.state.colours).zip(&outputs.colours);
    for ((surface, state), colour) in targets.filter(|((_, it), _)| it.write != [false; 4]) {
        let Some(format) = surface.format else { continue };
        let paint = Paint { plan, batch, live, colour };
        // With its state and its format known, the merger sheds its branches.
        match format {
            HALVES if *state == ColourState::ADD => {
                outlined!(F, paint.blend::<F, P>(HALVES, &ColourState::ADD, surface));
            }
            HALVES if *state == ColourState::OVER => {
                outlined!(F, paint.blend::<F, P>(HALVES, &ColourState::OVER, surface));
            }
            _ if state.reads_target() => outlined!(F, paint.blend::<F, P>(format, state, surface)),
            _ => outlined!(F, {
                convert::with_common_format!(F, format, |it| paint.overwrite::<F, P>(it, surface));
            }),
        }
    }
    live.iter().map(|lanes| lanes.count_ones()).sum()
}

/// Drops the samples that the shader's mask or its alpha rules out.
#[inline(always)]
fn thin<F: Packed>(plan: &Plan, outputs: &Outputs, live: &mut [u64]) {
    for (sample, live) in live.iter_mut().enumerate() {
        for first in (0..LANES).step_by(F::LANES) {
            let mut dropped = 0;
            if plan.draw.interface.writes_sample_mask {
                let bit = F::load(&outputs.sample_mask[first..]) & 1 << sample;
                dropped |= F::bitmask(bit.eq(F::Word::splat(0)));
            }
            if plan.alpha_to_coverage {
                let alpha = load::<F>(&outputs.colours[0][3], first);
                dropped |= F::bitmask(!alpha.gt(F::splat(sample as f32 / 4.0)));
            }
            *live &= !(u64::from(dropped) << first);
        }
    }
}

#[inline(always)]
fn test<F: Packed, P: Path<F>>(
    plan: &Plan,
    batch: &Batch,
    outputs: &Outputs,
    live: &mut [u64],
    tile: &mut Tile,
) {
    let [least, greatest] = plan.draw.state.viewport.depth;
    for (sample, live) in live.iter_mut().enumerate() {
        let mut passed = 0;
        for first in (0..LANES).step_by(F::LANES) {
            let quads = Quads::new::<F>(batch, *live, first);
            let depth = if plan.draw.interface.writes_depth {
                load::<F>(&outputs.depth, first).clamp(F::splat(least), F::splat(greatest))
            } else {
                batch.depth_of(plan, first, sample)
            };
            let front_facing =
                F::load(&batch.fragments.front_facing[first..]).eq(F::Word::splat(1));
            for live in quads.turns() {
                let samples =
                    Samples { sample, offsets: &quads.offsets, live, depth, front_facing };
                passed |= u64::from(plan.late.run::<F, P>(plan, tile, samples)) << first;
            }
        }
        *live = passed;
    }
}

/// One colour of a batch, on its way to one target.
struct Paint<'a> {
    plan: &'a Plan<'a>,
    batch: &'a Batch,
    /// By sample.
    live: &'a [u64],
    colour: &'a [Lanes; 4],
}

impl Paint<'_> {
    #[inline(always)]
    fn overwrite<F: Packed, P: Path<F>>(&self, format: Format, surface: &mut Surface) {
        let any = self.live.iter().fold(0, |any, live| any | live);
        for first in (0..LANES).step_by(F::LANES).take_while(|first| any >> first != 0) {
            let colour: [F; 4] = inlined!(|channel| load(&self.colour[channel], first));
            let texel = convert::encode(format, self.plan.rules, colour.into());
            for (index, &words) in texel[..format.words()].iter().enumerate() {
                for (sample, &live) in self.live.iter().enumerate() {
                    let Quads { offsets, live } = Quads::new::<F>(self.batch, live, first);
                    P::store_quads(
                        words,
                        live,
                        &mut surface.sample(sample)[index * PLANE_WORDS..],
                        &offsets,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn blend<F: Packed, P: Path<F>>(
        &self,
        format: Format,
        state: &ColourState,
        surface: &mut Surface,
    ) {
        for (sample, &live) in self.live.iter().enumerate() {
            let planes = &mut surface.sample(sample)[..format.words() * PLANE_WORDS];
            for first in (0..LANES).step_by(F::LANES) {
                let quads = Quads::new::<F>(self.batch, live, first);
                if quads.live == 0 {
                    continue;
                }
                for live in quads.turns() {
                    let colour: [F; 4] = inlined!(|channel| load(&self.colour[channel], first));
                    let stored = image::load_texels::<F>(planes, &quads.offsets);
                    let texels = state.merge::<F>(format, self.plan.rules, colour.into(), stored);
                    for (plane, words) in planes.chunks_exact_mut(PLANE_WORDS).zip(texels) {
                        P::store_quads(words, live, plane, &quads.offsets);
                    }
                }
            }
        }
    }
}

/// One vector's worth of a batch.
struct Quads {
    offsets: [u32; 4],
    live: u32,
}

impl Quads {
    #[inline(always)]
    fn new<F: Packed>(batch: &Batch, live: u64, first: usize) -> Self {
        let offsets = &batch.offset.0[first / 4..][..F::LANES / 4];
        let live = (live >> first) as u32 & ((1 << F::LANES) - 1);
        Self { offsets: each(|quad| offsets[quad % offsets.len()]), live }
    }

    /// The live lanes: all at once, unless two are at one pixel and so must see each other.
    #[inline(always)]
    fn turns(&self) -> impl Iterator<Item = u32> + use<> {
        let Self { offsets, live } = *self;
        let meet = |[a, b]: [usize; 2]| {
            (offsets[a] == offsets[b]) & (live >> (4 * a) & live >> (4 * b) & 15 != 0)
        };
        let overlap = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].into_iter().any(meet);
        let turns: &[u32] = if overlap { &[0xf, 0xf0, 0xf00, 0xf000] } else { &[0xffff] };
        turns.iter().map(move |turn| live & turn).filter(|&live| live != 0)
    }
}
