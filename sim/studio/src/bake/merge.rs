//! Merges a rig's parts into one mesh, whose every vertex follows pivots.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use twinpass_frame::uniforms::Influence;
use twinpass_frame::{Attributes, Material, Mesh};
use twinpass_scene::animation::{Part, Rig, influence};
use twinpass_scene::crowd::{Origin, followed};

use super::paint::{self, Coat};
use super::pivots::Pivots;
use super::{Defect, frames};
use crate::limits;

/// All of a rig's parts.
pub struct Merged {
    /// In the space that the pivots are applied to.
    pub mesh: Mesh,
    /// The same, as it stands in the figure's space where no clip moves it.
    pub at_rest: Mesh,
    /// The pivots that each vertex follows.
    pub influences: Vec<Influence>,
    /// Where each vertex came from.
    pub origins: Vec<Origin>,
    pub material: Arc<Material>,
}

impl Merged {
    pub fn new(rig: &Rig, pivots: &Pivots, warnings: &mut Vec<String>) -> Result<Self, Defect> {
        let meshes = rig.parts.iter().map(|part| part.shape.mesh());
        let triangles: usize = meshes.clone().map(|mesh| mesh.indices.len() / 3).sum();
        limits::VERTICES.check(meshes.map(|mesh| mesh.positions.len()).sum::<usize>())?;
        limits::TRIANGLES.check(triangles)?;
        if triangles == 0 {
            return Err(Defect::Bare);
        }

        let (mut mesh, mut influences, mut origins) = (Mesh::default(), Vec::new(), Vec::new());
        let mut coats = Vec::new();
        for (number, (part, mount)) in rig.parts.iter().zip(&pivots.mounts).enumerate() {
            let (own, first) = (part.shape.mesh(), mesh.positions.len());
            let skin = part.skeleton.and(part.shape.rigging());
            for vertex in 0..own.positions.len() {
                let morphed = Point::morphed(part, vertex, &rig.nodes[part.node].morph_weights);
                morphed.moved(mount.mesh_from_part).push(&mut mesh, own.attributes[vertex]);
                let mut influence = skin.map_or(influence([]), |it| it.influences[vertex]);
                let followed = followed(&influence).count();
                influence.joints[..followed]
                    .iter_mut()
                    .for_each(|it| *it = mount.pivots[*it as usize]);
                influences.push(influence);
                origins.push(Origin { part: number as u32, vertex: vertex as u32 });
            }
            let mirrored = mount.mesh_from_part.matrix3.determinant() < 0.0;
            for &[a, b, c] in own.indices.as_chunks().0 {
                let corners = if mirrored { [a, c, b] } else { [a, b, c] };
                mesh.indices.extend(corners.map(|corner| first as u32 + corner));
            }
            coats.push(Coat { material: &part.material, vertices: first..mesh.positions.len() });
        }
        let material = paint::unify(&coats, &mut mesh.attributes, warnings)?;

        let rest = pivots.bones(&rig.posture([]));
        let mut at_rest = Mesh { indices: mesh.indices.clone(), ..Mesh::default() };
        for (vertex, influence) in influences.iter().enumerate() {
            let posed = Point::of(&mesh, vertex).moved(blended(&rest, influence));
            posed.push(&mut at_rest, mesh.attributes[vertex]);
        }
        frames::within_reach(at_rest.positions.as_flattened())?;
        Ok(Self { mesh, at_rest, influences, origins, material })
    }
}

/// The weighted sum of the bones that a vertex follows.
pub fn blended(bones: &[DAffine3], influence: &Influence) -> DAffine3 {
    followed(influence).fold(DAffine3::ZERO, |sum, (bone, weight)| DAffine3 {
        matrix3: sum.matrix3 + bones[bone].matrix3 * weight,
        translation: sum.translation + bones[bone].translation * weight,
    })
}

/// The parts of a vertex that move.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: DVec3,
    pub normal: DVec3,
    tangent: DVec3,
    handedness: f32,
}

impl Point {
    pub fn of(mesh: &Mesh, vertex: usize) -> Self {
        let Attributes { normal, tangent, .. } = &mesh.attributes[vertex];
        let position = wide(&mesh.positions[vertex]);
        Self { position, normal: wide(normal), tangent: wide(tangent), handedness: tangent[3] }
    }

    /// A vertex of `part`, with its morph targets at these weights.
    pub fn morphed(part: &Part, vertex: usize, weights: &[f64]) -> Self {
        let mesh = part.shape.mesh();
        let morphs = part.shape.rigging().map_or(&[][..], |rigging| &rigging.morphs);
        let mut point = Self::of(mesh, vertex);
        for (target, &weight) in morphs.chunks(mesh.positions.len()).zip(weights) {
            point.position += wide(&target[vertex].position) * weight;
            point.normal += wide(&target[vertex].normal) * weight;
            point.tangent += wide(&target[vertex].tangent) * weight;
        }
        point
    }

    /// Its image under `map`, with its directions of unit length.
    pub fn moved(self, map: DAffine3) -> Self {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = map.matrix3;
        let sign = if map.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        // The inverse transpose, up to a positive scale, with no division by zero.
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
        Self {
            position: map.transform_point3(self.position),
            normal: (cofactors * self.normal).normalize_or(DVec3::Z),
            tangent: (map.matrix3 * self.tangent).normalize_or(DVec3::X),
            handedness: self.handedness * sign as f32,
        }
    }

    /// Its position, and `others` with its directions.
    pub fn narrowed(self, others: Attributes) -> ([f32; 3], Attributes) {
        let [x, y, z] = narrow(self.tangent);
        let (normal, tangent) = (narrow(self.normal), [x, y, z, self.handedness]);
        (narrow(self.position), Attributes { normal, tangent, ..others })
    }

    fn push(self, mesh: &mut Mesh, others: Attributes) {
        let (position, attributes) = self.narrowed(others);
        mesh.positions.push(position);
        mesh.attributes.push(attributes);
    }
}

fn wide(numbers: &[f32]) -> DVec3 {
    Vec3::from_slice(numbers).as_dvec3()
}

/// What `f64` leaves of a zero is made zero, since its products could be denormals.
fn narrow(vector: DVec3) -> [f32; 3] {
    let least = vector.abs().max_element() * 64.0 * f64::EPSILON;
    vector.to_array().map(|it| if it.abs() <= least { 0.0 } else { it as f32 })
}
