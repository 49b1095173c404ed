//! Which triangles share an edge, whatever seams their texture and normals have.

use glam::Vec3;
use rayon::prelude::*;

use super::surface::Surface;

/// For each triangle, those across its edges.
pub struct Neighbours {
    /// Where each triangle's links start, and then where the last one's end.
    starts: Vec<usize>,
    links: Vec<Link>,
}

/// A way from one triangle to another.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub triangle: u32,
    /// The length of the edge between them.
    pub length: f32,
}

/// Corners are welded on a grid of this many steps to a radius, which covers rounding.
const STEPS: f32 = 65_536.0;
/// Where more triangles meet at one edge, each is linked to only this many of those after it, so
/// that a heap of duplicates can't make the links quadratic.
const MOST_LINKS: usize = 3;

impl Neighbours {
    pub fn new(surface: &Surface) -> Self {
        let edges = edges(surface);
        let each_link = |visit: &mut dyn FnMut(usize, Link)| {
            for (number, edge) in edges.iter().enumerate() {
                let sharing = edges[number + 1..].iter().take_while(|it| it.ends == edge.ends);
                for other in sharing.take(MOST_LINKS) {
                    visit(edge.link.triangle as usize, other.link);
                    visit(other.link.triangle as usize, edge.link);
                }
            }
        };
        // A counting sort: each start begins at its triangle's end, and is filled backwards.
        let mut starts = vec![0; surface.triangles.len() + 1];
        each_link(&mut |from, _| starts[from] += 1);
        for triangle in 1..starts.len() {
            starts[triangle] += starts[triangle - 1];
        }
        let mut links = vec![Link::default(); starts[starts.len() - 1]];
        each_link(&mut |from, link| {
            starts[from] -= 1;
            links[starts[from]] = link;
        });
        Self { starts, links }
    }

    pub fn of(&self, triangle: usize) -> &[Link] {
        &self.links[self.starts[triangle]..self.starts[triangle + 1]]
    }
}

/// One side of a triangle.
struct Edge {
    /// Its welded corners, the lesser first.
    ends: [u64; 2],
    link: Link,
}

/// Every edge that has a length, with those of the same ends together.
fn edges(surface: &Surface) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(3 * surface.triangles.len());
    for (triangle, corners) in (0..).zip(&surface.triangles) {
        let [a, b, c] = corners.vertices().map(|it| (cell(it), it));
        for ((from, start), (to, end)) in [(a, b), (b, c), (c, a)] {
            if from != to {
                let link = Link { triangle, length: start.distance(end) };
                edges.push(Edge { ends: [from.min(to), from.max(to)], link });
            }
        }
    }
    edges.par_sort_unstable_by_key(|it| (it.ends, it.link.triangle));
    edges
}

/// A corner's place on the grid, in 21 bits an axis. It wraps only after 32 radii.
fn cell(corner: Vec3) -> u64 {
    let steps = (corner * STEPS).to_array().map(|it| (it + 16.0 * STEPS) as i64 as u64 & 0x1f_ffff);
    steps[0] << 42 | steps[1] << 21 | steps[2]
}
