//! The whole of WebGPU's pipeline, for shaders that an interpreter runs.
//!
//! An interpreter's cost is per batch, so a [`Machine`] gets [`LANES`] vertices or fragments at a
//! time, through memory. The clipper, the bins, the edge functions, the planes and the blender are
//! those that [`Program`](crate::Program)s use, so equal arithmetic gives equal pictures.
//!
//! 1. `assembly` cuts the draws into pieces. The `front` end shades each piece's positions, clips,
//!    culls and bins it, and shades the varyings of only those vertices that are still in use.
//! 2. Each `tile` is copied in from its targets, takes its bins in order, and is copied back. The
//!    quads that a primitive covers queue up until there are sixteen to `shade` and `output`.
//!
//! Culling and coverage come in two forms: `vectors`, and `scalars` for [`Simd::Scalar`], which
//! judges them. Both fill the same batches.
//!
//! A pass in which any shader has side effects runs on one thread: piece after piece, then tile
//! after tile in reading order. Within a tile, fragments come by primitive, then by 4×4 block.

mod assembly;
mod depth_stencil;
mod draw;
mod fault;
mod front;
mod machine;
mod output;
mod path;
mod plan;
mod recording;
mod scalars;
mod shade;
mod shape;
mod stages;
mod target;
mod tile;
mod vectors;

pub use draw::{Draw, Indices, Multisample, Primitives, Topology};
pub use fault::{Fault, Place, Stopped};
pub use machine::{
    Fragments, Interface, LANES, Lanes, Machine, Outputs, Varyings, Vertices, Wanted,
};
pub use stages::{Assembled, Facet, Stages, Surface};
pub use target::{Target, Targets, Texels};
use twinpass_maths::lanes::{Kernel, Packed, Quad, Simd, Wide};

use self::assembly::Piece;
use self::fault::FirstFault;
use self::path::Path;
use self::plan::Plan;
use crate::tiled::bins::Bin;
use crate::tiled::share;
use crate::{MAX_VARYINGS, Rules, image};

/// How many pieces are binned before the tiles draw them.
const WAVE_PIECES: usize = 4096;

/// How many words of vertices a wave holds at most, if its primitives each bring one.
const WAVE_WORDS: usize = 1 << 26;

/// Draws passes on the current rayon pool, keeping its working memory from one to the next.
pub struct Rasterizer {
    simd: Simd,
    rules: Rules,
    chunks: Vec<front::Chunk>,
    workers: Vec<Worker>,
    /// For each tile, the bins that it must draw.
    queues: Vec<Vec<Bin>>,
}

/// One thread's scratch space.
#[derive(Default)]
struct Worker {
    front: front::Scratch,
    back: tile::Scratch,
}

impl Rasterizer {
    /// A rasterizer that uses `simd` and follows `rules`.
    ///
    /// # Panics
    /// If this CPU lacks `simd`, or `rules` ask for more than eight sub-pixel bits.
    pub fn new(simd: Simd, rules: Rules) -> Self {
        crate::assert_usable(simd, rules);
        Self { simd, rules, chunks: Vec::new(), workers: Vec::new(), queues: Vec::new() }
    }

    /// Runs one pass, on as many threads as there are `machines`. Says how many samples of each
    /// [counted](Draw::counted) draw passed every test.
    ///
    /// # Errors
    /// With the first [`Fault`]: by draw, vertices before fragments, then in the order that one
    /// thread would meet them. The targets then hold zeros.
    ///
    /// # Panics
    /// If there is no machine, or a target, a viewport or an interface is beyond its limit.
    pub fn draw(
        &mut self,
        mut targets: Targets,
        draws: &[Draw],
        machines: &mut [&mut dyn Machine],
    ) -> Result<Vec<u64>, Stopped> {
        assert!(!machines.is_empty(), "a pass needs a machine");
        targets.validate();
        for Draw { state, interface, .. } in draws {
            assert!(state.viewport.is_valid(), "{:?} is out of range", state.viewport);
            assert!(interface.varyings.count <= MAX_VARYINGS, "too many varyings");
        }
        let plans: Vec<_> = draws.iter().map(|it| Plan::new(self.rules, &targets, it)).collect();
        let serial = draws.iter().any(|draw| draw.interface.has_side_effects());
        let threads = if serial { 1 } else { machines.len() };
        let (simd, machines) = (self.simd, &mut machines[..threads]);

        let pass = Pass { rasterizer: self, targets: &mut targets, plans: &plans, machines };
        let outcome = match simd {
            Simd::Scalar => pass.run_on::<Quad, scalars::Scalars>(),
            simd => simd.dispatch(pass).expect("the CPU has the instruction set"),
        };
        outcome.inspect_err(|_| targets.erase())
    }
}

