//! MikkTSpace tangents, which glTF prescribes for a normal map on a mesh that has none.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::{Vec2, Vec3};

use super::surface::{Vertex, narrow, wide};

/// MikkTSpace recurses round a vertex, and takes time in the square of the triangles that meet
/// there. Triangles beyond this many, as at the hub of a fine fan, get tangents of their own.
const MOST_AROUND_A_VERTEX: u32 = 256;

/// A tangent and its handedness for each index. It is zero where there is none to be had.
pub fn of_corners(vertices: &[Vertex], indices: &[u32], uv_set: usize) -> Vec<[f32; 4]> {
    // `v` runs down the picture and a normal map's green runs up it. With `v` negated, the
    // handedness comes out as glTF has it.
    let points: Vec<Point> = (vertices.iter())
        .map(|&Vertex { position, attributes, .. }| {
            let [u, v] = attributes.uv[uv_set];
            Point { position, normal: attributes.normal, uv: [u, -v] }
        })
        .collect();
    let triangles = indices.as_chunks().0;
    let mut tangents = vec![[[0.0; 4]; 3]; triangles.len()];
    let chosen = &tractable(&points, triangles);
    let mut patch = Patch { points: &points, triangles, chosen, tangents: &mut tangents };
    // It has no way to fail, and would leave zeros if it gained one.
    bevy_mikktspace::generate_tangents::<_, Portable>(&mut patch).ok();

    // It weighs corners by their angles, and in `f32` the tip of a sliver has none.
    for (tangents, corners) in tangents.iter_mut().zip(triangles) {
        for (corner, tangent) in tangents.iter_mut().enumerate() {
            if Vec3::from_slice(tangent).try_normalize().is_none() {
                *tangent = of_lone_triangle(corners.map(|it| &points[it as usize]), corner);
            }
        }
    }
    tangents.into_flattened()
}

/// The triangles that MikkTSpace can take in a time proportional to their count.
fn tractable(points: &[Point], triangles: &[[u32; 3]]) -> Vec<usize> {
    let (distinct, welded) = meshopt::generate_vertex_remap(points, None);
    let mut around = vec![0; distinct];
    let is_tractable = |&triangle: &usize| {
        // It would search the whole mesh for each of these, and they cover no pixel.
        let [a, b, c] = triangles[triangle].map(|index| points[index as usize].position);
        if a == b || b == c || c == a {
            return false;
        }
        let counts = triangles[triangle].map(|index| {
            let count = &mut around[welded[index as usize] as usize];
            *count += 1;
            *count
        });
        counts.iter().all(|&count| count <= MOST_AROUND_A_VERTEX)
    };
    (0..triangles.len()).filter(is_tractable).collect()
}

/// The way that `u` increases across a triangle, square to the normal at `corner`.
fn of_lone_triangle(points: [&Point; 3], corner: usize) -> [f32; 4] {
    let [a, b, c] = points.map(|point| wide(&point.position));
    let [uv_a, uv_b, uv_c] = points.map(|point| Vec2::from(point.uv).as_dvec2());
    let (to_b, to_c) = (uv_b - uv_a, uv_c - uv_a);
    let handedness = if to_b.perp_dot(to_c) < 0.0 { -1.0 } else { 1.0 };
    let along_u = ((b - a) * to_c.y - (c - a) * to_b.y) * handedness;
    let square = along_u.reject_from_normalized(wide(&points[corner].normal));
    let [x, y, z] = narrow(square.normalize_or_zero());
    [x, y, z, handedness as f32]
}

/// What MikkTSpace tells vertices apart by.
#[repr(C)]
struct Point {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
}

/// Some of a mesh's triangles.
struct Patch<'a> {
    points: &'a [Point],
    triangles: &'a [[u32; 3]],
    chosen: &'a [usize],
    tangents: &'a mut [[[f32; 4]; 3]],
}

impl Patch<'_> {
    fn point(&self, face: usize, corner: usize) -> &Point {
        &self.points[self.triangles[self.chosen[face]][corner] as usize]
    }
}

impl Geometry<Portable> for Patch<'_> {
    fn num_faces(&self) -> usize {
        self.chosen.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.point(face, corner).position
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.point(face, corner).normal
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.point(face, corner).uv
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        // Adding zero turns −0 into 0, so that equal tangents have equal bytes and are welded.
        let tangent = space.map(|space| space.tangent_encoded().map(|number| number + 0.0));
        self.tangents[self.chosen[face]][corner] = tangent.unwrap_or_default();
    }
}

/// The same bits on every machine.
struct Portable;

impl Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acos(x.into()) as f32
    }
}
