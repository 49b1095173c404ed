//! What a world looks like: ships, their debris, their engines, fire and cameras.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, Vec4, dvec3, vec3};
use twinpass_frame::{Burns, Material};
use twinpass_scene::convex::Convex;
use twinpass_scene::ship::{Engine, Gun, Handling, Part, Ship};
use twinpass_scene::{Camera, Object, Scene};
use twinpass_world::{CameraKey, CameraPath, Controls, Pilot, Scenario, Spawn, World};

use crate::support::{damage, run, start, steer};

const BODY: usize = 0;
const WING: usize = 1;
const TIP: usize = 2;
const ENGINE: usize = 3;
/// Each part's model is this many times smaller than the part.
const SCALE: f32 = 2.0;

/// Five boxes that touch: a body, a wing with a tip, and two engines whose paint glows.
fn ship() -> Ship {
    let part = |name: &str, parent, centre: Vec3, size: Vec3| {
        let Convex { mesh, corners } = Convex::cuboid(size / SCALE);
        let emission = [f32::from(name.ends_with("engine")); 3];
        let material = Arc::new(Material { emission, ..Material::default() });
        let place = DAffine3::from_translation(centre.into())
            * DAffine3::from_scale(DVec3::splat(SCALE.into()));
        Part {
            name: name.into(),
            parent,
            objects: vec![Object::new(Arc::new(mesh), material, place)],
            hull: corners.iter().map(|corner| centre + corner * SCALE).collect(),
            mass_kg: 500.0,
            health: 10.0,
        }
    };
    let engine =
        |part, x| Engine { part, position: vec3(x, 0.0, -7.0), radius_m: 0.3, colour: [1.0; 3] };
    let position = Vec3::Z * 5.0;
    Ship {
        name: "boxes".into(),
        parts: vec![
            part("body", None, Vec3::ZERO, vec3(2.0, 1.0, 10.0)),
            part("wing", Some(BODY), vec3(4.0, 0.0, 2.0), vec3(6.0, 0.2, 2.0)),
            part("tip", Some(WING), vec3(7.5, 0.0, 2.0), vec3(1.0, 0.2, 1.0)),
            part("left-engine", Some(BODY), vec3(0.6, 0.0, -6.0), vec3(0.8, 0.8, 2.0)),
            part("right-engine", Some(BODY), vec3(-0.6, 0.0, -6.0), vec3(0.8, 0.8, 2.0)),
        ],
        engines: vec![engine(ENGINE, 0.6), engine(ENGINE + 1, -0.6)],
        guns: vec![Gun {
            part: BODY,
            position,
            reload_ticks: 5,
            speed_m_s: 600.0,
            damage: 1.0,
            range_m: 900.0,
        }],
        handling: Handling::default(),
    }
}

fn scenario() -> Scenario {
    let spawn = Spawn {
        name: "one".into(),
        ship: Arc::new(ship()),
        team: 0,
        position: dvec3(3.0, 200.0, -7.0),
        rotation: DQuat::from_rotation_y(0.4) * DQuat::from_rotation_z(0.3),
        speed_m_s: 50.0,
        pilot: Pilot::Player,
        respawn_ticks: Some(5),
    };
    Scenario { ships: vec![spawn], gravity_m_s2: DVec3::NEG_Y * 9.81, ..Scenario::default() }
}

fn world() -> World {
    start(scenario())
}

fn shoot_off(world: &mut World, part: usize) {
    world.step(&[damage(0, part, 10.0)]);
}

fn original(world: &World, part: usize) -> &Object {
    &world.scenario().ships[0].ship.parts[part].objects[0]
}

/// The number of the part that each of `objects` draws.
fn parts(world: &World, objects: &[Object]) -> Vec<usize> {
    let part =
        |it: &Object| (0..5).find(|&part| Arc::ptr_eq(&it.mesh, &original(world, part).mesh));
    objects.iter().filter_map(part).collect()
}

/// The one object that draws `part` now.
fn drawn(world: &World, part: usize) -> Object {
    let mut objects = world.present().scene.objects;
    objects.retain(|it| Arc::ptr_eq(&it.mesh, &original(world, part).mesh));
    assert_eq!(objects.len(), 1, "part {part}");
    objects.remove(0)
}

/// Where each effect is, in the ship's space.
fn effects(world: &World) -> Vec<DVec3> {
    let ship_from_world = world.ship(0).world_from_ship.inverse();
    let blended = world.present().scene.objects.into_iter().filter(|it| it.material.blended);
    blended.map(|it| ship_from_world.transform_point3(it.world_from_model.translation)).collect()
}

fn key(tick: u64, position: DVec3) -> CameraKey {
    CameraKey { tick, position, target: DVec3::ZERO, field_of_view_deg: 40.0 }
}

