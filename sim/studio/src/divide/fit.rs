//! Measures and improves a pose on samples of both models: iterative closest points, point to
//! plane. Going both ways keeps either model from shrinking into the other.

use glam::DAffine3;
use rayon::prelude::*;

use super::pose::{Equations, Pose};
use super::surface::{Spot, Surface};

/// Two surfaces, and the points of each that are tried against the other. Here and in [`Fit`], the
/// painted model comes first.
pub struct Trial<'a> {
    pub surfaces: [&'a Surface; 2],
    pub samples: [Vec<Spot>; 2],
}

/// A pose, and where each sample lands under it.
pub struct Fit {
    pub pose: Pose,
    pub probes: [Vec<Probe>; 2],
}

/// A sample, and what it found of the other model.
#[derive(Clone, Copy)]
pub struct Probe {
    pub sample: Spot,
    /// In the other model's space. `None` beyond [`REACH`].
    pub nearest: Option<Spot>,
    /// In the sample's own radii, and at most about [`REACH`].
    pub distance: f32,
}

/// How far a sample looks. What is farther says nothing of the pose, and is slow to find.
const REACH: f32 = 0.6;
/// Distances under this are rounding.
const LEAST_DISTANCE: f32 = 2e-5;
/// How much each step narrows the range of distances that pull.
const NARROWING: f32 = 0.7;
/// That range never falls under this many median distances.
const LEAST_WIDTH_MEDIANS: f32 = 4.0;
/// A step this small, as a share of that range, ends the refinement.
const SETTLED: f64 = 0.02;

impl<'a> Trial<'a> {
    /// `count` samples each of `sampled`, to be tried against `surfaces`.
    pub fn new(sampled: [&Surface; 2], count: usize, surfaces: [&'a Surface; 2]) -> Self {
        Self { surfaces, samples: sampled.map(|it| it.samples(count)) }
    }

    pub fn measure(&self, pose: Pose) -> Fit {
        let way = |side: usize, other_from_own: DAffine3, scale: f64| {
            let other_from_own = other_from_own.as_affine3a();
            let probe = |&sample: &Spot| {
                let point = other_from_own.transform_point3(sample.position);
                let nearest = self.surfaces[1 - side].nearest(point, REACH);
                let distance = nearest.map_or(REACH, |it| it.position.distance(point));
                Probe { sample, nearest, distance: distance / scale as f32 }
            };
            self.samples[side].par_iter().with_min_len(512).map(probe).collect()
        };
        let painted = way(0, pose.affine().inverse(), pose.scale.recip());
        Fit { pose, probes: [painted, way(1, pose.affine(), pose.scale)] }
    }

    /// The fit after at most `steps`. At first, samples up to about `width` from the other surface
    /// pull on the pose; then ever nearer ones, so that what only one model has loses its say.
    pub fn refine(&self, pose: Pose, mut width: f32, steps: usize) -> Fit {
        let mut fit = self.measure(pose);
        for _ in 0..steps {
            let least_width = LEAST_WIDTH_MEDIANS * fit.median();
            let pose = self.step(&fit, width.max(least_width));
            if width <= least_width && pose.distance(&fit.pose) < SETTLED * f64::from(least_width) {
                break;
            }
            (fit, width) = (self.measure(pose), width * NARROWING);
        }
        fit
    }

    fn step(&self, fit: &Fit, width: f32) -> Pose {
        let (painted_from_split, mut equations) = (fit.pose.affine(), Equations::default());
        for (side, probes) in fit.probes.iter().enumerate() {
            for &Probe { sample, nearest, distance } in probes {
                let Some(nearest) = nearest else { continue };
                let normal = self.surfaces[1 - side].normal(nearest.triangle).as_dvec3();
                let (fixed, moving, normal) = match side {
                    0 => (sample, nearest, fit.pose.rotation * normal),
                    _ => (nearest, sample, normal),
                };
                let moving = painted_from_split.transform_point3(moving.position.as_dvec3());
                // Geman and McClure's weight.
                let weight = f64::from(square(1.0 + square(distance / width))).recip();
                equations.add(moving, fixed.position.as_dvec3(), normal, weight);
            }
        }
        // The farther the surfaces are apart, the less their tangent planes can be trusted.
        equations.improve(fit.pose, f64::from(square(fit.median())))
    }
}

impl Fit {
    /// The typical distance between the surfaces, and never zero.
    pub fn median(&self) -> f32 {
        median(self.probes.iter().flatten().map(|it| it.distance)).max(LEAST_DISTANCE)
    }

    /// The share of the samples that are farther than `tolerance` from the other surface, with a
    /// soft edge. Noise under that counts for little, and an outlier for no more than one.
    pub fn misfit(&self, tolerance: f32) -> f64 {
        let miss = |probe: &Probe| {
            let power = f64::from(square(square(probe.distance / tolerance)));
            power / (1.0 + power)
        };
        let count = self.probes.iter().map(Vec::len).sum::<usize>();
        self.probes.iter().flatten().map(miss).sum::<f64>() / count as f64
    }
}

/// Zero if there are no values.
pub fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

fn square(value: f32) -> f32 {
    value * value
}
