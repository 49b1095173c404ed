//! A bounding volume hierarchy for rays that all run straight up.
//!
//! It has no links: each box holds the next four of the level below. Its shape is then only the
//! order of its items, which is found once for a mesh and serves every instance and pose of it.

use glam::{DVec2, DVec3};
use twinpass_scene::Bounds;

const FAN: usize = 4;

/// Boxes round items, from the smallest up to one round them all.
pub(super) struct Tree {
    items: usize,
    levels: Vec<Vec<Extent>>,
}

/// A box with no underside, since no ray ends.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    low: DVec2,
    high: DVec3,
}

/// All that is above `foot`, and within `radius_m` of the ray from it.
#[derive(Clone, Copy)]
pub(super) struct Shaft {
    pub foot: DVec3,
    pub radius_m: f64,
}

impl Tree {
    /// Of items that [`arrange`] has put in order.
    pub fn new<T>(items: &[T], extent: impl Fn(&T) -> Extent) -> Self {
        let mut levels = vec![grouped(items, extent)];
        while let Some(level) = levels.last().filter(|level| level.len() > 1) {
            levels.push(grouped(level, |&extent| extent));
        }
        Self { items: items.len(), levels }
    }

    /// Whether `holds` is true of an item. Those that lie outside `shaft` may not be asked.
    pub fn any(&self, shaft: Shaft, mut holds: impl FnMut(usize) -> bool) -> bool {
        self.search(self.levels.len(), 0, &shaft, &mut holds)
    }

    fn search(
        &self,
        level: usize,
        group: usize,
        shaft: &Shaft,
        holds: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let first = group * FAN;
        let Some(level) = level.checked_sub(1) else {
            return (first..self.items.min(first + FAN)).any(holds);
        };
        let mut extents = (first..).zip(self.levels[level][first..].iter().take(FAN));
        extents.any(|(at, extent)| extent.meets(shaft) && self.search(level, at, shaft, holds))
    }
}

fn grouped<T>(items: &[T], extent: impl Fn(&T) -> Extent) -> Vec<Extent> {
    let union = |a: Extent, b: Extent| Extent { low: a.low.min(b.low), high: a.high.max(b.high) };
    items.chunks(FAN).filter_map(|group| group.iter().map(&extent).reduce(union)).collect()
}

/// Orders items, each with its centre, so that each aligned run of a power of two lies together.
pub(super) fn arrange<T>(items: &mut [(DVec3, T)]) {
    if items.len() > FAN {
        let axis = Bounds::of(items.iter().map(|item| item.0)).half_size().max_position();
        let split = items.len().next_power_of_two() / 2;
        items.select_nth_unstable_by(split, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (before, after) = items.split_at_mut(split);
        arrange(before);
        arrange(after);
    }
}

impl Extent {
    pub fn meets(&self, &Shaft { foot, radius_m }: &Shaft) -> bool {
        let gap = (self.low - foot.truncate()).max(foot.truncate() - self.high.truncate());
        gap.x <= radius_m && gap.y <= radius_m && self.high.z >= foot.z
    }
}

impl From<Bounds> for Extent {
    fn from(Bounds { low, high }: Bounds) -> Self {
        Self { low: low.truncate(), high }
    }
}