/// The camera at each tick from 0 to `ticks`, and where the ship is then.
fn filmed(path: CameraPath, ticks: u32) -> Vec<(Camera, DVec3)> {
    let mut world = start(Scenario { cameras: vec![path], ..scenario() });
    let shot = |_| {
        let shot = (world.present().scene.cameras[0], world.ship(0).world_from_ship.translation);
        world.play();
        shot
    };
    (0..=ticks).map(shot).collect()
}

#[test]
fn an_empty_world_shows_its_stage() {
    let cameras = vec![Camera::looking_at(DVec3::Z, DVec3::ZERO, 40.0)];
    let stage = Scene { objects: ship().parts.remove(0).objects, cameras, ..Scene::default() };
    let scenario = Arc::new(Scenario { stage, ..Scenario::default() });
    let presented = World::new(&scenario).unwrap().present();
    assert_eq!(format!("{:?}", presented.scene), format!("{:?}", scenario.stage));
}

#[test]
fn a_whole_ship_is_its_own_objects_in_its_place() {
    let world = world();
    for part in 0..5 {
        let (drawn, own) = (drawn(&world, part), original(&world, part));
        assert!(Arc::ptr_eq(&drawn.material, &own.material));
        assert_eq!(drawn.world_from_model, world.ship(0).world_from_ship * own.world_from_model);
    }
    assert!(world.present().breaks.is_empty() && world.present().debris.is_empty());
}

#[test]
fn at_the_break_ship_and_debris_are_the_intact_ship() {
    let mut world = world();
    shoot_off(&mut world, ENGINE);
    run(&mut world, 3);
    shoot_off(&mut world, WING);
    let presented = world.present();
    assert_eq!(parts(&world, &presented.scene.objects[presented.debris]), [ENGINE, WING, TIP]);

    let [it] = &presented.breaks[..] else { panic!("{} breaks", presented.breaks.len()) };
    assert_eq!(parts(&world, &it.intact.objects), [BODY, WING, TIP, ENGINE + 1]);
    assert_eq!(parts(&world, &it.broken.objects), [BODY, ENGINE + 1, WING, TIP]);
    assert_eq!(it.debris, 2..4);
    let shape = |it: &Object| (it.world_from_model, it.material.double_sided);
    for (broken, intact) in it.broken.objects.iter().zip([0, 3, 1, 2]) {
        assert_eq!(shape(broken), shape(&it.intact.objects[intact]));
    }
}

#[test]
fn debris_then_goes_its_own_way_and_shows_its_inside() {
    let mut world = world();
    shoot_off(&mut world, WING);
    run(&mut world, 30);
    assert!(world.present().breaks.is_empty());
    let place = world.debris()[0].world_from_ship;
    assert!(place.translation.distance(world.ship(0).world_from_ship.translation) > 1.0);
    for part in [WING, TIP] {
        assert_eq!(
            drawn(&world, part).world_from_model,
            place * original(&world, part).world_from_model
        );
    }
    let is_open = |part| drawn(&world, part).material.double_sided;
    assert_eq!([BODY, WING, TIP, ENGINE].map(is_open), [true, true, false, false]);
}

#[test]
fn both_sides_of_a_joint_are_scorched_and_cool() {
    let mut world = world();
    shoot_off(&mut world, WING);
    for part in [BODY, WING] {
        let Burns { scorches: [first, second, ..], embers, soot } =
            drawn(&world, part).material.burns;
        let centre = Vec4::from(first).truncate().as_dvec3();
        let centre = original(&world, part).world_from_model.transform_point3(centre);
        assert!(
            centre.distance(dvec3(1.0, 0.0, 2.0)) < 0.01,
            "part {part} is scorched at {centre}"
        );
        assert!((first[3] * SCALE - 1.0).abs() < 0.05, "the joint is 2 m long: {first:?}");
        assert_eq!((second[3], embers, soot), (0.0, 1.0, 0.0));
    }
    assert_eq!([TIP, ENGINE].map(|part| drawn(&world, part).material.burns), [Burns::default(); 2]);
    run(&mut world, 300);
    let burns = drawn(&world, BODY).material.burns;
    assert!(burns.embers == 0.0 && burns.scorches[0][3] > 0.0, "{burns:?}");
}

