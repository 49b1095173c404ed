//! A planet's ground, as bodies touch it: the very triangles of its finest patches.
//!
//! Patches are kept while they are in use. They come from the generator that draws them, so what is
//! kept changes no result.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use glam::DVec3;
use twinpass_galaxy::terrain::{Landscape, PatchId};
use twinpass_scene::ground::Placed;

use super::floor::{self, Corner};
use super::{Body, Contact, Path, Plane, Role};

/// No slope is so steep that it reaches a body from this many times the body's own reach below it.
const STEEPEST: f64 = 6.0;
/// How many patches are kept for each body, and for none.
const KEPT: [usize; 2] = [16, 64];

#[derive(Debug)]
pub struct Ground {
    planet: Placed,
    kept: Mutex<Kept>,
}

/// Patches' vertices, from the planet's centre. Those that go unused for a whole generation are dropped.
#[derive(Debug, Default)]
struct Kept {
    young: BTreeMap<PatchId, Arc<[DVec3]>>,
    old: BTreeMap<PatchId, Arc<[DVec3]>>,
}

impl Ground {
    pub fn new(planet: Placed) -> Self {
        Self { planet, kept: Mutex::default() }
    }

    /// The triangle of the finest level that lies under or over a point.
    pub fn under(&self, point: DVec3) -> Plane {
        let own = self.planet.to_own(point);
        let id = PatchId::under(own, self.planet.landscape.last_level);
        let vertices = self.patch(id);
        let [a, b, c] = Landscape::triangle_at(id.place_of(own))
            .map(|it| self.planet.to_world(vertices[it as usize]));
        Plane::through(a, (b - a).cross(c - a).normalize())
    }

    /// Has a patch ready under each of these, which is finer the nearer the ground is.
    pub fn make_ready(&self, points: impl ExactSizeIterator<Item = DVec3>) {
        let mut kept = self.kept();
        if kept.young.len() > KEPT[0] * points.len() + KEPT[1] {
            kept.old = std::mem::take(&mut kept.young);
        }
        drop(kept);
        points.for_each(|point| drop(self.patch(self.suited_to(point))));
    }

    /// The finest patch under a point that is in memory.
    pub fn ready_under(&self, point: DVec3) -> Option<PatchId> {
        let (own, kept) = (self.planet.to_own(point), self.kept());
        let levels = (0..=self.planet.landscape.last_level).rev();
        levels
            .map(|level| PatchId::under(own, level))
            .find(|id| kept.young.contains_key(id) || kept.old.contains_key(id))
    }

    /// Changes a body's velocity and spin so that no corner of it will end the tick underground.
    pub fn support(&self, body: &mut Body, role: Role) -> Option<Contact> {
        let centre = body.centre();
        if body.is_at_rest()
            || self.clearance_m(centre) > STEEPEST * (body.radius_m() + body.travel().length())
        {
            return None;
        }
        let reach_m = 2.0 * (body.travel().length() + body.swing_m()) + floor::SLOP_M;
        let corners = body
            .bulk
            .hulls()
            .flat_map(|(part, hull)| hull.corners.iter().map(move |&it| (part, it)));
        let corners = corners.filter_map(|(part, corner)| {
            let point = body.pose.to_world(corner);
            let plane = self.under(point);
            let height_m = plane.height_m(point);
            (height_m < reach_m).then_some(Corner {
                part,
                arm: point - centre,
                height_m,
                normal: plane.normal,
            })
        });
        let (corners, up) = (corners.collect(), (centre - self.planet.centre).normalize());
        let (Corner { part, arm, normal, .. }, jolt_m_s) = floor::hold_up(body, corners, up, role)?;
        Some(Contact { part, point: body.centre() + arm, normal, jolt_m_s, with_obstacle: true })
    }

    /// When a path that ends underground meets the ground. One that only clips a ridge goes on.
    pub fn first_along(&self, path: Path) -> Option<f64> {
        let halved = |[above, below]: [f64; 2], _| match (above + below) / 2.0 {
            middle if self.clearance_m(path.at(middle)) < 0.0 => [above, middle],
            middle => [middle, below],
        };
        (self.clearance_m(path.to) < 0.0).then(|| (0..20).fold([0.0, 1.0], halved)[1])
    }

    /// How far a point is above the noise graph itself.
    fn clearance_m(&self, point: DVec3) -> f64 {
        let (own, landscape) = (self.planet.to_own(point), &self.planet.landscape);
        own.length() - landscape.radius_m - landscape.height_m(own.normalize_or(DVec3::Y))
    }

    /// The finest patch under a point that is as wide as half of the point's height above it.
    fn suited_to(&self, point: DVec3) -> PatchId {
        let Landscape { radius_m, last_level, .. } = self.planet.landscape;
        let halvings = libm::ilogb(4.0 * radius_m / self.clearance_m(point).max(1.0));
        PatchId::under(self.planet.to_own(point), (halvings.max(0) as u32).min(last_level))
    }

    fn patch(&self, id: PatchId) -> Arc<[DVec3]> {
        let Kept { young, old } = &mut *self.kept();
        let made = || old.remove(&id).unwrap_or_else(|| self.planet.landscape.vertices(id).into());
        young.entry(id).or_insert_with(made).clone()
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
