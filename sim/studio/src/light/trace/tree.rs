//! A bounding volume hierarchy with four boxes to a node and four triangles to a leaf.

use glam::Vec3;

use super::four::{Four, Vectors, lanes};
use super::split::{Cluster, MOST_DEPTH};

/// Marks a child as a leaf.
const LEAF: u32 = 1 << 31;
/// Each triangle is this much wider, in its own weights, so that no ray slips between two.
const OVERLAP: f32 = 4e-6;
/// Each box is left this much later, for the rounding of where a ray meets it.
const LATE: f32 = 1.0 + 4.0 * f32::EPSILON;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    /// Where it ends, in lengths of `direction`.
    pub reach: f32,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub triangle: u32,
    /// In lengths of the ray's direction.
    pub distance: f32,
    /// Of each corner.
    pub weights: Vec3,
    /// Whether the ray sees the corners run counter-clockwise.
    pub is_front: bool,
}

pub struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
}

struct Node {
    /// The boxes' least corners, then their greatest.
    corners: [Vectors; 2],
    children: [u32; 4],
}

/// A lane that holds no triangle has edges of no length, which nothing hits.
#[derive(Default)]
struct Leaf {
    first: Vectors,
    edges: [Vectors; 2],
    triangles: [u32; 4],
}

impl Ray {
    pub fn endless(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, reach: f32::MAX }
    }

    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { origin: from, direction: to - from, reach: 1.0 }
    }
}

impl Tree {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        // The first leaf is empty, and is the child of each lane that has no other.
        let mut tree = Self { nodes: Vec::new(), leaves: vec![Leaf::default()] };
        tree.add_node(&Cluster::of(triangles), triangles);
        tree
    }

    /// The nearest hit that `counts`.
    pub fn nearest(&self, ray: Ray, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        self.walk::<false>(ray, counts)
    }

    /// Whether any hit `counts`.
    pub fn blocks(&self, ray: Ray, counts: impl Fn(&Hit) -> bool) -> bool {
        self.walk::<true>(ray, counts).is_some()
    }

    fn add_node(&mut self, cluster: &Cluster, triangles: &[[Vec3; 3]]) -> u32 {
        let at = self.nodes.len();
        let corners = [Vec3::INFINITY, Vec3::NEG_INFINITY].map(Vectors::splat);
        self.nodes.push(Node { corners, children: [LEAF; 4] });
        for (lane, part) in cluster.quarters().into_iter().enumerate() {
            let child = match part.members() {
                Some(members) => self.add_leaf(members, triangles),
                None => self.add_node(part, triangles),
            };
            let node = &mut self.nodes[at];
            node.corners[0].set(lane, part.extent.low);
            node.corners[1].set(lane, part.extent.high);
            node.children[lane] = child;
        }
        at as u32
    }

    fn add_leaf(&mut self, members: &[u32], triangles: &[[Vec3; 3]]) -> u32 {
        let mut leaf = Leaf::default();
        for (lane, &member) in members.iter().enumerate() {
            let [a, b, c] = triangles[member as usize];
            leaf.first.set(lane, a);
            leaf.edges[0].set(lane, b - a);
            leaf.edges[1].set(lane, c - a);
            leaf.triangles[lane] = member;
        }
        self.leaves.push(leaf);
        LEAF | (self.leaves.len() as u32 - 1)
    }

    fn walk<const ANY: bool>(&self, ray: Ray, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        // Kept finite, so that no box gives a NaN: the architectures' minimums differ there.
        let inverse = ray.direction.recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30));
        let backward = inverse.is_negative_bitmask() as usize;
        let (origin, direction) = (Vectors::splat(ray.origin), Vectors::splat(ray.direction));
        let inverse = Vectors::splat(inverse);
        let (mut reach, mut found) = (ray.reach, None);
        // Each child that waits, and where the ray enters it. The root is first.
        let (mut stack, mut waiting) = ([(0u32, 0f32); 3 * MOST_DEPTH + 1], 1);
        while waiting > 0 {
            waiting -= 1;
            let (child, entry) = stack[waiting];
            if entry > reach {
                continue;
            }
            if child & LEAF != 0 {
                self.leaves[(child ^ LEAF) as usize].meet(&origin, &direction, reach, |hit| {
                    if hit.distance <= reach && counts(&hit) {
                        (reach, found) = (hit.distance, Some(hit));
                    }
                });
                if ANY && found.is_some() {
                    break;
                }
                continue;
            }
            let node = &self.nodes[child as usize];
            let (mut entries, mut exits) = (Four::splat(0.0), Four::splat(reach));
            for axis in 0..3 {
                let side = (backward >> axis) & 1;
                let (near, far) = (node.corners[side].0[axis], node.corners[side ^ 1].0[axis]);
                entries = entries.fast_max((near - origin.0[axis]) * inverse.0[axis]);
                exits = exits.fast_min((far - origin.0[axis]) * inverse.0[axis]);
            }
            let first = waiting;
            for lane in lanes(entries.simd_le(exits * Four::splat(LATE))) {
                // The nearest goes on top.
                let mut at = waiting;
                while !ANY && at > first && stack[at - 1].1 < entries.as_array()[lane] {
                    stack[at] = stack[at - 1];
                    at -= 1;
                }
                stack[at] = (node.children[lane], entries.as_array()[lane]);
                waiting += 1;
            }
        }
        found
    }
}

