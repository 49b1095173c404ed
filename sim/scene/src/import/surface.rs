//! Completes a primitive's vertices: whatever the file gave, each leaves with a unit normal and a
//! unit tangent. The work is in `f64`, where no product of two `f32` values overflows or vanishes.

use glam::{DVec3, Vec3};
use twinpass_frame::{Attributes, Mesh};

use super::error::Result;
use super::nodes::check_reach;
use super::{limits, tangents};

/// Has no padding, so that equal bytes mean equal vertices.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub attributes: Attributes,
}

/// Triangles as the file gave them, with the vertices in order of first use. A normal or a tangent
/// that the file lacks is zero.
pub struct Surface {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    flat: bool,
    /// The set of coordinates to make tangents from, if they must be made.
    tangents_from: Option<usize>,
    /// The farthest that a vertex lies from the origin, along each axis.
    pub reach_m: DVec3,
}

impl Surface {
    pub fn new(
        vertices: Vec<Vertex>,
        indices: Vec<u32>,
        flat: bool,
        tangents_from: Option<usize>,
    ) -> Result<Self> {
        let positions = vertices.iter().map(|vertex| wide(&vertex.position));
        check_reach(positions.clone().flat_map(|position| position.to_array()), "a vertex")?;
        let reach_m = positions.map(DVec3::abs).fold(DVec3::ZERO, DVec3::max);
        Ok(Self { vertices, indices, flat, tangents_from, reach_m })
    }

    pub fn into_mesh(mut self) -> Result<Mesh> {
        if self.flat {
            self.flatten();
        } else {
            self.mend_normals();
        }
        if let Some(uv_set) = self.tangents_from {
            let tangents = tangents::of_corners(&self.vertices, &self.indices, uv_set);
            self.edit_corners(|corner, attributes| attributes.tangent = tangents[corner]);
        }
        limits::VERTICES.check(self.vertices.len())?;
        Ok(Mesh {
            positions: self.vertices.iter().map(|vertex| vertex.position).collect(),
            attributes: self.vertices.iter().map(|it| with_unit_tangent(it.attributes)).collect(),
            indices: self.indices,
        })
    }

    /// Each triangle's normal, of a length in proportion to its area.
    fn face_normals(&self) -> Vec<DVec3> {
        let normal = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| wide(&self.vertices[index as usize].position));
            (b - a).cross(c - a)
        };
        self.indices.as_chunks().0.iter().map(normal).collect()
    }

    fn flatten(&mut self) {
        let normals = self.face_normals();
        self.edit_corners(|corner, attributes| {
            attributes.normal = narrow(normals[corner / 3].normalize_or(DVec3::Z));
            attributes.tangent = [0.0; 4];
        });
    }

    /// A normal of no length is replaced by that of the triangles around it.
    fn mend_normals(&mut self) {
        let mut around = Vec::new();
        if self.vertices.iter().any(|vertex| vertex.attributes.normal == [0.0; 3]) {
            around.resize(self.vertices.len(), DVec3::ZERO);
            for (corners, normal) in self.indices.chunks(3).zip(self.face_normals()) {
                corners.iter().for_each(|&index| around[index as usize] += normal);
            }
        }
        for (index, Vertex { attributes, .. }) in self.vertices.iter_mut().enumerate() {
            let given = wide(&attributes.normal);
            let normal = if given == DVec3::ZERO { around[index] } else { given };
            attributes.normal = narrow(normal.normalize_or(DVec3::Z));
        }
    }

    /// Gives each corner a vertex of its own to edit, then welds those that are equal.
    fn edit_corners(&mut self, edit: impl Fn(usize, &mut Attributes)) {
        let mut corners: Vec<_> =
            self.indices.iter().map(|&it| self.vertices[it as usize]).collect();
        corners.iter_mut().enumerate().for_each(|(at, corner)| edit(at, &mut corner.attributes));
        let (count, indices) = meshopt::generate_vertex_remap(&corners, None);
        self.vertices = vec![Vertex::default(); count];
        indices.iter().zip(corners).for_each(|(&at, corner)| self.vertices[at as usize] = corner);
        self.indices = indices;
    }
}

/// Any perpendicular does in place of a tangent that has no length or lies along the normal.
fn with_unit_tangent(attributes: Attributes) -> Attributes {
    let (normal, given) = (wide(&attributes.normal), wide(&attributes.tangent).normalize_or_zero());
    let usable = given.cross(normal).length_squared() > 1e-8;
    let [x, y, z] =
        narrow(if usable { given } else { normal.any_orthonormal_vector().normalize() });
    let handedness = if attributes.tangent[3] < 0.0 { -1.0 } else { 1.0 };
    Attributes { tangent: [x, y, z, handedness], ..attributes }
}

pub fn wide(vector: &[f32]) -> DVec3 {
    Vec3::from_slice(vector).as_dvec3()
}

/// Adding zero turns −0 into 0, so that equal directions have equal bytes and are welded.
pub fn narrow(vector: DVec3) -> [f32; 3] {
    (vector.as_vec3() + 0.0).into()
}
