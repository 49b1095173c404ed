//! Scenarios that can't be played are refused, by element.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};
use rstest::rstest;
use twinpass_scene::convex::Convex;
use twinpass_scene::ship::Ship;
use twinpass_world::{
    CameraKey, CameraPath, Capture, Chance, Element, Order, Pilot, Scenario, World, limits,
};

use crate::support::*;

type Edit = fn(&mut Scenario);

fn filmed() -> Scenario {
    let key = |tick| CameraKey {
        tick,
        position: DVec3::ONE,
        target: DVec3::ZERO,
        field_of_view_deg: 40.0,
    };
    let order = |tick| Order { tick, input: damage(1, FIN, tick as f32) };
    Scenario {
        orders: vec![order(1), order(3), order(3)],
        cameras: vec![CameraPath { keys: vec![key(0), key(9)], follows: Some(1) }],
        captures: vec![Capture { tick: 5, camera: 0 }],
        ..Scenario::clone(&skirmish(2, 1))
    }
}

fn second(scenario: &mut Scenario) -> &mut Ship {
    Arc::make_mut(&mut scenario.ships[1].ship)
}

#[rstest]
#[case(|it: &mut Scenario| it.gravity_m_s2.x = f64::NAN, Element::Scenario, "gravity")]
#[case(|it: &mut Scenario| it.arena.radius_m = 0.0, Element::Scenario, "radius")]
#[case(|it: &mut Scenario| it.ships = vec![it.ships[0].clone(); limits::SHIPS + 1], Element::Scenario, "limit is 1024")]
#[case(|it: &mut Scenario| it.ships[1].name = it.ships[0].name.clone(), Element::Ship(1), "rename")]
#[case(|it: &mut Scenario| it.ships[1].position.y = f64::INFINITY, Element::Ship(1), "position")]
#[case(|it: &mut Scenario| it.ships[1].rotation = DQuat::NAN, Element::Ship(1), "rotation")]
#[case(|it: &mut Scenario| it.ships[1].pilot = Pilot::Patrol(vec![]), Element::Ship(1), "patrol")]
#[case(|it: &mut Scenario| second(it).parts.clear(), Element::Ship(1), "at least one part")]
#[case(|it: &mut Scenario| second(it).parts[1].parent = Some(3), Element::Ship(1), "earlier")]
#[case(|it: &mut Scenario| second(it).parts[FIN].hull.truncate(4), Element::Ship(1), "\"fin\" has no volume")]
#[case(|it: &mut Scenario| second(it).parts[FIN].mass_kg = 0.0, Element::Ship(1), "mass")]
#[case(|it: &mut Scenario| second(it).parts[FIN].health = 0.0, Element::Ship(1), "health")]
#[case(|it: &mut Scenario| second(it).engines[0].part = 6, Element::Ship(1), "no part 6")]
#[case(|it: &mut Scenario| second(it).guns[0].reload_ticks = 0, Element::Ship(1), "reload")]
#[case(|it: &mut Scenario| second(it).handling.top_speed_m_s = 0.0, Element::Ship(1), "top speed")]
#[case(|it: &mut Scenario| it.obstacles[2].clear(), Element::Obstacle(2), "no volume")]
#[case(|it: &mut Scenario| it.obstacles[2].fill(DVec3::ONE), Element::Obstacle(2), "no volume")]
#[case(|it: &mut Scenario| it.obstacles[2][5].z = f64::NAN, Element::Obstacle(2), "corner")]
#[case(|it: &mut Scenario| it.orders[0].tick = 0, Element::Order(0), "at least 1")]
#[case(|it: &mut Scenario| it.orders[2].tick = 2, Element::Order(2), "at least 3")]
#[case(|it: &mut Scenario| it.orders[1].input.ship = 2, Element::Order(1), "no ship 2")]
#[case(|it: &mut Scenario| it.cameras[0].keys.reverse(), Element::Camera(0), "rise")]
#[case(|it: &mut Scenario| it.cameras[0].keys[1].target = DVec3::ONE, Element::Camera(0), "apart")]
#[case(|it: &mut Scenario| it.captures[0].camera = 1, Element::Capture(0), "no camera 1")]
fn a_flaw_is_named(#[case] edit: Edit, #[case] element: Element, #[case] words: &str) {
    let mut scenario = filmed();
    edit(&mut scenario);
    let invalid = scenario.check().unwrap_err();
    assert!(invalid.element == element && invalid.problem.contains(words), "{invalid}");
    assert_eq!(World::new(&Arc::new(scenario)).unwrap_err(), invalid);
}

