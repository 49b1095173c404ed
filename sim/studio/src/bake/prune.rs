//! Chooses the bones that a troupe keeps, and hands the others' vertices to their ancestors.
//!
//! A bone matters by how much weight it carries, times how far its vertices would stray if they
//! followed its heir instead. So a finger goes before a forearm, and a bone that never turns
//! against its parent goes first of all.

use glam::{DAffine3, DVec3};
use twinpass_frame::uniforms::Influence;
use twinpass_scene::Bounds;
use twinpass_scene::animation::{Rig, influence};
use twinpass_scene::crowd::{Reel, followed};

use super::merge::{Merged, Point, blended};
use super::pivots::{Pivots, STILL, inverse};
use super::{Options, frames};

/// How many frames, spread through all clips, a bone's importance is judged on.
const SAMPLES: usize = 97;

/// The bones of one troupe.
pub struct Pruned {
    /// The pivots that are baked, in order.
    pub kept: Vec<usize>,
    /// For each pivot, the one that its vertices now follow.
    heirs: Vec<usize>,
    /// Each pivot's bone at rest.
    rest: Vec<DAffine3>,
}

/// The vertices that follow one pivot.
#[derive(Clone, Copy)]
struct Load {
    /// The sum of their weights.
    weight: f64,
    /// Round them, at rest.
    bounds: Bounds,
    /// The heir that it was last weighed against, and the cost of handing it over.
    cost: Option<(usize, f64)>,
}

impl Pruned {
    /// Keeps the pivots that move any of `meshes`, or as many of them as the options allow.
    pub fn new(
        pivots: &Pivots,
        rig: &Rig,
        reel: &Reel,
        meshes: &[&Merged],
        options: &Options,
    ) -> Self {
        let mut loads = loads(pivots.count(), meshes);
        let (rest, mut heirs) = (pivots.bones(&rig.posture([])), Vec::from_iter(0..pivots.count()));
        let laden =
            |loads: &[Load]| Vec::from_iter((0..loads.len()).filter(|&it| loads[it].weight > 0.0));
        let most = options.bones.unwrap_or(usize::MAX);
        if laden(&loads).len() > most {
            let motions = motions(pivots, rig, reel, &rest);
            while laden(&loads).len() > most {
                let movable = laden(&loads).into_iter().filter(|&pivot| pivot != STILL);
                let offers =
                    movable.map(|it| (it, offer(it, &pivots.parents, &mut loads, &motions)));
                let (pivot, (heir, _)) = (offers.min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)))
                    .expect("of two or more pivots, only one is still");
                let load = std::mem::replace(&mut loads[pivot], Load::NONE);
                loads[heir].add(load.weight, load.bounds);
                heirs.iter_mut().filter(|it| **it == pivot).for_each(|it| *it = heir);
            }
        }
        Self { kept: laden(&loads), heirs, rest }
    }

    /// Makes `merged` follow the kept bones, by their new numbers, with at most `weights` of them
    /// to a vertex. Says whether every vertex still moves as it did.
    pub fn rebind(&self, merged: &mut Merged, weights: usize) -> bool {
        let mut whole = true;
        for (vertex, bound) in merged.influences.iter_mut().enumerate() {
            let is_orphan = followed(bound).any(|(pivot, _)| self.heirs[pivot] != pivot);
            if is_orphan || followed(bound).count() > weights {
                let inherited =
                    influence(followed(bound).map(|(it, w)| (self.heirs[it] as u32, w)));
                let lighter =
                    influence(followed(&inherited).take(weights).map(|(it, w)| (it as u32, w)));
                // Its new bones may be bound in another space, so it is moved to keep its place at rest.
                if let Some(mesh_from_figure) = inverse(blended(&self.rest, &lighter)) {
                    let point = Point::of(&merged.at_rest, vertex).moved(mesh_from_figure);
                    let mesh = &mut merged.mesh;
                    (mesh.positions[vertex], mesh.attributes[vertex]) =
                        point.narrowed(mesh.attributes[vertex]);
                }
                (*bound, whole) = (lighter, false);
            }
            *bound = self.renumbered(bound);
        }
        whole
    }

    fn renumbered(&self, influence: &Influence) -> Influence {
        let mut joints = [0; 8];
        for (joint, (pivot, _)) in joints.iter_mut().zip(followed(influence)) {
            *joint = self.kept.partition_point(|&kept| kept < pivot) as u32;
        }
        Influence { joints, ..*influence }
    }
}

impl Load {
    const NONE: Self = Self { weight: 0.0, bounds: Bounds::EMPTY, cost: None };

    fn add(&mut self, weight: f64, bounds: Bounds) {
        *self =
            Self { weight: self.weight + weight, bounds: self.bounds.union(bounds), cost: None };
    }
}

fn loads(pivots: usize, meshes: &[&Merged]) -> Vec<Load> {
    let mut loads = vec![Load::NONE; pivots];
    for Merged { at_rest, influences, .. } in meshes {
        for (&position, influence) in at_rest.positions.iter().zip(influences) {
            let point = Bounds::of_positions(&[position]);
            followed(influence).for_each(|(pivot, weight)| loads[pivot].add(weight, point));
        }
    }
    loads
}

/// For each sampled frame, how each pivot has moved from its rest.
fn motions(pivots: &Pivots, rig: &Rig, reel: &Reel, rest: &[DAffine3]) -> Vec<Vec<DAffine3>> {
    let undone = Vec::from_iter(rest.iter().map(|&bone| inverse(bone).unwrap_or_default()));
    let bones = frames::sampled(rig, reel, SAMPLES).map(|posture| pivots.bones(&posture));
    bones.map(|bones| bones.into_iter().zip(&undone).map(|(a, &b)| a * b).collect()).collect()
}

/// Who would take a pivot's load, and at what cost. The heir is its nearest ancestor that has a
/// load too, or else its parent, where its siblings' loads may then join it.
fn offer(
    pivot: usize,
    parents: &[usize],
    loads: &mut [Load],
    motions: &[Vec<DAffine3>],
) -> (usize, f64) {
    let ancestors = std::iter::successors(Some(parents[pivot]), |&it| Some(parents[it]));
    let laden = ancestors.take_while(|&it| it != STILL).find(|&it| loads[it].weight > 0.0);
    let (heir, load) = (laden.unwrap_or(parents[pivot]), &mut loads[pivot]);
    let known = load.cost.filter(|&(weighed, _)| weighed == heir);
    let offer = known.unwrap_or_else(|| {
        let stray = |frame: &Vec<DAffine3>| {
            let apart = |it: DVec3| {
                frame[pivot].transform_point3(it).distance(frame[heir].transform_point3(it))
            };
            load.bounds.corners().map(apart).into_iter().fold(0.0, f64::max)
        };
        (heir, load.weight * motions.iter().map(stray).sum::<f64>())
    });
    *load.cost.insert(offer)
}
