//! Gives points and lines a thickness, so that the passes can draw them as triangles.
//!
//! A line becomes a triangular antiprism: a triangle round each end, one turned half a turn from
//! the other. A point is a line of no length, whose antiprism is a regular octahedron.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;

use super::surface::{Surface, Vertex, narrow, wide};
use super::topology::Topology;

/// Three round the start, and then three round the end.
pub const VERTICES: usize = 6;
/// The two caps, and the band between them.
pub const TRIANGLES: [[u32; 3]; 8] =
    [[0, 2, 1], [3, 4, 5], [0, 1, 5], [1, 2, 3], [2, 0, 4], [0, 5, 4], [1, 3, 5], [2, 4, 3]];

/// As shares of the model's extent. A line is then two pixels wide where the model spans 400.
const LINE_RADIUS: f64 = 1.0 / 320.0;
const POINT_RADIUS: f64 = 1.0 / 120.0;
/// The points of a cloud shrink until they would just cover a surface, but no further than this.
const LEAST_POINT_RADIUS: f64 = 1.0 / 800.0;

/// The vertices and indices of the solids, for a model whose longest side is `extent`.
pub fn thickened(surface: &Surface, extent: f64) -> (Vec<Vertex>, Vec<u32>) {
    let lines = surface.indices.as_chunks::<2>().0;
    let share = match surface.topology {
        Topology::Points => {
            (lines.len() as f64).sqrt().recip().clamp(LEAST_POINT_RADIUS, POINT_RADIUS)
        }
        _ => LINE_RADIUS,
    };
    let ends = |line: &[u32; 2]| line.map(|index| surface.vertices[index as usize]);
    let vertices = lines.iter().flat_map(|line| antiprism(ends(line), extent * share));
    let firsts = (0..).step_by(VERTICES).take(lines.len());
    let indices =
        firsts.flat_map(|first| TRIANGLES.as_flattened().iter().map(move |it| first + it));
    (vertices.collect(), indices.collect())
}

/// Each vertex keeps the attributes and the rigging of its end.
fn antiprism(ends: [Vertex; 2], radius: f64) -> [Vertex; VERTICES] {
    let along = (wide(&ends[1].position) - wide(&ends[0].position)).normalize_or(DVec3::Y);
    let across = along.any_orthonormal_vector();
    let aside = along.cross(across) * 0.75f64.sqrt();
    let ring = [across, aside - across / 2.0, -aside - across / 2.0];
    std::array::from_fn(|corner| {
        let (end, side) = (ends[corner / 3], if corner < 3 { radius } else { -radius });
        let offset = (ring[corner % 3] - along * FRAC_1_SQRT_2) * side;
        Vertex { position: narrow(wide(&end.position) + offset), ..end }
    })
}
