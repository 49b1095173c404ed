//! Balls in the air before a painted booth. Nearly all of it is sharp and still, so that each blur has
//! an edge for the lens's tiles to find; and some of it is as near and as fast as the shaders allow.
//!
//! Like `glassworks`, it is here because `twinpass mutants` could alter that code unnoticed without it.

use glam::{DAffine3, DVec3, dvec3};
use twinpass_frame::{Burns, Material, Motif};
use twinpass_scene::convex::Convex;
use twinpass_scene::post::{DepthOfField, MotionBlur, Post, Preset, Quality};
use twinpass_scene::{Camera, Object, Scene};
use twinpass_studio::light;

use crate::kit::{object, plain, solids};
use crate::patterns::{stood, two_tone};

const EYE: DVec3 = dvec3(0.0, 1.2, 4.0);
const COLOURS: [u32; 5] = [0xe04030, 0xf0c030, 0x3080e0, 0x40b060, 0xf08030];

/// Each ball's place, and how far it has come in the last tick.
const BALLS: [([f64; 3], [f64; 3]); 10] = [
    ([-1.5, 0.7, 0.1], [0.0, 0.2, 0.0]),
    ([-1.1, 1.5, 0.1], [0.12, 0.12, 0.0]),
    ([-0.3, 1.95, 0.1], [0.25, 0.0, 0.0]),
    ([0.5, 1.7, 0.1], [0.06, -0.3, 0.0]),
    ([0.95, 0.9, 0.1], [0.0, -0.012, 0.0]),
    ([0.2, 0.5, 0.1], [0.0069, 0.0, 0.0]),
    ([-0.6, 0.45, 0.1], [-0.03, 0.004, 0.0]),
    // These cross more pixels than a velocity can hold, and the last has come from behind the camera.
    ([-0.5, 1.2, 0.1], [60.0, -45.0, 0.0]),
    ([0.1, 1.15, 0.1], [-60.0, 45.0, 0.0]),
    ([1.5, 0.4, 0.1], [1.0, 0.0, -6.0]),
];

/// Each mote's direction across and up, and its distance from the camera.
const MOTES: [[f64; 3]; 5] = [
    [-0.47, 0.2, 0.25],
    [0.36, 0.17, 0.45],
    [0.47, -0.05, 0.53],
    [-0.44, -0.22, 0.8],
    [0.2, -0.24, 1.4],
];

pub fn scene() -> Scene {
    let mut scene = booth();
    for (number, (place, travel)) in BALLS.into_iter().enumerate() {
        let [now, then] = [DVec3::from(place), DVec3::from(place) - DVec3::from(travel)]
            .map(DAffine3::from_translation);
        scene.past.objects.insert(scene.objects.len(), then);
        let burns = Burns { soot: 0.005, ..Burns::default() };
        scene.objects.push(object(
            solids::sphere(0.09, 12),
            Material { burns, ..plain(COLOURS[number % 5], 0.0, 0.35) },
            now,
        ));
    }
    scene.objects.extend(MOTES.map(|[across, up, distance_m]| {
        let place = DAffine3::from_translation(EYE + dvec3(across, up, -1.0) * distance_m);
        object(
            solids::sphere(0.012 * distance_m as f32, 6),
            Material { emission: [6.0, 4.5, 2.0], ..plain(0, 0.0, 1.0) },
            place,
        )
    }));
    let glass = Material { blended: true, base_colour: [0.3, 0.7, 0.8, 0.3], ..plain(0, 0.0, 0.1) };
    scene.objects.push(block([0.5, 0.6, 0.02], glass, [-1.1, 0.3, 0.25]));
    // Above and beside all the probes.
    scene.objects.push(block([0.5, 0.3, 0.3], plain(0xe8e0d0, 0.0, 0.8), [1.95, 2.25, 0.0]));
    scene
}

fn block(size: [f32; 3], material: Material, position: [f64; 3]) -> Object {
    stood(Convex::cuboid(size.into()), material, position, 0.0)
}

fn booth() -> Scene {
    let lens = DepthOfField { focus_m: Some(3.95), ..DepthOfField::default() };
    let mut scene = Scene {
        objects: vec![
            block(
                [4.0, 2.15, 0.1],
                two_tone([0xe8dcc0, 0xb03838], 0.8, Motif::Stripes, 0.3),
                [-0.5, 1.075, -0.1],
            ),
            block(
                [4.0, 0.2, 0.6],
                two_tone([0x9a6a3c, 0x6c4424], 0.6, Motif::Strata, 0.03),
                [-0.5, 0.0, 0.1],
            ),
        ],
        cameras: vec![Camera::looking_at(EYE, EYE - DVec3::Z * 4.0, 35.0)],
        post: Post {
            quality: Quality::High,
            depth_of_field: Some(lens),
            motion_blur: Some(MotionBlur { shutter_deg: 360.0 }),
            exposure: None,
            ..Preset::Campaign.into()
        },
        ..Scene::default()
    };
    let options = light::Options {
        side: 64,
        rays: 16,
        probe_spacing_m: Some(0.5),
        sun_map_side: 64,
        ..Default::default()
    };
    let baking = light::bake(&scene, &options).expect("the booth is within limits");
    baking.apply(&mut scene).expect("it is the booth's own");
    scene
}
