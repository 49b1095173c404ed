//! Simple shapes about the origin. The closed ones are watertight: where faces meet, their corners
//! have the same bits.

use glam::{Vec3, vec3};
use twinpass_frame::Mesh;

use super::circle;
use super::mesh::faceted;
use super::sheet::Sheet;

/// A rectangle of `quads` that faces +Z.
pub fn panel([width, height]: [f32; 2], quads: [usize; 2]) -> Mesh {
    Sheet::from_fn(quads, |u, v| vec3((u - 0.5) * width, (0.5 - v) * height, 0.0)).mesh()
}

/// A sphere with its poles on the Y axis and the middle of its texture towards +Z.
pub fn sphere(radius_m: f32, rings: usize) -> Mesh {
    let point = |u: f32, v: f32| {
        let (round, down) = (circle(u), circle(v / 2.0));
        // The sine of an `f32` half turn isn't zero, and would leave a pinhole.
        let spread = if v == 1.0 { 0.0 } else { down.y };
        vec3(-round.y * spread, down.x, -round.x * spread) * radius_m
    };
    Sheet::from_fn([2 * rings, rings], point).mesh()
}

/// A ring about the Y axis.
pub fn torus(radius_m: f32, tube_m: f32) -> Mesh {
    let point = |u: f32, v: f32| {
        let (round, tube) = (circle(u), circle(v) * tube_m);
        vec3(round.y * (radius_m + tube.x), -tube.y, round.x * (radius_m + tube.x))
    };
    Sheet::from_fn([72, 28], point).mesh()
}

/// A cube with sharp edges.
pub fn cube(side_m: f32) -> Mesh {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * side_m / 2.0);
    faceted((0..6).map(|face| {
        let sign = if face < 3 { 1.0 } else { -1.0 };
        let [out, right, up] = [0, 1, 2].map(|step| axes[(face + step) % 3]);
        let (out, right) = (out * sign, right * sign);
        [out - right - up, out + right - up, out + right + up, out - right + up]
    }))
}

/// A cut stone: a table, a crown, a girdle of radius 1 and a pavilion, with `sides` to each.
pub fn gem(sides: usize) -> Mesh {
    let point = |half_steps: usize, radius: f32, y: f32| {
        let round = circle((half_steps % (2 * sides)) as f32 / (2 * sides) as f32) * radius;
        vec3(round.y, y, round.x)
    };
    let table = |side: usize| point(2 * side + 1, 0.58, 0.62);
    let girdle = |side: usize| point(2 * side, 1.0, 0.22);
    faceted((0..sides).flat_map(|side| {
        [
            [table(side), table(side + 1), Vec3::Y * 0.62],
            [table(side), girdle(side + 1), table(side + 1)],
            [girdle(side), girdle(side + 1), table(side)],
            [girdle(side + 1), girdle(side), Vec3::NEG_Y * 0.85],
        ]
    }))
}
