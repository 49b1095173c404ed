//! A test range with no textures: each convex shape, each motif, and each kind of burn.

use glam::{Vec3, dvec3, vec3};
use twinpass_frame::{Burns, Material, Motif, Pattern};
use twinpass_scene::convex::Convex;
use twinpass_scene::{Camera, Daylight, Object, Scene, Shadows};

use crate::kit::noise::hash;
use crate::kit::{object, plain, pose, rgb};

pub fn scene() -> Scene {
    Scene {
        objects: [land(), exhibits(), wreckage()].concat(),
        cameras: vec![Camera::looking_at(dvec3(2.0, 3.4, 13.0), dvec3(0.0, 1.9, 0.0), 42.0)],
        daylight: Daylight {
            sun_direction: dvec3(-0.62, 0.56, 0.55),
            sun_colour: [4.4, 3.7, 2.9],
            ground_colour: [0.3, 0.22, 0.15],
            ..Daylight::default()
        },
        shadows: Some(Shadows { cascades: 1, reach_m: 32.0, side: 1024, ..Shadows::default() }),
        ..Scene::default()
    }
}

/// A dielectric of two colours, the second laid in a motif.
pub fn two_tone([first, second]: [u32; 2], roughness: f32, motif: Motif, size_m: f32) -> Material {
    let pattern = Pattern { motif, size_m, colour: rgb(second).into(), roughness: 0.9 };
    Material { pattern: Some(pattern), ..plain(first, 0.0, roughness) }
}

/// A rough lump of about this half size, different for each seed.
pub fn boulder(half_size: Vec3, seed: i32) -> Convex {
    let point = |number: i32| {
        let chance = [0, 1, 2].map(|axis| hash(3 * number + axis, seed) * 2.0 - 1.0);
        Vec3::from(chance).normalize_or_zero() * half_size
    };
    Convex::hull(&Vec::from_iter((0..40).map(point))).expect("a boulder has a volume")
}

/// A shape with its middle at `position`, turned about Y.
pub fn stood(shape: Convex, material: Material, position: [f64; 3], yaw_deg: f64) -> Object {
    object(shape.mesh, material, pose(position, [yaw_deg, 0.0, 0.0]))
}

/// The runway goes on to the horizon, where its squares must blur and not shimmer.
fn land() -> Vec<Object> {
    let sand = two_tone([0xd0a874, 0xb08450], 1.0, Motif::Noise, 3.0);
    let paving = two_tone([0xb4b0a8, 0x4c4844], 0.8, Motif::Grid, 1.5);
    let runway = two_tone([0xe4e0d8, 0x383c44], 0.6, Motif::Checker, 1.0);
    let mut objects = vec![
        stood(Convex::cuboid(vec3(900.0, 1.0, 900.0)), sand, [0.0, -0.7, -400.0], 0.0),
        stood(Convex::cuboid(vec3(21.0, 0.4, 15.0)), paving, [0.0, -0.2, 2.5], 0.0),
        stood(Convex::cuboid(vec3(6.0, 0.3, 400.0)), runway, [1.0, -0.2, -205.0], 0.0),
    ];
    let crags =
        [(-42.0, -75.0, 17.0), (-80.0, -130.0, 30.0), (40.0, -110.0, 22.0), (62.0, -90.0, 9.0)];
    for ((x, z, size_m), seed) in crags.into_iter().zip(1..) {
        let rock = two_tone([0xd8a070, 0x8c4428], 1.0, Motif::Strata, 1.8);
        objects.push(stood(boulder(vec3(1.2, 1.0, 1.0) * size_m, seed), rock, [x, 1.0, z], 0.0));
    }
    objects
}

fn exhibits() -> Vec<Object> {
    let bricks = two_tone([0xa84c34, 0xd8d0c0], 0.85, Motif::Bricks, 0.7);
    let hazard = two_tone([0xf0b818, 0x242424], 0.5, Motif::Stripes, 0.3);
    let bollard = two_tone([0xf05818, 0xf0ece4], 0.4, Motif::Stripes, 0.2);
    let bronze = Material { metal: 0.7, ..two_tone([0xd89858, 0x389c88], 0.3, Motif::Noise, 0.5) };
    let mut glass =
        Material { blended: true, ..two_tone([0x68c8e8, 0x102030], 0.2, Motif::Grid, 0.5) };
    glass.base_colour[3] = 0.55;
    vec![
        stood(Convex::cuboid(vec3(5.6, 3.5, 0.7)), bricks.clone(), [-4.6, 1.75, -3.0], 14.0),
        stood(Convex::cylinder(1.2, 5.6), bricks, [-7.6, 2.8, -2.2], 0.0),
        stood(Convex::wedge(vec3(2.2, 1.2, 3.0)), hazard, [-3.6, 0.6, 3.6], 58.0),
        stood(Convex::cone(0.45, 1.2), bollard, [-0.6, 0.6, 5.4], 0.0),
        stood(Convex::sphere(1.2), bronze, [-1.9, 1.2, 0.0], 0.0),
        stood(Convex::cuboid(Vec3::splat(1.4)), glass, [1.2, 0.72, 2.6], 28.0),
    ]
}

/// A tank that still glows, a cold one under soot, and a striped crate with both.
fn wreckage() -> Vec<Object> {
    let scorches = [[0.0, 0.2, 1.1, 1.7], [-1.0, -1.1, 0.5, 0.9], [0.0; 4], [0.3, 1.6, 0.6, 0.8]];
    let hot =
        Material { burns: Burns { scorches, embers: 1.0, soot: 0.0 }, ..plain(0xe0e4e8, 0.2, 0.4) };
    let cold =
        Material { burns: Burns { soot: 0.6, ..Burns::default() }, ..plain(0xe0e4e8, 0.2, 0.4) };
    let scorches = [[0.6, 0.6, 0.6, 1.2], [0.0; 4], [0.0; 4], [0.0; 4]];
    let both = Material {
        burns: Burns { scorches, embers: 0.3, soot: 0.15 },
        ..two_tone([0x3868b8, 0xe8e4dc], 0.5, Motif::Checker, 0.35)
    };
    vec![
        stood(Convex::cylinder(1.2, 3.4), hot, [4.7, 1.7, 0.6], -12.0),
        stood(Convex::cylinder(1.2, 4.4), cold, [7.0, 2.2, -2.4], 0.0),
        stood(Convex::cuboid(Vec3::splat(1.4)), both, [4.3, 0.7, 4.4], -50.0),
    ]
}
