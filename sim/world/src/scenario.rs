//! What a simulation starts from, and how it is filmed. Plain data, in world space.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use twinpass_planet::Planet;
use twinpass_scene::crowd::Character;
use twinpass_scene::ship::Ship;
use twinpass_scene::{Object, Scene};

/// Everything that a match is made from. With the same inputs, it always plays the same way.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// What is drawn as it is at every tick: scenery, sky and lights. The simulation works
    /// relative to its anchor, and knows nothing else of it.
    pub stage: Scene,
    /// Starts the match's only source of chance.
    pub seed: u64,
    /// What debris, wrecks and props fall by. Flying ships hold their own height.
    pub gravity_m_s2: DVec3,
    /// Where pilots keep the fight.
    pub arena: Arena,
    /// The corners of each convex shape that stands still, and stops ships, debris and rounds.
    pub obstacles: Vec<Vec<DVec3>>,
    /// Ground that stops them too, with its site at the stage's anchor.
    pub planet: Option<Arc<Planet>>,
    /// A ship's number is its place here.
    pub ships: Vec<Spawn>,
    /// Crowds that walk under the simulation.
    pub bands: Vec<Band>,
    /// Timed inputs, in the order of their ticks.
    pub orders: Vec<Order>,
    /// How it is filmed. With none, the stage's own cameras are used.
    pub cameras: Vec<CameraPath>,
    /// The views that are verified. With none, each camera at tick 0.
    pub captures: Vec<Capture>,
}

/// An upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    /// Its middle.
    pub centre: DVec3,
    /// How far it reaches on the level.
    pub radius_m: f64,
    /// How far it reaches up, and down.
    pub half_height_m: f64,
}

impl Default for Arena {
    fn default() -> Self {
        Self { centre: DVec3::new(0.0, 200.0, 0.0), radius_m: 600.0, half_height_m: 160.0 }
    }
}

/// One ship, as it enters the match.
#[derive(Clone, Debug)]
pub struct Spawn {
    /// No other ship has it.
    pub name: String,
    /// Its type.
    pub ship: Arc<Ship>,
    /// Pilots attack every team but their own.
    pub team: u8,
    /// Where its origin is.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: DQuat,
    /// Along its nose.
    pub speed_m_s: f64,
    /// Who flies it.
    pub pilot: Pilot,
    /// How long after it is wrecked it enters again, whole. With none, it never does.
    pub respawn_ticks: Option<u32>,
}

/// Who works a ship's controls. From its first [`Action::Steer`], a ship is a player's.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pilot {
    /// Only inputs do. Until the first, it holds its speed and course.
    #[default]
    Player,
    /// Chases an enemy, leads it and fires, and keeps clear of obstacles.
    Hunter,
    /// Flies to each of these points in turn, for ever, and fires at an enemy in its sights.
    Patrol(Vec<DVec3>),
    /// Comes straight down to this point at any speed that it needs, and there cuts its engines.
    Lander(DVec3),
}

/// A ship's controls. They are whole numbers, so that they are stored and sent exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// From 0 to 100.
    pub throttle: u8,
    /// From −100 to 100, which lifts the nose.
    pub pitch: i8,
    /// From −100 to 100, which swings the nose to the right.
    pub yaw: i8,
    /// From −100 to 100, which drops the right wing.
    pub roll: i8,
    /// Whether the trigger is held.
    pub fire: bool,
}

/// Something done to one ship from outside the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The ship's number.
    pub ship: u16,
    /// What is done.
    pub action: Action,
}

/// What an [`Input`] does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Sets the controls, which stay so until they are set again.
    Steer(Controls),
    /// Harms a part, as a round would.
    Damage {
        /// The part's number in its ship.
        part: u16,
        /// What it takes from the part's health.
        amount: f32,
    },
}

/// An input, and when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// It acts in the step that ends at this tick, so at least 1.
    pub tick: u64,
    /// What happens.
    pub input: Input,
}

/// Characters of one type that stroll about a level rectangle, rest, and run from crashes.
#[derive(Clone, Debug)]
pub struct Band {
    /// What they look like.
    pub character: Arc<Character>,
    /// How many there are.
    pub count: u32,
    /// The middle of the rectangle.
    pub centre: DVec3,
    /// Half its size along X and Z.
    pub half_size_m: DVec2,
    /// The clip that they rest with.
    pub idle_clip: usize,
    /// How they stroll.
    pub walk: Gait,
    /// How they flee, if faster.
    pub run: Option<Gait>,
    /// What each carries.
    pub prop: Option<Prop>,
}

/// A clip, and the speed at which its feet don't slip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait {
    /// Its number among the character's clips.
    pub clip: usize,
    /// Along the character's +Z.
    pub speed_m_s: f64,
}

/// Something that hangs from a character, and swings as a pendulum does.
#[derive(Clone, Debug)]
pub struct Prop {
    /// What is drawn, with the pivot at the origin and −Y along the pendulum.
    pub objects: Vec<Object>,
    /// The pivot, on the character's mesh at rest. It moves as the nearest vertex does.
    pub pivot: DVec3,
    /// From the pivot to the middle of its mass.
    pub length_m: f64,
    /// How quickly a swing dies away.
    pub damping_per_s: f64,
}

/// A camera that moves smoothly through its keys, and rests before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraPath {
    /// At least one, at rising ticks.
    pub keys: Vec<CameraKey>,
    /// The number of a ship whose position the keys are measured from.
    pub follows: Option<usize>,
}

/// Where a camera is at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraKey {
    /// When.
    pub tick: u64,
    /// Where it stands.
    pub position: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// The angle across the picture's shorter side.
    pub field_of_view_deg: f64,
}

/// One view to verify.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    /// When.
    pub tick: u64,
    /// The camera's number.
    pub camera: usize,
}
