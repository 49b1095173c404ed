//! Ships against walls, and against each other.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use rstest::rstest;
use twinpass_scene::ship::{Handling, Ship};
use twinpass_world::{Chance, Event, Spawn, World};

use crate::support::*;

/// The greatest X of any hull that a ship still has.
fn reach_x(world: &World, number: usize) -> f64 {
    let (state, ship) = (world.ship(number), &world.scenario().ships[number].ship);
    let kept = ship.parts.iter().zip(&state.parts).filter(|(_, it)| it.lost_at.is_none());
    let corners = kept.flat_map(|(part, _)| &part.hull);
    corners
        .map(|it| state.world_from_ship.transform_point3(it.as_dvec3()).x)
        .fold(f64::MIN, f64::max)
}

/// Flies at 200 m/s into a wall at X = 20 made of slabs of this length, and gives the least speed
/// along the wall.
fn brush(friction: f32, angle_deg: f64, slab_m: f64) -> (World, f64) {
    let ship = Arc::new(ship("brush", Handling { friction, ..dart().handling }));
    let rotation = DQuat::from_rotation_y(angle_deg.to_radians());
    let slabs = (0..(2000.0 / slab_m) as u32).map(|it| f64::from(it) * slab_m);
    let wall: Vec<_> = slabs.map(|z| block([20.0, -300.0, z], [25.0, 300.0, z + slab_m])).collect();
    let mut world = start(scenario([Spawn { rotation, ..spawn(&ship, [0.0; 3], 200.0) }], wall));
    let mut slowest_m_s = f64::MAX;
    for _ in 0..300 {
        run(&mut world, 1);
        assert!(reach_x(&world, 0) < 20.05, "it is in the wall at tick {}", world.tick());
        slowest_m_s = slowest_m_s.min(world.ship(0).velocity_m_s.z);
    }
    (world, slowest_m_s)
}

#[rstest]
fn a_frictionless_ship_slides_off_a_wall(
    #[values(3.0, 8.0, 12.0)] angle_deg: f64,
    #[values(2000.0, 25.0)] slab_m: f64,
) {
    let (world, slowest_m_s) = brush(0.0, angle_deg, slab_m);
    let along_m_s = 200.0 * libm::cos(angle_deg.to_radians());
    assert!(slowest_m_s > along_m_s - 0.5, "{slowest_m_s} of {along_m_s}");
    let ship = world.ship(0);
    assert!(reach_x(&world, 0) < 15.0, "it clings, at {}", reach_x(&world, 0));
    assert!(ship.velocity_m_s.angle_between(DVec3::Z) < 0.2, "it bounces: {}", ship.velocity_m_s);
    assert_eq!(ship.parts, start(world.scenario().as_ref().clone()).ship(0).parts);
}

#[test]
fn a_rough_ship_loses_speed_by_coulombs_law() {
    let (sin, cos) = libm::sincos(12f64.to_radians());
    let (lost_m_s, expected_m_s) = (200.0 * cos - brush(0.5, 12.0, 2000.0).1, 0.5 * 200.0 * sin);
    assert!((0.95..1.4).contains(&(lost_m_s / expected_m_s)), "{lost_m_s} for {expected_m_s}");
}

#[test]
fn no_ship_passes_through_a_thin_wall() {
    let mut chance = Chance::new(1);
    for trial in 0..60 {
        let direction = (DVec3::X + 0.8 * chance.direction()).normalize();
        let rotation = DQuat::from_rotation_arc(DVec3::Z, direction)
            * DQuat::from_rotation_z(chance.within(0.0..PI));
        let ship = Spawn { rotation, ..spawn(&dart(), [0.0; 3], chance.within(100.0..3000.0)) };
        let wall = block([40.0, -2e3, -2e3], [40.05, 2e3, 2e3]);
        let mut world = start(scenario([ship], [wall]));
        let events = run(&mut world, 90);
        assert!(events.iter().any(|it| matches!(it, Event::Crash { .. })), "trial {trial}");
        let x = world.ship(0).world_from_ship.translation.x;
        assert!(x < 40.0, "trial {trial} ends at {x}");
    }
}

#[test]
fn a_crash_harms_the_part_that_touched() {
    let post = block([4.0, -50.0, 100.0], [8.0, 50.0, 104.0]);
    let mut world = start(scenario([spawn(&dart(), [0.0; 3], 120.0)], [post]));
    let events = run(&mut world, 60);
    let Some(&Event::Crash { point }) = events.first() else { panic!("{events:?}") };
    assert!((3.8..6.2).contains(&point.x) && (point.z - 100.0).abs() < 0.3, "{point}");
    assert_eq!(events[1], Event::PartLost { ship: 0, part: LEFT_WING });
    assert_eq!(world.ship(0).parts[BODY].health, 100.0);
}

/// Two ships that fly at each other, the second this far to the side.
fn joust(ship: &Arc<Ship>, speed_m_s: f64, aside_m: f64) -> World {
    let rotation = DQuat::from_rotation_y(PI);
    let second = Spawn { rotation, ..spawn(ship, [aside_m, 0.0, 101.0], speed_m_s) };
    start(scenario([spawn(ship, [0.0; 3], speed_m_s), second], []))
}

#[rstest]
fn ships_that_meet_head_on_stop_each_other(#[values(100.0, 400.0, 3000.0)] speed_m_s: f64) {
    let mut world = joust(&dart(), speed_m_s, 0.0);
    run(&mut world, 40);
    let [first, second] = [0, 1].map(|it| world.ship(it));
    assert!(first.wrecked_at.is_some() || first.burning_since.is_some());
    assert!(first.world_from_ship.translation.z + 11.0 < second.world_from_ship.translation.z);
    assert!((first.velocity_m_s + second.velocity_m_s).z.abs() < 1.0, "momentum is kept");
}

#[test]
fn a_near_miss_is_no_touch() {
    let mut world = joust(&dart(), 200.0, 12.5);
    assert_eq!(run(&mut world, 60), []);
    assert!(world.ship(0).velocity_m_s.abs_diff_eq(DVec3::Z * 200.0, 1e-9));
}
