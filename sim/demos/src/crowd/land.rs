//! The field and what lies round it: trampled grass, woods, and mountains.

use std::sync::Arc;

use glam::{DAffine3, DVec3, FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use twinpass_frame::{Material, Mesh, Slot};
use twinpass_scene::Object;

use super::castle::revolved;
use crate::kit::finish::{map, picture, srgb};
use crate::kit::mesh::{faceted, joined, tinted};
use crate::kit::noise::{cell, fractal, hash, noise, ramp};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, object, plain, pose, rgb};

/// The middle of the level ground, as x and z, and its radius.
const FIELD: Vec2 = vec2(0.0, -20.0);
const FIELD_M: f32 = 62.0;
/// How far the land reaches.
const HORIZON_M: f32 = 900.0;
/// The side of the square of turf that repeats.
const TURF_M: f32 = 5.0;
const TREES: i32 = 900;
const TUFTS: i32 = 1500;

pub fn objects() -> Vec<Object> {
    let scatter = |mesh: Mesh, places: Vec<DAffine3>| {
        let (mesh, material) = (Arc::new(mesh), Arc::new(plain(0xffffff, 0.0, 1.0)));
        places.into_iter().map(move |place| Object::new(mesh.clone(), material.clone(), place))
    };
    let ground = object(ground(), turf(), DAffine3::IDENTITY);
    [ground].into_iter().chain(scatter(fir(), woods())).chain(scatter(tuft(), meadow())).collect()
}

fn height_m(at: Vec2) -> f32 {
    let distance_m = at.distance(FIELD);
    let hills_m = ramp(FIELD_M, 200.0, distance_m) * 30.0 * fractal(at / 110.0, 3);
    let ridges = 1.0 - (2.0 * fractal(at / 260.0 + 3.0, 5) - 1.0).abs();
    hills_m + ramp(280.0, 700.0, distance_m) * 135.0 * ridges * ridges * ridges
}

/// How much of the grass is trodden into earth.
fn wear(at: Vec2) -> f32 {
    let strip = ramp(13.0, 0.0, at.x.abs()) * ramp(-75.0, -55.0, at.y) * ramp(44.0, 24.0, at.y);
    ramp(0.62, 0.92, fractal(at / 3.5, 3) + 0.44 * strip) * ramp(90.0, 60.0, at.distance(FIELD))
}

fn ground() -> Mesh {
    // Quads are half a metre across before the cameras, and grow with the distance from there.
    let spread = |share: f32| {
        let it = 2.0 * share - 1.0;
        it * (36.0 + (HORIZON_M - 36.0) * it * it * it * it)
    };
    let sheet = Sheet::from_fn([150; 2], |u, v| {
        let at = vec2(spread(u), spread(v) + 12.0);
        vec3(at.x, height_m(at), at.y)
    });
    let mut mesh = tinted(sheet.mesh(), |position, normal| {
        let at = position.xz();
        let grass = rgb(0x587c34).lerp(rgb(0x929c48), ramp(0.3, 0.75, fractal(at / 14.0, 3)));
        let rock = rgb(0x6c7078)
            .lerp(rgb(0xf4f6fa), ramp(88.0, 118.0, position.y + 30.0 * normal.y - 20.0));
        let land = grass.lerp(rgb(0xa8885c), wear(at)).lerp(rock, ramp(30.0, 60.0, position.y));
        // The air between tints what is far off.
        land.lerp(rgb(0x8ca4c8), 0.7 * ramp(90.0, 700.0, at.distance(FIELD)))
    });
    for (position, attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
        attributes.uv[0] = [position[0] / TURF_M, position[2] / TURF_M];
    }
    mesh
}

/// A grain for the ground's own colours.
fn turf() -> Material {
    let repeating = |uv: Vec2, cells: i32| {
        let ((x, across), (y, down)) = (cell(uv.x * cells as f32), cell(uv.y * cells as f32));
        let row = |y: i32| hash(x, y % cells).lerp(hash((x + 1) % cells, y % cells), across);
        row(y).lerp(row(y + 1), down)
    };
    let pixels = picture([256; 2], |uv| {
        let grain: f32 = [9, 23, 57, 128].map(|cells| repeating(uv, cells)).iter().sum();
        srgb(Vec3::splat(0.36 + 0.19 * grain), 1.0)
    });
    plain(0xffffff, 0.0, 1.0).with_map(Slot::BaseColour, map([256; 2], &pixels, Slot::BaseColour))
}

fn fir() -> Mesh {
    let tier = |number: usize| {
        let (foot_m, radius_m) = (1.2 + 1.7 * number as f32, 2.5 - 0.5 * number as f32);
        faceted(revolved(
            Vec3::ZERO,
            7,
            &[[0.2, foot_m + 0.4], [radius_m, foot_m], [0.02, foot_m + 3.2]],
        ))
    };
    let needles =
        |it: Vec3, _| rgb(0x1c3c28).lerp(rgb(0x48703c), it.xz().length() / 4.0 + it.y / 20.0);
    let trunk = faceted(revolved(Vec3::ZERO, 5, &[[0.35, -1.0], [0.25, 2.0]]));
    joined([tinted(joined((0..4).map(tier)), needles), tinted(trunk, |_, _| rgb(0x503820))])
}

/// A few blades of grass, each a narrow spike.
fn tuft() -> Mesh {
    let blade = |number: i32| {
        let (round, height_m) = (circle(number as f32 * 0.382), 0.16 + 0.16 * hash(number, 0));
        let (out, side) = (vec3(round.x, 0.0, round.y), vec3(-round.y, 0.0, round.x) * 0.022);
        let (foot, tip) = (out * 0.05, out * (0.08 + 0.12 * hash(number, 1)) + Vec3::Y * height_m);
        let base = [foot + side, foot + out * 0.03, foot - side];
        (0..3).map(move |at| [base[at], base[(at + 1) % 3], tip])
    };
    tinted(faceted((0..6).flat_map(blade)), |it, _| rgb(0x4c7c2c).lerp(rgb(0xa8c050), it.y / 0.3))
}

fn woods() -> Vec<DAffine3> {
    let spot = |number| {
        FIELD
            + circle(hash(number, 1)) * (FIELD_M + 2.0 + 150.0 * hash(number, 2) * hash(number, 3))
    };
    let is_clear = |at: Vec2| noise(at / 40.0) > 0.3 && at.distance(vec2(-16.0, -78.0)) > 46.0;
    (0..TREES).map(|it| (it, spot(it))).filter(|&(_, at)| is_clear(at)).map(planted).collect()
}

fn meadow() -> Vec<DAffine3> {
    let spot = |number| vec2(36.0 * hash(number, 4) - 18.0, 28.0 - 30.0 * hash(number, 5));
    (0..TUFTS)
        .map(|it| (it, spot(it)))
        .filter(|&(it, at)| wear(at) < 0.8 * hash(it, 6))
        .map(planted)
        .collect()
}

/// On the ground, with a bearing and a size of its own.
fn planted((number, at): (i32, Vec2)) -> DAffine3 {
    let position = [at.x, height_m(at), at.y].map(f64::from);
    let [bearing, size] = [7, 8].map(|salt| f64::from(hash(number, salt)));
    pose(position, [360.0 * bearing, 0.0, 0.0])
        * DAffine3::from_scale(DVec3::splat(0.7 + 0.7 * size))
}
