//! Ships, and their inputs.

use std::sync::Arc;

use glam::{DVec3, dvec3};
use twinpass_world::{Action, Controls, Pilot, World};

use crate::support::{read, scenario};

#[test]
fn ships_get_names_and_teams_and_share_their_types() {
    let ships = scenario(
        "ships = [
            { type = 'dart.ship.toml', name = 'red', position = { grid = [2, 1, 1], spacing_m = 50 } },
            { type = 'dart.ship.toml', position = [0, 0, 50], team = 0, pilot = 'hunter' },
            { type = 'dart.ship.toml', position = [0, 0, 99], waypoints = [[1, 2, 3]] },
            { type = 'Gunship', position = [0, 0, -50] },
        ]",
    )
    .ships;
    let roll = Vec::from_iter(ships.iter().map(|it| (&*it.name, it.team)));
    assert_eq!(roll, [("red-1", 1), ("red-2", 1), ("dart", 0), ("dart-2", 2), ("gunship", 3)]);
    assert!(Arc::ptr_eq(&ships[0].ship, &ships[3].ship));
    let pilots = [Pilot::Player, Pilot::Hunter, Pilot::Patrol(vec![dvec3(1.0, 2.0, 3.0)])];
    assert_eq!([1, 2, 3].map(|it| ships[it].pilot.clone()), pilots);
}

#[test]
fn ships_that_start_in_one_place_get_a_warning() {
    let script = read("[[ships]]\ntype = 'dart.ship.toml'\n".repeat(2).as_str()).unwrap();
    assert_eq!(script.warnings, ["line 4: `dart-2` starts inside `dart`; give it a `position`"]);
}

#[test]
fn a_ship_faces_its_point_with_level_wings_and_the_arena_goes_with_it() {
    let scenario = scenario(
        "ships = [{ type = 'dart.ship.toml', position = [9e5, 0, 0], towards = [900003, 12, -4] }]",
    );
    let ship = &scenario.ships[0];
    assert!((ship.rotation * DVec3::Z).abs_diff_eq(dvec3(3.0, 12.0, -4.0) / 13.0, 1e-12));
    assert!((ship.rotation * DVec3::X).y.abs() < 1e-12);
    assert_eq!(scenario.arena.centre, ship.position);
    assert!(scenario.stage.anchor.distance(ship.position) < 1000.0);
}

#[test]
fn controls_are_held_from_one_input_to_the_next_by_tick() {
    let orders = scenario(
        "ships = [{ type = 'dart.ship.toml', speed_m_s = 60 }]
        inputs = [
            { tick = 9, ship = 'dart', yaw = -1, throttle = 1 },
            { tick = 0, ship = 'dart', pitch = 0.25, fire = true },
        ]",
    )
    .orders;
    let first = Controls { throttle: 50, pitch: 25, fire: true, ..Controls::default() };
    let second = Controls { throttle: 100, yaw: -100, ..first };
    let steering = Vec::from_iter(orders.iter().map(|it| (it.tick, it.input.action)));
    assert_eq!(steering, [(1, Action::Steer(first)), (9, Action::Steer(second))]);
}

#[test]
fn an_input_that_leaves_the_throttle_alone_keeps_the_speed() {
    let scenario = scenario(
        "ships = [{ type = 'dart.ship.toml', speed_m_s = 60 }]
        inputs = [{ tick = 1, ship = 'dart', fire = true }]",
    );
    let mut world = World::new(&Arc::new(scenario)).unwrap();
    (0..300).for_each(|_| world.play());
    assert!((world.ship(0).velocity_m_s.length() - 60.0).abs() < 0.5, "{:?}", world.ship(0));
}

#[test]
fn damage_with_no_amount_takes_the_part_off_at_its_tick() {
    let scenario = scenario(
        "ships = [{ type = 'dart.ship.toml' }]
        inputs = [
            { tick = 2, ship = 'dart', damage = { part = 'wing', amount = 1 } },
            { tick = 4, ship = 'dart', damage = { part = 'wing' } },
        ]",
    );
    let mut world = World::new(&Arc::new(scenario)).unwrap();
    (0..5).for_each(|_| world.play());
    assert_eq!(Vec::from_iter(world.ship(0).parts.iter().map(|it| it.lost_at)), [None, Some(4)]);
}
