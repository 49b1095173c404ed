//! Parts that come off, debris, wrecks and respawns.

use glam::{DQuat, DVec3};
use rstest::rstest;
use twinpass_world::{Controls, DEBRIS_TICKS, Event, Scenario, Spawn, World};

use crate::support::*;

/// Level ground of strips this wide. Scrap on a seam takes another path than scrap on one face.
fn ground(strip_m: f64) -> Vec<Vec<DVec3>> {
    let edges = (0..(600.0 / strip_m) as u32).map(|it| f64::from(it) * strip_m - 300.0);
    edges.map(|x| block([x, -1.0, -3e3], [x + strip_m, 0.0, 3e3])).collect()
}

/// A dart high up, in a climbing, rolling turn.
fn turning() -> World {
    let mut world = start(scenario([spawn(&dart(), [7.0, 500.0, 9.0], 150.0)], []));
    world.step(&[steer(0, Controls { throttle: 80, pitch: 60, yaw: -30, roll: 40, fire: false })]);
    run(&mut world, 40);
    world
}

#[test]
fn a_part_leaves_from_where_its_ship_is_with_all_that_hung_on_it() {
    let mut world = turning();
    world.step(&[damage(0, LEFT_WING, 29.0)]);
    assert_eq!((world.debris().len(), world.ship(0).burning_since), (0, None));

    world.step(&[damage(0, LEFT_WING, 1.0)]);
    let (ship, tick) = (world.ship(0), world.tick());
    let [debris] = &world.debris()[..] else { panic!("there must be one piece") };
    assert_eq!(
        (debris.ship, &debris.parts[..], debris.born_at),
        (0, &[LEFT_WING, LEFT_ENGINE][..], tick)
    );
    assert_eq!(debris.world_from_ship, ship.world_from_ship);
    let left = ship.world_from_ship.transform_vector3(DVec3::X);
    assert!((3.0..12.0).contains(&(debris.velocity_m_s - ship.velocity_m_s).dot(left)));
    assert_eq!(
        world.events(),
        [LEFT_WING, LEFT_ENGINE].map(|part| Event::PartLost { ship: 0, part })
    );
    let lost: Vec<_> = ship.parts.iter().map(|it| it.lost_at).collect();
    assert_eq!(lost, [None, Some(tick), None, Some(tick), None, None]);
    assert_eq!((ship.burning_since, ship.wrecked_at), (Some(tick), None));
}

#[rstest]
#[case::one_after_the_other(&[&[LEFT_ENGINE][..], &[LEFT_WING]], &[&[LEFT_ENGINE][..], &[LEFT_WING]])]
#[case::both_at_once(&[&[LEFT_ENGINE, LEFT_WING][..]], &[&[LEFT_WING, LEFT_ENGINE][..]])]
#[case::already_gone(&[&[LEFT_WING][..], &[LEFT_ENGINE, LEFT_WING]], &[&[LEFT_WING, LEFT_ENGINE][..]])]
fn a_part_leaves_only_once(#[case] destroyed: &[&[usize]], #[case] expected: &[&[usize]]) {
    let mut world = turning();
    for parts in destroyed {
        world.step(&Vec::from_iter(parts.iter().map(|&part| damage(0, part, 99.0))));
    }
    assert_eq!(Vec::from_iter(world.debris().into_iter().map(|it| it.parts)), expected);
}

#[test]
fn debris_falls_against_the_air_until_its_time_is_up() {
    let mut world = turning();
    world.step(&[damage(0, FIN, 10.0)]);
    let (thrown_m_s, terminal_m_s) = (world.debris()[0].velocity_m_s, DVec3::NEG_Y * 9.81 / 0.25);
    run(&mut world, 240);
    let expected_m_s = terminal_m_s + (thrown_m_s - terminal_m_s) * libm::exp(-0.25 * 4.0);
    assert!(world.debris()[0].velocity_m_s.abs_diff_eq(expected_m_s, 1e-9));
    run(&mut world, DEBRIS_TICKS - 241);
    assert_eq!(world.debris().len(), 1);
    run(&mut world, 1);
    assert_eq!(world.debris(), []);
}

