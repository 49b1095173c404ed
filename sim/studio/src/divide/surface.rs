//! Triangles that can be sampled by area, and searched for the nearest.

use glam::{Vec3, vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::Triangle;

/// Triangles in a tree of boxes. One with no area keeps its number, but is never found or sampled.
pub struct Surface {
    pub triangles: Vec<Triangle>,
    /// The area of each triangle and of all before it.
    running_areas: Vec<f64>,
    tree: Bvh,
    /// The triangle at each of the tree's leaves.
    leaves: Vec<u32>,
}

/// A point of a surface.
#[derive(Clone, Copy)]
pub struct Spot {
    pub position: Vec3,
    pub triangle: usize,
}

/// Steps whose multiples spread evenly through a cube: the inverse powers of the root of
/// x⁴ = x + 1, which is to three dimensions what the golden ratio is to one.
const STRIDES: [f64; 3] = [0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_901_97];

impl Surface {
    /// `None` if no triangle has an area.
    pub fn new(triangles: Vec<Triangle>) -> Option<Self> {
        let add = |sum: &mut f64, triangle| {
            *sum += area(triangle);
            Some(*sum)
        };
        let running_areas = triangles.iter().scan(0.0, add).collect();
        let solid = || (0..).zip(&triangles).filter(|(_, it)| area(it) > 0.0);
        let leaves = Vec::from_iter(solid().map(|(number, _)| number));
        let boxes = solid().map(|(_, it)| it.local_aabb());
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
        (!leaves.is_empty()).then_some(Self { triangles, running_areas, tree, leaves })
    }

    /// At most `count` of its triangles, picked by area: a sieve of the same shape, which is much
    /// quicker to search from afar.
    pub fn thinned(&self, count: usize) -> Self {
        let mut picked = Vec::from_iter(self.samples(count).iter().map(|it| it.triangle));
        picked.dedup();
        Self::new(picked.iter().map(|&it| self.triangles[it]).collect())
            .expect("a sampled triangle has an area")
    }

    pub fn area(&self) -> f64 {
        self.running_areas[self.running_areas.len() - 1]
    }

    /// One point in each of `count` equal shares of the area, so none of two shares is missed.
    pub fn samples(&self, count: usize) -> Vec<Spot> {
        let sample = |number: usize| {
            let [along, u, v] = STRIDES.map(|stride| (0.5 + number as f64 * stride).fract());
            let area = self.area() * (number as f64 + along) / count as f64;
            let triangle = self.running_areas.partition_point(|&sum| sum < area);
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            Spot { position: point_in(&self.triangles[triangle], [u as f32, v as f32]), triangle }
        };
        (0..count).map(sample).collect()
    }

    /// Towards the front of a triangle, or zero if it has no area.
    pub fn normal(&self, triangle: usize) -> Vec3 {
        let Triangle { a, b, c } = self.triangles[triangle];
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// The nearest point to `point`, if one is within `reach`.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Spot> {
        let triangle = self.cheapest(point, reach * reach, |_| 0.0)?;
        Some(Spot { position: self.project(point, triangle), triangle })
    }

    /// The triangle whose squared distance from `point` plus its `penalty` is least, if that is
    /// under `most`. No penalty is negative.
    pub fn cheapest(
        &self,
        point: Vec3,
        most: f32,
        penalty: impl Fn(usize) -> f32,
    ) -> Option<usize> {
        let to_box = |node: &BvhNode, _| {
            let (below, above) = (node.mins() - point, point - node.maxs());
            below.max(above).max(Vec3::ZERO).length_squared()
        };
        let to_triangle = |leaf: u32, best: f32| {
            let squared = self.project(point, self.at(leaf)).distance_squared(point);
            (squared < best).then(|| squared + penalty(self.at(leaf)))
        };
        self.tree.find_best(most, to_box, to_triangle).map(|(leaf, _)| self.at(leaf))
    }

    /// Whether it hides `point` from eight directions. Unlike a winding number, this asks nothing
    /// of how the triangles face, and allows shells to cross.
    pub fn hides(&self, point: Vec3) -> bool {
        let is_blocked = |octant: u32| {
            let [x, y, z] = [1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 });
            let ray = Ray::new(point, vec3(x, y, z));
            let hit = |leaf, most| self.triangles[self.at(leaf)].cast_local_ray(&ray, most, true);
            self.tree.cast_ray(&ray, f32::MAX, hit).is_some()
        };
        (0..8).all(is_blocked)
    }

    /// The point of one triangle that is nearest to `point`.
    fn project(&self, point: Vec3, triangle: usize) -> Vec3 {
        self.triangles[triangle].project_local_point(point, true).point
    }

    fn at(&self, leaf: u32) -> usize {
        self.leaves[leaf as usize] as usize
    }
}

/// Zero for a triangle that an `f32` can't measure.
pub fn area(&Triangle { a, b, c }: &Triangle) -> f64 {
    let area = (b - a).cross(c - a).length() / 2.0;
    if area.is_finite() { area.into() } else { 0.0 }
}

/// The point with these weights on the second and third corners.
pub fn point_in(&Triangle { a, b, c }: &Triangle, [u, v]: [f32; 2]) -> Vec3 {
    a + (b - a) * u + (c - a) * v
}
