//! `skinning-truth`: what a leg skins, against glTF's formula in `f64`. `docs/animation.md`
//! derives the bound.
//!
//! The truth comes from the scene's rigs. The frame says only which mesh of which thing lies where
//! in the buffer: its bones, weights and bakes are what is on trial.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use twinpass_frame::passes::SKINNED_POSITION;
use twinpass_frame::uniforms::Influence;
use twinpass_frame::{Draw, Frame, Mesh, Rigging, Skin};
use twinpass_picture::Picture;
use twinpass_scene::animation::{Figure, Pose, Posture};
use twinpass_scene::crowd::TrueVertex;
use twinpass_scene::{Detail, Moment, Planner, Source};

use super::{Finding, Trial};
use crate::Error;

/// The roundings that a term of a coordinate goes through, besides one for each morph target.
const ROUNDINGS: usize = 16;
/// The planner takes a morph weight below this as zero, and so a bone's element below this share
/// of its greatest.
const NEGLIGIBLE: f64 = 1.0 / (1u64 << 32) as f64;
/// How many members of each crowd are examined at each level.
const MEMBERS_PER_LEVEL: usize = 4;

pub(super) fn truth(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let mut truths = Truths::new(trial.truth, &trial.shot.moment);
    let mut wrong = trial.capture.get(SKINNED_POSITION).map(|it| truths.wrong(trial.frame, it));
    let members = members(trial.frame, trial.truth);
    if !members.skins.is_empty() {
        let capture = trial.draw(&members, &[SKINNED_POSITION])?;
        wrong.get_or_insert_default().extend(truths.wrong(&members, &capture[SKINNED_POSITION]));
    }
    Ok(wrong.map(|texels| Finding::at(SKINNED_POSITION, texels)))
}

/// A crowd is skinned in the vertex stage, which leaves nothing to read. This frame has the
/// skinning pass run the same functions on the same data, for some of the members that `drawn` has.
fn members(drawn: &Frame, truth: &Planner) -> Frame {
    let mut levels: BTreeMap<_, BTreeMap<u32, (&Draw, u32)>> = BTreeMap::new();
    let lists = drawn.passes().flat_map(|pass| drawn.draws(pass));
    for draw in lists.flat_map(|(_, draws)| draws).filter(|draw| draw.deform.bake().is_some()) {
        for instance in draw.objects.clone() {
            let id = drawn.objects[instance as usize].id;
            let Some(Source::Member { crowd, .. }) = truth.source(id) else { continue };
            let level = level_of(&truth.scene().crowds[crowd].character.detail, &draw.mesh);
            levels.entry((crowd, level)).or_default().insert(id, (draw, instance));
        }
    }
    let mut frame = Frame { skins: Vec::new(), ..drawn.clone() };
    for members in levels.values() {
        for &(draw, instance) in members.values().step_by(members.len().div_ceil(MEMBERS_PER_LEVEL))
        {
            let object = &drawn.objects[instance as usize];
            frame.skins.push(Skin {
                id: object.id,
                mesh: draw.mesh.clone(),
                deform: draw.deform.clone(),
                first_vertex: frame.skinned_vertices(),
                bones: Vec::new(),
                morph_weights: Vec::new(),
                first: object.first,
                blend: object.blend,
                is_earlier: false,
            });
        }
    }
    for pane in &mut frame.panes {
        (pane.sight.draws, pane.blended, pane.cascades, pane.lamps) = Default::default();
    }
    frame.update_views();
    frame
}

/// Where a scene's vertices should be at one moment.
struct Truths<'a> {
    planner: &'a Planner<'a>,
    moment: &'a Moment,
    /// For each figure that has been asked about, now or a tick ago.
    postures: BTreeMap<(usize, bool), (Posture, Pose)>,
}

impl<'a> Truths<'a> {
    fn new(planner: &'a Planner<'a>, moment: &'a Moment) -> Self {
        Self { planner, moment, postures: BTreeMap::new() }
    }

    /// The elements of `buffer` that are out of their bounds. All of a skin's are, if the scene has
    /// no such mesh under its id.
    fn wrong(&mut self, frame: &Frame, buffer: &Picture) -> Vec<[u32; 2]> {
        let positions: &[[f32; 4]] = bytemuck::cast_slice(&buffer.words);
        let mut wrong = Vec::new();
        for skin in &frame.skins {
            let (first, truths) = (skin.first_vertex as usize, self.of(skin).unwrap_or_default());
            let holds = |vertex: usize| {
                truths.get(vertex).is_some_and(|&TrueVertex { position, error }| {
                    (wide(&positions[first + vertex]) - position).abs().cmple(error).all()
                })
            };
            let vertices = (0..skin.mesh.positions.len()).filter(|&vertex| !holds(vertex));
            wrong.extend(vertices.map(|vertex| buffer.pixel(first + vertex)));
        }
        wrong
    }