#[rstest]
fn what_falls_comes_to_rest_on_its_hulls(
    #[values(1, 2, 3, 4)] seed: u64,
    #[values(600.0, 4.0)] strip_m: f64,
) {
    let ship = Spawn {
        rotation: DQuat::from_rotation_z(seed as f64),
        ..spawn(&dart(), [0.0, 40.0, 0.0], 120.0)
    };
    let mut world = start(Scenario { seed, ..scenario([ship], ground(strip_m)) });
    world.step(&[damage(0, LEFT_WING, 30.0), damage(0, FIN, 10.0), damage(0, BODY, 100.0)]);
    let events = run(&mut world, 1000);
    assert!(events.iter().any(|it| matches!(it, Event::Crash { point } if point.y.abs() < 0.5)));

    let wreck = world.ship(0);
    let kept = (0..6).filter(|&it| wreck.parts[it].lost_at.is_none()).collect();
    let pieces =
        world.debris().into_iter().map(|it| (it.world_from_ship, it.velocity_m_s, it.parts));
    for (place, velocity_m_s, parts) in
        pieces.chain([(wreck.world_from_ship, wreck.velocity_m_s, kept)])
    {
        let corners = parts.iter().flat_map(|&it| dart().parts[it].hull.clone());
        let heights = corners.map(|it| place.transform_point3(it.as_dvec3()).y);
        let touching = heights
            .inspect(|&y| assert!(y > -0.03, "{parts:?} sinks to {y}"))
            .filter(|&y| y < 0.06);
        assert!(touching.count() >= 3, "{parts:?} doesn't lie on a face");
        assert_eq!(velocity_m_s, DVec3::ZERO, "{parts:?}");
    }
}

#[rstest]
#[case(35.0, false)]
#[case(50.0, true)]
fn a_wreck_slides_only_down_a_slope_steeper_than_its_friction(
    #[case] slope_deg: f64,
    #[case] slides: bool,
) {
    let rotation = DQuat::from_rotation_x(slope_deg.to_radians());
    let slope =
        block([-3e3, -9.0, -3e3], [3e3, -1.2, 3e3]).iter().map(|&it| rotation * it).collect();
    let mut world = start(scenario([Spawn { rotation, ..spawn(&dart(), [0.0; 3], 0.0) }], [slope]));
    world.step(&[damage(0, BODY, 100.0)]);
    run(&mut world, 600);
    let ship = world.ship(0);
    assert_eq!(ship.world_from_ship.translation.length() > 3.0, slides, "{ship:?}");
}

#[test]
fn a_ship_knocks_anothers_debris_aside() {
    let ships = [spawn(&dart(), [0.0; 3], 0.0), spawn(&dart(), [6.0, 0.0, -14.0], 40.0)];
    let mut world = start(Scenario { gravity_m_s2: DVec3::ZERO, ..scenario(ships, []) });
    world.step(&[damage(0, LEFT_WING, 30.0)]);
    run(&mut world, 10);
    assert!(world.debris()[0].velocity_m_s.z > 10.0, "{}", world.debris()[0].velocity_m_s);
}

#[rstest]
#[case::half_its_health(&[(BODY, 50.0)], false)]
#[case::all_its_health(&[(BODY, 100.0)], true)]
#[case::one_engine(&[(LEFT_ENGINE, 20.0)], false)]
#[case::both_engines(&[(LEFT_ENGINE, 20.0), (RIGHT_WING, 30.0)], true)]
fn a_ship_burns_before_it_is_wrecked(#[case] blows: &[(usize, f32)], #[case] is_wrecked: bool) {
    let mut world = start(scenario([spawn(&dart(), [0.0; 3], 100.0)], []));
    world.step(&Vec::from_iter(blows.iter().map(|&(part, amount)| damage(0, part, amount))));
    assert_eq!(world.events().contains(&Event::Wrecked { ship: 0 }), is_wrecked);
    world.step(&[steer(0, Controls { throttle: 50, fire: true, ..Controls::default() })]);
    assert_eq!(world.rounds().is_empty(), is_wrecked);
    run(&mut world, 120);
    let ship = world.ship(0);
    assert_eq!((ship.burning_since, ship.wrecked_at), (Some(1), is_wrecked.then_some(1)));
    assert_eq!(ship.velocity_m_s.y < -10.0, is_wrecked);
}

#[test]
fn a_wreck_enters_again_whole_and_leaves_its_debris() {
    let ship = Spawn { respawn_ticks: Some(30), ..spawn(&dart(), [1.0, 2.0, 3.0], 100.0) };
    let mut world = start(scenario([ship], []));
    let whole = world.ship(0);
    world.step(&[damage(0, FIN, 10.0), damage(0, BODY, 100.0)]);
    assert_eq!(run(&mut world, 29), []);
    assert_eq!(run(&mut world, 1), [Event::Respawned { ship: 0 }]);
    assert_eq!(world.ship(0), whole);
    assert_eq!(world.debris()[0].parts, [FIN]);
}
