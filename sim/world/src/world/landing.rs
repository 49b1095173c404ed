//! Coming down on a planet, and asking where its ground is.

use glam::DVec3;
use twinpass_galaxy::terrain::PatchId;

use super::World;
use super::state::Craft;
use crate::{Pilot, Spawn, limits};

/// A lander's distance from its site falls by a factor of e in this time.
const APPROACH_S: f64 = 5.0;
/// Its speed as it gets there.
const TOUCHDOWN_M_S: f64 = 1.0;

impl Pilot {
    /// How fast a lander flies when it is so far from its site.
    pub fn landing_speed_m_s(distance_m: f64) -> f64 {
        (distance_m / APPROACH_S + TOUCHDOWN_M_S).min(limits::SPEED_M_S)
    }
}

impl Craft {
    /// The way to its site, if it is a lander that no player has taken over.
    pub fn way_down(&self, spawn: &Spawn, anchor: DVec3) -> Option<DVec3> {
        match spawn.pilot {
            Pilot::Lander(site) if !self.is_steered => {
                Some(site - anchor - self.body.pose.position)
            }
            _ => None,
        }
    }

    /// Whether it has come down to its site and cut its engines.
    pub fn has_landed(&self, spawn: &Spawn, anchor: DVec3) -> bool {
        self.way_down(spawn, anchor).is_some_and(|way| way.y >= 0.0)
    }

    /// Its thrusters hold its attitude, and take it straight along `way`.
    pub fn descend(&mut self, way: DVec3) {
        self.body.velocity_m_s = way.normalize_or_zero() * Pilot::landing_speed_m_s(way.length());
        (self.body.spin_rad_s, self.body.calm_ticks) = (DVec3::ZERO, 0);
    }
}

impl World {
    /// How far a point is above the ground that bodies stand on, if there is a planet. It is measured
    /// square to the triangle that is under the point.
    pub fn height_above_ground_m(&self, point: DVec3) -> Option<f64> {
        let point = point - self.scenario.stage.anchor;
        Some(self.setup.ground.as_ref()?.under(point).height_m(point))
    }

    /// The finest physics patch that is in memory under a point. Every ship and piece of debris has one.
    pub fn patch_ready_under(&self, point: DVec3) -> Option<PatchId> {
        self.setup.ground.as_ref()?.ready_under(point - self.scenario.stage.anchor)
    }

    pub(super) fn ready_patches(&self) {
        if let Some(ground) = &self.setup.ground {
            ground.make_ready(
                Vec::from_iter(self.state.bodies().map(|body| body.pose.position)).into_iter(),
            );
        }
    }
}
