//! Finds which moving things are near a place.

use twinpass_scene::Bounds;

use super::hull::overlap;

/// Numbered boxes. It is cheap enough to make anew at every tick.
///
/// Space is cut into slabs along each axis, and each slab has a bit for each box that reaches into
/// it. Boxes that share a slab on every axis are then found 64 at a time.
pub struct Sieve {
    boxes: Vec<Bounds>,
    /// For each 64 boxes, each axis and each slab.
    bits: Vec<[[u64; SLABS]; 3]>,
}

/// About a ship's length.
const SLAB_M: f64 = 16.0;
/// They repeat, so that they cover all of space.
const SLABS: usize = 64;

impl Sieve {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let boxes: Vec<Bounds> = boxes.collect();
        let mut bits = vec![[[0; SLABS]; 3]; boxes.len().div_ceil(64)];
        for (number, bounds) in boxes.iter().enumerate() {
            for (axis, bits) in bits[number / 64].iter_mut().enumerate() {
                slabs(bounds, axis).for_each(|slab| bits[slab] |= 1 << (number % 64));
            }
        }
        Self { boxes, bits }
    }

    /// Visits the numbers of those that overlap this one, in order.
    pub fn overlapping(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let (xs, ys, zs) = (slabs(&bounds, 0), slabs(&bounds, 1), slabs(&bounds, 2));
        for (group, [x, y, z]) in self.bits.iter().enumerate() {
            let mut left = any(x, xs.clone()) & any(y, ys.clone()) & any(z, zs.clone());
            while left != 0 {
                let number = group * 64 + left.trailing_zeros() as usize;
                if overlap(&self.boxes[number], &bounds) {
                    visit(number);
                }
                left &= left - 1;
            }
        }
    }
}

/// The slabs along one axis that a box reaches into.
fn slabs(bounds: &Bounds, axis: usize) -> impl Iterator<Item = usize> + Clone + use<> {
    let (first, last) = ((bounds.low[axis] / SLAB_M) as i64, (bounds.high[axis] / SLAB_M) as i64);
    let count = last.abs_diff(first).min(SLABS as u64 - 1) as usize + 1;
    (0..count).map(move |it| (first as usize).wrapping_add(it) % SLABS)
}

fn any(bits: &[u64; SLABS], slabs: impl Iterator<Item = usize>) -> u64 {
    slabs.fold(0, |any, slab| any | bits[slab])
}
