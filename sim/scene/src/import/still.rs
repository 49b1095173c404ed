//! Takes out of a rig whatever none of its clips can move, so that it costs nothing in a frame.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DVec3};
use twinpass_frame::uniforms::Influence;
use twinpass_frame::{Attributes, Mesh, Rigging};

use super::surface::{narrow, wide, with_unit_tangent};
use crate::Object;
use crate::animation::{Part, Posture, Property, Rig};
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

fn object(rig: &Rig, part: &Part, rest: &Posture) -> Object {
    let (world_from_model, bones) = rig.stance(part, rest);
    let (mesh, weights) = (part.shape.mesh(), &rest.morph_weights[part.node]);
    let object = Object::new(mesh.clone(), part.material.clone(), world_from_model);
    match part.shape.rigging() {
        Some(rigging) => Object { mesh: Arc::new(posed(mesh, rigging, &bones, weights)), ..object },
        None => Object { detail: Some(part.shape.detail().clone()), ..object },
    }
}

/// `mesh`, morphed and skinned once and for all.
fn posed(mesh: &Mesh, rigging: &Rigging, bones: &[DAffine3], morph_weights: &[f64]) -> Mesh {
    let vertex = |at: usize| {
        let attributes = mesh.attributes[at];
        let [mut position, mut normal, mut tangent] =
            [&mesh.positions[at][..], &attributes.normal, &attributes.tangent].map(wide);
        for (target, &weight) in rigging.morphs.chunks(mesh.positions.len()).zip(morph_weights) {
            position += wide(&target[at].position) * weight;
            normal += wide(&target[at].normal) * weight;
            tangent += wide(&target[at].tangent) * weight;
        }
        let DAffine3 { matrix3, translation } = blend(&rigging.influences[at], bones);
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix3;
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));

        let normal = narrow((for_normals * normal).normalize_or(DVec3::Z));
        let sign = attributes.tangent[3];
        let tangent = (matrix3 * tangent).normalize_or_zero().as_vec3().extend(sign).into();
        let attributes = with_unit_tangent(Attributes { normal, tangent, ..attributes });
        (narrow(matrix3 * position + translation), attributes)
    };
    let (positions, attributes) = (0..mesh.positions.len()).map(vertex).unzip();
    Mesh { positions, attributes, indices: mesh.indices.clone() }
}

fn blend(Influence { joints, weights }: &Influence, bones: &[DAffine3]) -> DAffine3 {
    let term =
        |(&joint, &weight): (&u32, &f32)| DMat4::from(bones[joint as usize]) * f64::from(weight);
    let sum: DMat4 = joints.iter().zip(weights).map(term).sum();
    // The last element is the sum of the weights, which their rounding leaves a little off 1.
    DAffine3::from_mat4(sum / sum.w_axis.w)
}
