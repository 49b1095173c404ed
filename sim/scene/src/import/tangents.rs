//! MikkTSpace tangents, which glTF prescribes for a normal map on a mesh that has none.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};

use super::surface::Vertex;

/// MikkTSpace recurses round a vertex, and takes time in the square of the triangles that meet
/// there. Triangles beyond this many, as at the hub of a fine fan, get tangents of their own.
const MOST_AROUND_A_VERTEX: u32 = 256;

/// A tangent and its handedness for each index. It is zero where there is none to be had.
pub fn of_corners(vertices: &[Vertex], indices: &[u32], uv_set: usize) -> Vec<[f32; 4]> {
    // `v` runs down the picture and a normal map's green runs up it. With `v` negated, the
    // handedness comes out as glTF has it.
    let points: Vec<Point> = (vertices.iter())
        .map(|&Vertex { position, attributes }| {
            let [u, v] = attributes.uv[uv_set];
            Point { position, normal: attributes.normal, uv: [u, -v] }
        })
        .collect();
    let triangles = indices.as_chunks().0;
    let mut tangents = vec![[[0.0; 4]; 3]; triangles.len()];
    let mut generate = |chosen: &[usize]| {
        let mut patch = Patch { points: &points, triangles, chosen, tangents: &mut tangents };
        // It has no way to fail, and would leave zeros if it gained one.
        bevy_mikktspace::generate_tangents::<_, Portable>(&mut patch).ok();
    };

    let (distinct, welded) = meshopt::generate_vertex_remap(&points, None);
    let (mut around, mut together) = (vec![0; distinct], Vec::new());
    for (triangle, corners) in triangles.iter().enumerate() {
        // It would search the whole mesh for each of these, and they cover no pixel.
        let [a, b, c] = corners.map(|index| points[index as usize].position);
        if a == b || b == c || c == a {
            continue;
        }
        let counts = corners.map(|index| {
            let count = &mut around[welded[index as usize] as usize];
            *count += 1;
            *count
        });
        if counts.iter().all(|&count| count <= MOST_AROUND_A_VERTEX) {
            together.push(triangle);
        } else {
            generate(&[triangle]);
        }
    }
    generate(&together);
    tangents.into_flattened()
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
