//! Where a part came away from the one that it hung on. It is found from their hulls, so a ship's
//! file needn't say.

use glam::{DVec3, Vec3};
use rapier3d::parry::query::gjk::VoronoiSimplex;
use rapier3d::parry::query::point::local_point_projection_on_support_map;
use rapier3d::parry::shape::SupportMap;
use twinpass_scene::Bounds;
use twinpass_scene::ship::{Part, Ship};

/// The least and the most that a wound reaches, as shares of the smaller part's diagonal.
const REACH: [f64; 2] = [0.15, 0.26];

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

/// The point of the hull of `corners` that is nearest to `target`.
fn nearest(corners: &[Vec3], target: DVec3) -> DVec3 {
    let (hull, mut simplex) = (Corners(corners), VoronoiSimplex::new());
    local_point_projection_on_support_map(&hull, &mut simplex, target.as_vec3(), true).point.into()
}

/// GJK needs no faces, so none are made.
struct Corners<'a>(&'a [Vec3]);

impl SupportMap for Corners<'_> {
    fn local_support_point(&self, way: Vec3) -> Vec3 {
        self.0.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default()
    }
}
