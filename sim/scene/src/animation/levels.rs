//! Levels of detail for a rig's parts, whose errors hold through its clips.
//!
//! A straight limb loses its rings at no cost, and is then far out when it bends. So each vertex of
//! the full mesh is tied to the point of a level that stands for it, and the ties are measured in
//! many postures.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;
use twinpass_frame::{Deform, Mesh};

use super::{Part, Posture, Rig, Shape};
use crate::{Bounds, Detail};

/// Covers a peak that lies between vertices, or between postures.
pub(crate) const MARGIN: f64 = 1.25;
/// The farthest that the level which casts shadows may stray, as a share of the shape's size.
const MOST_LIGHT_ERROR: f64 = 0.03;
/// The most triangles that a step of a search tries. Any tie is sound: a worse one is only longer.
const MOST_TRIED: usize = 64;

/// A point of a level: three vertices of the full mesh, and its weight on each.
#[derive(Clone, Copy)]
pub(crate) struct Tie {
    corners: [u32; 3],
    weights: DVec3,
}

/// A shape with levels whose errors are those at rest.
struct Draft<'a> {
    shape: &'a Shape,
    detail: Detail,
    /// For each level after the first, one for each vertex of the full mesh.
    ties: Vec<Vec<Tie>>,
    /// The parts that have it.
    parts: Vec<&'a Part>,
}

impl Rig {
    /// Gives levels of detail to each shape that has none. Call it once the rig has its clips.
    pub fn add_detail(&mut self) {
        let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for part in self.parts.iter().filter(|part| part.shape.detail().levels.len() == 1) {
            users.entry(Arc::as_ptr(&part.shape).addr()).or_default().push(part);
        }
        let drafts: Vec<_> =
            users.into_par_iter().map(|(at, parts)| (at, Draft::new(parts))).collect();
        let work = drafts.iter().map(|(_, draft)| draft.work()).sum();
        let strays = self.survey(work, |posture| {
            Vec::from_iter(drafts.iter().map(|it| it.1.strays(self, posture)))
        });

        let finished = drafts.into_iter().enumerate().map(|(number, (at, draft))| {
            (at, Arc::new(draft.finish(strays.iter().flat_map(|all| &all[number]))))
        });
        let finished: BTreeMap<_, _> = finished.collect();
        for part in &mut self.parts {
            if let Some(shape) = finished.get(&Arc::as_ptr(&part.shape).addr()) {
                part.shape = shape.clone();
            }
        }
    }
}

/// One part in one posture.
struct Stray {
    /// The most that a bone enlarges it.
    gain: f64,
    /// The error of each level after the first.
    errors: Vec<f64>,
}

impl<'a> Draft<'a> {
    fn new(parts: Vec<&'a Part>) -> Self {
        let (shape, sources) = (&*parts[0].shape, RefCell::new(Vec::new()));
        let detail = Detail::new(shape.mesh().clone(), |kept| match (shape.rigging(), kept) {
            (Some(rigging), Some(kept)) => {
                sources.borrow_mut().push(kept.to_vec());
                Deform::Skinned(Arc::new(rigging.pick(kept)))
            }
            _ => shape.detail().levels[0].deform.clone(),
        });
        let levels = detail.levels[1..].iter().zip(sources.into_inner());
        let ties = levels.map(|(level, sources)| {
            let indices = Vec::from_iter(level.mesh.indices.iter().map(|&it| sources[it as usize]));
            ties(shape.mesh(), indices.as_chunks().0)
        });
        Self { shape, ties: ties.collect(), detail, parts }
    }

    fn work(&self) -> usize {
        let each = self.ties.first().map_or(0, Vec::len) * (1 + self.shape.morph_targets() / 4);
        each * self.parts.len()
    }

    /// One for each part, unless its levels are rigid.
    fn strays(&self, rig: &Rig, posture: &Posture) -> Vec<Stray> {
        let of_part = |&part: &&Part| {
            let (bones, weights) = (rig.stance(part, posture).1, &posture.morph_weights[part.node]);
            let longest_axis = |it: &DAffine3| [it.x_axis, it.y_axis, it.z_axis].map(DVec3::length);
            let axes =
                self.shape.followers(weights).flat_map(|(joint, _)| longest_axis(&bones[joint]));
            let (gain, mesh) = (axes.fold(0.0, f64::max), self.shape.mesh());
            let vertices = 0..mesh.positions.len();
            let posed = Vec::from_iter(vertices.map(|it| self.shape.posed(it, &bones, weights).0));

            let errors = self.ties.iter().zip(&self.detail.levels[1..]).map(|(ties, level)| {
                let error = f64::from(level.error);
                let growth = ties.iter().enumerate().map(|(vertex, tie)| {
                    let at_rest = tie.length(vertex, |it| position(mesh, it));
                    tie.length(vertex, |it| posed[it]) - gain * at_rest.min(error / MARGIN)
                });
                gain * error + MARGIN * growth.fold(0.0, f64::max)
            });
            Stray { gain, errors: errors.collect() }
        };
        self.parts.iter().filter(|_| !self.ties.is_empty()).map(of_part).collect()
    }

