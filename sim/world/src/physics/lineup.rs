//! Finds which moving things are near a place.

use twinpass_scene::Bounds;

use super::hull::overlap;

/// Numbered boxes of like size, in order along X. It is cheap enough to make anew at every tick.
pub struct Lineup {
    boxes: Vec<(Bounds, usize)>,
    widest_m: f64,
}

impl Lineup {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let boxes: Vec<Bounds> = boxes.collect();
        // Whole numbers sort fastest. Flipping a negative's other bits keeps the floats' order.
        let key = |x: f64| x.to_bits() as i64 ^ if x.is_sign_negative() { i64::MAX } else { 0 };
        let mut order: Vec<(i64, usize)> = boxes.iter().map(|it| key(it.low.x)).zip(0..).collect();
        order.sort_unstable();
        let boxes: Vec<_> = order.into_iter().map(|(_, number)| (boxes[number], number)).collect();
        let widest_m = boxes.iter().map(|(it, _)| it.high.x - it.low.x).fold(0.0, f64::max);
        Self { boxes, widest_m }
    }

    /// The numbers of those that overlap this one.
    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let first = self.boxes.partition_point(|(it, _)| it.low.x + self.widest_m < bounds.low.x);
        self.boxes[first..]
            .iter()
            .take_while(move |(it, _)| it.low.x <= bounds.high.x)
            .filter(move |(it, _)| overlap(it, &bounds))
            .map(|&(_, number)| number)
    }
}
