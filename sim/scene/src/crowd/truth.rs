//! Where a member's vertices should be, in `f64`, and how far from there a pass may put them.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use half::f16;
use twinpass_frame::Bake;

use super::reach::magnitude;
use super::{Character, Member, followed, unpack_vertex, widened};
use crate::animation::{Posture, Rig};
use crate::{Level, Moment};

/// The roundings on the way to a coordinate of a bone-baked vertex: storing the bone and the vertex
/// (2), mixing two frames (3), weighing and summing eight bones (8), and a row's dot product (4).
const BONE_ROUNDINGS: f64 = 17.0;
/// The same for a vertex-baked one, besides its half float: storing it (1), and mixing (3).
const VERTEX_ROUNDINGS: f64 = 4.0;
/// WGSL lets a result round either way, so each rounding may cost a whole step.
const ROUNDING: f64 = f32::EPSILON as f64;
/// What the baker's `f64` may leave of a zero, as a share of the character's reach.
const RESIDUE: f64 = 1.0 / (1u64 << 40) as f64;

/// The rig that a character was baked from.
#[derive(Clone, Debug)]
pub struct Provenance {
    /// Its clips are the character's, in order.
    pub rig: Arc<Rig>,
    /// For each level, one for each vertex.
    pub origins: Vec<Vec<Origin>>,
}

/// One vertex of a rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// An index into [`Rig::parts`].
    pub part: u32,
    /// An index into that part's full mesh.
    pub vertex: u32,
}

/// Where one vertex should be, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrueVertex {
    /// The exact answer.
    pub position: DVec3,
    /// How far from it each coordinate may be, when posed from the bake in `f32`.
    pub error: DVec3,
}

/// One vertex in one frame of a bake.
struct Stored {
    position: DVec3,
    /// The sum of the magnitudes of each coordinate's terms, which roundings are relative to.
    terms: DVec3,
}

impl Character {
    /// Where each vertex of one level of `member` should be: glTF's formula at the times of two
    /// frames, mixed as the bake is. It is evaluated from the [`provenance`](Self::provenance),
    /// and from the bake itself only if there is none.
    pub fn truth(&self, member: &Member, moment: &Moment, level: usize) -> Vec<TrueVertex> {
        let (cue, pose) = (self.reel.cue(member, moment), self.pose(member, moment, level));
        let exact = self.provenance.as_ref().map(|Provenance { rig, origins }| {
            cue.frames.map(|frame| {
                let time_s = self.reel.clips[cue.clip].time_s(frame);
                let posture = rig.posture([(&rig.clips[cue.clip], time_s)]);
                Vec::from_iter(origins[level].iter().map(|&it| by_formula(rig, &posture, it)))
            })
        });
        let level = &self.detail.levels[level];
        let residue = magnitude(pose.bounds).max_element() * RESIDUE;
        let vertex = |vertex: usize| {
            let [a, b] = pose.first.map(|first| stored(level, first as usize, vertex));
            let (terms, blend) = (a.terms + b.terms, f64::from(pose.blend));
            let mut error = terms * BONE_ROUNDINGS * ROUNDING;
            if level.deform.rigging().is_none() {
                error = terms * VERTEX_ROUNDINGS * ROUNDING;
                if exact.is_some() {
                    error += half_error(a.position).lerp(half_error(b.position), blend);
                }
            }
            let [from, to] = match &exact {
                Some([from, to]) => [from[vertex], to[vertex]],
                None => [a.position, b.position],
            };
            TrueVertex { position: from.lerp(to, blend), error: error + residue }
        };
        (0..level.mesh.positions.len()).map(vertex).collect()
    }
}

/// Section 3.7.3 of glTF 2.0: the morphed vertex, under the weighted sum of its joints' matrices.
fn by_formula(rig: &Rig, posture: &Posture, Origin { part, vertex }: Origin) -> DVec3 {
    let (part, vertex) = (&rig.parts[part as usize], vertex as usize);
    let (mesh, rigging) = (part.shape.mesh(), part.shape.rigging());
    let mut position = Vec3::from(mesh.positions[vertex]).as_dvec3();
    let targets = rigging.into_iter().flat_map(|it| it.morphs.chunks(mesh.positions.len()));
    for (target, &weight) in targets.zip(&posture.morph_weights[part.node]) {
        position += Vec3::from_slice(&target[vertex].position).as_dvec3() * weight;
    }
    let Some((skeleton, rigging)) = part.skeleton.zip(rigging) else {
        return posture.figure_from_node[part.node].transform_point3(position);
    };
    let joints = &rig.skeletons[skeleton].joints;
    let moved = |joint: usize| posture.figure_from_mesh(&joints[joint]).transform_point3(position);
    followed(&rigging.influences[vertex]).map(|(joint, weight)| moved(joint) * weight).sum()
}

fn stored(Level { mesh, deform, .. }: &Level, first: usize, vertex: usize) -> Stored {
    match (deform.bake().map(Arc::as_ref), deform.rigging()) {
        (Some(Bake::Bones(bones)), Some(rigging)) => {
            let rest = Vec3::from(mesh.positions[vertex]).as_dvec3();
            let mut sum = Stored { position: DVec3::ZERO, terms: DVec3::ZERO };
            for (bone, weight) in followed(&rigging.influences[vertex]) {
                let bone = widened(&bones[first + bone]);
                sum.position += bone.transform_point3(rest) * weight;
                sum.terms += (bone.matrix3.abs() * rest.abs() + bone.translation.abs()) * weight;
            }
            sum
        }
        (Some(Bake::Vertices(vertices)), None) => {
            let [position, _] = unpack_vertex(vertices[first + vertex]);
            Stored { position, terms: position.abs() }
        }
        _ => unreachable!("`Character::new` takes only baked levels"),
    }
}

/// How far a number may be from the half float that stands for it: half a step, or up to the least
/// normal one if it was made zero.
fn half_error(stored: DVec3) -> DVec3 {
    stored.map(|it| match it {
        0.0 => f16::MIN_POSITIVE.to_f64(),
        _ => it.abs() * f16::EPSILON.to_f64() / 2.0,
    })
}
