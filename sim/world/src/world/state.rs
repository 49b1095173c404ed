//! All that changes in a match. Places are relative to the stage's anchor.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use twinpass_scene::ship::Ship;

use super::pilot::Mind;
use crate::physics::{Body, Bulk, Pose};
use crate::setup::Setup;
use crate::{Chance, Controls, Event, PartState, Scenario, Walkers};

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub tick: u64,
    pub chance: Chance,
    pub ships: Vec<Craft>,
    /// Oldest first.
    pub debris: Vec<Debris>,
    /// Oldest first.
    pub rounds: Vec<Round>,
    /// The next piece's id.
    pub debris_made: u32,
    /// The next round's id.
    pub rounds_fired: u32,
    pub walkers: Walkers,
    /// Of the last step. The next doesn't read them.
    pub events: Vec<Event>,
}

/// One ship of the match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Craft {
    pub body: Body,
    pub controls: Controls,
    /// Whether an input has taken the controls from its pilot.
    pub is_steered: bool,
    pub mind: Mind,
    pub parts: Vec<PartState>,
    /// For each gun, the first tick at which it can fire.
    pub loaded_at: Vec<u64>,
    pub burning_since: Option<u64>,
    pub wrecked_at: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Debris {
    pub id: u32,
    pub body: Body,
    pub ship: u16,
    /// First the one that broke away.
    pub parts: Vec<u16>,
    pub born_at: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Round {
    pub id: u32,
    pub position: DVec3,
    pub velocity_m_s: DVec3,
    pub shooter: u16,
    pub damage: f32,
    /// How long it has left to fly, in ticks. Its last may be a part of one.
    pub ticks_left: f64,
}

impl State {
    /// The ships' bodies, then the debris's.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.ships.iter().map(|it| &it.body).chain(self.debris.iter().map(|it| &it.body))
    }
}

impl Craft {
    /// The ship of this number, whole, as it enters the match.
    pub fn new(scenario: &Scenario, setup: &Setup, number: usize) -> Self {
        let spawn = &scenario.ships[number];
        let Ship { parts, guns, handling, .. } = &*spawn.ship;
        let position = spawn.position - scenario.stage.anchor;
        let pose = Pose { position, rotation: spawn.rotation.normalize() };
        let throttle = 100.0 * spawn.speed_m_s / f64::from(handling.top_speed_m_s);
        Self {
            body: Body {
                pose,
                velocity_m_s: pose.nose() * spawn.speed_m_s,
                spin_rad_s: DVec3::ZERO,
                calm_ticks: 0,
                bulk: Bulk::new(&setup.solids[number], (0..parts.len()).collect()),
            },
            controls: Controls {
                throttle: throttle.round().min(100.0) as u8,
                ..Controls::default()
            },
            is_steered: false,
            mind: Mind::default(),
            parts: parts.iter().map(|it| PartState { health: it.health, lost_at: None }).collect(),
            loaded_at: vec![0; guns.len()],
            burning_since: None,
            wrecked_at: None,
        }
    }

    pub fn is_flying(&self) -> bool {
        self.wrecked_at.is_none()
    }

    pub fn has(&self, part: usize) -> bool {
        self.parts[part].lost_at.is_none()
    }

    /// The numbers of the parts that it still has.
    pub fn parts_left(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|&part| self.has(part))
    }

    /// The share of its engines that it still has. A type that never had any isn't short of them.
    pub fn engines_left(&self, ship: &Ship) -> f64 {
        let lost = ship.engines.iter().filter(|it| !self.has(it.part)).count();
        1.0 - lost as f64 / ship.engines.len().max(1) as f64
    }

    pub fn harm(&mut self, part: usize, amount: f32) {
        let PartState { health, lost_at } = &mut self.parts[part];
        if lost_at.is_none() {
            *health = if amount < *health { *health - amount } else { 0.0 };
        }
    }
}

impl Debris {
    pub fn parts(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|&part| part.into())
    }
}