struct Pass<'a, 'b, 'c, 't> {
    rasterizer: &'a mut Rasterizer,
    targets: &'a mut Targets<'t>,
    plans: &'a [Plan<'a>],
    machines: &'a mut [&'b mut (dyn Machine + 'c)],
}

impl Kernel for Pass<'_, '_, '_, '_> {
    type Output = Result<Vec<u64>, Stopped>;

    #[inline(always)]
    fn run<F: Wide>(self) -> Self::Output {
        self.run_on::<F, vectors::Vectors>()
    }
}

impl Pass<'_, '_, '_, '_> {
    fn run_on<F: Packed, P: Path<F>>(self) -> Result<Vec<u64>, Stopped> {
        let Self { rasterizer, targets, plans, machines } = self;
        let Rasterizer { rules, chunks, workers, queues, .. } = rasterizer;
        let grid = image::tiles(targets.size);
        queues.resize_with(grid[0] * grid[1], Vec::new);
        workers.resize_with(workers.len().max(machines.len()), Worker::default);
        let mut workers: Vec<_> = workers.iter_mut().zip(machines).collect();
        for (worker, _) in &mut workers {
            worker.front.begin_pass();
            worker.back.begin_pass(targets, plans.len());
        }

        let pieces = plans.iter().enumerate();
        let mut pieces =
            pieces.flat_map(|(draw, plan)| Piece::cut(draw, &plan.draw.primitives)).peekable();
        for number in 0.. {
            let (pieces, last) = (next_wave(&mut pieces, plans), pieces.peek().is_none());
            chunks.resize_with(chunks.len().max(pieces.len()), Default::default);
            let (chunks, faults) = (&mut chunks[..pieces.len()], FirstFault::default());
            let jobs = chunks.iter_mut().zip(&pieces).enumerate();
            share(&mut workers, jobs, |(worker, machine), (index, (chunk, piece))| {
                chunk.binned.bins.clear();
                faults.attempt(fault::Turn::of_piece(piece.draw, index), || {
                    let plan = &plans[piece.draw];
                    worker.front.run::<F, P>(plan, piece, grid, **machine, chunk)
                });
            });

            queues.iter_mut().for_each(Vec::clear);
            for (index, chunk) in chunks.iter().enumerate() {
                for (tile, triangles) in chunk.binned.bins.ranges() {
                    queues[tile].push(Bin { chunk: index, triangles });
                }
            }
            let (rules, pieces, first) = (*rules, &pieces, number == 0);
            let wave = tile::Wave { rules, plans, pieces, chunks, first, last };
            let everywhere = targets.change_everywhere(first, last);
            let tiles = targets.split().enumerate().zip(&*queues);
            let tiles = tiles.filter(|(_, bins)| everywhere || !bins.is_empty());
            share(&mut workers, tiles, |(worker, machine), (tile, bins)| {
                worker.back.run::<F, P>(&wave, tile, bins, **machine, &faults);
            });

            faults.into_result()?;
            if last {
                break;
            }
        }
        let passed = |draw: usize| workers.iter().map(|(it, _)| it.back.passed[draw]).sum();
        Ok((0..plans.len()).map(passed).collect())
    }
}

/// As many pieces as may be binned at once.
fn next_wave(pieces: &mut impl Iterator<Item = Piece>, plans: &[Plan]) -> Vec<Piece> {
    let (mut wave, mut words) = (Vec::new(), 0);
    while wave.len() < WAVE_PIECES && words < WAVE_WORDS {
        let Some(piece) = pieces.next() else { break };
        words += piece.len() * (4 + plans[piece.draw].stride());
        wave.push(piece);
    }
    wave
}