    fn finish<'b>(mut self, strays: impl Iterator<Item = &'b Stray> + Clone) -> Shape {
        let Detail { levels, light } = &mut self.detail;
        if !self.ties.is_empty() {
            for level in 1..levels.len() {
                let error = strays.clone().map(|it| it.errors[level - 1]).fold(0.0, f64::max);
                levels[level].error = (error as f32).max(levels[level - 1].error);
            }
            let size =
                2.0 * Bounds::of_positions(&self.shape.mesh().positions).half_size().max_element();
            let most = MOST_LIGHT_ERROR * size * strays.map(|it| it.gain).fold(0.0, f64::max);
            *light = (0..=*light).rfind(|&it| f64::from(levels[it].error) <= most).unwrap_or(0);
        }
        self.shape.with_detail(self.detail)
    }
}

impl Tie {
    /// Ties `vertex` to the nearest point of a triangle.
    pub(crate) fn new(mesh: &Mesh, vertex: usize, corners: [u32; 3]) -> Self {
        let from = corners.map(|corner| position(mesh, corner as usize) - position(mesh, vertex));
        let normal = (from[1] - from[0]).cross(from[2] - from[0]);
        let edges = [(1, 2), (2, 0), (0, 1)];
        let areas = DVec3::from(edges.map(|(a, b)| from[a].cross(from[b]).dot(normal)));
        if areas.min_element() > 0.0 {
            return Self { corners, weights: areas / areas.element_sum() };
        }
        let on_edges = edges.map(|(a, b)| {
            let edge = from[b] - from[a];
            let along =
                (-from[a].dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            Self { corners, weights: DVec3::AXES[a].lerp(DVec3::AXES[b], along) }
        });
        shortest(mesh, vertex, on_edges).0
    }

    pub(crate) fn length(&self, vertex: usize, position: impl Fn(usize) -> DVec3) -> f64 {
        let [a, b, c] = self.corners.map(|corner| position(corner as usize));
        position(vertex).distance(a * self.weights.x + b * self.weights.y + c * self.weights.z)
    }
}

/// A tie for each vertex of `mesh` to a level, whose `triangles` are of the same vertices. They
/// spread along edges from the vertices that it keeps, so none jumps to a limb that only lies near.
fn ties(mesh: &Mesh, triangles: &[[u32; 3]]) -> Vec<Tie> {
    let count = mesh.positions.len();
    let (around, neighbours) =
        (around(count, triangles), around(count, mesh.indices.as_chunks().0));
    let descend = |vertex: usize, starts: &[[u32; 3]]| {
        let (mut best, mut length) =
            shortest(mesh, vertex, starts.iter().map(|&it| Tie::new(mesh, vertex, it)));
        loop {
            let near =
                best.corners.iter().flat_map(|&it| around[it as usize].iter().take(MOST_TRIED));
            match shortest(mesh, vertex, near.map(|&it| Tie::new(mesh, vertex, it))) {
                (tie, shorter) if shorter < length => (best, length) = (tie, shorter),
                _ => return best,
            }
        }
    };
    let kept = |vertex: usize| Some(Tie::new(mesh, vertex, *around[vertex].first()?));
    let mut ties = Vec::from_iter((0..count).map(kept));
    let mut queue = VecDeque::from_iter((0..count).filter_map(|it| Some((it, ties[it]?))));
    let spread =
        Vec::from_iter(triangles.iter().step_by(triangles.len().div_ceil(MOST_TRIED)).copied());
    for unreached in 0..count {
        while let Some((vertex, tie)) = queue.pop_front() {
            for next in neighbours[vertex].as_flattened().iter().map(|&it| it as usize) {
                if ties[next].is_none() {
                    queue.push_back((next, *ties[next].insert(descend(next, &[tie.corners]))));
                }
            }
        }
        // The level has dropped a whole piece.
        if ties[unreached].is_none() {
            queue.push_back((unreached, *ties[unreached].insert(descend(unreached, &spread))));
        }
    }
    ties.into_iter().flatten().collect()
}

/// The triangles at each vertex.
fn around(vertices: usize, triangles: &[[u32; 3]]) -> Vec<Vec<[u32; 3]>> {
    let mut around = vec![Vec::new(); vertices];
    for &triangle in triangles {
        triangle.iter().for_each(|&corner| around[corner as usize].push(triangle));
    }
    around
}

/// The one of `ties` that is shortest at rest, and its length.
fn shortest(mesh: &Mesh, vertex: usize, ties: impl IntoIterator<Item = Tie>) -> (Tie, f64) {
    let measured = ties.into_iter().map(|tie| (tie, tie.length(vertex, |it| position(mesh, it))));
    measured.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a level has triangles")
}

fn position(mesh: &Mesh, vertex: usize) -> DVec3 {
    Vec3::from(mesh.positions[vertex]).as_dvec3()
}
