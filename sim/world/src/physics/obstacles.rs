//! What stands still.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use twinpass_scene::Bounds;

use super::{Entry, Hull, Path};

/// A match's obstacles, in a tree of boxes.
#[derive(Debug)]
pub struct Obstacles {
    pub hulls: Vec<Hull>,
    tree: Bvh,
}

impl Obstacles {
    pub fn new(hulls: Vec<Hull>) -> Self {
        let boxes = hulls.iter().map(|hull| aabb(Bounds::of(hull.corners.iter().copied())));
        Self { tree: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()), hulls }
    }

    /// The numbers of those that a ball may touch as it follows the path, and where.
    pub fn along(&self, path: Path, radius_m: f64) -> impl Iterator<Item = (usize, Entry)> {
        let swept = aabb(path.bounds(radius_m));
        let overlaps = move |it: Aabb| it.mins.cmple(swept.maxs) & swept.mins.cmple(it.maxs);
        self.tree.leaves(move |node| overlaps(node.aabb()).all()).filter_map(move |number| {
            Some((number as usize, self.hulls[number as usize].entry(path, radius_m)?))
        })
    }

    /// The earliest of those.
    pub fn first_along(&self, path: Path, radius_m: f64) -> Option<Entry> {
        self.along(path, radius_m).map(|(_, entry)| entry).min_by(|a, b| a.time.total_cmp(&b.time))
    }
}

/// Rounding keeps order, so boxes that overlap in `f64` still do.
fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.low.as_vec3(), bounds.high.as_vec3())
}
