//! Flight, against closed forms.

use glam::DVec3;
use rstest::rstest;
use twinpass_world::{Controls, Input, TICK_S, World};

use crate::support::*;

const FULL: Controls = Controls { throttle: 100, pitch: 0, yaw: 0, roll: 0, fire: false };

fn flown(speed_m_s: f64, controls: Controls, ticks: u64) -> World {
    let mut world = start(scenario([spawn(&dart(), [0.0; 3], speed_m_s)], []));
    world.step(&[steer(0, controls)]);
    run(&mut world, ticks - 1);
    world
}

#[test]
fn a_ship_holds_its_speed_and_course_until_it_is_steered() {
    let mut world = start(scenario([spawn(&dart(), [1.0, 2.0, 3.0], 73.3)], []));
    run(&mut world, 600);
    let position = world.ship(0).world_from_ship.translation;
    assert!(position.abs_diff_eq(DVec3::new(1.0, 2.0, 736.0), 1e-9), "{position}");
    assert_eq!(world.ship(0).controls.throttle, 37);
}

#[rstest]
fn speed_rises_towards_the_top_speed(#[values(1, 60, 150, 1800)] ticks: u64) {
    let expected_m_s = 200.0 * (1.0 - libm::exp(-80.0 / 200.0 * ticks as f64 * TICK_S));
    let velocity_m_s = flown(0.0, FULL, ticks).ship(0).velocity_m_s;
    assert!(velocity_m_s.abs_diff_eq(DVec3::Z * expected_m_s, 1e-9), "{velocity_m_s}");
}

#[test]
fn half_the_engines_give_half_the_thrust() {
    let mut world = flown(200.0, FULL, 1);
    world.step(&[damage(0, LEFT_ENGINE, 20.0)]);
    run(&mut world, 1800);
    assert!((world.ship(0).velocity_m_s.length() - 100.0).abs() < 0.01);
}

#[rstest]
#[case::pitch_lifts_the_nose(Controls { pitch: 100, ..FULL }, DVec3::Z, DVec3::Y, 45.0)]
#[case::yaw_swings_it_right(Controls { yaw: 100, ..FULL }, DVec3::Z, DVec3::NEG_X, 25.0)]
#[case::roll_drops_the_right_wing(Controls { roll: 50, ..FULL }, DVec3::NEG_X, DVec3::NEG_Y, 60.0)]
fn a_turn_settles_at_its_rate(
    #[case] controls: Controls,
    #[case] axis: DVec3,
    #[case] towards: DVec3,
    #[case] rate_deg_s: f64,
) {
    let turned = flown(200.0, controls, 120).ship(0).world_from_ship.transform_vector3(axis);
    let angle_deg = libm::atan2(turned.dot(towards), turned.dot(axis)).to_degrees();
    let expected_deg = rate_deg_s * (2.0 - 0.3 * (1.0 - libm::exp(-2.0 / 0.3)));
    assert!(
        (angle_deg - expected_deg).abs() < rate_deg_s * TICK_S,
        "{angle_deg} for {expected_deg}"
    );
}

#[test]
fn a_steady_turn_drifts_by_what_grip_and_drag_allow() {
    let ship = flown(200.0, Controls { yaw: 100, ..FULL }, 900).ship(0);
    let nose = ship.world_from_ship.transform_vector3(DVec3::Z);
    // The velocity turns as fast as the nose does: rate = (grip + drag) · sin(drift), nearly.
    let expected_rad = libm::asin(25f64.to_radians() / (2.0 + 0.4));
    let drift_rad = ship.velocity_m_s.angle_between(nose);
    assert!((drift_rad / expected_rad - 1.0).abs() < 0.04, "{drift_rad} for {expected_rad}");
}

#[rstest]
#[case::no_such_ship(steer(1, FULL))]
#[case::throttle_out_of_range(steer(0, Controls { throttle: 101, ..FULL }))]
#[case::stick_out_of_range(steer(0, Controls { roll: i8::MIN, ..FULL }))]
#[case::no_such_part(damage(0, 6, 1.0))]
#[case::healing(damage(0, FIN, -1.0))]
#[case::not_a_number(damage(0, FIN, f32::NAN))]
fn a_bad_input_is_ignored(#[case] input: Input) {
    let mut world = start(scenario([spawn(&dart(), [0.0; 3], 50.0)], []));
    let mut without = world.clone();
    world.step(&[input]);
    without.step(&[]);
    assert_eq!(world.hash(), without.hash());
}
