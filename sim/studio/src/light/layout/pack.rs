//! Packs rectangles on shelves, the tallest first.

use std::cmp::Reverse;

use glam::UVec2;

/// The widths that are tried, over that of a square which would hold them with no waste.
const WIDTHS: [f64; 5] = [1.0, 1.1, 1.25, 1.5, 2.0];

pub struct Packing {
    pub size: UVec2,
    /// Where each rectangle starts.
    pub origins: Vec<UVec2>,
}

/// The least wasteful of a few packings, if any is at most `side` each way.
pub fn pack(sizes: &[UVec2], side: u32) -> Option<Packing> {
    let area = |it: UVec2| u64::from(it.x) * u64::from(it.y);
    let largest = sizes.iter().fold(UVec2::ONE, |most, &it| most.max(it));
    if largest.max_element() > side {
        return None;
    }
    let square = (sizes.iter().copied().map(area).sum::<u64>() as f64).sqrt();
    if square > side.into() {
        return None;
    }
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&it| Reverse((sizes[it].y, sizes[it].x)));
    let widths = WIDTHS.map(|it| ((it * square).ceil() as u32).clamp(largest.x, side));
    let packings = widths.into_iter().chain([side]).map(|width| shelve(sizes, &order, width));
    // Between two that waste little, the squarer is the easier to pack in its turn.
    let cost = |it: &Packing| area(it.size) + area(UVec2::splat(it.size.max_element())) / 16;
    packings.filter(|it| it.size.y <= side).min_by_key(cost)
}

fn shelve(sizes: &[UVec2], order: &[usize], width: u32) -> Packing {
    let mut packing = Packing { size: UVec2::ZERO, origins: vec![UVec2::ZERO; sizes.len()] };
    // Where the next rectangle would go on each shelf.
    let mut shelves: Vec<UVec2> = Vec::new();
    for &at in order {
        let shelf =
            shelves.iter().position(|it| it.x + sizes[at].x <= width).unwrap_or_else(|| {
                shelves.push(UVec2::new(0, packing.size.y));
                shelves.len() - 1
            });
        packing.origins[at] = shelves[shelf];
        packing.size = packing.size.max(shelves[shelf] + sizes[at]);
        shelves[shelf].x += sizes[at].x;
    }
    packing.size = packing.size.max(UVec2::ONE);
    packing
}
