//! Takes out of a rig whatever none of its clips can move, so that it costs nothing in a frame.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Attributes, Mesh};

use super::surface::{narrow, wide, with_unit_tangent};
use crate::Object;
use crate::animation::{Part, Posture, Property, Rig, Shape};
use crate::light::Light;

/// The parts and lights that never move, in the world.
pub fn take(rig: &mut Rig) -> (Vec<Object>, Vec<Light>) {
    let [mut moves, mut morphs] = [(); 2].map(|()| vec![false; rig.nodes.len()]);
    for channel in rig.clips.iter().flat_map(|clip| &clip.channels) {
        let changed =
            if channel.property == Property::MorphWeights { &mut morphs } else { &mut moves };
        changed[channel.node] = true;
    }
    for (number, node) in rig.nodes.iter().enumerate() {
        moves[number] |= node.parent.is_some_and(|parent| moves[parent]);
    }
    let is_still = |part: &mut Part| {
        let joints = part.skeleton.map(|skeleton| &rig.skeletons[skeleton].joints);
        let carried = joints.map_or(moves[part.node], |all| all.iter().any(|it| moves[it.node]));
        !(carried || morphs[part.node] && part.shape.morph_targets() > 0)
    };
    let parts: Vec<_> = rig.parts.extract_if(.., is_still).collect();

    let rest = rig.posture([]);
    let lights = rig.lights.extract_if(.., |&mut (node, _)| !moves[node]);
    let lights =
        lights.map(|(node, light)| light.transformed(rest.figure_from_node[node])).collect();
    (parts.iter().map(|part| object(rig, part, &rest)).collect(), lights)
}

/// `part` as it stands at `rest`.
pub fn object(rig: &Rig, part: &Part, rest: &Posture) -> Object {
    let ((world_from_model, bones), shape) = (rig.stance(part, rest), &part.shape);
    let object = Object::new(shape.mesh().clone(), part.material.clone(), world_from_model);
    match shape.rigging() {
        Some(rigging) => {
            let mesh = posed(shape, &rigging.morphs, &bones, &rest.morph_weights[part.node]);
            Object { mesh: Arc::new(mesh), ..object }
        }
        None => Object { detail: Some(shape.detail().clone()), ..object },
    }
}

/// The shape's mesh, morphed and skinned once and for all, as the skinning pass would.
fn posed(shape: &Shape, morphs: &[Morph], bones: &[DAffine3], weights: &[f64]) -> Mesh {
    let mesh = shape.mesh();
    let vertex = |at: usize| {
        let ((position, bone), rest) = (shape.posed(at, bones, weights), mesh.attributes[at]);
        let (mut normal, mut tangent) = (wide(&rest.normal), wide(&rest.tangent));
        for (target, &weight) in morphs.chunks(mesh.positions.len()).zip(weights) {
            normal += wide(&target[at].normal) * weight;
            tangent += wide(&target[at].tangent) * weight;
        }
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = bone.matrix3;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let normal = narrow((cofactors * normal).normalize_or(DVec3::Z));
        let tangent =
            (bone.matrix3 * tangent).normalize_or_zero().as_vec3().extend(rest.tangent[3]);
        (
            narrow(position),
            with_unit_tangent(Attributes { normal, tangent: tangent.into(), ..rest }),
        )
    };
    let (positions, attributes) = (0..mesh.positions.len()).map(vertex).unzip();
    Mesh { positions, attributes, indices: mesh.indices.clone() }
}
