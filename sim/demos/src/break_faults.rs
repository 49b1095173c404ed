//! The smallest match in which a part comes off, for the faults in debris. As it stands, it is sound.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use twinpass_scene::ship::{Handling, Part, Ship};
use twinpass_scene::{Bounds, Scene};
use twinpass_world::{
    Action, CameraKey, CameraPath, Capture, Input, Order, Pilot, Scenario, Spawn,
};

use crate::kit::{object, plain, solids};

const BREAK_TICK: u64 = 12;
const HEALTH: f32 = 10.0;
/// The left wing, which the camera is beside, and which a tank hangs on.
const LOST_PART: u16 = 1;

/// A glider loses a wing. It is so near that its parts are drawn in full, and it is moving, so that
/// debris at a lighter level or at a later tick covers other pixels.
pub fn shed_wing() -> Scenario {
    let glider = Spawn {
        name: "glider".into(),
        ship: Arc::new(glider()),
        team: 0,
        position: dvec3(0.0, 200.0, 0.0),
        rotation: DQuat::IDENTITY,
        speed_m_s: 20.0,
        pilot: Pilot::Player,
        respawn_ticks: None,
    };
    let action = Action::Damage { part: LOST_PART, amount: HEALTH };
    let (position, target) = (dvec3(9.0, 4.5, 8.0), dvec3(1.0, -0.9, -0.4));
    let key = CameraKey { tick: 0, position, target, field_of_view_deg: 38.0 };
    Scenario {
        gravity_m_s2: DVec3::NEG_Y * 9.81,
        ships: vec![glider],
        orders: vec![Order { tick: BREAK_TICK, input: Input { ship: 0, action } }],
        cameras: vec![CameraPath { keys: vec![key], follows: Some(0) }],
        captures: [BREAK_TICK, BREAK_TICK + 16].map(|tick| Capture { tick, camera: 0 }).into(),
        ..Scenario::default()
    }
}

fn glider() -> Ship {
    let wing = vec3(2.1, 0.14, 0.8);
    let parts = vec![
        part("body", None, [0.0; 3], vec3(0.75, 0.7, 3.2), 0xd8dade),
        part("left wing", Some(0), [2.4, 0.0, 0.2], wing, 0xd9572b),
        part("tank", Some(LOST_PART.into()), [3.2, -0.35, 0.3], vec3(0.3, 0.3, 1.2), 0xe8a33d),
        part("right wing", Some(0), [-2.4, 0.0, 0.2], wing, 0xd9572b),
        part("fin", Some(0), [0.0, 0.9, -2.3], vec3(0.1, 0.9, 0.55), 0x35618f),
    ];
    let (engines, guns) = (Vec::new(), Vec::new());
    Ship { name: "glider".into(), parts, engines, guns, handling: Handling::default() }
}

/// An ellipsoid with its levels of detail, in a box for a hull.
fn part(name: &str, parent: Option<usize>, centre: [f64; 3], radii_m: Vec3, paint: u32) -> Part {
    let place = DAffine3::from_translation(centre.into()) * DAffine3::from_scale(radii_m.into());
    let shape = object(solids::sphere(1.0, 16), plain(paint, 0.0, 0.4), place);
    let corners = Bounds::of_positions(&shape.mesh.positions).transformed(place).corners();
    let mut scene = Scene { objects: vec![shape], ..Scene::default() };
    scene.add_detail();
    Part {
        name: name.into(),
        parent,
        objects: scene.objects,
        hull: corners.map(|corner| corner.as_vec3()).into(),
        mass_kg: 100.0,
        health: HEALTH,
    }
}
