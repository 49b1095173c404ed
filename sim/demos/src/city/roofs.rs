//! Roofs. Each is two meshes: masonry under the facade's material, and tiles under their own.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Material, Mesh};

use super::facades::{Bay, STONE, plastered, trim};
use super::houses::HALF_M;
use super::piece::{dyed, repeating};
use crate::kit::blocks::{Block, cuboid, prism, slab};
use crate::kit::finish::Finish;
use crate::kit::mesh::{faceted, joined};
use crate::kit::noise::{cell, hash, ramp};
use crate::kit::rgb;

/// Three clays, and then slate.
pub const TILES: [u32; 4] = [0xc86c44, 0xa85438, 0xd08858, 0x707884];

/// Every roof for a house, standing on the top of its walls. The last is for slate.
pub fn meshes() -> [[Mesh; 2]; 5] {
    let across = gabled(false).map(|mesh| mesh.turned(0.25));
    [gabled(false), gabled(true), across, hipped(), mansard()]
}

/// Two slopes whose ridge runs along the street.
fn gabled(has_dormers: bool) -> [Mesh; 2] {
    let [gables, slopes] = pitched(Vec2::splat(HALF_M), 3.5, 0.5);
    let dormers = [-2.0, 2.0].into_iter().filter(|_| has_dormers).map(|x| [x, 0.75, 3.7]);
    with_dormers([joined([gables, chimney([3.1, 4.4, -1.0])]), slopes], dormers)
}

fn hipped() -> [Mesh; 2] {
    [chimney([-2.0, 3.4, 1.2]), prism(4, &[[-0.2, 4.7], [0.0, 5.35], [0.12, 5.35], [3.1, 0.0]])]
}

fn mansard() -> [Mesh; 2] {
    let slates = prism(4, &[[-0.2, 4.7], [0.0, 5.1], [0.14, 5.1], [2.6, 4.0], [3.6, 0.0]]);
    with_dormers([chimney([2.6, 4.5, -1.5]), slates], [-2.6, 0.0, 2.6].map(|x| [x, 0.4, 4.95]))
}

/// The gables and the slopes of a roof whose ridge runs along X, over walls of `half_m`.
pub fn pitched(half_m: Vec2, ridge_m: f32, eaves_m: f32) -> [Mesh; 2] {
    let Vec2 { x, y: z } = half_m;
    let gable = plastered(faceted([[vec3(x, 0.0, z), vec3(x, 0.0, -z), vec3(x, ridge_m, 0.0)]]));
    let eaves = vec3(x + eaves_m / 2.0, 0.12 - ridge_m * eaves_m / z, z + eaves_m);
    let ridge = vec3(eaves.x, ridge_m + 0.12, 0.0);
    let slope = slab(&[eaves.with_x(-eaves.x), eaves, ridge, ridge.with_x(-eaves.x)], 0.16);
    [gable, slope].map(|half| joined([half.clone().turned(0.5), half]))
}

/// Adds a dormer with the foot of its window at each of `places`.
fn with_dormers(roof: [Mesh; 2], places: impl IntoIterator<Item = [f32; 3]>) -> [Mesh; 2] {
    let window = Bay::Curtained.flat().placed(Affine3A::from_scale(vec3(0.44, 0.44, 1.0)));
    let cheeks = plastered(cuboid([-0.7, 0.0, -2.4], [0.7, 1.4, -0.03]));
    let [gables, slopes] =
        pitched(vec2(1.3, 0.7), 0.5, 0.22).map(|it| it.turned(0.25).at([0.0, 1.41, -1.3]));
    let dormer = [joined([window, cheeks, gables]), slopes];
    places.into_iter().fold(roof, |[masonry, tiles], place| {
        let [walls, cap] = dormer.clone().map(|mesh| mesh.at(place));
        [joined([masonry, walls]), joined([tiles, cap])]
    })
}

fn chimney(top: [f32; 3]) -> Mesh {
    let stack = plastered(prism(4, &[[-3.0, 0.4], [-0.15, 0.4]]));
    let cap = trim(prism(4, &[[-0.2, 0.38], [-0.15, 0.5], [0.0, 0.5], [0.05, 0.0]]), STONE * 0.6);
    joined([stack, cap, trim(prism(4, &[[0.0, 0.16], [0.45, 0.12]]), rgb(TILES[1]))]).at(top)
}

/// Rows of pantiles in each of `colours`, for texture coordinates in metres.
pub fn tiles<const N: usize>(colours: [u32; N]) -> [Arc<Material>; N] {
    let material = repeating(6.0, |uv| {
        let ((column, across), (row, down)) = (cell(uv.x * 16.0), cell(uv.y * 12.0));
        let (roll, luck) = (4.0 * across * (1.0 - across), hash(column, row));
        let shade =
            (0.72 + 0.28 * luck) * (0.65 + 0.35 * roll) * (0.6 + 0.4 * ramp(0.0, 0.3, down));
        Finish::paint(Vec3::splat(shade), 0.75).raised(0.05 * roll + 0.03 * down)
    });
    colours.map(|it| dyed(&material, it))
}
