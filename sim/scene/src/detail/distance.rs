//! How far apart two surfaces are: the Hausdorff distance, measured at points all over each.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::Bounds;

/// Triangles in a balanced tree of boxes.
pub struct Surface {
    /// The vertices that the triangles use, each once.
    vertices: Vec<[f32; 3]>,
    /// In the tree's order: a node holds a range of them, and each of its children half of that.
    triangles: Vec<Triangle>,
    /// The root is number 1, and node `n` has the children `2n` and `2n + 1`.
    boxes: Vec<Bounds>,
}

type Triangle = [[f32; 3]; 3];

/// The most triangles in a leaf.
const LEAF: usize = 4;
/// A mesh with fewer triangles than this is sampled as finely as if it had so many.
const LEAST_SAMPLES: f64 = 8192.0;
/// The most steps between the samples along an edge.
const MOST_STEPS: u32 = 24;
/// Covers a peak that lies between samples.
const MARGIN: f64 = 1.25;

impl Surface {
    /// The triangles that `indices` make of `positions`.
    pub fn new(positions: &[[f32; 3]], indices: &[u32]) -> Self {
        let mut seen = vec![false; positions.len()];
        let fresh = indices.iter().filter(|&&it| !std::mem::replace(&mut seen[it as usize], true));
        let vertices = fresh.map(|&index| positions[index as usize]).collect();
        let corners = |triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]);
        let mut triangles = Vec::from_iter(indices.as_chunks().0.iter().map(corners));
        let mut boxes = vec![Bounds::EMPTY; 2 * triangles.len().div_ceil(LEAF).next_power_of_two()];
        build(&mut boxes, 1, &mut triangles);
        Self { vertices, triangles, boxes }
    }

    /// The farthest that a point of either surface lies from the other. `lighter` is made of some
    /// of this one's vertices, and has the same borders.
    pub fn distance_to(&self, lighter: &Self) -> f32 {
        let edges: f64 = self.triangles.iter().map(|it| longest_edge(exact(it))).sum();
        let count = self.triangles.len() as f64;
        let step = edges / count * (count / LEAST_SAMPLES).sqrt().min(1.0);
        let mut there = Search { surface: lighter, greatest: 0.0, last: 0 };
        self.vertices.iter().for_each(|&vertex| there.include(Vec3::from(vertex).as_dvec3()));
        self.sample(step, |point| there.include(point));
        // The lighter surface's vertices lie on this one, so all of its peaks are between them.
        let mut back = Search { surface: self, last: 0, ..there };
        lighter.sample(step / 1.5, |point| back.include(point));
        (back.greatest.sqrt() * MARGIN) as f32
    }

    /// Visits points about `step` apart along the edges, where two surfaces cross or part the most,
    /// and sparser ones inside the triangles.
    fn sample(&self, step: f64, mut visit: impl FnMut(DVec3)) {
        // If every triangle is a point, the quotient is NaN, which becomes no steps.
        let steps = |length: f64| ((length / step).round() as u32).min(MOST_STEPS);
        let share = |step: u32, steps: u32| f64::from(step) / f64::from(steps);
        for [a, b, c] in self.triangles.iter().map(exact) {
            // Of the two triangles at an edge, one runs up it. A border is in both surfaces.
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let count =
                    if from.to_array() < to.to_array() { steps(from.distance(to)) } else { 0 };
                (1..count).for_each(|it| visit(from.lerp(to, share(it, count))));
            }
            let count = steps((b - a).cross(c - a).length().sqrt());
            for (i, j) in (1..count).flat_map(|i| (1..count - i).map(move |j| (i, j))) {
                visit(a + (b - a) * share(i, count) + (c - a) * share(j, count));
            }
        }
    }
}

/// Sorts `triangles` into the tree under `node`, halving them along their longest axis.
fn build(boxes: &mut [Bounds], node: usize, triangles: &mut [Triangle]) {
    if triangles.len() <= LEAF {
        boxes[node] = Bounds::of_positions(triangles.as_flattened());
        return;
    }
    // A few corners tell the longest axis well enough.
    let few = triangles.iter().step_by(triangles.len().div_ceil(8)).map(|it| exact(it)[0]);
    let (axis, half) = (Bounds::of(few).half_size().max_position(), triangles.len() / 2);
    let place = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
    triangles.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
    let (left, right) = triangles.split_at_mut(half);
    build(boxes, 2 * node, left);
    build(boxes, 2 * node + 1, right);
    boxes[node] = boxes[2 * node].union(boxes[2 * node + 1]);
}

/// The greatest squared distance to a surface from the points so far. A point is done with once
/// any triangle is no farther than that, and the one that served the last point mostly is.
struct Search<'a> {
    surface: &'a Surface,
    greatest: f64,
    last: usize,
}

impl Search<'_> {
    fn include(&mut self, point: DVec3) {
        let mut nearest = squared_distance(point, exact(&self.surface.triangles[self.last]));
        self.descend(point, 1, 0..self.surface.triangles.len(), &mut nearest);
        self.greatest = self.greatest.max(nearest);
    }

    fn descend(&mut self, point: DVec3, node: usize, held: Range<usize>, nearest: &mut f64) {
        if *nearest <= self.greatest {
            return;
        }
        let Surface { triangles, boxes, .. } = self.surface;
        if held.len() <= LEAF {
            for index in held {
                let distance = squared_distance(point, exact(&triangles[index]));
                if distance < *nearest {
                    (*nearest, self.last) = (distance, index);
                }
            }
            return;
        }
        let gap = |it: Bounds| point.max(it.low).min(it.high).distance_squared(point);
        let half = held.start + held.len() / 2;
        let mut children = [(2 * node, held.start..half), (2 * node + 1, half..held.end)]
            .map(|(child, held)| (gap(boxes[child]), child, held));
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (gap, child, held) in children {
            if gap < *nearest {
                self.descend(point, child, held, nearest);
            }
        }
    }
}

/// To the triangle's plane if the point lies over it, and otherwise to the nearest edge.
fn squared_distance(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b - a), (b, c - b), (c, a - c)]);
    if edges.iter().all(|&(from, edge)| edge.cross(point - from).dot(normal) > 0.0) {
        let height = normal.dot(point - a);
        return height * height / normal.length_squared();
    }
    let to_edge = |(from, edge): (DVec3, DVec3)| {
        let along = edge.dot(point - from) / edge.length_squared().max(f64::MIN_POSITIVE);
        point.distance_squared(from + edge * along.clamp(0.0, 1.0))
    };
    edges.into_iter().map(to_edge).fold(f64::INFINITY, f64::min)
}

fn longest_edge([a, b, c]: [DVec3; 3]) -> f64 {
    a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt()
}

/// Written out, since `map` is not inlined here and this is the innermost loop.
fn exact(&[a, b, c]: &Triangle) -> [DVec3; 3] {
    [Vec3::from(a).as_dvec3(), Vec3::from(b).as_dvec3(), Vec3::from(c).as_dvec3()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_that_are_points_need_no_samples() {
        let mut samples = 0;
        Surface::new(&[[1.0; 3]], &[0; 30]).sample(0.0, |_| samples += 1);
        assert_eq!(samples, 0);
    }
}
