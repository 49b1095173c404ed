//! The fast pipeline: sixteen lanes wide, and sorted into tiles that threads own outright.
//!
//! 1. [`geometry`] takes a [`piece`] of one draw, positions, clips and [`cull`]s its triangles,
//!    and sorts the survivors into [`bins`].
//! 2. Each [`tile`] then takes its bins in the order of their chunks, which is draw order at any
//!    thread count. For sixteen triangles at a time it does their [`setup`], lists their
//!    [`blocks`], finds and depth-tests the pixels that they [`cover`], and packs the surviving
//!    quads into vectors to [`shade`].
//!
//! With four [`samples`], coverage and output take a quad to a vector, and the rest is the same.
//! A full-screen pass needs none of that, and goes straight to a [`sweep`](mod@sweep) of each tile.

pub(crate) mod bins;
pub(crate) mod blocks;
pub(crate) mod cover;
pub(crate) mod cull;
mod geometry;
mod output;
mod piece;
mod samples;
pub(crate) mod setup;
mod shade;
mod sweep;
mod tile;

use std::sync::Mutex;

use rayon::prelude::*;
use twinpass_maths::lanes::Simd;

pub(crate) use self::sweep::sweep;
use crate::{Draw, Program, Rules, Targets, image};

/// Few enough that a chunk's vertices, with those that clipping adds, are numbered in 16 bits.
pub(crate) const CHUNK_TRIANGLES: usize = 4096;

/// How many chunks are binned before the tiles draw them. It bounds the working memory.
const WAVE_CHUNKS: usize = 1024;

/// Each lane's own number.
pub(crate) const LANES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// What one pass leaves for the next to reuse.
#[derive(Default)]
pub(crate) struct Memory {
    chunks: Vec<geometry::Chunk>,
    workers: Vec<Worker>,
    /// For each tile, the bins that it must draw.
    queues: Vec<Vec<bins::Bin>>,
}

/// One thread's scratch space.
#[derive(Default)]
struct Worker {
    geometry: geometry::Scratch,
    cover: cover::Scratch,
}

/// What holds for a whole pass.
struct Pass<'a, P> {
    rules: Rules,
    size: [u32; 2],
    draws: &'a [Draw<'a, P>],
}

impl Memory {
    pub fn draw<P: Program>(
        &mut self,
        simd: Simd,
        rules: Rules,
        size: [u32; 2],
        mut targets: Targets,
        draws: &[Draw<P>],
    ) {
        let pass = &Pass { rules, size, draws };
        let [across, down] = image::tiles(size);
        self.queues.resize_with(across * down, Vec::new);
        self.workers.resize_with(rayon::current_num_threads(), Worker::default);

        let mut pieces = piece::pieces(draws);
        loop {
            let wave: Vec<_> = pieces.by_ref().take(WAVE_CHUNKS).collect();
            self.chunks.resize_with(self.chunks.len().max(wave.len()), Default::default);
            let chunks = &mut self.chunks[..wave.len()];
            let jobs = chunks.iter_mut().zip(&wave);
            share_ahead(&mut self.workers, jobs, |worker, (chunk, &piece), next| {
                let ahead = next.map_or(&[][..], |(_, next)| next.triangles.as_flattened());
                let scratch = &mut worker.geometry;
                simd.dispatch(geometry::Job { pass, piece, ahead, chunk, scratch });
            });

            self.queues.iter_mut().for_each(Vec::clear);
            for (index, chunk) in chunks.iter().enumerate() {
                for (tile, triangles) in chunk.binned.bins.ranges() {
                    self.queues[tile].push(bins::Bin { chunk: index, triangles });
                }
            }
            let (chunks, jobs) = (&*chunks, tile::split(&mut targets, size).zip(&self.queues));
            share(&mut self.workers, jobs, |worker, (tile, bins)| {
                let scratch = &mut worker.cover;
                simd.dispatch(tile::Job { pass, wave: &wave, chunks, bins, tile, scratch });
            });

            if wave.len() < WAVE_CHUNKS {
                return;
            }
            targets.depth.iter_mut().chain(&mut targets.colours).for_each(|it| it.clear = None);
        }
    }
}

/// Hands each job to whichever worker is free next.
pub(crate) fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    let jobs = Mutex::new(jobs);
    workers.par_iter_mut().for_each(|worker| {
        while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
            work(worker, job);
        }
    });
}

/// [`share`], but a worker knows its next job early, and can send for what that will read. Near the
/// end it doesn't, since that job would then be kept from an idle worker.
fn share_ahead<W: Send, J>(
    workers: &mut [W],
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(&mut W, J, Option<&J>) + Sync,
) {
    let (jobs, plenty) = (Mutex::new(jobs), 2 * workers.len());
    let take = |spare: usize| jobs.lock().ok().filter(|jobs| jobs.len() > spare)?.next();
    workers.par_iter_mut().for_each(|worker| {
        let mut next = None;
        while let Some(job) = next.or_else(|| take(0)) {
            next = take(plenty);
            work(worker, job, next.as_ref());
        }
    });
}

/// [`each`](twinpass_maths::lanes::each), for closures that must inherit the kernel's
/// instruction set.
macro_rules! inlined {
    (|$index:ident| $body:expr) => {
        twinpass_maths::lanes::each(
            #[inline(always)]
            |$index: usize| $body,
        )
    };
}
pub(crate) use inlined;
