//! Convex shapes: a mesh to draw, and the corners that the same shape collides by.

mod hull;

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Attributes, Mesh};

/// A closed convex shape. Where its faces meet, their corners have the same bits.
///
/// All but a [`hull`](Self::hull) are centred on the origin, with Y as their axis. Their sizes must
/// be finite and above zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Convex {
    /// Its surface.
    pub mesh: Mesh,
    /// The mesh's positions, each once.
    pub corners: Vec<Vec3>,
}

/// The sides of a round shape.
const SIDES: u32 = 32;

impl Convex {
    /// A box.
    pub fn cuboid(size: Vec3) -> Self {
        let faces: [&[usize]; 6] = [
            &[0, 4, 6, 2],
            &[1, 3, 7, 5],
            &[0, 1, 5, 4],
            &[2, 6, 7, 3],
            &[0, 2, 3, 1],
            &[4, 5, 7, 6],
        ];
        Self::within_box(size, &faces)
    }

    /// Half a box: a ramp that is high at −Z, and falls to its base at +Z.
    pub fn wedge(size: Vec3) -> Self {
        Self::within_box(
            size,
            &[&[0, 4, 2], &[1, 3, 5], &[0, 1, 5, 4], &[0, 2, 3, 1], &[2, 4, 5, 3]],
        )
    }

    /// A ball.
    pub fn sphere(radius_m: f32) -> Self {
        let rings = SIDES / 2;
        let ring = |number: u32| {
            let (sine, cosine) = libm::sincosf(number as f32 / rings as f32 * PI);
            // The sine of an `f32` half turn isn't zero, and would leave a pinhole.
            let normal = vec2(if number == rings { 0.0 } else { sine }, cosine);
            Ring { point: normal * radius_m, normal }
        };
        Self::turned(&[&Vec::from_iter((0..=rings).map(ring))])
    }

    /// A drum.
    pub fn cylinder(radius_m: f32, height_m: f32) -> Self {
        let (top, rim) = (vec2(0.0, height_m / 2.0), vec2(radius_m, 0.0));
        Self::turned(&[
            &slant(top, top + rim),
            &slant(top + rim, rim - top),
            &slant(rim - top, -top),
        ])
    }

    /// A cone with its tip up.
    pub fn cone(radius_m: f32, height_m: f32) -> Self {
        let (top, rim) = (vec2(0.0, height_m / 2.0), vec2(radius_m, 0.0));
        Self::turned(&[&slant(top, rim - top), &slant(rim - top, -top)])
    }

    /// The least convex shape round `points`, or `None` if one isn't finite or all lie in a plane.
    /// The time that it takes grows as the square of their number.
    pub fn hull(points: &[Vec3]) -> Option<Self> {
        let mut mesh = Mesh::default();
        for (corners, normal) in hull::faces(points)? {
            add_face(&mut mesh, &corners.map(|corner| points[corner]), normal);
        }
        Some(Self::of(mesh))
    }

    fn of(mut mesh: Mesh) -> Self {
        // Adding zero turns −0 into 0.
        mesh.positions.as_flattened_mut().iter_mut().for_each(|part| *part += 0.0);
        let mut seen = BTreeSet::new();
        let distinct = mesh.positions.iter().filter(|it| seen.insert(it.map(f32::to_bits)));
        Self { corners: distinct.map(|&it| it.into()).collect(), mesh }
    }

    /// Faces between a box's corners. Bit 0, 1 or 2 of a corner's number picks the greater x, y or z.
    fn within_box(size: Vec3, faces: &[&[usize]]) -> Self {
        let corner = |&number: &usize| {
            Vec3::select([1, 2, 4].map(|bit| number & bit != 0).into(), size, -size) / 2.0
        };
        let mut mesh = Mesh::default();
        for face in faces {
            let corners = Vec::from_iter(face.iter().map(corner));
            let [a, b, c] = [0, 1, 2].map(|at| corners[at].as_dvec3());
            add_face(&mut mesh, &corners, (b - a).cross(c - a));
        }
        Self::of(mesh)
    }

    /// Outlines turned about Y. Each is smooth, and runs from the top down.
    fn turned(outlines: &[&[Ring]]) -> Self {
        let (mut mesh, row) = (Mesh::default(), SIDES + 1);
        for rings in outlines {
            let first = mesh.positions.len() as u32;
            for (number, ring) in rings.iter().enumerate() {
                ring.add_to(&mut mesh, number as f32 / (rings.len() - 1) as f32);
            }
            for (pair, start) in rings.windows(2).zip((first..).step_by(row as usize)) {
                for upper in start..start + SIDES {
                    // A ring on the axis has no length, and so no triangles of its own.
                    if pair[0].point.x != 0.0 {
                        mesh.indices.extend([upper, upper + row + 1, upper + 1]);
                    }
                    if pair[1].point.x != 0.0 {
                        mesh.indices.extend([upper, upper + row, upper + row + 1]);
                    }
                }
            }
        }
        Self::of(mesh)
    }
}

/// A point of an outline, with its distance from the axis in `x`.
struct Ring {
    point: Vec2,
    normal: Vec2,
}

impl Ring {
    /// Adds its vertices, the first of them twice so that `u` can go all the way round.
    fn add_to(&self, mesh: &mut Mesh, v: f32) {
        for side in 0..=SIDES {
            let (sine, cosine) = libm::sincosf((side % SIDES) as f32 / SIDES as f32 * TAU);
            let turned = |it: Vec2| vec3(it.x * sine, it.y, it.x * cosine).to_array();
            mesh.positions.push(turned(self.point));
            mesh.attributes.push(Attributes {
                normal: turned(self.normal),
                tangent: [cosine, 0.0, -sine, 1.0],
                uv: [[side as f32 / SIDES as f32, v]; 2],
                ..Attributes::default()
            });
        }
    }
}

/// A straight outline.
fn slant(from: Vec2, to: Vec2) -> [Ring; 2] {
    let normal = (to - from).as_dvec2().perp().normalize_or_zero().as_vec2();
    [from, to].map(|point| Ring { point, normal })
}

/// Adds a flat polygon, counter-clockwise from outside, with texture coordinates in metres.
fn add_face(mesh: &mut Mesh, corners: &[Vec3], normal: DVec3) {
    let normal = normal.normalize_or(DVec3::Y);
    let tangent = DVec3::Y.cross(normal).normalize_or(DVec3::X).as_vec3();
    let (normal, first) = (normal.as_vec3(), mesh.positions.len() as u32);
    for &corner in corners {
        mesh.positions.push(corner.into());
        mesh.attributes.push(Attributes {
            normal: normal.into(),
            tangent: tangent.extend(1.0).into(),
            uv: [[corner.dot(tangent), corner.dot(tangent.cross(normal))]; 2],
            ..Attributes::default()
        });
    }
    let fan = (first + 2..first + corners.len() as u32).map(|last| [first, last - 1, last]);
    mesh.indices.extend(fan.flatten());
}
