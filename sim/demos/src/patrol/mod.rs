//! The watch in a castle's yard at dusk. They stroll with their lanterns, until a hot stone
//! comes over the wall and they run.

mod yard;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec2, dvec3};
use rayon::prelude::*;
use twinpass_frame::Material;
use twinpass_scene::convex::Convex;
use twinpass_scene::crowd::Character;
use twinpass_scene::ship::{Handling, Part, Ship};
use twinpass_studio::{Options, bake};
use twinpass_world::{
    Action, Band, CameraKey, CameraPath, Capture, Gait, Input, Order, Pilot, Prop, Scenario, Spawn,
};

use crate::crowd::{Kind, Move};
use crate::kit::blocks::prism;
use crate::kit::mesh::joined;
use crate::kit::{object, plain};
use crate::patterns::boulder;

/// Each kind, how many there are, and where its free hand is at rest, if it has one.
const WATCH: [(Kind, u32, Option<DVec3>); 3] = [
    (Kind::Spearman, 5, None),
    (Kind::Archer, 6, Some(dvec3(-0.285, 0.845, 0.0))),
    (Kind::Wizard, 4, Some(dvec3(0.285, 0.845, 0.0))),
];
/// The stone flies level, far out of sight, until this tick. Then it falls.
const THROWN_AT: u64 = 240;
/// It bursts half a second after it has landed.
const BURSTS_AT: u64 = 444;
const CAPTURED_AT: [u64; 2] = [200, 456];

pub fn scenario() -> Scenario {
    let subjects: Vec<_> = WATCH.par_iter().map(|(kind, ..)| kind.subject()).collect();
    let baking = bake(&subjects, &Options::default()).expect("the cast is within limits");
    let bands = baking
        .characters
        .into_iter()
        .zip(WATCH)
        .map(|(it, (_, count, hand))| band(it, count, hand));
    let (position, target) = (dvec3(2.5, 3.2, 11.5), dvec3(0.0, 1.4, 0.0));
    let key = CameraKey { tick: 0, position, target, field_of_view_deg: 40.0 };
    let harm = |tick, part| Order {
        tick,
        input: Input { ship: 0, action: Action::Damage { part, amount: 1.0 } },
    };
    let (stage, obstacles) = yard::stage();
    Scenario {
        stage,
        seed: 3,
        gravity_m_s2: DVec3::NEG_Y * 9.81,
        obstacles,
        ships: vec![stone()],
        bands: bands.collect(),
        orders: vec![harm(THROWN_AT, 0), harm(BURSTS_AT, 1)],
        cameras: vec![CameraPath { keys: vec![key], follows: None }],
        captures: CAPTURED_AT.map(|tick| Capture { tick, camera: 0 }).into(),
        ..Scenario::default()
    }
}

fn band(character: Arc<Character>, count: u32, hand: Option<DVec3>) -> Band {
    let gait = |doing: Move| Gait {
        clip: doing as usize,
        speed_m_s: character.stride_speed_m_s(doing as usize),
    };
    Band {
        count,
        centre: DVec3::ZERO,
        half_size_m: dvec2(7.0, 5.0),
        idle_clip: Move::Idle as usize,
        walk: gait(Move::Walk),
        run: Some(gait(Move::Run)),
        prop: hand.map(lantern),
        character,
    }
}

/// An iron lantern on a short chain.
fn lantern(pivot: DVec3) -> Prop {
    let iron = joined([
        prism(6, &[[-0.29, 0.0], [-0.29, 0.115], [-0.21, 0.025], [-0.21, 0.01], [0.0, 0.01]]),
        prism(6, &[[-0.52, 0.0], [-0.52, 0.085], [-0.48, 0.085], [-0.48, 0.0]]),
    ]);
    let glass = prism(6, &[[-0.48, 0.065], [-0.29, 0.085]]);
    let flame = Material { emission: [3.2, 1.1, 0.16], ..plain(0x402008, 0.0, 0.4) };
    let objects = [(iron, plain(0x34302c, 0.6, 0.5)), (glass, flame)];
    Prop {
        objects: objects.map(|(mesh, material)| object(mesh, material, DAffine3::IDENTITY)).into(),
        pivot,
        length_m: 0.4,
        damping_per_s: 4.0,
    }
}

/// To the simulation, a stone is a ship of two parts, which burns and falls once it is wrecked.
fn stone() -> Spawn {
    let lump = |name: &str, parent, radius_m: f32, middle: Vec3| {
        let Convex { mesh, corners } = boulder(Vec3::splat(radius_m), 9);
        let place = DAffine3::from_translation(middle.as_dvec3());
        Part {
            name: name.into(),
            parent,
            objects: vec![object(mesh, plain(0x8c8478, 0.0, 0.9), place)],
            hull: corners.iter().map(|it| it + middle).collect(),
            mass_kg: 900.0 * radius_m,
            health: 1.0,
        }
    };
    let ship = Ship {
        name: "stone".into(),
        parts: vec![
            lump("core", None, 0.9, Vec3::ZERO),
            lump("shard", Some(0), 0.7, Vec3::Y * 0.8),
        ],
        engines: Vec::new(),
        guns: Vec::new(),
        handling: Handling::default(),
    };
    Spawn {
        name: "stone".into(),
        ship: Arc::new(ship),
        team: 0,
        position: dvec3(-2.0, 40.0, -32.0),
        rotation: DQuat::IDENTITY,
        speed_m_s: 4.0,
        pilot: Pilot::Player,
        respawn_ticks: None,
    }
}