#[test]
fn glow_light_and_exhaust_go_out_with_their_engine() {
    let alight = |world: &World| {
        let (place, lights) = (world.ship(0).world_from_ship, world.present().scene.lights);
        [0.6, -0.6].map(|x| {
            let (mouth, behind) =
                (dvec3(x, 0.0, -7.0), place.transform_point3(dvec3(x, 0.0, -7.6)));
            let sprites = effects(world).iter().filter(|it| it.distance(mouth) < 1e-3).count();
            (sprites, lights.iter().filter(|it| it.position.distance(behind) < 1e-3).count())
        })
    };
    let glows = |world: &World| [0, 1].map(|it| drawn(world, ENGINE + it).material.emission[0]);
    let mut world = world();
    assert_eq!((alight(&world), glows(&world)), ([(2, 1); 2], [1.0; 2]));
    shoot_off(&mut world, ENGINE);
    assert_eq!((alight(&world), glows(&world)), ([(0, 0), (2, 1)], [0.0, 1.0]));
    shoot_off(&mut world, BODY);
    assert_eq!((alight(&world), glows(&world)), ([(0, 0); 2], [0.0; 2]));
}

#[test]
fn a_burning_ship_trails_smoke_and_gathers_soot() {
    let mut world = world();
    assert_eq!(effects(&world).len(), 4);
    world.step(&[damage(0, BODY, 6.0)]);
    let soot = |world: &World| drawn(world, TIP).material.burns.soot;
    let at_first = soot(&world);
    run(&mut world, 100);
    assert!(0.0 < at_first && at_first < soot(&world));
    assert!(effects(&world).iter().filter(|it| it.z < -8.0).count() >= 4, "{:?}", effects(&world));

    shoot_off(&mut world, TIP);
    assert_eq!(soot(&world), drawn(&world, BODY).material.burns.soot, "debris keeps its soot");
}

#[test]
fn a_ship_enters_again_clean_while_its_debris_still_falls() {
    let mut world = world();
    shoot_off(&mut world, WING);
    shoot_off(&mut world, BODY);
    run(&mut world, 10);
    let presented = world.present();
    let (ship, debris) = presented.scene.objects.split_at(presented.debris.start);
    assert_eq!(parts(&world, ship), [0, 1, 2, 3, 4]);
    assert!(ship.iter().all(|it| it.material.burns == Burns::default()));
    assert!(
        debris[0].material.burns.embers > 0.9 && parts(&world, debris).starts_with(&[WING, TIP])
    );
}

#[test]
fn a_gun_flashes_and_each_round_has_a_tracer() {
    let mut world = world();
    world.step(&[steer(0, Controls { fire: true, ..Controls::default() })]);
    assert!(effects(&world).iter().any(|it| it.distance(DVec3::Z * 5.0) < 1e-6), "no flash");
    run(&mut world, 11);
    let objects = world.present().scene.objects;
    let heads = Vec::from_iter(objects[5 + 4..].iter().map(|it| it.world_from_model.translation));
    assert_eq!(heads, Vec::from_iter(world.rounds().iter().map(|round| round.position)));
    assert_eq!(heads.len(), 3);
}

#[test]
fn a_restored_world_looks_the_same() {
    let mut world = world();
    shoot_off(&mut world, WING);
    run(&mut world, 9);
    shoot_off(&mut world, ENGINE);
    let restored = World::restore(world.scenario(), &world.save()).unwrap();
    assert_eq!(format!("{:?}", restored.present()), format!("{:?}", world.present()));
}

#[test]
fn a_camera_passes_through_its_keys_smoothly_and_never_overshoots() {
    let keys = [(10, 1.0), (30, 2.0), (70, 30.0), (90, 30.0), (130, 5.0)];
    let path = CameraPath {
        keys: keys.map(|(tick, y)| key(tick, dvec3(9.0, y, 0.0))).into(),
        follows: None,
    };
    let heights = Vec::from_iter(filmed(path, 140).iter().map(|(camera, _)| camera.position.y));
    assert_eq!(keys.map(|(tick, _)| heights[tick as usize]), keys.map(|(_, y)| y));
    assert_eq!([heights[0], heights[80], heights[140]], [1.0, 30.0, 5.0]);
    assert!(heights[..=90].is_sorted());
    // A cubic from rest to rest bends most at its ends, by six times its rise over its time squared.
    let bend = heights.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).abs()).fold(0.0, f64::max);
    assert!(bend <= 6.0 * 28.0 / (40.0 * 40.0), "{bend}");
}

#[test]
fn a_camera_follows_its_ship_and_may_pass_straight_over_or_through_its_target() {
    for height_m in [0.0, 6.0] {
        let keys = vec![key(0, dvec3(-4.0, height_m, 0.0)), key(4, dvec3(4.0, height_m, 0.0))];
        let shots = filmed(CameraPath { keys, follows: Some(0) }, 4);
        let (camera, ship) = shots[2];
        assert_eq!(camera.position, ship + DVec3::Y * height_m);
        assert!(camera.forward.cross(DVec3::Y).try_normalize().is_some() && camera.near_m > 0.0);
    }
}
