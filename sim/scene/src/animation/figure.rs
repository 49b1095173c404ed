//! A rig in the world, and what it gives a frame to draw.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DVec3};
use twinpass_frame::{Bone, Material};

use super::shape::NEGLIGIBLE;
use super::{Clip, Part, Posture, Rig};
use crate::light::Light;
use crate::{Bounds, Detail, Moment};

/// A rig that stands somewhere and plays its clips.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The model.
    pub rig: Arc<Rig>,
    /// Takes the figure's space to the world.
    pub world_from_model: DAffine3,
    /// Which of [`Rig::clips`] it plays, all at once, unless the moment names one that it has.
    pub plays: Vec<usize>,
    /// How long it has been playing at tick 0.
    pub start_s: f64,
}

/// A figure at one moment, in the figure's space.
#[derive(Clone, Debug)]
pub struct Pose {
    /// One for each of [`Rig::parts`].
    pub parts: Vec<PosedPart>,
    /// One for each of [`Rig::lights`].
    pub lights: Vec<Light>,
}

/// One part at one moment.
#[derive(Clone, Debug)]
pub struct PosedPart {
    /// Its levels.
    pub detail: Arc<Detail>,
    /// The paint.
    pub material: Arc<Material>,
    /// Where the space that its vertices are posed in lies.
    pub figure_from_model: DAffine3,
    /// Round the posed vertices, in that space.
    pub bounds: Bounds,
    /// One for each joint, into that space; a part with no skeleton has the identity alone.
    pub bones: Vec<Bone>,
    /// One for each morph target.
    pub morph_weights: Vec<f32>,
}

impl Figure {
    /// A figure that plays the first clip, and each later one that sets nothing already being set.
    /// So a character's clips are alternatives, and a machine's, one for each part, run together.
    pub fn new(rig: Arc<Rig>, world_from_model: DAffine3) -> Self {
        Self { plays: rig.together(), rig, world_from_model, start_s: 0.0 }
    }

    /// Whether its pose can depend on the tick.
    pub fn moves(&self) -> bool {
        let Rig { clips, lights, .. } = &*self.rig;
        clips.iter().any(|clip| clip.duration_s() > 0.0) || lights.iter().any(|it| it.1.moves())
    }

    /// The names of its clips.
    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.rig.clips.iter().map(|clip| &*clip.name)
    }

    /// How many parts it has.
    pub fn parts(&self) -> usize {
        self.rig.parts.len()
    }

    /// Where its nodes are at `moment`.
    pub fn posture(&self, moment: &Moment) -> Posture {
        self.rewound(moment, 0.0)
    }

    /// Where they were a tick before. A clip that has just started, or started over, has no past:
    /// its end need not meet its start.
    pub fn earlier_posture(&self, moment: &Moment) -> Posture {
        self.rewound(moment, moment.seconds() - moment.earlier_seconds())
    }

    fn rewound(&self, moment: &Moment, by_s: f64) -> Posture {
        let playing: Vec<&Clip> = match moment.clip.as_ref().and_then(|it| self.rig.clip(it)) {
            Some(named) => vec![named],
            None => self.plays.iter().map(|&own| &self.rig.clips[own]).collect(),
        };
        let elapsed_s = self.start_s + moment.seconds();
        let time_s = |clip: &Clip| (clip.looped_s(elapsed_s) - by_s).max(0.0);
        self.rig.posture(playing.into_iter().map(|clip| (clip, time_s(clip))))
    }

    /// What to draw at `moment`.
    pub fn pose(&self, moment: &Moment) -> Pose {
        self.rig.pose(&self.posture(moment))
    }
}

impl Rig {
    /// What to draw in `posture`.
    pub fn pose(&self, posture: &Posture) -> Pose {
        let carried = |(node, light): &(usize, Light)| -> Light {
            light.transformed(posture.figure_from_node[*node])
        };
        Pose {
            parts: self.parts.iter().map(|part| self.posed(part, posture)).collect(),
            lights: self.lights.iter().map(carried).collect(),
        }
    }

    /// Where the space that a part is posed in lies, and the bones that pose it there.
    pub(crate) fn stance(&self, part: &Part, posture: &Posture) -> (DAffine3, Vec<DAffine3>) {
        // glTF ignores the transform of a skinned mesh's own node.
        let Some(joints) = part.skeleton.map(|skeleton| &self.skeletons[skeleton].joints) else {
            return (posture.figure_from_node[part.node], vec![DAffine3::IDENTITY]);
        };
        // The part stands at its first joint, so that it keeps its precision however far it walks,
        // and is mirrored if that joint is, so that its front faces stay in front.
        let mirrored = posture.figure_from_mesh(&joints[0]).matrix3.determinant() < 0.0;
        let figure_from_model = DAffine3::from_mat3_translation(
            DMat3::from_diagonal(DVec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0)),
            posture.figure_from_node[joints[0].node].translation,
        );
        let model_from_figure = figure_from_model.inverse();
        let bones = joints.iter().map(|joint| model_from_figure * posture.figure_from_mesh(joint));
        (figure_from_model, bones.collect())
    }

    fn posed(&self, part: &Part, posture: &Posture) -> PosedPart {
        let (figure_from_model, bones) = self.stance(part, posture);
        let mut weights = posture.morph_weights[part.node].clone();
        weights.resize(part.shape.morph_targets(), 0.0);
        let narrow = |&weight: &f64| if weight.abs() < NEGLIGIBLE { 0.0 } else { weight as f32 };
        PosedPart {
            detail: part.shape.detail().clone(),
            material: part.material.clone(),
            figure_from_model,
            bounds: part.shape.bounds(&bones, &weights),
            bones: bones.into_iter().map(bone).collect(),
            morph_weights: weights.iter().map(narrow).collect(),
        }
    }
}

/// `map`, rounded for the passes. What `f64` leaves of a zero, as of a right angle's cosine, is
/// made zero: multiplied by its like, it would be a denormal.
pub fn bone(map: DAffine3) -> Bone {
    let greatest = map.matrix3.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
    let least = (greatest * NEGLIGIBLE * NEGLIGIBLE.sqrt()).max(f32::MIN_POSITIVE.into());
    let narrow = |number: f64| if number.abs() < least { 0.0 } else { number as f32 };
    [0, 1, 2].map(|row| DMat4::from(map).row(row).to_array().map(narrow))
}