#[rstest]
#[case::seed(|it: &mut Scenario| it.seed += 1, false)]
#[case::cameras(|it: &mut Scenario| it.cameras.clear(), false)]
#[case::name(|it: &mut Scenario| second(it).name.clear(), false)]
#[case::hull(|it: &mut Scenario| second(it).parts[FIN].hull[0].x += 1e-3, true)]
#[case::handling(|it: &mut Scenario| second(it).handling.friction += 0.1, true)]
#[case::obstacle(|it: &mut Scenario| it.obstacles[3][0].x += 1e-9, true)]
#[case::order(|it: &mut Scenario| it.orders[2].tick += 1, true)]
fn the_fingerprint_is_of_what_the_simulation_reads(#[case] edit: Edit, #[case] is_read: bool) {
    let mut scenario = filmed();
    edit(&mut scenario);
    assert_eq!(scenario.fingerprint() != filmed().fingerprint(), is_read);
}

#[test]
fn an_order_acts_in_the_step_that_ends_at_its_tick() {
    let mut world = start(filmed());
    let health = [(); 4].map(|()| {
        world.play();
        world.ship(1).parts[FIN].health
    });
    assert_eq!(health, [9.0, 9.0, 3.0, 3.0]);
}

/// Each value at one end of its range or the other, with the ships starting inside each other and
/// inside an obstacle.
#[test]
fn whatever_passes_the_check_can_be_played() {
    let mut chance = Chance::new(6);
    for _ in 0..40 {
        let mut either = |low: f32, high: f32| if chance.one_in(2) { low } else { high };
        let mut scenario = Scenario::clone(&skirmish(3, 1));
        scenario.gravity_m_s2.y = either(0.0, -1e3).into();
        for spawn in &mut scenario.ships {
            (spawn.position, spawn.respawn_ticks) =
                (DVec3::Y * f64::from(either(-5.0, 30.0)), Some(0));
            spawn.speed_m_s = either(0.0, 1e4).into();
            let Ship { parts, guns, handling, .. } = Arc::make_mut(&mut spawn.ship);
            let scale = either(1e-3, 1e3);
            for part in parts {
                part.hull.iter_mut().for_each(|it| *it *= scale);
                (part.mass_kg, part.health) = (either(2e-6, 9e12), either(1e-30, 1e30));
            }
            (guns[0].speed_m_s, guns[0].range_m) = (either(2e-3, 1e9), either(0.0, 1e30));
            handling.top_speed_m_s = either(2e-3, 1e4);
            handling.acceleration_m_s2 = either(0.0, 1e6);
            handling.turn_deg_s = [either(0.0, 3600.0); 3];
            (handling.response_s, handling.grip_per_s) = (either(0.0, 1e3), either(0.0, 1e3));
            handling.friction = either(0.0, 100.0);
        }
        run(&mut start(scenario), 40);
    }
}

/// Rows of points in one plane or on one line, and repeats, are what trip a hull up.
#[test]
fn awkward_obstacles_are_taken_and_hold_their_corners() {
    let mut chance = Chance::new(8);
    let lattice =
        (0..128).map(|it| DVec3::new((it % 4).into(), (it / 4 % 4).into(), (it / 16 % 4).into()));
    let shapes = [
        Convex::cylinder(1.0, 2.0),
        Convex::cone(1.0, 2.0),
        Convex::sphere(1.0),
        Convex::wedge(Vec3::ONE),
    ];
    let shapes = shapes.map(|it| Vec::from_iter(it.corners.iter().map(|it| it.as_dvec3())));
    for shape in shapes.into_iter().chain([lattice.collect()]) {
        for trial in 0..40 {
            let scale =
                DVec3::from_array([(); 3].map(|()| libm::pow(10.0, chance.within(-1.0..3.0))));
            let turn = DQuat::from_scaled_axis(chance.direction() * f64::from(trial % 4));
            let corners = Vec::from_iter(shape.iter().map(|&it| turn * (it * scale) + 500.0));
            let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
            let world = start(scenario([], [corners.clone()]));
            let is_inside = |point| world.hit_test(0, point, point).is_some();
            let furthest = corners.iter().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
            assert!(
                corners.iter().step_by(7).all(|&it| is_inside(middle.lerp(it, 0.999))),
                "{trial}"
            );
            assert!(!is_inside(middle.lerp(*furthest, 1.01)), "{trial}");
        }
    }
}
