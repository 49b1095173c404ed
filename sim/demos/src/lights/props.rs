//! Small pieces of mesh, coloured at their vertices so that many share one material.

use glam::{Affine2, Quat, Vec2, Vec3, vec3};
use twinpass_frame::Mesh;

use crate::kit::mesh::{faceted, joined, tinted};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, rgb};

/// A rectangle that faces +Z, with a picture repeating every `tile_m`.
pub fn tiled([width, height]: [f32; 2], tile_m: f32) -> Mesh {
    let sheet = Sheet::from_fn([1, 1], |u, v| vec3((u - 0.5) * width, (0.5 - v) * height, 0.0));
    sheet.charted(Affine2::from_scale(Vec2::new(width, height) / tile_m))
}

/// A box of this size round `centre`.
pub fn block(centre: [f32; 3], size: [f32; 3], hex: u32) -> Mesh {
    let half = Vec3::from(size) / 2.0;
    let sides = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * half);
    let face = |number: usize| {
        let way = if number < 3 { 1.0 } else { -1.0 };
        let (out, up) = (sides[number % 3] * way, sides[(number + 2) % 3]);
        let right = sides[(number + 1) % 3] * way;
        [-right - up, right - up, right + up, up - right].map(|it| Vec3::from(centre) + out + it)
    };
    coloured(faceted((0..6).map(face)), hex)
}

/// Pairs of a radius and a height, from the top down, turned about the Y axis.
pub fn turned(profile: &[[f32; 2]], sides: usize) -> Mesh {
    let rows = profile.len() - 1;
    let point = |u: f32, v: f32| {
        let [radius, y] = profile[(v * rows as f32).round() as usize];
        let round = circle(u) * radius;
        vec3(round.y, y, round.x)
    };
    Sheet::from_fn([sides, rows], point).mesh()
}

/// A cord through `points`, none of whose stretches is upright.
pub fn cord(points: &[Vec3], radius_m: f32) -> Mesh {
    joined(points.windows(2).map(|pair| {
        let (way, length_m) = (pair[1] - pair[0]).normalize_and_length();
        let tube = turned(&[[radius_m, length_m], [radius_m, 0.0]], 4);
        moved(tube, Quat::from_rotation_arc(Vec3::Y, way), pair[0])
    }))
}

pub fn moved(mut mesh: Mesh, turn: Quat, offset_m: Vec3) -> Mesh {
    for (position, attributes) in mesh.positions.iter_mut().zip(&mut mesh.attributes) {
        *position = (turn * Vec3::from(*position) + offset_m).into();
        attributes.normal = (turn * Vec3::from(attributes.normal)).into();
        let tangent = turn * Vec3::from_slice(&attributes.tangent);
        attributes.tangent[..3].copy_from_slice(&tangent.to_array());
    }
    mesh
}

pub fn shifted(mesh: Mesh, offset_m: [f32; 3]) -> Mesh {
    moved(mesh, Quat::IDENTITY, offset_m.into())
}

pub fn coloured(mesh: Mesh, hex: u32) -> Mesh {
    tinted(mesh, |_, _| rgb(hex))
}
