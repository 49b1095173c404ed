//! How a ship answers its controls.

use glam::DVec3;
use twinpass_scene::ship::{Handling, Ship};

use super::state::Craft;
use crate::physics::Body;
use crate::{Controls, Pilot, Spawn, TICK_S};

/// A ship that brushes a wall turns until its nose points this far away from it.
const GLANCE_RAD: f64 = 0.04;
/// The fastest that a wall turns a ship.
const GLANCE_RAD_S: f64 = 2.5;

impl Craft {
    /// Applies a tick of its controls to its velocity and spin.
    pub fn fly(&mut self, spawn: &Spawn) {
        let Handling { top_speed_m_s, acceleration_m_s2, grip_per_s, response_s, .. } =
            spawn.ship.handling;
        let Controls { throttle, pitch, yaw, roll, .. } = self.controls;
        let cruise_m_s = if spawn.pilot == Pilot::Player && !self.is_steered {
            spawn.speed_m_s
        } else {
            f64::from(top_speed_m_s) * f64::from(throttle) / 100.0
        } * self.engines_left(&spawn.ship);
        // With the nose at +Z and the left wing at +X, up and right are negative turns.
        let stick = DVec3::new(-f64::from(pitch), -f64::from(yaw), roll.into()) / 100.0;
        let turn_rad_s = stick * self.turn_rad_s(&spawn.ship);

        // A lander that a player takes over may have been at rest.
        self.body.calm_ticks = 0;
        let Body { pose, velocity_m_s, spin_rad_s, .. } = &mut self.body;
        let nose = pose.nose();
        // Grip turns the velocity, and takes nothing from it.
        let heading = ease(velocity_m_s.normalize_or(nose), nose, grip_per_s.into());
        let gripped = heading.normalize_or(nose) * velocity_m_s.length();
        // Drag in proportion to speed, which cancels full thrust at the top speed.
        let drag_per_s = f64::from(acceleration_m_s2) / f64::from(top_speed_m_s);
        *velocity_m_s = ease(gripped, nose * cruise_m_s, drag_per_s);
        *spin_rad_s = ease(*spin_rad_s, pose.rotation * turn_rad_s, 1.0 / response(response_s));
    }

    /// The fastest that it now pitches, yaws and rolls. Half of that goes with the parts it loses.
    pub fn turn_rad_s(&self, ship: &Ship) -> DVec3 {
        let share = self.parts_left().count() as f64 / ship.parts.len() as f64;
        DVec3::from(ship.handling.turn_deg_s.map(|it| f64::from(it).to_radians()))
            * (0.5 + 0.5 * share)
    }

    /// Swings its nose off a surface that it is flying into.
    pub fn glance(&mut self, ship: &Ship, normal: DVec3) {
        let Body { pose, spin_rad_s, .. } = &mut self.body;
        let into_rad = libm::asin((-pose.nose().dot(normal)).clamp(-1.0, 1.0));
        if into_rad <= 0.0 {
            return;
        }
        // Head on, it pulls up.
        let across = pose.nose().cross(normal);
        let axis =
            if across.length() > 1e-3 { across.normalize() } else { pose.rotation * DVec3::NEG_X };
        // A spin dies away in the ship's response time, and so turns it by their product.
        let wanted_rad_s = (into_rad + GLANCE_RAD) / (response(ship.handling.response_s) + TICK_S);
        let lacking_rad_s = wanted_rad_s.min(GLANCE_RAD_S) - spin_rad_s.dot(axis);
        if lacking_rad_s > 0.0 {
            *spin_rad_s += axis * lacking_rad_s;
        }
    }
}

/// `value` a tick later, as it decays towards `goal` at this rate.
pub fn ease(value: DVec3, goal: DVec3, rate_per_s: f64) -> DVec3 {
    goal + (value - goal) * libm::exp(-rate_per_s * TICK_S)
}

/// A response time that can be divided by.
fn response(response_s: f32) -> f64 {
    f64::from(response_s).max(1e-6)
}
