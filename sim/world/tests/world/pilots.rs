//! Hunters and patrols.

use std::sync::Arc;

use glam::DVec3;
use rstest::rstest;
use twinpass_scene::ship::Ship;
use twinpass_world::{Arena, Controls, Event, Pilot, Scenario, Spawn, Struck};

use crate::support::*;

fn hunter(ship: &Arc<Ship>, position: [f64; 3]) -> Spawn {
    Spawn { pilot: Pilot::Hunter, team: 1, ..spawn(ship, position, 80.0) }
}

#[rstest]
fn a_hunter_turns_on_an_enemy_and_wrecks_it(#[values(dart(), brick())] ship: Arc<Ship>) {
    let route = Pilot::Patrol(vec![DVec3::new(300.0, 200.0, 0.0), DVec3::new(-300.0, 250.0, 0.0)]);
    let unarmed = Arc::new(Ship { guns: Vec::new(), ..Ship::clone(&brick()) });
    let enemy = Spawn { pilot: route, ..spawn(&unarmed, [0.0, 200.0, -200.0], 50.0) };
    let friend = Spawn { team: 1, ..spawn(&dart(), [0.0, 300.0, 200.0], 0.0) };
    let mut world = start(scenario([hunter(&ship, [0.0, 200.0, 0.0]), enemy, friend], []));
    let events = run(&mut world, 7200);
    assert!(events.contains(&Event::Wrecked { ship: 1 }), "{:?}", world.ship(1).parts);
    assert_eq!(world.ship(2).parts[BODY].health, 100.0);
    let fired = events.iter().filter(|it| matches!(it, Event::Fired { .. })).count();
    let is_hit = |it: &&Event| matches!(it, Event::Hit { hit, .. } if matches!(hit.struck, Struck::Part { ship: 1, .. }));
    assert!(events.iter().filter(is_hit).count() * 3 > fired, "it wastes {fired} rounds");
}

#[rstest]
fn a_hunter_keeps_to_the_arena_and_clear_of_obstacles(#[values(dart(), brick())] ship: Arc<Ship>) {
    let tower = block([-40.0, 0.0, 300.0], [40.0, 900.0, 380.0]);
    let ground = block([-5e3, -10.0, -5e3], [5e3, 0.0, 5e3]);
    let mut world = start(scenario([hunter(&ship, [0.0, 200.0, 0.0])], [tower, ground]));
    let Arena { centre, radius_m, half_height_m } = Arena::default();
    for _ in 0..60 {
        assert_eq!(run(&mut world, 60), []);
        let offset = world.ship(0).world_from_ship.translation - centre;
        assert!(offset.with_y(0.0).length() < 1.3 * radius_m, "{offset}");
        assert!(offset.y.abs() < 1.2 * half_height_m, "{offset}");
    }
}

#[test]
fn a_patrol_visits_its_points_in_turn() {
    let route =
        [[0.0, 0.0, 400.0], [400.0, 80.0, 400.0], [400.0, 0.0, 0.0], [0.0; 3]].map(DVec3::from);
    let ship = Spawn { pilot: Pilot::Patrol(route.to_vec()), ..spawn(&brick(), [0.0; 3], 70.0) };
    let (mut world, mut visited) = (start(scenario([ship], [])), 0);
    for _ in 0..3600 {
        world.play();
        let position = world.ship(0).world_from_ship.translation;
        visited += usize::from(position.distance(route[visited % 4]) < 20.0);
    }
    assert!(visited >= 8, "{visited}");
}

#[test]
fn a_patrol_fires_only_at_an_enemy_in_its_sights() {
    for (team, aside_m, fires) in [(1, 0.0, true), (0, 0.0, false), (1, 60.0, false)] {
        let route = Pilot::Patrol(vec![DVec3::Z * 5e3]);
        let patrol = Spawn { pilot: route, ..spawn(&brick(), [0.0; 3], 70.0) };
        let other = Spawn { team, ..spawn(&dart(), [aside_m, 0.0, 300.0], 70.0) };
        assert_eq!(!run(&mut start(scenario([patrol, other], [])), 30).is_empty(), fires);
    }
}

#[test]
fn an_input_takes_a_ship_from_its_pilot_for_good() {
    let mut world = start(Scenario::clone(&skirmish(4, 1)));
    let controls = Controls { throttle: 11, roll: 22, ..Controls::default() };
    world.step(&[steer(0, controls), damage(0, BODY, 100.0)]);
    assert!(run(&mut world, 330).contains(&Event::Respawned { ship: 0 }));
    assert_eq!(world.ship(0).controls, controls);
}
