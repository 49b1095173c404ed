//! One round of a tournament between poses.

use rayon::prelude::*;

use super::fit::Trial;
use super::pose::Pose;

/// Refines some poses, and keeps the best.
pub struct Round {
    /// For [`Trial::refine`].
    pub width: f32,
    pub steps: usize,
    /// For [`Fit::misfit`](super::fit::Fit::misfit).
    pub tolerance: f32,
    pub most_kept: usize,
    /// A pose that misses this share of the samples more than the best does is out.
    pub lead: f64,
}

/// Poses nearer to each other than this, in radii, are one.
const SAME_POSE: f64 = 0.04;

impl Round {
    /// The distinct poses that go on, best first. The best always does.
    pub fn play(&self, trial: &Trial, poses: &[Pose]) -> Vec<Pose> {
        let refine = |&pose: &Pose| {
            let fit = trial.refine(pose, self.width, self.steps);
            (fit.misfit(self.tolerance), fit.pose)
        };
        let mut ranked: Vec<_> = poses.par_iter().map(refine).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut kept: Vec<Pose> = Vec::new();
        for &(misfit, pose) in &ranked {
            if misfit > ranked[0].0 + self.lead || kept.len() == self.most_kept {
                break;
            }
            if kept.iter().all(|it| it.distance(&pose) > SAME_POSE) {
                kept.push(pose);
            }
        }
        kept
    }
}
