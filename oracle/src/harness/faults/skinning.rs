//! Faults in how skeletons move meshes.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec4, Vec4};
use twinpass_frame::{Bone, Deform, Frame};
use twinpass_scene::animation::bone;
use twinpass_scene::{Moment, Planner, Scene, Shot, Source};
use twinpass_studio::{Options, Subject, bake};

use super::{Edit, Recipe};

pub(super) const WEIGHTS_UNNORMALISED: Recipe = Recipe {
    name: "weights-unnormalised",
    scene: "far-triangle",
    about: "A vertex's weights sum to 0.98, which scales its translation",
    edits: &[Edit::Plan(|frame, _, _| {
        for skin in &mut frame.skins {
            let Deform::Skinned(rigging) = &mut skin.deform else { continue };
            let influences = Arc::make_mut(rigging).influences.iter_mut();
            influences.flat_map(|it| &mut it.weights).for_each(|weight| *weight *= 0.98);
        }
    })],
};

pub(super) const BINDPOSE_MISSING: Recipe = Recipe {
    name: "bindpose-missing",
    scene: "baked-arm",
    about: "A baked bone isn't multiplied by its inverse bind matrix",
    edits: &[Edit::Scene(bake_without_binds)],
};

pub(super) const NORMAL_TRANSPOSED: Recipe = Recipe {
    name: "normal-transposed",
    scene: "bent-quad",
    about: "Normals turn against their bone",
    edits: &[Edit::Shader {
        stem: "bones",
        sound: "vec3(dot(cross(b, c), normal), dot(cross(c, a), normal), dot(cross(a, b), normal))",
        faulty: "mat3x3(cross(b, c), cross(c, a), cross(a, b)) * normal",
    }],
};

pub(super) const SKIN_NODE_TRANSFORM: Recipe = Recipe {
    name: "skin-node-transform",
    scene: "moved-node",
    about: "A skinned node's own transform is applied, which glTF ignores",
    edits: &[Edit::Plan(apply_own_nodes)],
};

pub(super) const REST_POSE_BOUNDS: Recipe = Recipe {
    name: "rest-pose-bounds",
    scene: "reaching-in",
    about: "A figure is culled by its bounds at rest",
    edits: &[Edit::Plan(cull_at_rest)],
};

/// Gives each bone-baked character the bake of a rig whose inverse bind matrices are the identity.
fn bake_without_binds(scene: &mut Scene) -> bool {
    let mut planted = false;
    for character in scene.crowds.iter_mut().map(|crowd| Arc::make_mut(&mut crowd.character)) {
        let Some(mut rig) = character.provenance.as_ref().map(|it| it.rig.clone()) else {
            continue;
        };
        let joints = Arc::make_mut(&mut rig).skeletons.iter_mut().flat_map(|it| &mut it.joints);
        joints.for_each(|joint| joint.joint_from_mesh = DAffine3::IDENTITY);
        let subject = Subject { name: character.name.clone(), rig };
        let Ok(baking) = bake(&[subject], &Options::default()) else { continue };
        let Some(faulty) = baking.characters[0].detail.levels[0].deform.bake() else { continue };
        for level in &mut Arc::make_mut(&mut character.detail).levels {
            if let Deform::Bones(_, sound) = &mut level.deform
                && sound.bytes().len() == faulty.bytes().len()
            {
                (*sound, planted) = (faulty.clone(), true);
            }
        }
    }
    planted
}

fn apply_own_nodes(frame: &mut Frame, planner: &Planner, shot: &Shot) {
    for skin in &mut frame.skins {
        let Some(Source::Part { figure, part }) = planner.source(skin.id) else { continue };
        let figure = &planner.scene().figures[figure];
        let (rig, posture) = (&figure.rig, figure.posture(&shot.moment));
        if rig.parts[part].skeleton.is_some() {
            let place = rig.pose(&posture).parts[part].figure_from_model;
            let moved = place.inverse() * posture.figure_from_node[rig.parts[part].node] * place;
            skin.bones.iter_mut().for_each(|it| *it = bone(moved * affine(it)));
        }
    }
}

/// Drops each draw of which the camera would see nothing, if no figure played a clip.
fn cull_at_rest(frame: &mut Frame, planner: &Planner, shot: &Shot) {
    let mut scene = planner.scene().clone();
    scene.figures.iter_mut().for_each(|figure| figure.plays.clear());
    let moment = Moment { clip: None, ..shot.moment.clone() };
    let rest = Planner::new(&scene).frame(&Shot { moment, ..shot.clone() });
    for (pane, at_rest) in frame.panes.iter_mut().zip(&rest.panes) {
        let instances = at_rest.sight.draws.iter().flat_map(|draw| draw.objects.clone());
        let seen: BTreeSet<_> = instances.map(|at| rest.objects[at as usize].id).collect();
        let is_seen = |at: u32| seen.contains(&frame.objects[at as usize].id);
        pane.sight.draws.retain(|draw| draw.objects.clone().any(is_seen));
    }
}

fn affine(bone: &Bone) -> DAffine3 {
    let [x, y, z] = bone.map(|row| Vec4::from(row).as_dvec4());
    DAffine3::from_mat4(DMat4::from_cols(x, y, z, DVec4::W).transpose())
}
