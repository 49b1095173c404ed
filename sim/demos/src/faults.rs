//! The smallest scene that shows each planted geometry fault. As they stand here, all are sound.

use glam::{DAffine3, DVec3, Vec2, dvec3, vec2, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::{Camera, Object, Scene};

use crate::kit::finish::{Finish, painted};
use crate::kit::loft::Loft;
use crate::kit::marks::{Pen, repeat, star};
use crate::kit::mesh::faceted;
use crate::kit::{object, plain, pose, rgb, solids};

/// No entry of either matrix is round, so the order of their product shows in the depth's bits.
pub fn tilted_shape() -> Scene {
    let stretch = DAffine3::from_scale(dvec3(1.13, 0.87, 1.29));
    let place = pose([0.37, -0.41, -0.23], [31.7, 23.3, -17.9]) * stretch;
    let shape =
        object(Loft::block([1.3; 3], 0.3).sheet(0.2).mesh(), plain(0xd9572b, 0.0, 0.4), place);
    let camera = Camera::looking_at(dvec3(-1.71, 1.53, 3.97), dvec3(0.61, 0.07, -0.09), 37.3);
    scene([Object { solid: true, ..shape }], [camera])
}

/// A prepass that ignores the cut-off hides the wall behind every hole.
pub fn masked_quad() -> Scene {
    let screen = painted([128; 2], 2.0, |uv| {
        let in_tile = vec2(repeat(uv.x - 0.125, 0.25), -repeat(uv.y - 0.125, 0.25));
        let coverage = 1.0 - Pen(0.2).fill(star(in_tile / 0.115));
        Finish { coverage, ..Finish::paint(rgb(0xe8a33d).lerp(rgb(0xd1452e), uv.y), 0.5) }
    });
    let screen = Material { alpha_cutoff: Some(0.5), ..screen };
    let wall = plain(0x35618f, 0.0, 0.8);
    scene(
        [
            object(solids::panel([5.0, 3.0], [1, 1]), wall, pose([0.0, 0.0, -1.0], [0.0; 3])),
            object(solids::panel([2.0; 2], [1, 1]), screen, pose([0.0; 3], [-9.0, 0.0, 4.0])),
        ],
        [Camera::looking_at(dvec3(0.7, 0.4, 4.6), DVec3::ZERO, 40.0)],
    )
}

/// One mesh of 3×3 vertices in reading order, whose first four triangles are its left column.
/// Making those one quad leaves the middle vertex on an edge that it isn't part of.
pub fn seam() -> Scene {
    /// About a seventh of a pixel at 640×360. A T-junction's crack is thinner than a sub-pixel, and
    /// holds a pixel's centre in few views. With this step it does in three at that size.
    const STEP_M: DVec3 = dvec3(0.001_45, 0.000_212, 0.0);
    let quad = |first: u32| [first, first + 3, first + 1, first + 1, first + 3, first + 4];
    let indices = [0, 3, 1, 4].into_iter().flat_map(quad).collect();
    let mesh = Mesh { indices, ..solids::panel([3.4, 2.1], [2, 2]) };
    let panel = object(mesh, plain(0x3f9b8a, 0.0, 0.6), pose([0.0; 3], [27.3, -21.1, 8.7]));
    let swept = |step: i32| {
        let offset = STEP_M * f64::from(step);
        Camera::looking_at(
            dvec3(-0.13, 0.07, 4.7) + offset,
            dvec3(-0.17, -0.11, 0.0) + offset,
            40.0,
        )
    };
    scene([Object { solid: true, ..panel }], (0..8).map(swept))
}

/// If the mirroring doesn't flip the winding, the triangle is culled.
pub fn mirrored_triangle() -> Scene {
    let corners = [vec2(-1.2, -0.8), vec2(1.3, -0.6), vec2(0.7, 0.9)];
    let mesh = faceted([corners.map(|Vec2 { x, y }| vec3(x, y, 0.0))]);
    let mirror = DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0));
    let camera = Camera::looking_at(dvec3(0.3, 0.2, 3.2), DVec3::ZERO, 40.0);
    scene([object(mesh, plain(0xc9406a, 0.0, 0.5), mirror)], [camera])
}

/// The cube and the camera stand at odd multiples of 2⁻²⁰ m. Moved by 1,000 km they are still exact
/// in `f64`, while `f32` rounds them to 6 cm, and in opposite directions.
pub fn cube() -> Scene {
    let exact = |steps: [i32; 3]| steps.map(|steps| f64::from(steps) / f64::from(1 << 20));
    let centre = exact([151_291, -44_563, 86_507]);
    let eye = exact([-1_787_429, 1_421_953, 2_469_391]);
    let cube = object(solids::cube(1.0), plain(0x4a7fd1, 0.0, 0.45), pose(centre, [0.0; 3]));
    scene([Object { solid: true, ..cube }], [Camera::looking_at(eye.into(), centre.into(), 36.0)])
}

fn scene(
    objects: impl IntoIterator<Item = Object>,
    cameras: impl IntoIterator<Item = Camera>,
) -> Scene {
    Scene { objects: Vec::from_iter(objects), cameras: Vec::from_iter(cameras), ..Scene::default() }
}
