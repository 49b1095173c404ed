//! A mesh that a rig can move, with the boxes that bound it in any pose.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use twinpass_frame::uniforms::{Influence, Morph};
use twinpass_frame::{Deform, Mesh, Rigging};

use crate::crowd::followed;
use crate::{Bounds, Detail};

/// A mesh, its rigging if it bends, and its levels of detail.
#[derive(Clone, Debug)]
pub struct Shape {
    detail: Arc<Detail>,
    /// For each joint that moves any vertex, the box round those, at rest.
    followers: Vec<(usize, Bounds)>,
    /// For each morph target, the box round what it adds to positions.
    morphs: Vec<Bounds>,
}

impl Shape {
    /// A shape with no lighter level. If it has morph targets but no skeleton, every vertex
    /// follows joint 0, which is then the part's node.
    pub fn new(mesh: Arc<Mesh>, rigging: Option<Rigging>) -> Self {
        let deform = rigging.map_or(Deform::Rigid, |it| Deform::Skinned(Arc::new(it)));
        let (followers, morphs) = match deform.rigging() {
            Some(rigging) => (followers(&mesh, rigging), morph_boxes(rigging)),
            None => (vec![(0, Bounds::of_positions(&mesh.positions))], Vec::new()),
        };
        Self { detail: Arc::new(Detail::single(mesh, deform)), followers, morphs }
    }

    /// This shape with other levels. Their vertices are some of its own, so its boxes hold them.
    pub(crate) fn with_detail(&self, detail: Detail) -> Self {
        Self { detail: Arc::new(detail), ..self.clone() }
    }

    /// The full mesh, at rest.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.detail.levels[0].mesh
    }

    /// The full mesh's rigging.
    pub fn rigging(&self) -> Option<&Arc<Rigging>> {
        self.detail.levels[0].deform.rigging()
    }

    /// Its levels.
    pub fn detail(&self) -> &Arc<Detail> {
        &self.detail
    }

    /// How many morph targets it has.
    pub fn morph_targets(&self) -> usize {
        self.morphs.len()
    }

    /// A box round the shape, morphed and then skinned, with room for doing that in `f32`.
    ///
    /// A skinned vertex is a weighted mean of where its joints would each put it, so it lies in
    /// any box that holds all of those.
    pub fn bounds(&self, bones: &[DAffine3], morph_weights: &[f64]) -> Bounds {
        let morph_reach = self.morph_reach(morph_weights);
        // More roundings than a coordinate goes through: see docs/animation.md.
        let rounding = (self.morphs.len() + 24) as f64 * f64::from(f32::EPSILON);
        let posed = self.followers(morph_weights).map(|(joint, morphed)| {
            let DAffine3 { matrix3, translation } = bones[joint];
            let terms = matrix3.abs() * (reach(morphed) + 2.0 * morph_reach) + translation.abs();
            morphed.transformed(bones[joint]).widened(terms * rounding)
        });
        posed.fold(Bounds::EMPTY, Bounds::union)
    }

    /// A vertex of the full mesh, morphed and skinned, and the blend of bones that skinned it.
    pub(crate) fn posed(
        &self,
        vertex: usize,
        bones: &[DAffine3],
        weights: &[f64],
    ) -> (DVec3, DAffine3) {
        let (positions, mut bone) = (&self.mesh().positions, bones[0]);
        let mut position = Vec3::from(positions[vertex]).as_dvec3();
        if let Some(Rigging { influences, morphs }) = self.rigging().map(Arc::as_ref) {
            for (target, &weight) in morphs.chunks(positions.len()).zip(weights) {
                position += Vec3::from_slice(&target[vertex].position).as_dvec3() * weight;
            }
            let terms =
                followed(&influences[vertex]).map(|(it, weight)| DMat4::from(bones[it]) * weight);
            let sum: DMat4 = terms.sum();
            // The last element is the sum of the weights, which rounding leaves a little off 1.
            bone = DAffine3::from_mat4(sum / sum.w_axis.w);
        }
        (bone.transform_point3(position), bone)
    }

    /// For each joint that moves any vertex, a box round those once they are morphed.
    pub(crate) fn followers(&self, weights: &[f64]) -> impl Iterator<Item = (usize, Bounds)> {
        let (mut shift, mut spread) = (DVec3::ZERO, DVec3::ZERO);
        for (added, &weight) in self.morphs.iter().zip(weights) {
            shift += added.centre() * weight;
            spread += added.half_size() * weight.abs();
        }
        self.followers.iter().map(move |&(joint, Bounds { low, high })| {
            (joint, Bounds { low: low + shift, high: high + shift }.widened(spread))
        })
    }

    /// The farthest that the targets can move a vertex along each axis, under weights this great.
    fn morph_reach(&self, weights: &[f64]) -> DVec3 {
        self.morphs.iter().zip(weights).map(|(&added, weight)| reach(added) * weight.abs()).sum()
    }
}

/// The influence of the eight weightiest of these joints, scaled to sum to 1. A joint that is listed
/// twice has both its weights, and a vertex with no weight follows joint 0.
pub fn influence(weights: impl IntoIterator<Item = (u32, f64)>) -> Influence {
    let mut listed: Vec<(u32, f64)> = Vec::new();
    for (joint, weight) in weights.into_iter().filter(|&(_, weight)| weight > 0.0) {
        match listed.iter_mut().find(|(earlier, _)| *earlier == joint) {
            Some((_, sum)) => *sum += weight,
            None => listed.push((joint, weight)),
        }
    }
    listed.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut influence = Influence { joints: [0; 8], weights: [0.0; 8] };
    listed.truncate(influence.joints.len());
    // A share that can't change a sum in `f32` is dropped, before it can make a denormal.
    let greatest = listed.first().map_or(0.0, |&(_, weight)| weight);
    listed.retain(|&(_, weight)| weight >= greatest * NEGLIGIBLE);
    if listed.is_empty() {
        listed.push((0, 1.0));
    }
    let total: f64 = listed.iter().map(|&(_, weight)| weight).sum();
    for (place, (joint, weight)) in listed.into_iter().enumerate() {
        (influence.joints[place], influence.weights[place]) = (joint, (weight / total) as f32);
    }
    influence
}

/// A weight below this is taken as zero: 2⁻³².
pub(super) const NEGLIGIBLE: f64 = 1.0 / (1u64 << 32) as f64;

fn followers(mesh: &Mesh, rigging: &Rigging) -> Vec<(usize, Bounds)> {
    let mut boxes = BTreeMap::new();
    for (&position, influence) in mesh.positions.iter().zip(&rigging.influences) {
        let point = Bounds::of_positions(&[position]);
        for (joint, _) in followed(influence) {
            let all = boxes.entry(joint).or_insert(point);
            *all = all.union(point);
        }
    }
    boxes.into_iter().collect()
}

fn morph_boxes(rigging: &Rigging) -> Vec<Bounds> {
    let added = |morph: &Morph| Vec3::from_slice(&morph.position).as_dvec3();
    let targets = rigging.morphs.chunks(rigging.influences.len().max(1));
    targets.map(|target| Bounds::of(target.iter().map(added))).collect()
}

/// The greatest magnitude of each coordinate in a box.
fn reach(bounds: Bounds) -> DVec3 {
    bounds.low.abs().max(bounds.high.abs())
}
