//! Finds which moving things are near a place.

use twinpass_scene::Bounds;

/// Numbered boxes of like size, in order along X. It is cheap enough to make anew at every tick.
pub struct Lineup {
    boxes: Vec<(Bounds, usize)>,
    widest_m: f64,
}

impl Lineup {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut boxes: Vec<_> = boxes.zip(0..).collect();
        boxes.sort_unstable_by(|(a, m), (b, n)| a.low.x.total_cmp(&b.low.x).then(usize::cmp(m, n)));
        let widest_m = boxes.iter().map(|(it, _)| it.high.x - it.low.x).fold(0.0, f64::max);
        Self { boxes, widest_m }
    }

    /// The numbers of those that overlap this one.
    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let first = self.boxes.partition_point(|(it, _)| it.low.x + self.widest_m < bounds.low.x);
        self.overlapping_from(first, bounds)
    }

    /// The numbers of each two that overlap, once.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.boxes.iter().enumerate().flat_map(|(place, &(bounds, number))| {
            self.overlapping_from(place + 1, bounds).map(move |other| [number, other])
        })
    }

    fn overlapping_from(&self, first: usize, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.boxes[first..]
            .iter()
            .take_while(move |(it, _)| it.low.x <= bounds.high.x)
            .filter(move |(it, _)| (it.low.cmple(bounds.high) & bounds.low.cmple(it.high)).all())
            .map(|&(_, number)| number)
    }
}
