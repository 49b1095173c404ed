//! Where a part came away from the one that it hung on. It is found from their hulls, so a ship's
//! file needn't say.

use glam::{DVec3, Vec3};
use twinpass_scene::Bounds;
use twinpass_scene::ship::{Part, Ship};

/// The least and the most that a wound reaches, as shares of the smaller part's diagonal.
const REACH: [f64; 2] = [0.15, 0.26];
/// Enough to come within a few hundredths of a hull's size.
const STEPS: usize = 16;

/// One side of a broken joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wound {
    /// The part on this side.
    pub part: usize,
    /// In the ship's space.
    pub centre: DVec3,
    pub radius_m: f64,
    /// How long ago it was made, if that is still known.
    pub age_ticks: Option<u64>,
}

/// Every joint between a part that a body `has` and one that it hasn't, the newest first.
/// `age_ticks` says how long ago a part left its parent.
pub(super) fn wounds(
    ship: &Ship,
    has: &[bool],
    age_ticks: impl Fn(usize) -> Option<u64>,
) -> Vec<Wound> {
    let wound = |(child, part): (usize, &Part)| {
        let parent = part.parent.filter(|&parent| has[parent] != has[child])?;
        let (centre, radius_m) = joint(part, &ship.parts[parent]);
        let part = if has[child] { child } else { parent };
        Some(Wound { part, centre, radius_m, age_ticks: age_ticks(child) })
    };
    let mut wounds = Vec::from_iter(ship.parts.iter().enumerate().filter_map(wound));
    wounds.sort_by_key(|wound| wound.age_ticks.unwrap_or(u64::MAX));
    wounds
}

impl Wound {
    /// False only if none of `part` lies within it.
    pub fn reaches(&self, part: &Part) -> bool {
        let Bounds { low, high } = bounds(part);
        self.centre.clamp(low, high).distance(self.centre) < self.radius_m
    }
}

/// The box round a part's hull.
pub(super) fn bounds(part: &Part) -> Bounds {
    Bounds::of(part.hull.iter().map(|corner| corner.as_dvec3()))
}

/// The middle and the radius of the place where two hulls meet, or come nearest.
fn joint(child: &Part, parent: &Part) -> (DVec3, f64) {
    let (a, b) = (bounds(child), bounds(parent));
    let (low, high) = (a.low.max(b.low), a.high.min(b.high));
    // Going from each hull to the other in turn closes in on both.
    let on_child = nearest(&child.hull, nearest(&parent.hull, low.midpoint(high)));
    let centre = on_child.midpoint(nearest(&parent.hull, on_child));
    let size_m = 2.0 * a.half_size().length().min(b.half_size().length());
    let overlap_m = (high - low).max(DVec3::ZERO).length();
    (centre, (overlap_m / 2.0).clamp(REACH[0] * size_m, REACH[1] * size_m))
}

/// About the point of the hull of `corners` that is nearest to `target` (Gilbert 1966).
fn nearest(corners: &[Vec3], target: DVec3) -> DVec3 {
    let corners = corners.iter().map(|corner| corner.as_dvec3());
    let mut point = corners.clone().sum::<DVec3>() / corners.len() as f64;
    for _ in 0..STEPS {
        let towards = target - point;
        let farthest = corners.clone().max_by(|a, b| a.dot(towards).total_cmp(&b.dot(towards)));
        let step = farthest.unwrap_or(point) - point;
        if step.dot(towards) <= 0.0 {
            break;
        }
        point += step * (step.dot(towards) / step.length_squared()).min(1.0);
    }
    point
}
