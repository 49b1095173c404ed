//! A prop's secondary motion: a damped pendulum, on a pivot that the animation carries.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use twinpass_scene::crowd::Character;

use super::walker::Walker;
use crate::{Band, Prop, TICK_S};

/// One walker's prop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Swing {
    /// The character's vertex that the pivot moves with.
    vertex: u32,
    /// From the pivot towards the mass, of unit length.
    direction: DVec3,
    /// Of the mass.
    velocity_m_s: DVec3,
}

impl Swing {
    /// Hanging still.
    pub fn new(character: &Character, prop: &Prop) -> Self {
        let vertex = character.nearest_vertex(prop.pivot) as u32;
        Self { vertex, direction: DVec3::NEG_Y, velocity_m_s: DVec3::ZERO }
    }

    /// Where the pivot is, from the middle of the band's rectangle.
    pub fn pivot(&self, walker: &Walker, band: &Band, prop: &Prop) -> DVec3 {
        let (clip, time_s) = walker.cue(band);
        let moved = band.character.displacement(self.vertex as usize, clip, time_s);
        walker.position() + walker.rotation() * (prop.pivot + moved)
    }

    /// Takes a step in which the pivot `moved`. The mass and its velocity are turned about the pivot
    /// together: pulling it back to its length instead would be a damping that nobody asked for.
    pub fn step(&mut self, prop: &Prop, moved: DVec3, gravity_m_s2: DVec3) {
        let carried_m_s = moved / TICK_S;
        let kept = libm::exp(-prop.damping_per_s * TICK_S);
        let free_m_s = (self.velocity_m_s - carried_m_s) * kept + gravity_m_s2 * TICK_S;
        let across_m_s = free_m_s.reject_from_normalized(self.direction);
        let turn =
            DQuat::from_scaled_axis(self.direction.cross(across_m_s) * TICK_S / prop.length_m);
        self.direction = (turn * self.direction).normalize();
        self.velocity_m_s = carried_m_s + turn * across_m_s;
    }

    /// The least turn from hanging straight down.
    pub fn tilt(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::NEG_Y, self.direction)
    }

    /// Whether it could be a prop of this character's.
    pub fn hangs_from(&self, character: &Character) -> bool {
        (self.vertex as usize) < character.vertices()
            && self.direction.is_normalized()
            && self.velocity_m_s.is_finite()
    }
}
