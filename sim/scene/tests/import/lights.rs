//! `KHR_lights_punctual`.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;
use serde_json::json;
use twinpass_scene::light::Shape;
use twinpass_scene::{Daylight, Moment, Scene};

use crate::model::*;

/// Takes −Z to −Y.
const DOWNWARDS: [f64; 4] = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];

#[test]
fn a_spot_is_placed_by_its_node_and_keeps_its_numbers() {
    let spot = json!({"innerConeAngle": 0.25, "outerConeAngle": 0.5});
    let light =
        json!({"type": "spot", "color": [1, 0.5, 0], "intensity": 12, "range": 7, "spot": spot});
    let model = Model::triangle().lit(light).set("/nodes/1/rotation", DOWNWARDS);
    let [light] = model.set("/nodes/1/scale", [3; 3]).import().scene.lights[..] else {
        panic!("not one")
    };
    assert_eq!(light.shape, Shape::Spot { inner_rad: 0.25, outer_rad: 0.5 });
    assert_eq!((light.colour, light.intensity, light.range_m), ([1.0, 0.5, 0.0], 12.0, Some(7.0)));
    assert_eq!(light.position, DVec3::Z * 2.0);
    assert!(light.axes()[2].abs_diff_eq(DVec3::NEG_Y, 1e-12));
}

#[test]
fn lights_in_any_unit_show_against_a_dimmed_sky() {
    // The metered corner is √5 m from the light.
    for (intensity, expected) in [(1e-6, 5.0), (20.0, 20.0), (54_000.0, 40.0)] {
        let light = json!({"type": "point", "intensity": intensity});
        let model = Model::of(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]]).lit(light);
        let Scene { lights, daylight, .. } = model.import().scene;
        assert_near(&[lights[0].intensity], &[expected]);
        assert!(daylight.sun_colour[0] < Daylight::default().sun_colour[0] / 2.0);
    }
    assert_eq!(Model::triangle().import().scene.daylight, Daylight::default());
}

#[test]
fn a_directional_light_is_the_sun_unless_it_moves() {
    let light = json!({"type": "directional", "color": [0, 0.5, 1], "intensity": 2});
    let model = Model::triangle().lit(light).set("/nodes/1/rotation", DOWNWARDS);
    let Scene { lights, daylight, .. } = model.import().scene;
    assert!(lights.is_empty() && daylight.sun_direction.abs_diff_eq(DVec3::Y, 1e-12));
    assert_eq!(daylight.sun_colour, [0.0, 1.0, 2.0]);

    let model = model.animated(1, "rotation", "STEP", &[0.0], F32, &[[0.0f32, 1.0, 0.0, 0.0]]);
    let carried = model.import().scene.figures[0].pose(&Moment::default()).lights[0];
    assert_eq!((carried.shape, carried.axes()[2]), (Shape::Directional, DVec3::Z));
}
