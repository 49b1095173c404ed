//! A glassblower's bench, with what ordinary scenes never ask of the shaders: inputs beyond their
//! ranges, light at its caps, and values that lie exactly on a comparison's edge.
//!
//! Each exhibit is here because `twinpass mutants` could alter its code unnoticed without it.

mod canes;
mod wares;

use std::sync::Arc;

use glam::{Vec3, dvec3, vec3};
use twinpass_frame::{Material, Motif};
use twinpass_scene::convex::Convex;
use twinpass_scene::light::{Function, Light};
use twinpass_scene::{Camera, Daylight, Object, Scene, Shadows, Wind};

use crate::kit::{plain, rgb};
use crate::lights::slides;
use crate::patterns::{stood, two_tone};

pub fn scene() -> Scene {
    Scene {
        objects: [furniture(), wares::all(), vec![canes::swaying()]].concat(),
        figures: vec![canes::drop()],
        crowds: canes::baked(),
        wind: Wind { velocity_m_s: dvec3(1.0, 0.0, 0.4) },
        cameras: vec![Camera::looking_at(dvec3(0.45, 0.75, 2.5), dvec3(0.0, 0.42, 0.0), 34.0)],
        daylight: Daylight {
            // With no part along X, it grazes the end wall at a cosine of exactly zero.
            sun_direction: dvec3(0.0, 0.62, 0.78),
            sun_colour: [2.6, 2.1, 1.5],
            ..Daylight::default()
        },
        shadows: Some(Shadows { cascades: 1, reach_m: 6.0, side: 512, ..Shadows::default() }),
        lights: lights(),
        slides: Some(Arc::new(slides::all())),
        ..Scene::default()
    }
}

/// The bench's top is at a height of 0, and the shelf's at [`wares::SHELF_M`].
fn furniture() -> Vec<Object> {
    let block = |size: [f32; 3], material: Material, position| {
        stood(Convex::cuboid(Vec3::from(size)), material, position, 0.0)
    };
    // Its squares are so large that their edges are drawn as sharp as any can be.
    let panelling = two_tone([0x4c5c68, 0x74848c], 0.9, Motif::Checker, 120.0);
    let wood = two_tone([0x9a6a3c, 0x6c4424], 0.6, Motif::Strata, 0.03);
    vec![
        block([3.0, 0.1, 1.1], plain(0x8c8a84, 0.0, 0.5), [0.2, -0.05, 0.05]),
        block([3.0, 0.04, 0.26], wood, [0.2, wares::SHELF_M - 0.02, -0.37]),
        block([3.0, 1.1, 0.1], panelling, [0.2, 0.4, -0.55]),
        block([0.1, 1.1, 1.2], plain(0xb0a48c, 0.0, 0.8), [-1.35, 0.4, 0.0]),
        stood(Convex::cylinder(0.09, 0.06), plain(0x303034, 0.0, 0.7), [0.72, 0.03, 0.38], 0.0),
        stood(
            Convex::cuboid(vec3(0.2, 0.02, 0.14)),
            plain(0x404044, 1.0, 0.5),
            [0.3, 0.01, 0.44],
            20.0,
        ),
    ]
}

fn lights() -> Vec<Light> {
    let point = |position, hex, intensity| Light::point(position, rgb(hex).into(), intensity);
    vec![
        // A spark, nearer to the bench than the distance at which a light stops growing brighter.
        Light { range_m: Some(0.1), ..point(dvec3(-0.25, 0.004, 0.48), 0xffa040, 0.002) },
        // A torch's flame on the marver, brighter than a pixel can hold.
        Light { range_m: Some(0.4), ..point(dvec3(0.3, 0.2, 0.44), 0x80b0ff, 4e5) }
            .aimed(dvec3(0.3, 0.0, 0.44), [2.0, 6.0]),
        // The furnace. Its slide lies both before and behind it.
        Light {
            range_m: Some(1.3),
            threshold: 0.05,
            function: Some(Function { repeats: 1.5, ..Function::still(slides::RIPPLES.first) }),
            ..point(dvec3(-0.85, 0.4, 0.25), 0xff9040, 0.5)
        },
    ]
}