impl Leaf {
    /// Möller and Trumbore's test.
    #[inline(always)]
    fn meet(&self, origin: &Vectors, direction: &Vectors, reach: f32, mut visit: impl FnMut(Hit)) {
        let ([along, across], offset) = (&self.edges, origin.minus(&self.first));
        let (sideways, upward) = (direction.cross(across), offset.cross(along));
        let scale = Four::splat(1.0) / along.dot(&sideways);
        let (second, third) = (offset.dot(&sideways) * scale, direction.dot(&upward) * scale);
        let distance = across.dot(&upward) * scale;
        let inside = Four::splat(-OVERLAP).simd_le(second.fast_min(third))
            & (second + third).simd_le(Four::splat(1.0 + OVERLAP))
            & Four::splat(0.0).simd_le(distance)
            & distance.simd_le(Four::splat(reach));
        for lane in lanes(inside) {
            let (second, third) = (second.as_array()[lane], third.as_array()[lane]);
            visit(Hit {
                triangle: self.triangles[lane],
                distance: distance.as_array()[lane],
                weights: Vec3::new(1.0 - second - third, second, third),
                is_front: scale.as_array()[lane] > 0.0,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    fn point(seed: u32) -> Vec3 {
        let [x, y, z, ..] = bytemuck::cast::<_, [u16; 4]>(xxh3_64(&seed.to_le_bytes()));
        Vec3::from([x, y, z].map(f32::from)) / 32768.0 - 1.0
    }

    /// By planes and edges in `f64`, which shares nothing with the tree's own test.
    fn distance(ray: Ray, corners: [Vec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|it| it.as_dvec3() - ray.origin.as_dvec3());
        let (normal, direction) = ((b - a).cross(c - a), ray.direction.as_dvec3());
        let distance = a.dot(normal) / direction.dot(normal);
        let is_left = |(from, to): (glam::DVec3, glam::DVec3)| {
            (to - from).cross(direction * distance - from).dot(normal) >= 0.0
        };
        (distance >= 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_left)).then_some(distance)
    }

    #[test]
    fn it_finds_what_trying_every_triangle_finds() {
        let triangle = |at: u32| [1, 2, 3].map(|it| point(4 * at) + point(4 * at + it) * 0.2);
        let triangles = Vec::from_iter((0..500).map(triangle));
        let (tree, mut hits) = (Tree::new(&triangles), 0);
        for seed in 10_000..11_000 {
            let direction = if seed % 4 == 0 { Vec3::NEG_Y } else { point(2 * seed + 1) };
            let ray = Ray::endless(point(2 * seed), direction);
            let all = (0..).zip(&triangles).filter_map(|(at, &it)| Some((at, distance(ray, it)?)));
            let expected = all.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
            assert_eq!(tree.nearest(ray, |_| true).map(|it| it.triangle), expected);
            assert_eq!(tree.blocks(ray, |_| true), expected.is_some());
            hits += u32::from(expected.is_some());
        }
        assert!((300..900).contains(&hits), "{hits}");
    }

    #[test]
    fn no_triangles_and_many_in_one_place_both_make_trees() {
        let ray = Ray::endless(Vec3::new(0.2, 0.2, 1.0), Vec3::NEG_Z);
        assert!(!Tree::new(&[]).blocks(ray, |_| true));
        let stacked = Tree::new(&[[Vec3::ZERO, Vec3::X, Vec3::Y]; 1000]);
        let hit = stacked.nearest(ray, |it| it.triangle == 617).unwrap();
        assert_eq!((hit.distance, hit.is_front), (1.0, true));
    }
}
