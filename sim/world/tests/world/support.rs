//! Small hand-made ships, and ways to stage them.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};
use twinpass_scene::Bounds;
use twinpass_scene::ship::{Engine, Gun, Handling, Part, Ship};
use twinpass_world::{Action, Controls, Event, Input, Pilot, Scenario, Spawn, World};

pub const BODY: usize = 0;
pub const LEFT_WING: usize = 1;
pub const RIGHT_WING: usize = 2;
/// Each engine hangs on its wing.
pub const LEFT_ENGINE: usize = 3;
pub const RIGHT_ENGINE: usize = 4;
pub const FIN: usize = 5;

/// Fast, slow to turn and frictionless.
pub fn dart() -> Arc<Ship> {
    let handling = Handling {
        top_speed_m_s: 200.0,
        acceleration_m_s2: 80.0,
        turn_deg_s: [45.0, 25.0, 120.0],
        response_s: 0.3,
        grip_per_s: 2.0,
        friction: 0.0,
    };
    Arc::new(ship("dart", handling))
}

/// Slow, nimble and rough.
pub fn brick() -> Arc<Ship> {
    let handling = Handling {
        top_speed_m_s: 90.0,
        turn_deg_s: [80.0, 60.0, 100.0],
        friction: 0.6,
        ..Handling::default()
    };
    Arc::new(ship("brick", handling))
}

/// Six boxes, 12 m long and 12 m across, with a gun on each wing. It is balanced about X = 0.
pub fn ship(name: &str, handling: Handling) -> Ship {
    let part = |name: &str, parent, low: [f64; 3], high: [f64; 3], mass_kg, health| Part {
        name: name.into(),
        parent,
        objects: Vec::new(),
        hull: block(low, high).iter().map(|it| it.as_vec3()).collect(),
        mass_kg,
        health,
    };
    let parts = vec![
        part("body", None, [-1.0, -1.0, -6.0], [1.0, 1.0, 6.0], 4000.0, 100.0),
        part("left-wing", Some(BODY), [1.0, -0.25, -3.0], [6.0, 0.25, 1.0], 600.0, 30.0),
        part("right-wing", Some(BODY), [-6.0, -0.25, -3.0], [-1.0, 0.25, 1.0], 600.0, 30.0),
        part("left-engine", Some(LEFT_WING), [2.0, -0.5, -5.0], [3.0, 0.5, -3.0], 300.0, 20.0),
        part("right-engine", Some(RIGHT_WING), [-3.0, -0.5, -5.0], [-2.0, 0.5, -3.0], 300.0, 20.0),
        part("fin", Some(BODY), [-0.125, 1.0, -6.0], [0.125, 3.5, -4.0], 100.0, 10.0),
    ];
    let engine = |part, x| Engine {
        part,
        position: Vec3::new(x, 0.0, -5.0),
        radius_m: 0.5,
        colour: [1.0; 3],
    };
    let gun = |part, x| Gun {
        part,
        position: Vec3::new(x, 0.0, 1.0),
        reload_ticks: 8,
        speed_m_s: 900.0,
        damage: 5.0,
        range_m: 600.0,
    };
    Ship {
        name: name.into(),
        parts,
        engines: vec![engine(LEFT_ENGINE, 2.5), engine(RIGHT_ENGINE, -2.5)],
        guns: vec![gun(LEFT_WING, 1.5), gun(RIGHT_WING, -1.5)],
        handling,
    }
}

/// The corners of a box.
pub fn block(low: [f64; 3], high: [f64; 3]) -> Vec<DVec3> {
    Bounds { low: low.into(), high: high.into() }.corners().to_vec()
}

/// Darts and bricks at war.
pub fn skirmish(ships: usize, seed: u64) -> Arc<Scenario> {
    Arc::new(Scenario::skirmish(&[dart(), brick()], ships, seed))
}

/// A player's ship with its nose along +Z.
pub fn spawn(ship: &Arc<Ship>, position: [f64; 3], speed_m_s: f64) -> Spawn {
    Spawn {
        name: format!("{} at {position:?}", ship.name),
        ship: ship.clone(),
        team: 0,
        position: position.into(),
        rotation: DQuat::IDENTITY,
        speed_m_s,
        pilot: Pilot::Player,
        respawn_ticks: None,
    }
}

/// These ships among these obstacles, on Earth.
pub fn scenario(ships: impl Into<Vec<Spawn>>, obstacles: impl Into<Vec<Vec<DVec3>>>) -> Scenario {
    let (ships, obstacles) = (ships.into(), obstacles.into());
    Scenario { ships, obstacles, gravity_m_s2: DVec3::NEG_Y * 9.81, ..Scenario::default() }
}

pub fn start(scenario: Scenario) -> World {
    World::new(&Arc::new(scenario)).unwrap()
}

/// Plays on under the invariants, and returns all that happened.
pub fn run(world: &mut World, ticks: u64) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.play();
        assert_eq!(world.broken_invariant(), None, "at tick {}", world.tick());
        events.extend_from_slice(world.events());
    }
    events
}

pub fn steer(ship: usize, controls: Controls) -> Input {
    Input { ship: ship as u16, action: Action::Steer(controls) }
}

pub fn damage(ship: usize, part: usize, amount: f32) -> Input {
    Input { ship: ship as u16, action: Action::Damage { part: part as u16, amount } }
}
