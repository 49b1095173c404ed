//! Gives each painted triangle the part of the nearest point on the split model.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use super::fit::{Fit, Probe};
use super::surface::{Surface, area, point_in};

/// Asks the split model about painted triangles.
pub struct Labeller<'a> {
    painted: &'a Surface,
    split: &'a Surface,
    parts: &'a [u32],
    split_from_painted: Affine3A,
    /// The same for normals.
    turn: Quat,
    /// 1 if the models' triangles mostly face the same way, and -1 if one is inside out.
    winding: f32,
    /// Distances that differ by less than this are alike, for all that the models agree.
    doubt: f32,
}

/// The doubt, in median distances. Normal noise stays under it 99 times in 100.
const DOUBT_MEDIANS: f32 = 4.0;
const LEAST_DOUBT: f32 = 2e-4;
/// A triangle with a longer edge, in radii, may span several parts, so all of [`VOTERS`] are asked.
const LONG_EDGE: f32 = 0.08;
/// The centroid, then points towards each corner and each edge.
const VOTERS: [[f32; 2]; 7] = [
    [1.0 / 3.0, 1.0 / 3.0],
    [0.14, 0.14],
    [0.72, 0.14],
    [0.14, 0.72],
    [0.44, 0.12],
    [0.12, 0.44],
    [0.44, 0.44],
];

impl<'a> Labeller<'a> {
    pub fn new(painted: &'a Surface, split: &'a Surface, parts: &'a [u32], fit: &Fit) -> Self {
        let turn = fit.pose.rotation.inverse().as_quat();
        let facing = |probe: &Probe| {
            let found = split.normal(probe.nearest?.triangle);
            Some(found.dot(turn * painted.normal(probe.sample.triangle)))
        };
        Self {
            painted,
            split,
            parts,
            split_from_painted: fit.pose.affine().inverse().as_affine3a(),
            turn,
            winding: fit.probes[0].iter().filter_map(facing).sum::<f32>().signum(),
            doubt: (DOUBT_MEDIANS * fit.median()).max(LEAST_DOUBT),
        }
    }

    /// The part of every painted triangle.
    pub fn nearest_parts(&self) -> Vec<u32> {
        (0..self.painted.triangles.len()).into_par_iter().map(|it| self.elect(it)).collect()
    }

    /// Whether `part` lies as near to a painted triangle as any other does, within the doubt.
    pub fn could_be(&self, triangle: usize, part: u32) -> bool {
        let (point, normal) = (self.point(triangle, VOTERS[0]), self.normal(triangle));
        let Some(nearest) = self.split.nearest(point, f32::MAX) else { return true };
        let reach = nearest.position.distance(point) + self.doubt;
        let penalty = |it: usize| {
            if self.parts[it] == part { self.penalty(it, normal) } else { f32::INFINITY }
        };
        self.split.cheapest(point, reach * reach, penalty).is_some()
    }

    /// The area of each part of the split model, in its own radii.
    pub fn part_areas(&self) -> BTreeMap<u32, f64> {
        let mut areas = BTreeMap::new();
        for (&part, triangle) in self.parts.iter().zip(&self.split.triangles) {
            *areas.entry(part).or_default() += area(triangle);
        }
        areas
    }

    /// The part that most of a triangle lies on. The centroid's wins a tie.
    fn elect(&self, triangle: usize) -> u32 {
        let normal = self.normal(triangle);
        let vote = |voter| {
            let point = self.point(triangle, voter);
            let nearest = self.split.cheapest(point, f32::MAX, |it| self.penalty(it, normal));
            // Only a stray triangle of no area can be too far away to measure.
            self.parts[nearest.unwrap_or(0)]
        };
        let [a, b, c] = *self.painted.triangles[triangle].vertices();
        if [b - a, c - b, a - c].iter().all(|it| it.length_squared() < LONG_EDGE * LONG_EDGE) {
            return vote(VOTERS[0]);
        }
        let votes = VOTERS.map(vote);
        let count = |part: u32| votes.iter().filter(|&&it| it == part).count();
        votes.into_iter().fold(votes[0], |best, it| if count(it) > count(best) { it } else { best })
    }

    /// What facing away from `normal` adds to a split triangle's squared distance. Where two parts
    /// touch or cross, both are as near as each other, and only their facing tells them apart.
    fn penalty(&self, triangle: usize, normal: Vec3) -> f32 {
        self.doubt * self.doubt * (1.0 - self.split.normal(triangle).dot(normal)).max(0.0)
    }

    fn point(&self, triangle: usize, weights: [f32; 2]) -> Vec3 {
        let point = point_in(&self.painted.triangles[triangle], weights);
        self.split_from_painted.transform_point3(point)
    }

    fn normal(&self, triangle: usize) -> Vec3 {
        self.turn * self.painted.normal(triangle) * self.winding
    }
}
