//! Challenges a pose that may be right only up to a symmetry.
//!
//! A saucer fits itself at any spin, and the few samples on its cockpit don't steer the search.
//! But a wrong spin leaves the cockpit unmatched on *both* models. So this takes what a pose
//! leaves unmatched on each, turns the one onto the other, and tries every spin about it.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::fit::{Fit, Probe, Trial};
use super::pose::Pose;
use super::round::Round;
use super::surface::{Spot, Surface};

/// Finds rivals for one pose after another.
pub struct Challenger<'a> {
    surfaces: [&'a Surface; 2],
    /// Of each model, all that any pose has left unmatched, so that settling one symmetry doesn't
    /// unsettle another.
    known: [Vec<Spot>; 2],
}

impl<'a> Challenger<'a> {
    pub fn new(surfaces: [&'a Surface; 2]) -> Self {
        Self { surfaces, known: Default::default() }
    }

    /// Notes what `fit` leaves unmatched. A pose that lost shows what the winner has right.
    pub fn learn(&mut self, fit: &Fit) {
        for (known, probes) in self.known.iter_mut().zip(&fit.probes) {
            for feature in features(probes, tolerance(fit)) {
                known.extend(spread(&feature.0, FEATURE_SAMPLES));
            }
        }
    }

    /// Poses that fit what `fit` leaves unmatched better than it does. Mostly there are none.
    pub fn rivals(&self, fit: &Fit) -> Vec<Pose> {
        let [painted, split] = &fit.probes.each_ref().map(|it| features(it, tolerance(fit)));
        let pairs = painted.iter().flat_map(|one| split.iter().map(move |other| [one, other]));
        let alike = pairs.filter(|&pair| are_alike(fit.pose, pair));
        alike.take(MOST_PAIRS).filter_map(|pair| self.rival(fit, pair)).collect()
    }

    fn rival(&self, fit: &Fit, pair: [&Feature; 2]) -> Option<Pose> {
        // The features have half of the say, however small they are.
        let mut trial = Trial::new(self.surfaces, 2 * FEATURE_SAMPLES, self.surfaces);
        for ((samples, known), feature) in trial.samples.iter_mut().zip(&self.known).zip(pair) {
            samples.extend(spread(&feature.0, FEATURE_SAMPLES));
            samples.extend(spread(known, FEATURE_SAMPLES));
        }
        let best = SETTLING.play(&trial, &SIFTING.play(&trial, &spins(fit.pose, pair)))[0];
        let misfit = |pose| trial.measure(pose).misfit(tolerance(fit));
        (misfit(best) < misfit(fit.pose) - LEAST_GAIN).then_some(best)
    }
}

/// The distance beyond which a sample is unmatched, and not merely on a noisy surface.
pub fn tolerance(fit: &Fit) -> f32 {
    (7.0 * fit.median()).max(0.002)
}

/// On each model.
const MOST_FEATURES: usize = 4;
const MOST_PAIRS: usize = 4;
/// How far a feature reaches from its worst sample, in radii.
const FEATURE_REACH: f32 = 0.25;
const FEATURE_SAMPLES: usize = 20;
const SPINS: u32 = 60;
/// Of the samples, how many more a challenger must match.
const LEAST_GAIN: f64 = 0.1;

const SIFTING: Round = Round { width: 0.0, steps: 0, tolerance: 0.03, most_kept: 3, lead: 1.0 };
const SETTLING: Round = Round { width: 0.15, steps: 10, tolerance: 0.02, most_kept: 1, lead: 1.0 };

/// Unmatched samples that lie together.
struct Feature(Vec<Spot>);

impl Feature {
    fn centre(&self) -> DVec3 {
        self.0.iter().map(|it| it.position.as_dvec3()).sum::<DVec3>() / self.0.len() as f64
    }
}

/// `count` of `spots`, with repeats if there are fewer, and none if there are none.
fn spread(spots: &[Spot], count: usize) -> impl Iterator<Item = Spot> {
    (0..count).filter_map(move |number| spots.get(number * spots.len() / count).copied())
}

/// What stands farthest from the other model, worst first.
fn features(probes: &[Probe], tolerance: f32) -> Vec<Feature> {
    let mut unmatched = Vec::from_iter(probes.iter().filter(|it| it.distance > tolerance));
    unmatched.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    let next = || {
        let worst = unmatched.first()?.sample.position;
        let is_near = |it: &mut &Probe| it.sample.position.distance(worst) < FEATURE_REACH;
        Some(Feature(unmatched.extract_if(.., is_near).map(|it| it.sample).collect()))
    };
    std::iter::from_fn(next).take(MOST_FEATURES).collect()
}

/// From the painted model's centre, which any symmetry keeps still, to each feature under `pose`.
fn arms(pose: Pose, [painted, split]: [&Feature; 2]) -> [DVec3; 2] {
    [painted.centre(), pose.affine().transform_point3(split.centre())]
}

/// Whether some turn about the centre could lay one feature on the other.
fn are_alike(pose: Pose, pair: [&Feature; 2]) -> bool {
    let [painted, split] = arms(pose, pair).map(DVec3::length);
    (painted - split).abs() < f64::from(FEATURE_REACH) / 2.0
}

/// `pose`, turned about the centre in each way that lays the split feature on the painted one.
fn spins(pose: Pose, pair: [&Feature; 2]) -> Vec<Pose> {
    let [to, from] = arms(pose, pair).map(|it| it.normalize_or(DVec3::X));
    let spin = |step: u32| {
        let angle = TAU * f64::from(step) / f64::from(SPINS);
        let turn = DQuat::from_axis_angle(to, angle) * DQuat::from_rotation_arc(from, to);
        Pose { rotation: turn * pose.rotation, translation: turn * pose.translation, ..pose }
    };
    (0..SPINS).map(spin).collect()
}
