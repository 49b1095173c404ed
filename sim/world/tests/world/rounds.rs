//! Guns, rounds, and what they hit.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use rstest::rstest;
use twinpass_scene::ship::{Gun, Ship};
use twinpass_world::{Chance, Controls, Event, Hit, Spawn, Struck, World};

use crate::support::*;

const FIRE: Controls = Controls { throttle: 0, pitch: 0, yaw: 0, roll: 0, fire: true };

/// A dart with one gun, on its nose, that fires once.
fn rifle(speed_m_s: f32, range_m: f32) -> Arc<Ship> {
    let position = glam::Vec3::Z * 6.0;
    let gun = Gun { part: BODY, position, reload_ticks: 9999, speed_m_s, damage: 5.0, range_m };
    Arc::new(Ship { guns: vec![gun], ..Ship::clone(&dart()) })
}

/// The hits that ship 0 scores in this long with its trigger held.
fn hits(world: &mut World, ticks: u64) -> Vec<Hit> {
    world.step(&[steer(0, FIRE)]);
    let events = [world.events().to_vec(), run(world, ticks - 1)].concat();
    events
        .iter()
        .filter_map(|it| if let Event::Hit { hit, .. } = it { Some(*hit) } else { None })
        .collect()
}

#[rstest]
#[case([0.0, 0.0], Some((BODY, -6.0)))]
#[case([5.0, 0.1], Some((LEFT_WING, -3.0)))]
#[case([-5.0, 0.1], Some((RIGHT_WING, -3.0)))]
#[case([2.5, 0.1], Some((LEFT_ENGINE, -5.0)))]
#[case([0.1, 3.0], Some((FIN, -6.0)))]
#[case([5.0, 0.3], None)]
fn a_hull_names_the_part_that_is_hit(
    #[case] aim: [f64; 2],
    #[case] expected: Option<(usize, f64)>,
) {
    let shooter = spawn(&rifle(900.0, 600.0), [aim[0], aim[1], -100.0], 0.0);
    let mut world = start(scenario([shooter, spawn(&dart(), [0.0; 3], 0.0)], []));
    let [from, to] = [-100.0, 100.0].map(|z| DVec3::new(aim[0], aim[1], z));
    let (tested, flown) = (world.hit_test(0, from, to), hits(&mut world, 20).pop());
    for hit in [tested, flown] {
        assert_eq!(
            hit.map(|it| it.struck),
            expected.map(|(part, _)| Struck::Part { ship: 1, part })
        );
        if let Some((hit, (_, z))) = hit.zip(expected) {
            assert!(hit.point.abs_diff_eq(from.with_z(z), 1e-9), "{}", hit.point);
        }
    }
    for (number, (now, part)) in world.ship(1).parts.iter().zip(&dart().parts).enumerate() {
        let was_hit = expected.is_some_and(|(it, _)| it == number);
        assert_eq!(now.health, part.health - if was_hit { 5.0 } else { 0.0 });
    }
}

#[rstest]
fn a_thin_wall_stops_a_round_at_any_speed(#[values(300.0, 5e3, 1e6)] speed_m_s: f32) {
    let ships =
        [spawn(&rifle(speed_m_s, 600.0), [0.0; 3], 0.0), spawn(&dart(), [0.0, 0.0, 90.0], 0.0)];
    let mut world = start(scenario(ships, [block([-9.0, -9.0, 50.0], [9.0, 9.0, 50.001])]));
    let [hit] = hits(&mut world, 60)[..] else { panic!("it must hit once") };
    assert_eq!(hit.struck, Struck::Obstacle);
    assert!(hit.point.abs_diff_eq(DVec3::Z * 50.0, 1e-9));
    assert_eq!(world.rounds(), []);
}

/// The fin is 0.25 m thick and 2 m long. At the start and the end of every tick, it is far from
/// the round's path.
#[test]
fn a_round_meets_a_ship_that_crosses_its_path_within_a_tick() {
    let mut chance = Chance::new(2);
    for trial in 0..50 {
        let (round_m_s, ship_m_s) = (chance.within(500.0..5e3) as f32, chance.within(500.0..5e3));
        let range_m = chance.within(100.0..500.0);
        let flight_s = (range_m - 6.0 - 0.125) / f64::from(round_m_s);
        for (late_m, hit) in [(0.0, true), (0.8, true), (-0.8, true), (4.0, false), (-4.0, false)] {
            let position = [5.0 - ship_m_s * flight_s - late_m, -2.5, range_m];
            let rotation = DQuat::from_rotation_y(FRAC_PI_2);
            let target = Spawn { rotation, ..spawn(&dart(), position, ship_m_s) };
            let mut world =
                start(scenario([spawn(&rifle(round_m_s, 600.0), [0.0; 3], 0.0), target], []));
            let struck = hits(&mut world, 65).pop().map(|it| it.struck);
            assert_eq!(
                struck,
                hit.then_some(Struck::Part { ship: 1, part: FIN }),
                "{trial}, {late_m}"
            );
        }
    }
}

#[rstest]
#[case(100.5, 1)]
#[case(99.5, 0)]
fn a_round_is_spent_at_its_range(#[case] range_m: f32, #[case] expected: usize) {
    let wall = block([-9.0, -9.0, 106.0], [9.0, 9.0, 120.0]);
    let mut world = start(scenario([spawn(&rifle(900.0, range_m), [0.0; 3], 0.0)], [wall]));
    assert_eq!(hits(&mut world, 8).len(), expected);
    assert_eq!(world.rounds(), []);
}

#[test]
fn guns_fire_as_they_reload_and_are_lost_with_their_parts() {
    let mut world = start(scenario([spawn(&dart(), [0.0; 3], 200.0)], []));
    world.step(&[steer(0, Controls { throttle: 100, ..FIRE })]);
    let [left, right] = world.rounds()[..] else { panic!("both guns must fire") };
    assert!(left.position.abs_diff_eq(DVec3::new(1.5, 0.0, 1.0 + 1100.0 / 60.0), 1e-9));
    assert_eq!((right.shooter, right.velocity_m_s), (0, DVec3::Z * 1100.0));
    world.step(&[damage(0, LEFT_WING, 30.0)]);
    assert_eq!(run(&mut world, 79), [Event::Fired { ship: 0, gun: 1 }; 10]);
}

#[test]
fn debris_is_hit_where_its_part_no_longer_is() {
    let mut world = start(scenario([spawn(&dart(), [0.0; 3], 0.0)], []));
    let test = |world: &World, x| {
        let hit = world.hit_test(9, DVec3::new(x, 5.0, 0.0), DVec3::new(x, -0.3, 0.0));
        hit.map(|it| it.struck)
    };
    assert_eq!(test(&world, 5.0), Some(Struck::Part { ship: 0, part: LEFT_WING }));
    assert_eq!(test(&world, f64::NAN), None);
    world.step(&[damage(0, LEFT_WING, 30.0)]);
    assert_eq!(test(&world, 5.0), Some(Struck::Debris));
    run(&mut world, 120);
    assert_eq!(test(&world, 5.0), None);
}

#[test]
fn the_hull_of_points_on_a_sphere_is_just_inside_it() {
    let mut chance = Chance::new(3);
    let corners: Vec<DVec3> = (0..2000).map(|_| chance.direction() * 10.0).collect();
    let world = start(scenario([], [corners]));
    for _ in 0..200 {
        let hit = world.hit_test(0, chance.direction() * 50.0, chance.direction() * 5.0).unwrap();
        assert!((9.8..=10.0).contains(&hit.point.length()), "{}", hit.point.length());
    }
}
