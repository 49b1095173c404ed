//! Finds the pose from nothing: a tournament of starting rotations, with fewer poses and more
//! samples in each round.

use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};

use glam::DQuat;

use super::fit::{Fit, Trial};
use super::model::Model;
use super::pose::Pose;
use super::round::Round;
use super::surface::Surface;
use super::symmetry::{self, Challenger};

/// The best pose of `split` on `painted`, measured on [`JUDGING_SAMPLES`] of each.
pub fn align(painted: &Model, split: &Model) -> Fit {
    let whole = [&painted.surface, &split.surface];
    let sieves = whole.map(|it| it.thinned(SIEVE_TRIANGLES));
    let sieves = sieves.each_ref();
    let poses = HEATS.play(&Trial::new(whole, 48, sieves), &starts(painted, split));
    let poses = QUARTER_FINAL.play(&Trial::new(whole, 160, sieves), &poses);
    let poses = SEMI_FINAL.play(&Trial::new(whole, 192, whole), &poses);
    decide(whole, poses)
}

/// Rotations spread over all that there are, for shapes whose principal axes say nothing.
const BLIND_STARTS: usize = 160;
const SIEVE_TRIANGLES: usize = 2048;
const POLISHING_SAMPLES: usize = 2048;
const POLISHING_WIDTH: f32 = 0.04;
const POLISHING_STEPS: usize = 12;
/// A feature of a five-thousandth of the area gets several of these.
const JUDGING_SAMPLES: usize = 32_768;
/// Each can settle one symmetry.
const MOST_CHALLENGES: usize = 3;

// On the sieves, the figures are too rough to drop a pose for being far behind.
const HEATS: Round = Round { width: 0.5, steps: 6, tolerance: 0.12, most_kept: 32, lead: 1.0 };
const QUARTER_FINAL: Round = Round { width: 0.3, steps: 5, tolerance: 0.1, most_kept: 10, ..HEATS };
const SEMI_FINAL: Round =
    Round { width: 0.15, steps: 6, tolerance: 0.03, most_kept: 4, lead: 0.08 };

/// The best of the finalists and their challengers, on enough samples that a small feature counts.
fn decide(whole: [&Surface; 2], mut poses: Vec<Pose>) -> Fit {
    let [polishing, judging] =
        [POLISHING_SAMPLES, JUDGING_SAMPLES].map(|it| Trial::new(whole, it, whole));
    let (mut challenger, mut fits) = (Challenger::new(whole), Vec::new());
    for challenges in 0.. {
        for pose in poses {
            let fit =
                judging.measure(polishing.refine(pose, POLISHING_WIDTH, POLISHING_STEPS).pose);
            challenger.learn(&fit);
            fits.push(fit);
        }
        let tolerance = fits.iter().map(symmetry::tolerance).fold(f32::MAX, f32::min);
        fits.sort_by(|a, b| a.misfit(tolerance).total_cmp(&b.misfit(tolerance)));
        fits.truncate(1);
        poses = if challenges < MOST_CHALLENGES { challenger.rivals(&fits[0]) } else { Vec::new() };
        if poses.is_empty() {
            break;
        }
    }
    fits.remove(0)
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
