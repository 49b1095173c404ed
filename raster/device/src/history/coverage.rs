//! Which samples of a pixel a facet covers, and which it might if its corners moved.

use std::ops::RangeInclusive;

use twinpass_raster::batched::{Facet, Stages};

use super::Doubt;

/// A facet, with how far its corners may move along each axis.
pub(super) struct Outline<'a> {
    pub stages: &'a Stages<'a>,
    pub facet: &'a Facet,
    pub samples: usize,
    /// In sub-pixel steps.
    pub slack: f64,
}

impl Outline<'_> {
    /// The columns and the rows in which it may cover a sample.
    pub fn pixels(&self, steps_per_pixel: f32) -> [RangeInclusive<i64>; 2] {
        let steps = f64::from(steps_per_pixel);
        let reach = if self.samples > 1 { 0.5 } else { 0.0 };
        [0, 1].map(|axis| {
            let (low, high) = self.extent(axis).into_inner();
            (low / steps - reach).ceil() as i64..=(high / steps + reach).floor() as i64
        })
    }

    /// The samples of a pixel that it covers, with a bit for each.
    pub fn covered(&self, pixel: [u32; 2]) -> u8 {
        let covers = |sample| self.facet.covers(self.stages.sample_point(pixel, sample));
        (0..self.samples).map(|sample| u8::from(covers(sample)) << sample).sum()
    }

    /// The same, wherever its corners may go.
    pub fn doubt(&self, pixel: [u32; 2]) -> Doubt {
        let mut doubt = Doubt::default();
        for sample in 0..self.samples {
            let point = self.stages.sample_point(pixel, sample);
            let (mut outside, mut near) = (false, 0u8);
            for (side, (from, [dx, dy])) in self.sides().enumerate() {
                let inward = (dy * (point[0] - from[0]) - dx * (point[1] - from[1])) as f64;
                let margin = (dx.abs() + dy.abs()) as f64 * self.slack;
                outside |= inward < -margin;
                near |= u8::from(inward <= margin) << side;
            }
            // Beyond a sharp corner, its two sides stay near for a long way.
            if outside || (0..2).any(|axis| !self.extent(axis).contains(&(point[axis] as f64))) {
                continue;
            }
            doubt.possible |= 1 << sample;
            doubt.certain |= u8::from(near == 0) << sample;
            let is_one_side = near.count_ones() == 1 && self.facet.winding.is_some();
            doubt.sides[sample] = is_one_side.then_some(near.trailing_zeros() as u8);
        }
        doubt
    }

    /// Whether moving its corners can turn it over.
    pub fn may_flip(&self) -> bool {
        let area: i64 = self.sides().map(|([x, y], [dx, dy])| x * dy - y * dx).sum();
        let perimeter: i64 = self.sides().map(|(_, [dx, dy])| dx.abs() + dy.abs()).sum();
        area.abs() as f64 <= (perimeter as f64 + 8.0 * self.slack) * self.slack
    }

    /// Where each side starts, and how far it runs.
    fn sides(&self) -> impl Iterator<Item = ([i64; 2], [i64; 2])> {
        let corners = self.facet.outline();
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        ends.map(|(&from, to)| (from, [to[0] - from[0], to[1] - from[1]]))
    }

    fn extent(&self, axis: usize) -> RangeInclusive<f64> {
        let corners = self.facet.outline().iter().map(|corner| corner[axis]);
        let (low, high) =
            corners.fold((i64::MAX, i64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        low as f64 - self.slack..=high as f64 + self.slack
    }
}
