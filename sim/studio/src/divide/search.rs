//! Finds the pose from nothing: a tournament of starting rotations, with fewer poses and more
//! samples in each round.

use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};

use glam::DQuat;
use rayon::prelude::*;

use super::fit::{Fit, Trial};
use super::model::Model;
use super::pose::Pose;
use super::surface::Surface;
use super::symmetry;

/// The best pose of `split` on `painted`, measured on [`JUDGING_SAMPLES`] of each.
pub fn align(painted: &Model, split: &Model) -> Fit {
    let whole = [&painted.surface, &split.surface];
    let sieves = whole.map(|it| it.thinned(SIEVE_TRIANGLES));
    let mut poses = starts(painted, split);
    for round in &ROUNDS {
        let surfaces = if round.is_rough { sieves.each_ref() } else { whole };
        poses = round.play(&Trial::new(whole, round.samples, surfaces), &poses);
    }

    let judge = Judge::new(whole);
    let mut best = judge.best(None, &poses);
    for _ in 0..MOST_CHALLENGES {
        let (held, challengers) = (best.pose, symmetry::challengers(whole, &best));
        best = judge.best(Some(best), &challengers);
        if best.pose.distance(&held) < SAME_POSE {
            break;
        }
    }
    best
}

/// Rotations spread over all that there are, for shapes whose principal axes say nothing.
const BLIND_STARTS: usize = 160;
const SIEVE_TRIANGLES: usize = 2048;
const POLISHING_SAMPLES: usize = 2048;
/// A feature of a five-thousandth of the area gets several of these.
const JUDGING_SAMPLES: usize = 32_768;
/// Each can settle one symmetry.
const MOST_CHALLENGES: usize = 3;
/// Poses nearer to each other than this, in radii, are one.
const SAME_POSE: f64 = 0.04;

const ROUNDS: [Round; 3] = [
    Round { is_rough: true, samples: 48, width: 0.5, steps: 6, tolerance: 0.12, most_kept: 32 },
    Round { is_rough: true, samples: 160, width: 0.3, steps: 5, tolerance: 0.1, most_kept: 10 },
    Round { is_rough: false, samples: 192, width: 0.15, steps: 6, tolerance: 0.03, most_kept: 4 },
];

/// Refines some poses, and keeps the best.
pub struct Round {
    /// Whether it searches a few of the triangles, and not all.
    pub is_rough: bool,
    /// Of each model.
    pub samples: usize,
    /// For [`Trial::refine`].
    pub width: f32,
    pub steps: usize,
    /// For [`Fit::misfit`].
    pub tolerance: f32,
    pub most_kept: usize,
}

impl Round {
    /// The distinct poses that go on, best first.
    pub fn play(&self, trial: &Trial, poses: &[Pose]) -> Vec<Pose> {
        let refine = |&pose: &Pose| {
            let fit = trial.refine(pose, self.width, self.steps);
            (fit.misfit(self.tolerance), fit.pose)
        };
        let mut ranked: Vec<_> = poses.par_iter().map(refine).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut kept: Vec<Pose> = Vec::new();
        for &(misfit, pose) in &ranked {
            // On whole surfaces the figures are sure enough to drop a pose that is far behind.
            let is_beaten = !self.is_rough && misfit > 2.0 * ranked[0].0 + 0.05;
            if is_beaten || kept.len() == self.most_kept {
                break;
            }
            if kept.iter().all(|it| it.distance(&pose) > SAME_POSE) {
                kept.push(pose);
            }
        }
        kept
    }
}

/// Decides between finalists, on enough samples that a small feature counts.
struct Judge<'a> {
    polishing: Trial<'a>,
    judging: Trial<'a>,
}

impl<'a> Judge<'a> {
    fn new(whole: [&'a Surface; 2]) -> Self {
        let trial = |samples| Trial::new(whole, samples, whole);
        Self { polishing: trial(POLISHING_SAMPLES), judging: trial(JUDGING_SAMPLES) }
    }

    /// The best of `held` and of `poses`, once those are polished. There is at least one.
    fn best(&self, held: Option<Fit>, poses: &[Pose]) -> Fit {
        let polished = poses.iter().map(|&pose| self.polishing.refine(pose, 0.04, 12).pose);
        let fits =
            Vec::from_iter(held.into_iter().chain(polished.map(|it| self.judging.measure(it))));
        let tolerance = fits.iter().map(symmetry::tolerance).fold(f32::MAX, f32::min);
        let best =
            fits.into_iter().min_by(|a, b| a.misfit(tolerance).total_cmp(&b.misfit(tolerance)));
        best.expect("a round keeps its best pose")
    }
}

/// The 24 ways to lay the principal axes on each other, and the blind starts.
fn starts(painted: &Model, split: &Model) -> Vec<Pose> {
    let quarters = || (0..4).map(|quarter| f64::from(quarter) * FRAC_PI_2);
    let poles = [FRAC_PI_2, -FRAC_PI_2].map(DQuat::from_rotation_x);
    let faces = quarters().map(DQuat::from_rotation_y).chain(poles);
    let cube = faces.flat_map(|face| quarters().map(move |it| face * DQuat::from_rotation_z(it)));
    let rotations = cube.chain((0..BLIND_STARTS).map(spiral));
    rotations.map(|it| Pose::turned(painted.axes * it * split.axes.inverse())).collect()
}

/// One of [`BLIND_STARTS`] evenly spread rotations, on Alexa's super-Fibonacci spiral.
fn spiral(number: usize) -> DQuat {
    /// The root of x⁴ = x + 4.
    const PSI: f64 = 1.533_751_168_755_204_3;
    let place = number as f64 + 0.5;
    let share = place / BLIND_STARTS as f64;
    let ((x, y), (z, w)) = (libm::sincos(TAU * place / SQRT_2), libm::sincos(TAU * place / PSI));
    let (inner, outer) = (share.sqrt(), (1.0 - share).sqrt());
    DQuat::from_xyzw(inner * x, inner * y, outer * z, outer * w)
}
