//! What can be seen of a world from outside: its things, in world space, and what just happened.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use crate::Controls;

/// A ship, as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct ShipState {
    /// Its place.
    pub world_from_ship: DAffine3,
    /// Of its centre of mass.
    pub velocity_m_s: DVec3,
    /// As they were in the last step.
    pub controls: Controls,
    /// One for each part of its type.
    pub parts: Vec<PartState>,
    /// Since when it has been on fire, which it is once it is badly damaged.
    pub burning_since: Option<u64>,
    /// Since when it has been a wreck, which falls with its engines out.
    pub wrecked_at: Option<u64>,
}

/// One part of one ship.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartState {
    /// What is left of it, down to 0.
    pub health: f32,
    /// When it left the ship.
    pub lost_at: Option<u64>,
}

/// A part that was shot off, with all that hung on it.
#[derive(Clone, Debug, PartialEq)]
pub struct DebrisState {
    /// The number of the ship that it came from.
    pub ship: usize,
    /// Their numbers in that ship's type: first the one that broke away.
    pub parts: Vec<usize>,
    /// The place of the ship's space. At `born_at`, it has the very bits of the ship's own.
    pub world_from_ship: DAffine3,
    /// Of its centre of mass.
    pub velocity_m_s: DVec3,
    /// The tick of the break.
    pub born_at: u64,
}

/// A round in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundState {
    /// The number of the ship that fired it.
    pub shooter: usize,
    /// Where it is.
    pub position: DVec3,
    /// It flies straight.
    pub velocity_m_s: DVec3,
}

/// Where a swept round first touches something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// What it touches.
    pub struck: Struck,
    /// Where.
    pub point: DVec3,
}

/// What a round can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Struck {
    Part { ship: usize, part: usize },
    Debris,
    Obstacle,
}

/// Something that happened in a step. Ships and parts are given by number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Event {
    Fired {
        ship: usize,
        gun: usize,
    },
    Hit {
        shooter: usize,
        hit: Hit,
    },
    /// One for each part that left, those that only hung on another included.
    PartLost {
        ship: usize,
        part: usize,
    },
    Wrecked {
        ship: usize,
    },
    Respawned {
        ship: usize,
    },
    /// Debris or a ship struck an obstacle hard.
    Crash {
        point: DVec3,
    },
}

/// Names one value of a world's state, such as the `velocity` of ship 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// What has it.
    pub entity: Entity,
    /// What it is called.
    pub name: &'static str,
}

/// What has state. A number stays with its entity for life, and is not given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs)]
pub enum Entity {
    /// The tick, the source of chance, and the counters.
    World,
    Ship(u32),
    Debris(u32),
    Round(u32),
    Walker(u32),
}