    fn of(&mut self, skin: &Skin) -> Option<Vec<TrueVertex>> {
        let (scene, moment) = (self.planner.scene(), self.moment);
        match self.planner.source(skin.id)? {
            Source::Object(_) | Source::Tile(_) => None,
            Source::Part { figure: number, part } => {
                let figure = &scene.figures[number];
                let at = if skin.is_earlier { Figure::earlier_posture } else { Figure::posture };
                let posed = || (at(figure, moment), figure.rig.pose(&at(figure, moment)));
                let (posture, pose) =
                    self.postures.entry((number, skin.is_earlier)).or_insert_with(posed);
                of_part(figure, part, &skin.mesh, posture, pose.parts[part].figure_from_model)
            }
            Source::Member { crowd, member } => {
                let (crowd, character) = (&scene.crowds[crowd], &scene.crowds[crowd].character);
                let level = level_of(&character.detail, &skin.mesh)?;
                Some(character.truth(&crowd.members[member], moment, level))
            }
        }
    }
}

/// The vertices of a part's level, in the space that the planner draws them from.
fn of_part(
    figure: &Figure,
    part: usize,
    mesh: &Arc<Mesh>,
    posture: &Posture,
    figure_from_model: DAffine3,
) -> Option<Vec<TrueVertex>> {
    let part = &figure.rig.parts[part];
    let level = &part.shape.detail().levels[level_of(part.shape.detail(), mesh)?];
    let bones: Vec<_> = match part.skeleton {
        None => vec![DAffine3::IDENTITY],
        Some(skeleton) => (figure.rig.skeletons[skeleton].joints.iter())
            .map(|joint| posture.figure_from_node[joint.node] * joint.joint_from_mesh)
            .map(|figure_from_mesh| figure_from_model.inverse() * figure_from_mesh)
            .collect(),
    };
    let (rigging, weights) = (level.deform.rigging()?, &posture.morph_weights[part.node]);
    Some(
        (0..mesh.positions.len()).map(|at| of_vertex(mesh, rigging, at, &bones, weights)).collect(),
    )
}

/// `Σ weight · bone · (position + Σ morph weight · change)`, and how far rounding can move it.
fn of_vertex(
    mesh: &Mesh,
    rigging: &Rigging,
    vertex: usize,
    bones: &[DAffine3],
    morph_weights: &[f64],
) -> TrueVertex {
    let mut morphed = wide(&mesh.positions[vertex]);
    let (mut terms, mut droppable) = (morphed.abs(), 1.0);
    let targets = rigging.morphs.chunks(mesh.positions.len());
    let roundings = (ROUNDINGS + targets.len()) as f64;
    for (target, &weight) in targets.zip(morph_weights) {
        let change = wide(&target[vertex].position);
        morphed += change * weight;
        terms += (change * weight).abs();
        droppable += change.abs().element_sum();
    }

    let Influence { joints, weights } = rigging.influences[vertex];
    let total: f64 = weights.into_iter().map(f64::from).sum();
    let (mut position, mut magnitude, mut dropped) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
        let (bone, weight) = (bones[joint as usize], f64::from(weight) / total);
        position += bone.transform_point3(morphed) * weight;
        magnitude += (bone.matrix3.abs() * terms + bone.translation.abs()) * weight;
        let greatest = bone.matrix3.abs().to_cols_array().into_iter().fold(0.0, f64::max);
        dropped += NEGLIGIBLE * greatest * (droppable + terms.element_sum()) * weight;
    }
    let share = roundings * f64::from(f32::EPSILON);
    let flushed = roundings * f64::from(f32::MIN_POSITIVE);
    TrueVertex { position, error: magnitude * (share / (1.0 - share)) + (dropped + flushed) }
}

fn level_of(detail: &Detail, mesh: &Arc<Mesh>) -> Option<usize> {
    detail.levels.iter().position(|level| Arc::ptr_eq(&level.mesh, mesh))
}

fn wide(vector: &[f32]) -> DVec3 {
    Vec3::from_slice(vector).as_dvec3()
}
