//! Completes a primitive's vertices: whatever the file gave, each leaves with a unit normal and a
//! unit tangent. The work is in `f64`, where no product of two `f32` values overflows or vanishes.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Attributes, Mesh, Rigging};

use super::error::Result;
use super::topology::Topology;
use super::{limits, tangents, wires};
use crate::Bounds;
use crate::animation::Shape;

/// Has no padding, so that equal bytes mean equal vertices.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub attributes: Attributes,
    /// Its place in [`Surface::rigging`], which it keeps however it is split. Zero if there's none.
    pub source: u32,
}

/// A primitive as the file gave it.
pub struct Surface {
    /// In order of first use. A normal or a tangent that the file lacks is zero.
    pub vertices: Vec<Vertex>,
    /// As [`Topology::join`] gives them.
    pub indices: Vec<u32>,
    pub topology: Topology,
    pub has_normals: bool,
    /// The set of coordinates to make tangents from, if they must be made.
    pub tangents_from: Option<usize>,
    pub rigging: Option<Rigging>,
    /// Round the vertices.
    pub bounds: Bounds,
    /// The most vertices that its mesh can come to.
    pub most_vertices: usize,
}

impl Surface {
    /// `extent` is the size of the whole model, in this surface's own units.
    pub fn into_shape(mut self, extent: f64) -> Result<Shape> {
        if self.topology.is_wire() {
            (self.vertices, self.indices) = wires::thickened(&self, extent);
        }
        if self.is_flat() {
            self.flatten();
        } else {
            self.mend_normals();
        }
        if let Some(uv_set) = self.tangents_from {
            let tangents = tangents::of_corners(&self.vertices, &self.indices, uv_set);
            self.edit_corners(|corner, attributes| attributes.tangent = tangents[corner]);
        }
        limits::VERTICES.check(self.vertices.len())?;
        self.vertices.iter_mut().for_each(|it| it.attributes = with_unit_tangent(it.attributes));
        let rigging = self.finished_rigging();
        let mesh = Mesh {
            positions: self.vertices.iter().map(|vertex| vertex.position).collect(),
            attributes: self.vertices.iter().map(|vertex| vertex.attributes).collect(),
            indices: self.indices,
        };
        Ok(Shape::new(mesh.into(), rigging))
    }

    fn is_flat(&self) -> bool {
        !self.has_normals && !self.topology.is_wire()
    }

    /// The rigging of the vertices as they now are. Where normals or tangents have been made, glTF
    /// has them made again for each morph target.
    fn finished_rigging(&self) -> Option<Rigging> {
        let sources = self.vertices.iter().map(|vertex| vertex.source);
        let mut rigging = self.rigging.as_ref()?.pick(&sources.collect::<Vec<_>>());
        if self.is_flat() || self.tangents_from.is_some() {
            rigging.morphs.par_chunks_mut(self.vertices.len()).for_each(|it| self.complete(it));
        }
        Some(rigging)
    }

    /// Sets what one target adds to the normals or tangents that have been made.
    fn complete(&self, target: &mut [Morph]) {
        let mut morphed = self.vertices.clone();
        for (Vertex { position, attributes, .. }, morph) in morphed.iter_mut().zip(&*target) {
            let normal = wide(&attributes.normal) + wide(&morph.normal);
            *position = narrow(wide(position) + wide(&morph.position));
            attributes.normal = narrow(normal.normalize_or(wide(&attributes.normal)));
        }
        let corners = || self.indices.iter().map(|&at| (at as usize, &self.vertices[at as usize]));
        let change = |from: &[f32], to: DVec3| {
            let change = to.try_normalize().map(|to| to.as_vec3() - Vec3::from_slice(from));
            change.unwrap_or_default().extend(0.0).to_array()
        };
        if self.is_flat() {
            let normals = face_normals(&morphed, &self.indices);
            for (corner, (at, rest)) in corners().enumerate() {
                target[at].normal = change(&rest.attributes.normal, normals[corner / 3]);
                morphed[at].attributes.normal = narrow(normals[corner / 3].normalize_or(DVec3::Z));
            }
        }
        if let Some(uv_set) = self.tangents_from {
            let tangents = tangents::of_corners(&morphed, &self.indices, uv_set);
            for ((at, rest), tangent) in corners().zip(tangents) {
                target[at].tangent = change(&rest.attributes.tangent, wide(&tangent));
            }
        }
    }

    fn flatten(&mut self) {
        let normals = face_normals(&self.vertices, &self.indices);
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
            let normals = face_normals(&self.vertices, &self.indices);
            for (corners, normal) in self.indices.chunks(3).zip(normals) {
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
        // Flat faces that lie in one plane at rest needn't once they are morphed.
        if self.is_flat() && self.rigging.as_ref().is_some_and(|it| !it.morphs.is_empty()) {
            (self.indices, self.vertices) = ((0..corners.len() as u32).collect(), corners);
            return;
        }
        let (count, indices) = meshopt::generate_vertex_remap(&corners, None);
        self.vertices = vec![Vertex::default(); count];
        indices.iter().zip(corners).for_each(|(&at, corner)| self.vertices[at as usize] = corner);
        self.indices = indices;
    }
}

/// Each triangle's normal, of a length in proportion to its area.
fn face_normals(vertices: &[Vertex], indices: &[u32]) -> Vec<DVec3> {
    let normal = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| wide(&vertices[index as usize].position));
        (b - a).cross(c - a)
    };
    indices.as_chunks().0.iter().map(normal).collect()
}

/// Any perpendicular does in place of a tangent that has no length or lies along the normal.
pub fn with_unit_tangent(attributes: Attributes) -> Attributes {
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
