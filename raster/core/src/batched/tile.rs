//! The back end: one tile, from its load to its store, while it stays in cache.

use twinpass_maths::lanes::Packed;

use super::assembly::Piece;
use super::fault::{FirstFault, Turn};
use super::front::Chunk;
use super::path::{Covered, Path};
use super::plan::Plan;
use super::shade::{Batch, QUADS};
use super::target::{Tile, Window};
use super::{Fault, Machine, Outputs, Targets, output};
use crate::Rules;
use crate::tiled::bins::Bin;
use crate::tiled::cover;

/// The pieces of a pass that were binned together.
pub(super) struct Wave<'a> {
    pub rules: Rules,
    pub plans: &'a [Plan<'a>],
    pub pieces: &'a [Piece],
    /// What each piece became.
    pub chunks: &'a [Chunk],
    pub first: bool,
    pub last: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// By draw, how many samples have passed on this thread.
    pub passed: Vec<u64>,
    tile: Tile,
    cover: cover::Scratch,
    queue: Vec<Covered>,
    batch: Box<Batch>,
    outputs: Box<Outputs>,
}

impl Scratch {
    pub fn begin_pass(&mut self, targets: &Targets, draws: usize) {
        self.tile.make_room(targets);
        self.passed.clear();
        self.passed.resize(draws, 0);
    }

    /// Draws `bins` into the tile at this place in reading order.
    pub fn run<F: Packed, P: Path<F>>(
        &mut self,
        wave: &Wave,
        (tile, window): (usize, Window),
        bins: &[Bin],
        machine: &mut dyn Machine,
        faults: &FirstFault,
    ) {
        window.load::<F>(&mut self.tile, wave.first);
        for bin in bins {
            let turn = Turn::of_tile(wave.pieces[bin.chunk].draw, tile);
            faults.attempt(turn, || self.draw::<F, P>(wave, bin, machine));
        }
        window.store::<F>(wave.rules, &mut self.tile, wave.last);
    }

    fn draw<F: Packed, P: Path<F>>(
        &mut self,
        wave: &Wave,
        bin: &Bin,
        machine: &mut dyn Machine,
    ) -> Result<(), Fault> {
        let Self { passed, tile, cover, queue, batch, outputs } = self;
        let (draw, chunk) = (wave.pieces[bin.chunk].draw, &wave.chunks[bin.chunk]);
        let (plan, passed) = (&wave.plans[draw], &mut passed[draw]);
        queue.clear();
        batch.forget_planes();
        for first in bin.triangles.clone().step_by(16) {
            let end = bin.triangles.end.min(first + 16);
            P::cover(plan, &chunk.binned, first..end, tile, cover, queue);
            if !plan.shaded {
                *passed +=
                    queue.drain(..).map(|quad| u64::from(quad.live.count_ones())).sum::<u64>();
                continue;
            }
            // What doesn't fill a batch waits for the next sixteen primitives.
            let ready = queue.len() - if end < bin.triangles.end { queue.len() % QUADS } else { 0 };
            for quads in queue[..ready].chunks(QUADS) {
                batch.prepare::<F>(plan, chunk, tile.origin, quads);
                let kept = machine.shade_fragments(draw, &batch.fragments, outputs)?;
                let samples = output::merge::<F, P>(plan, batch, outputs, kept, tile);
                *passed += if plan.draw.counted { samples.into() } else { 0 };
            }
            queue.drain(..ready);
        }
        Ok(())
    }
}
