//! Divides triangles in two, again and again, by the surface area heuristic.

use glam::Vec3;

/// How many times a cluster may have been divided, which bounds the stack of a ray.
pub const MOST_DEPTH: usize = 40;
const LEAF_TRIANGLES: usize = 4;
/// How many places along each axis are tried.
const BINS: usize = 16;
/// A smaller cluster isn't worth handing to another thread.
const SHARED_TRIANGLES: usize = 4096;

/// A box along the axes.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

/// Triangles that lie together.
pub struct Cluster {
    pub extent: Extent,
    contents: Contents,
}

enum Contents {
    Members(Vec<u32>),
    Halves(Box<[Cluster; 2]>),
}

type Item = (u32, Extent);

impl Extent {
    const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn centre(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    /// In proportion to the chance that a ray meets it.
    fn half_area(self) -> f32 {
        let Vec3 { x, y, z } = self.high - self.low;
        x * y + y * z + z * x
    }
}

impl Cluster {
    pub fn of(triangles: &[[Vec3; 3]]) -> Self {
        let extent =
            |&[a, b, c]: &[Vec3; 3]| Extent { low: a.min(b).min(c), high: a.max(b).max(c) };
        Self::new(&mut Vec::from_iter((0..).zip(triangles.iter().map(extent))), MOST_DEPTH)
    }

    /// Its triangles, if it is not divided.
    pub fn members(&self) -> Option<&[u32]> {
        match &self.contents {
            Contents::Members(members) => Some(members),
            Contents::Halves(_) => None,
        }
    }

    /// Up to four clusters that make it up, found by opening the largest each time.
    pub fn quarters(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        while parts.len() < 4 {
            let divided = parts.iter().enumerate().filter_map(|(at, &part)| match &part.contents {
                Contents::Halves(halves) => Some((at, part.extent.half_area(), &**halves)),
                Contents::Members(_) => None,
            });
            let Some((at, _, halves)) = divided.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            parts.splice(at..=at, halves);
        }
        parts
    }

    fn new(items: &mut [Item], depth_left: usize) -> Self {
        let extent = items.iter().fold(Extent::EMPTY, |all, it| all.union(it.1));
        if items.len() <= LEAF_TRIANGLES {
            let members = items.iter().map(|it| it.0).collect();
            return Self { extent, contents: Contents::Members(members) };
        }
        // Even halves are sure to end in time.
        let has_time = (items.len().ilog2() as usize) < depth_left;
        let middle = has_time.then(|| partition(items)).flatten().unwrap_or(items.len() / 2);
        let is_shared = items.len() >= SHARED_TRIANGLES;
        let (before, after) = items.split_at_mut(middle);
        let half = |items| Self::new(items, depth_left - 1);
        let halves = match is_shared {
            true => rayon::join(|| half(before), || half(after)),
            false => (half(before), half(after)),
        };
        Self { extent, contents: Contents::Halves(Box::new(halves.into())) }
    }
}

/// Puts one side of the cheapest plane first, and says how many that is. None if no plane parts them.
fn partition(items: &mut [Item]) -> Option<usize> {
    let centres = items.iter().map(|it| Extent { low: it.1.centre(), high: it.1.centre() });
    let Extent { low, high } = centres.fold(Extent::EMPTY, Extent::union);
    let scale = BINS as f32 / (high - low);
    let bin = |it: &Item, axis: usize| {
        (((it.1.centre()[axis] - low[axis]) * scale[axis]) as usize).min(BINS - 1)
    };
    let join = |a: (Extent, usize), b: (Extent, usize)| (a.0.union(b.0), a.1 + b.1);
    let cost = |(extent, count): (Extent, usize)| {
        extent.half_area() * count.div_ceil(LEAF_TRIANGLES) as f32
    };

    let mut best: Option<(f32, usize, usize)> = None;
    for axis in 0..3 {
        let mut bins = [(Extent::EMPTY, 0); BINS];
        for item in &*items {
            let at = bin(item, axis);
            bins[at] = join(bins[at], (item.1, 1));
        }
        let mut onward = bins;
        (0..BINS - 1).rev().for_each(|at| onward[at] = join(bins[at], onward[at + 1]));
        let mut before = (Extent::EMPTY, 0);
        for plane in 1..BINS {
            before = join(before, bins[plane - 1]);
            let total = cost(before) + cost(onward[plane]);
            if before.1 > 0 && onward[plane].1 > 0 && best.is_none_or(|it| total < it.0) {
                best = Some((total, axis, plane));
            }
        }
    }
    let ((_, axis, plane), mut middle) = (best?, 0);
    for at in 0..items.len() {
        if bin(&items[at], axis) < plane {
            items.swap(at, middle);
            middle += 1;
        }
    }
    Some(middle)
}
