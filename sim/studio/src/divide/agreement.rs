//! Decides whether two aligned models are copies of one ship.

use glam::DAffine3;
use rayon::prelude::*;

use super::fit::{Fit, Probe, median};
use super::model::Model;
use super::surface::Surface;
use super::{Mismatch, Side};

/// The greatest median distance, as a share of the length: five times a good generator's.
const MOST_MEDIAN: f64 = 0.01;
/// A point this far from the other model, as a share of the length, has no match in it.
const GAP: f64 = 0.02;
/// The most of a model's area that may have none: an aerial or a gun, but not a wing.
const MOST_UNMATCHED: f64 = 0.05;
/// One sample in this many is judged, which gives that share to within a fifteenth of it.
const STRIDE: usize = 8;

/// The median distance from `painted` to `split`, as a share of the length.
///
/// # Errors
/// If either is too far from the other. One way isn't enough: half a ship lies on the whole.
pub fn judge(painted: &Model, split: &Model, fit: &Fit) -> Result<f64, Mismatch> {
    let (length, painted_from_split) = (painted.length(), fit.pose.affine());
    let [of_painted, of_split] = &fit.probes;
    let ways = [
        (Side::Painted, of_painted, length, &split.surface, painted_from_split.inverse()),
        (Side::Split, of_split, length / fit.pose.scale, &painted.surface, painted_from_split),
    ];
    for (side, probes, length, other, other_from_own) in ways {
        let shares = outward_shares(probes, length, other, other_from_own);
        let share = f64::from(median(shares.iter().map(|&it| it as f32)));
        if share > MOST_MEDIAN {
            return Err(Mismatch::Apart { side, share, limit: MOST_MEDIAN });
        }
        let share = shares.iter().filter(|&&it| it > GAP).count() as f64 / shares.len() as f64;
        if share > MOST_UNMATCHED {
            return Err(Mismatch::Unmatched { side, share, limit: MOST_UNMATCHED, gap: GAP });
        }
    }
    Ok(f64::from(median(of_painted.iter().map(|it| it.distance))) / length)
}

/// The samples' distances as shares of `length`, without those deep inside the `other` model.
/// A generator closes each part where it cuts it, and a remesher drops what can't be seen.
fn outward_shares(
    probes: &[Probe],
    length: f64,
    other: &Surface,
    other_from_own: DAffine3,
) -> Vec<f64> {
    let other_from_own = other_from_own.as_affine3a();
    let share = |probe: &Probe| {
        let share = f64::from(probe.distance) / length;
        let point = other_from_own.transform_point3(probe.sample.position);
        (share <= MOST_MEDIAN || !other.hides(point)).then_some(share)
    };
    probes.par_iter().step_by(STRIDE).filter_map(share).collect()
}
