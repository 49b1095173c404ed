//! The sandstone buttes that ring the base.

use glam::{DAffine3, Vec2, Vec3Swizzles, vec2, vec3};
use twinpass_scene::Object;

use super::ground::{hazed, sand};
use crate::kit::atlas::{Atlas, Spot};
use crate::kit::finish::{self, Finish, Texel};
use crate::kit::loft::{Loft, SMOOTH};
use crate::kit::mesh::{joined, triangles};
use crate::kit::noise::{fractal, hash, noise, ramp};
use crate::kit::shade::Sky;
use crate::kit::{self, circle, rgb};

const COUNT: i32 = 20;

/// From the summit down: a share of the height, a share of the cliff's radius, and how far out the
/// scree has spread, in heights.
const PROFILE: [[f32; 3]; 9] = [
    [1.0, 0.0, 0.0],
    [0.99, 0.8, 0.0],
    [0.92, 0.86, 0.0],
    [0.9, 0.96, 0.0],
    [0.48, 1.0, 0.03],
    [0.3, 1.0, 0.3],
    [0.24, 1.0, 0.33],
    [0.08, 1.0, 0.7],
    [-0.01, 1.0, 1.3],
];

/// All of them, as one object.
pub fn object() -> Object {
    let atlas = Atlas::new((0..COUNT).map(|seed| butte(seed).sheet(60.0)).collect(), [1280, 640]);
    let mesh = joined((0..COUNT as usize).map(|sheet| atlas.mesh(sheet)));
    let sky = Sky::new(&Vec::from_iter(triangles(&mesh)), 24.0);
    let blank = Texel::from(hazed(sand(Vec2::ZERO), vec3(2000.0, 0.0, 0.0)));
    let texels = atlas.paint(&sky, blank, |spot| hazed(rock(spot), spot.position).into());
    kit::object(mesh, finish::material(atlas.size, atlas.texel_m, &texels), DAffine3::IDENTITY)
}

fn butte(seed: i32) -> Loft {
    let luck = |draw: i32| hash(seed, draw);
    let distance_m =
        if seed % 2 == 0 { 1250.0 + 500.0 * luck(0) } else { 2400.0 + 900.0 * luck(0) };
    let centre = circle((seed as f32 + 0.6 * luck(1)) / COUNT as f32) * distance_m;
    let height_m = 60.0 + distance_m * (0.03 + 0.035 * luck(2));
    let radius_m = distance_m * (0.035 + 0.11 * luck(3));
    let section = |&[rise, cliff, scree]: &[f32; 3]| {
        let corner = |step: i32| {
            let round = circle(step as f32 / 56.0);
            let bays = 0.35 + 1.3 * fractal(round * 1.6 + 9.0 * seed as f32, 3);
            let gullies = 0.92 + 0.16 * hash(step, seed);
            let reach_m = (radius_m * cliff * bays + height_m * scree) * gullies;
            let plan = centre + round * reach_m;
            vec3(plan.x, height_m * rise * (0.88 + 0.24 * noise(plan / 90.0)), plan.y)
        };
        (0..56).map(corner).collect()
    };
    Loft::new(PROFILE.iter().map(section).collect(), &[SMOOTH], 4.0)
}

/// Level strata where it is steep, and sand where sand can lie.
pub fn rock(spot: &Spot) -> Finish {
    let at = spot.position;
    let strata = fractal(vec2(0.002 * (at.x + at.z), 0.07 * at.y), 3);
    let cracks = fractal(at.xz() / 22.0, 2);
    let colour = rgb(0x8c4428).lerp(rgb(0xd08c58), ramp(0.25, 0.75, strata)) * (0.6 + 0.7 * cracks);
    let rock = Finish { openness: spot.openness, ..Finish::paint(colour, 1.0) };
    rock.under(sand(at.xz()), ramp(0.72, 0.97, spot.normal.y)).raised(9.0 * cracks)
}
