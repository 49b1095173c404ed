//! What stands still.

use twinpass_scene::Bounds;

use super::hull::overlap;
use super::{Entry, Hull, Path};

/// A match's obstacles, in a tree of boxes.
#[derive(Debug)]
pub struct Obstacles {
    pub hulls: Vec<Hull>,
    /// Each is followed by all that are under it. So a search, of which a tick has hundreds, needs
    /// no stack.
    nodes: Vec<Node>,
}

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// How many nodes are under it.
    descendants: usize,
    /// A leaf's obstacle.
    obstacle: Option<usize>,
}

impl Obstacles {
    pub fn new(hulls: Vec<Hull>) -> Self {
        let mut nodes = Vec::new();
        grow(&mut nodes, &mut Vec::from_iter(hulls.iter().map(|it| it.bounds).enumerate()));
        Self { hulls, nodes }
    }

    /// The numbers of those that a ball may touch as it follows the path, and where.
    pub fn along(&self, path: Path, radius_m: f64) -> impl Iterator<Item = (usize, Entry)> {
        let (swept, mut next) = (path.bounds(radius_m), 0);
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                next += 1;
                if !overlap(&node.bounds, &swept) {
                    next += node.descendants;
                } else if let Some(number) = node.obstacle
                    && let Some(entry) = self.hulls[number].entry(path, radius_m)
                {
                    return Some((number, entry));
                }
            }
        })
    }

    /// The earliest of those.
    pub fn first_along(&self, path: Path, radius_m: f64) -> Option<Entry> {
        self.along(path, radius_m).map(|(_, entry)| entry).min_by(|a, b| a.time.total_cmp(&b.time))
    }
}

/// Adds the tree of these numbered boxes, halving them along the axis that they are most spread on.
fn grow(nodes: &mut Vec<Node>, boxes: &mut [(usize, Bounds)]) {
    match *boxes {
        [] => {}
        [(number, bounds)] => nodes.push(Node { bounds, descendants: 0, obstacle: Some(number) }),
        _ => {
            let bounds = boxes.iter().fold(Bounds::EMPTY, |all, it| all.union(it.1));
            nodes.push(Node { bounds, descendants: 2 * boxes.len() - 2, obstacle: None });
            let axis = Bounds::of(boxes.iter().map(|it| it.1.centre())).half_size().max_position();
            boxes.sort_by(|a, b| (a.1.centre()[axis] + 0.0).total_cmp(&(b.1.centre()[axis] + 0.0)));
            let (first, second) = boxes.split_at_mut(boxes.len() / 2);
            grow(nodes, first);
            grow(nodes, second);
        }
    }
}
