//! Snipers and gunships over the desert base.
//!
//! It opens with a gunship on the tail of a Sniper, one cannon in line with its left wing and the
//! other with its left engine. Nothing but the trigger is scripted: rounds take off the wing, then
//! the engine. The rest are hunters, who enter again when they are wrecked, and so fight for ever.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, dvec3};
use twinpass_scene::ship::Ship;
use twinpass_world::{
    Action, CameraKey, CameraPath, Capture, Controls, Input, Order, Pilot, Scenario, Spawn,
};

use crate::kit::pose;
use crate::ships::{gunship, range, snipers};

/// The numbers of the two ships of the opening.
const QUARRY: u16 = 0;
const CHASER: u16 = 1;
/// Ticks and cameras: before anything is lost, as the wing goes, as the engine goes, and after.
const CAPTURES: [(u64, usize); 4] = [(17, 1), (28, 0), (51, 0), (100, 0)];
/// Where the chaser flies, in its quarry's space.
const ON_ITS_TAIL: DVec3 = dvec3(3.3, 0.4, -42.0);
const RESPAWN_TICKS: u32 = 180;

/// A hunter's name, its position, and its yaw, pitch and roll.
type Entry = (&'static str, [f64; 3], [f64; 3]);

const SNIPERS: [Entry; 5] = [
    ("blue-1", [-10.0, 72.0, -150.0], [-14.0, -6.0, -35.0]),
    ("blue-2", [-190.0, 110.0, -120.0], [200.0, -4.0, 30.0]),
    ("blue-3", [260.0, 220.0, 180.0], [250.0, 0.0, 0.0]),
    ("blue-4", [300.0, 240.0, 120.0], [250.0, 0.0, 0.0]),
    ("blue-5", [-240.0, 260.0, 300.0], [160.0, 0.0, 0.0]),
];

const GUNSHIPS: [Entry; 5] = [
    ("shark-2", [-60.0, 84.0, -10.0], [-30.0, -6.0, 25.0]),
    ("shark-3", [-260.0, 190.0, -420.0], [20.0, 0.0, 0.0]),
    ("shark-4", [-120.0, 230.0, 260.0], [-60.0, 0.0, 0.0]),
    ("shark-5", [120.0, 250.0, 420.0], [170.0, 0.0, 0.0]),
    ("shark-6", [420.0, 280.0, -220.0], [-20.0, 0.0, 0.0]),
];

pub fn scenario() -> Scenario {
    let (([red, blue], gunship), range) =
        rayon::join(|| rayon::join(|| snipers([0, 1]), gunship), range);
    let place = pose([46.0, 48.0, -10.0], [-4.0, -3.0, -24.0]);
    let speed_m_s = gunship.handling.top_speed_m_s.into();
    let mut ships = vec![
        Spawn { speed_m_s, ..player("red", &red, 0, place) },
        player("shark-1", &gunship, 1, place * DAffine3::from_translation(ON_ITS_TAIL)),
    ];
    ships.extend(SNIPERS.map(|entry| hunter(entry, &blue, 0)));
    ships.extend(GUNSHIPS.map(|entry| hunter(entry, &gunship, 1)));
    let captures = CAPTURES.map(|(tick, camera)| Capture { tick, camera }).into();
    Scenario { seed: 1, ships, orders: orders(), cameras: cameras(), captures, ..range }
}

/// It enters at full speed, and only once.
fn player(name: &str, ship: &Arc<Ship>, team: u8, place: DAffine3) -> Spawn {
    Spawn {
        name: name.into(),
        ship: ship.clone(),
        team,
        position: place.translation,
        rotation: DQuat::from_mat3(&place.matrix3),
        speed_m_s: ship.handling.top_speed_m_s.into(),
        pilot: Pilot::Player,
        respawn_ticks: None,
    }
}

fn hunter((name, position, attitude_deg): Entry, ship: &Arc<Ship>, team: u8) -> Spawn {
    Spawn {
        speed_m_s: 80.0,
        pilot: Pilot::Hunter,
        respawn_ticks: Some(RESPAWN_TICKS),
        ..player(name, ship, team, pose(position, attitude_deg))
    }
}

/// The chaser fires one burst, pulls up and circles. Its quarry goes down.
fn orders() -> Vec<Order> {
    let level = Controls { throttle: 100, ..Controls::default() };
    let steers = [
        (1, CHASER, Controls { fire: true, ..level }),
        (56, CHASER, Controls { pitch: 25, ..level }),
        (110, QUARRY, Controls { pitch: -30, roll: -40, ..level }),
        (120, CHASER, Controls { pitch: 25, yaw: 35, ..level }),
    ];
    let order = |(tick, ship, it)| Order { tick, input: Input { ship, action: Action::Steer(it) } };
    steers.map(order).into()
}

/// One swings round the quarry's left side, and looks back. The other rides behind the chaser.
fn cameras() -> Vec<CameraPath> {
    let key = |tick, position, target, field_of_view_deg| CameraKey {
        tick,
        position,
        target,
        field_of_view_deg,
    };
    let swing = vec![
        key(0, dvec3(15.0, 5.0, -22.0), dvec3(0.0, -0.5, -1.0), 42.0),
        key(28, dvec3(19.0, 6.0, -14.0), dvec3(0.0, -0.5, -1.0), 42.0),
        key(51, dvec3(24.0, 9.0, -5.0), dvec3(1.0, -3.0, -2.0), 42.0),
        key(100, dvec3(21.0, 5.5, 18.0), dvec3(1.0, -3.5, -8.0), 43.0),
    ];
    let ride = vec![key(0, dvec3(15.0, 7.0, -25.0), dvec3(-5.0, -2.5, 14.0), 36.0)];
    let path = |(keys, ship): (_, u16)| CameraPath { keys, follows: Some(ship.into()) };
    [(swing, QUARRY), (ride, CHASER)].map(path).into()
}
