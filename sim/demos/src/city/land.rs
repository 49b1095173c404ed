//! The ground: level under the town, sunk under the water, and hilly with fields all round.

use std::sync::Arc;

use glam::{Affine3A, FloatExt, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Material, Wrap};
use twinpass_scene::Object;

use super::LOOKOUT;
use super::distance::hazed;
use super::piece::{Piece, repeating};
use super::plan::{CANAL_M, EAST_M, QUAY_M, WATER_M};
use crate::kit::blocks::Block;
use crate::kit::finish::{Finish, painted};
use crate::kit::marks::{Plate, rectangle};
use crate::kit::mesh::faceted;
use crate::kit::noise::{cell, fractal, noise, ramp};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, rgb};

const QUADS: usize = 144;
/// From the middle of the mesh to its edge, which lies inside the mountains.
const REACH_M: f32 = 3200.0;

/// The ground, and the water over it.
pub fn objects() -> Vec<Object> {
    let plan = |uv: Vec2| uv.map(stretched_m);
    let mut material = painted([768; 2], 1.0, |uv| {
        let at = plan(uv);
        hazed(Finish::paint(colour(at), 1.0), at)
    });
    for map in material.maps.iter_mut().flatten() {
        map.sampler.wrap = [Wrap::Clamp; 2];
    }
    let ground = Sheet::from_fn([QUADS; 2], |u, v| on_ground(plan(vec2(u, v)))).mesh();
    let corners = [[-1.0, 0.0], [1.0, 0.0], [1.0, -1.0], [-1.0, -1.0]];
    let surface =
        faceted([corners.map(|[x, z]| vec3(x, 0.0, z) * REACH_M)]).at([0.0, WATER_M, 0.0]);
    [(ground, material), (surface, water())]
        .map(|(mesh, material)| Piece::new(mesh, &Arc::new(material)).at(Affine3A::IDENTITY))
        .into()
}

/// The point of the ground at this x and z.
pub fn on_ground(at: Vec2) -> Vec3 {
    let hill =
        44.0 * ramp(5.0, 150.0, at.y) * (0.55 + 0.45 * ramp(330.0, 60.0, (at.x + 90.0).abs()));
    let wild = ramp(10.0, 330.0, from_town_m(at).min(at.distance(LOOKOUT) - 130.0));
    let downs = wild * (8.0 + 120.0 * fractal(at / 420.0, 3)) * ramp(0.0, 320.0, from_lake_m(at));
    let is_canal = at.x.abs() < CANAL_M + 4.0 && at.y < -3.0;
    let wet = if is_canal { 1.0 } else { ramp(12.0, -8.0, from_lake_m(at)) };
    vec3(at.x, (hill + downs - 0.25).lerp(WATER_M - 1.5, wet), at.y)
}

/// How far a point lies outside the town.
pub fn from_town_m(at: Vec2) -> f32 {
    rectangle(at - Vec2::Y * QUAY_M / 2.0, [EAST_M, -QUAY_M / 2.0])
}

/// Roughly how far a point lies from the lake, which widens northwards from the quay.
pub fn from_lake_m(at: Vec2) -> f32 {
    let out_m = QUAY_M - at.y;
    let bays = (fractal(at / 380.0, 2) - 0.5) * 600.0 * ramp(0.0, 400.0, out_m);
    (-out_m - 14.0).max((at.x - 0.25 * out_m).abs() - EAST_M - 20.0 - 0.3 * out_m + bays)
}

/// How thickly trees grow at a point, from 0 to 1.
pub fn woodland(at: Vec2) -> f32 {
    let is_west = ramp(-200.0, -400.0, at.x);
    ramp(0.48, 0.56, fractal(at / 170.0 + 3.0, 2) + 0.14 * is_west)
        * ramp(130.0, 170.0, at.distance(LOOKOUT))
}

/// The x or z of a texture coordinate: fine in the middle, and straight between vertices.
fn stretched_m(coordinate: f32) -> f32 {
    let at_vertex = |vertex: i32| {
        let out = vertex as f32 / (QUADS / 2) as f32 - 1.0;
        out * 380f32.lerp(REACH_M, (out * out) * (out * out))
    };
    let (vertex, through) = cell(coordinate * QUADS as f32);
    at_vertex(vertex).lerp(at_vertex(vertex + 1), through)
}

fn colour(at: Vec2) -> Vec3 {
    const CROPS: [u32; 5] = [0x688838, 0x84983c, 0xc0a850, 0x587c34, 0xa0a048];
    let pasture = rgb(0x587c28).lerp(rgb(0x8c9c3c), fractal(at / 14.0, 3));
    let field = Plate::at(circle(0.07).rotate(at), [150.0, 90.0]);
    let crop =
        rgb(CROPS[(field.luck * 40.0) as usize % CROPS.len()]) * (0.85 + 0.3 * noise(at / 30.0));
    let farmed = ramp(4.0, 30.0, from_town_m(at).min(at.distance(LOOKOUT) - 150.0));
    let shaded = woodland(at).max(ramp(6.0, 2.0, field.inset));
    let land = pasture.lerp(crop.lerp(rgb(0x385428), shaded), farmed);
    let height_m = on_ground(at).y;
    land.lerp(rgb(0xb8a880), ramp(-0.5, -1.0, height_m))
        .lerp(rgb(0x285058), ramp(-1.5, -2.5, height_m))
}

/// Ripples that cross at a few angles, each a whole number of waves to the picture.
fn water() -> Material {
    let ripples = repeating(14.0, |uv| {
        let waves = [[2.0, 5.0], [-3.0, 7.0], [7.0, 4.0], [-9.0, 11.0], [4.0, -17.0], [19.0, 8.0]];
        let wave = |it: Vec2| {
            circle(uv.dot(it) + 40.0 + 0.3 * circle(uv.x + uv.y).x).y * 0.055 / it.length()
        };
        Finish::paint(Vec3::ONE, 0.16).raised(waves.map(Vec2::from).map(wave).iter().sum())
    });
    Material { base_colour: rgb(0x286878).extend(0.85).into(), blended: true, ..ripples }
}
