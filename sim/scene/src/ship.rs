//! A ship that can come apart: what the studio makes and the simulation flies.
//!
//! Everything is in the ship's own space, in metres, with its nose towards +Z and its top towards
//! +Y, as glTF has it. Its left is therefore +X.

use glam::Vec3;

use crate::Object;

/// One type of ship.
#[derive(Clone, Debug)]
pub struct Ship {
    /// What messages call it.
    pub name: String,
    /// The first is the one that all others hang on, and each comes after its parent.
    pub parts: Vec<Part>,
    /// They share the thrust equally.
    pub engines: Vec<Engine>,
    /// All fire on one trigger.
    pub guns: Vec<Gun>,
    /// How it flies when whole.
    pub handling: Handling,
}

/// What is hit, and lost, as one.
#[derive(Clone, Debug)]
pub struct Part {
    /// No other part of the ship has it.
    pub name: String,
    /// The part that it hangs on, and goes with. Only the first has none.
    pub parent: Option<usize>,
    /// What is drawn, each placed in the ship's space.
    pub objects: Vec<Object>,
    /// The corners of its convex hull, which has a volume.
    pub hull: Vec<Vec3>,
    /// Spread evenly through the hull.
    pub mass_kg: f32,
    /// The damage that it takes to come off. For the first part, to wreck the ship.
    pub health: f32,
}

/// A nozzle that points aft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Engine {
    /// The part that it goes out with.
    pub part: usize,
    /// The middle of its mouth.
    pub position: Vec3,
    /// The radius of its mouth.
    pub radius_m: f32,
    /// The linear colour of its glow and exhaust.
    pub colour: [f32; 3],
}

/// A gun that fires straight ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gun {
    /// The part that it is lost with.
    pub part: usize,
    /// Its muzzle.
    pub position: Vec3,
    /// From one round to the next: at least 1.
    pub reload_ticks: u32,
    /// A round's speed, on top of the ship's own.
    pub speed_m_s: f32,
    /// What a round takes from a part's health.
    pub damage: f32,
    /// How far a round flies at that speed before it is spent.
    pub range_m: f32,
}

/// How a ship answers its controls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// Where drag cancels full thrust.
    pub top_speed_m_s: f32,
    /// From rest, at full throttle.
    pub acceleration_m_s2: f32,
    /// The fastest that it pitches, yaws and rolls.
    pub turn_deg_s: [f32; 3],
    /// How long it takes to settle into a turn.
    pub response_s: f32,
    /// How quickly a sideways drift is turned into flight along the nose.
    pub grip_per_s: f32,
    /// Against whatever it touches. At 0 it slides off a wall with no loss along it.
    pub friction: f32,
}

impl Default for Handling {
    /// An all-round fighter.
    fn default() -> Self {
        Self {
            top_speed_m_s: 120.0,
            acceleration_m_s2: 45.0,
            turn_deg_s: [60.0, 35.0, 120.0],
            response_s: 0.25,
            grip_per_s: 2.5,
            friction: 0.2,
        }
    }
}

impl Ship {
    /// The number of the part of this name.
    pub fn part(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == name)
    }

    /// Whether `part` is `ancestor`, or hangs on it through any chain of others.
    pub fn hangs_on(&self, part: usize, ancestor: usize) -> bool {
        std::iter::successors(Some(part), |&it| self.parts[it].parent).any(|it| it == ancestor)
    }
}
