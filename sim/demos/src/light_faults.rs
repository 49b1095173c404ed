//! The smallest scenes that show the planted faults of lights. As they stand here, both are sound.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3, dvec3};
use twinpass_frame::Material;
use twinpass_scene::light::{Function, Light, Shape};
use twinpass_scene::{Camera, Daylight, Scene};

use crate::kit::noise::hash;
use crate::kit::{object, plain, pose, rgb, solids};
use crate::lights::{NIGHT, slides};

/// A corner of a room, with a light of every kind. The first camera is inside two lights, one of
/// them behind it. The second is beside those, and the split screen looks from behind a spot.
pub fn lamp_room() -> Scene {
    let wall = |hex, place| object(solids::panel([8.0; 2], [1, 1]), plain(hex, 0.0, 0.55), place);
    let glass = Material { base_colour: [0.5, 0.8, 0.9, 0.4], blended: true, ..plain(0, 0.0, 0.2) };
    let sign = Material { unlit: true, ..plain(0x307050, 0.0, 1.0) };
    let objects = vec![
        wall(0xb0aaa0, pose([0.0; 3], [0.0, -90.0, 0.0])),
        wall(0xc8c0b8, pose([0.0, 0.0, -4.0], [0.0; 3])),
        object(solids::sphere(0.5, 12), plain(0xe0b060, 1.0, 0.35), at(-1.3, 0.5, -2.2)),
        object(solids::cube(0.6), glass, pose([1.5, 0.31, -1.4], [25.0, 0.0, 0.0])),
        object(solids::panel([0.6, 0.25], [1, 1]), sign, at(-2.2, 2.0, -3.9)),
    ];
    let point = |position, hex, intensity| Light::point(position, rgb(hex).into(), intensity);
    let spinning = Function { turns_per_s: 0.1, ..Function::still(slides::ROSE) };
    let drifting = Function { repeats: 0.3, scroll_per_s: [0.07, 0.02], ..slides::RIPPLES };
    let lights = vec![
        Light { range_m: Some(5.0), ..point(dvec3(0.6, 1.0, 3.3), 0xffb070, 12.0) },
        Light { range_m: Some(3.0), ..point(dvec3(-1.4, 0.7, 0.9), 0x70a0ff, 3.0) },
        Light { threshold: 0.05, ..point(dvec3(-2.0, 1.2, -3.4), 0xff70a0, 0.4) },
        Light {
            range_m: Some(1.6),
            function: Some(Function { repeats: 2.0, ..Function::still(slides::STARS) }),
            ..point(dvec3(2.4, 0.6, -3.3), 0xffffff, 2.5)
        },
        Light {
            function: Some(spinning),
            ..point(dvec3(0.4, 2.4, 0.5), 0xffffff, 50.0).aimed(dvec3(0.2, 1.5, -4.0), [11.0, 14.0])
        },
        point(dvec3(2.0, 2.2, -0.6), 0x90ff90, 9.0).aimed(dvec3(1.4, 0.0, -1.4), [8.0, 24.0]),
        Light {
            shape: Shape::Directional,
            forward: dvec3(0.3, -0.8, -0.5),
            function: Some(drifting),
            ..point(DVec3::ZERO, 0x6080ff, 0.5)
        },
    ];
    let [inside, beside, behind, above] = [
        ([0.0, 1.3, 2.6], [0.0, 0.4, -4.0]),
        ([-4.6, 1.1, 2.0], [-1.5, 0.3, -4.0]),
        ([0.5, 2.6, 1.2], [0.6, 0.9, -4.0]),
        ([4.0, 6.0, 7.0], [0.0, 0.0, -1.0]),
    ]
    .map(|(eye, target)| Camera::looking_at(eye.into(), target.into(), 55.0));
    Scene {
        objects,
        cameras: vec![inside, beside],
        splits: vec![vec![behind, above]],
        daylight: NIGHT,
        lights,
        slides: Some(Arc::new(slides::all())),
        ..Scene::default()
    }
}

/// Every light reaches every pixel of the wall, and gives about a 256th of what it gets.
pub fn lit_wall() -> Scene {
    let light = |number: i32| {
        let [x, y] = [number % 16, number / 16].map(|place| (f64::from(place) - 7.5) / 8.0);
        let colour = Vec3::from([0, 1, 2].map(|channel| 0.5 + 0.5 * hash(number, channel)));
        Light { threshold: 1e-4, ..Light::point(dvec3(x, y, 2.0), colour.into(), 0.04) }
    };
    let wall =
        object(solids::panel([1.8, 1.2], [1, 1]), plain(0xd0d0d0, 0.0, 0.8), at(0.0, 0.0, 0.0));
    Scene {
        objects: vec![wall],
        cameras: vec![Camera::looking_at(dvec3(0.5, 0.3, 3.6), DVec3::ZERO, 40.0)],
        daylight: Daylight { sun_colour: [0.0; 3], ..NIGHT },
        lights: (0..256).map(light).collect(),
        ..Scene::default()
    }
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(dvec3(x, y, z))
}
