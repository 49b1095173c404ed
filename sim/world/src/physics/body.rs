//! Rigid bodies, as plain data.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use rapier3d::dynamics::MassProperties;
use serde::{Deserialize, Serialize};

use super::{Ball, Hull, Path};
use crate::{TICK_S, limits};

/// A ship, or a piece of one. Either way, its own space is the ship's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub pose: Pose,
    /// Of its centre of mass.
    pub velocity_m_s: DVec3,
    /// About the world's axes.
    pub spin_rad_s: DVec3,
    /// How long it has lain nearly still on an obstacle, up to [`CALM_TICKS`].
    pub calm_ticks: u8,
    /// It follows from which parts the body has, so it is made again on restoring.
    #[serde(skip)]
    pub bulk: Arc<Bulk>,
}

/// A place, relative to the stage's anchor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

/// The shape and mass of one part of a type of ship.
#[derive(Debug)]
pub struct Solid {
    pub hull: Hull,
    pub mass: MassProperties,
}

/// The shape and mass of some of a ship's parts together.
#[derive(Debug, Default)]
pub struct Bulk {
    solids: Arc<[Solid]>,
    parts: Vec<usize>,
    pub mass: MassProperties,
    /// About its own axes, if its mass were 1.
    pub inverse_inertia: DMat3,
    /// About the centre of mass, so that it holds the body however that spins.
    pub ball: Ball,
}

/// A body that has been calm for this long is at rest, and costs nothing until it is struck.
const CALM_TICKS: u8 = 15;
/// No point of a calm body is faster.
const CALM_M_S: f64 = 0.4;

impl Body {
    pub const FASTEST_M_S: f64 = 2.0 * limits::SPEED_M_S;
    const FASTEST_RAD_S: f64 = 70.0;

    pub fn centre(&self) -> DVec3 {
        self.pose.to_world(self.bulk.ball.centre)
    }

    pub fn radius_m(&self) -> f64 {
        self.bulk.ball.radius_m
    }

    /// How its centre moves in a tick, if nothing is in the way.
    pub fn travel(&self) -> DVec3 {
        self.velocity_m_s * TICK_S
    }

    /// The furthest that its spin carries any of its points in a tick.
    pub fn swing_m(&self) -> f64 {
        self.spin_rad_s.length() * TICK_S * self.radius_m()
    }

    pub fn path(&self) -> Path {
        Path::starting(self.centre(), self.travel())
    }

    pub fn is_at_rest(&self) -> bool {
        self.calm_ticks >= CALM_TICKS
    }

    /// Some of its parts as a body of their own, each point of which moves as it did before.
    pub fn piece(&self, parts: Vec<usize>) -> Self {
        let bulk = Bulk::new(&self.bulk.solids, parts);
        let arm = self.pose.rotation * (bulk.ball.centre - self.bulk.ball.centre);
        let velocity_m_s = self.velocity_m_s + self.spin_rad_s.cross(arm);
        Self { velocity_m_s, calm_ticks: 0, bulk, ..*self }
    }

    /// Moves it for a tick in which it touches nothing.
    pub(super) fn drift(&mut self) {
        let turn = DQuat::from_scaled_axis(self.spin_rad_s * TICK_S);
        self.place(self.path().to, turn * self.pose.rotation);
    }

    /// A light body that is crushed between heavy ones may be given any speed or spin.
    pub(super) fn restrain(&mut self) {
        self.velocity_m_s = self.velocity_m_s.clamp_length_max(Self::FASTEST_M_S);
        self.spin_rad_s = self.spin_rad_s.clamp_length_max(Self::FASTEST_RAD_S);
    }

    /// Puts its centre of mass here.
    pub(super) fn place(&mut self, centre: DVec3, rotation: DQuat) {
        let rotation = rotation.normalize();
        self.pose = Pose { position: centre - rotation * self.bulk.ball.centre, rotation };
    }

    /// Counts the ticks towards rest.
    pub(super) fn settle(&mut self, is_supported: bool) {
        let fastest_m_s = self.velocity_m_s.length() + self.swing_m() / TICK_S;
        let is_calm = fastest_m_s < CALM_M_S && (is_supported || self.is_at_rest());
        self.calm_ticks =
            if is_calm { self.calm_ticks.saturating_add(1).min(CALM_TICKS) } else { 0 };
        if self.is_at_rest() {
            (self.velocity_m_s, self.spin_rad_s) = (DVec3::ZERO, DVec3::ZERO);
        }
    }
}

impl Pose {
    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }

    pub fn to_own(self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn nose(self) -> DVec3 {
        self.rotation * DVec3::Z
    }

    pub fn matrix(self, anchor: DVec3) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, anchor + self.position)
    }
}

impl Solid {
    pub fn new(hull: Hull, mass_kg: f32) -> Self {
        let mut mass = hull.shape.mass_properties(1.0);
        mass.set_mass(mass_kg, true);
        mass.local_com += hull.ball.centre.as_vec3();
        Self { hull, mass }
    }
}

impl Bulk {
    /// These parts, of which there is at least one, of a type of ship.
    pub fn new(solids: &Arc<[Solid]>, parts: Vec<usize>) -> Arc<Self> {
        let own = || parts.iter().map(|&part| &solids[part]);
        let mass: MassProperties = own().map(|it| it.mass).sum();
        let ball = Ball::around(mass.local_com.as_dvec3(), own().flat_map(|it| &it.hull.corners));
        let inverse_inertia =
            mass.reconstruct_inverse_inertia_matrix().as_dmat3() * f64::from(mass.mass());
        Arc::new(Self { solids: solids.clone(), parts, mass, inverse_inertia, ball })
    }

    /// Each part's number and hull.
    pub fn hulls(&self) -> impl Iterator<Item = (usize, &Hull)> {
        self.parts.iter().map(|&part| (part, &self.solids[part].hull))
    }
}
