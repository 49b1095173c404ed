//! Bodies on a planet.

use std::sync::{Arc, LazyLock};

use glam::{DQuat, DVec3};
use twinpass_galaxy::{BodyId, Galaxy};
use twinpass_planet::Planet;
use twinpass_world::{Controls, Event, Pilot, Scenario, Spawn, Struck, World};

use crate::support::{brick, damage, dart, run, scenario, spawn, start, steer};

static PLANET: LazyLock<Arc<Planet>> = LazyLock::new(|| {
    Arc::new(Planet::new(0, &Galaxy::default().body(BodyId(0x2acb_8020_0000_0404)).unwrap()))
});

fn on_the_planet(ship: Spawn) -> Scenario {
    Scenario {
        planet: Some(PLANET.clone()),
        gravity_m_s2: DVec3::NEG_Y * 9.81,
        ..scenario([ship], [])
    }
}

/// How far the lowest corner of what is left of the ship is above the ground.
fn clearance_m(world: &World) -> f64 {
    let (state, ship) = (world.ship(0), &world.scenario().ships[0].ship);
    let parts = ship.parts.iter().zip(&state.parts).filter(|(_, it)| it.lost_at.is_none());
    let corners = parts
        .flat_map(|(part, _)| &part.hull)
        .map(|it| state.world_from_ship.transform_point3(it.as_dvec3()));
    corners.map(|it| world.height_above_ground_m(it).unwrap()).fold(f64::MAX, f64::min)
}

fn lander() -> Scenario {
    on_the_planet(Spawn {
        pilot: Pilot::Lander(DVec3::Y * 3.0),
        ..spawn(&brick(), [0.0, 1e5, 1e5], 0.0)
    })
}

#[test]
fn a_lander_comes_to_rest_unharmed_with_a_patch_under_it_all_the_way() {
    let (mut world, mut level) = (start(lander()), 0);
    for _ in 0..4500 {
        let ready = world.patch_ready_under(world.ship(0).world_from_ship.translation);
        level = level.max(ready.expect("a patch is ready").level());
        world.play();
    }
    let ship = world.ship(0);
    assert_eq!(
        (ship.velocity_m_s, ship.wrecked_at, ship.controls.throttle),
        (DVec3::ZERO, None, 0)
    );
    assert!(clearance_m(&world).abs() < 1e-3, "{}", clearance_m(&world));
    assert_eq!(level, PLANET.placed.landscape.last_level);

    world.step(&[steer(0, Controls { throttle: 100, pitch: 30, ..Controls::default() })]);
    run(&mut world, 120);
    assert!(clearance_m(&world) > 2.0, "it takes off again");
}

#[test]
fn a_restored_world_has_no_patches_and_plays_the_same() {
    let mut world = start(lander());
    run(&mut world, 3700);
    let mut restored = World::restore(world.scenario(), &world.save()).unwrap();
    assert!(restored.patch_ready_under(restored.ship(0).world_from_ship.translation).is_some());
    [&mut world, &mut restored].into_iter().for_each(|it| drop(run(it, 500)));
    assert_eq!(world.hash(), restored.hash());
    assert_ne!(lander().fingerprint(), Scenario { planet: None, ..lander() }.fingerprint());
}

#[test]
fn a_diving_ship_crashes_and_its_wreck_stays_on_top() {
    let diving =
        Spawn { rotation: DQuat::from_rotation_x(1.2), ..spawn(&dart(), [0.0, 300.0, 0.0], 180.0) };
    let mut world = start(on_the_planet(diving));
    let events = run(&mut world, 150);
    assert!(events.iter().any(|it| matches!(it, Event::Crash { .. })));
    world.step(&[damage(0, 0, f32::MAX)]);
    for _ in 0..600 {
        world.play();
        assert!(clearance_m(&world) > -0.5, "{}", clearance_m(&world));
    }
    assert!(
        world.ship(0).velocity_m_s == DVec3::ZERO && clearance_m(&world).abs() < 0.01,
        "{}",
        clearance_m(&world)
    );
}

#[test]
fn a_round_stops_at_the_ground() {
    let world = start(on_the_planet(spawn(&dart(), [0.0, 500.0, 0.0], 0.0)));
    let hit = world.hit_test(0, DVec3::new(5.0, 40.0, 3.0), DVec3::new(-9.0, -40.0, 8.0)).unwrap();
    assert!(
        hit.struck == Struck::Obstacle
            && world.height_above_ground_m(hit.point).unwrap().abs() < 0.1
    );
    assert!(world.hit_test(0, DVec3::Y * 40.0, DVec3::Y * 5.0).is_none());
}
