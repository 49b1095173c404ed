//! Where a driver may put a vertex: from clip space to pixels, then on to its sub-pixel grid.

use twinpass_maths::lanes::each;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Planes, Rules, Viewport, samples};

use super::span::{Span, ULP};

/// The roundings in a viewport transform, or in a plane equation, each of the viewport's size.
pub(super) const WINDOW_ULPS: f64 = 4.0;

/// A viewport, under a driver's rules.
#[derive(Clone, Copy)]
pub(super) struct Window {
    viewport: Viewport,
    pub planes: Planes,
    /// The distance between snapped positions, in pixels.
    pub step: f64,
    /// How far rounding can move a point, in pixels.
    pub rounding: f64,
}

/// A vertex, with all that the triangles which share it need.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub clip: Vec4<Span>,
    /// One bit for each plane of the view volume that it is certainly beyond.
    pub beyond: u8,
    /// Set if it is certainly inside the view volume.
    pub place: Option<Place>,
}

/// Where a vertex lands, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub unsnapped: [Span; 2],
    pub snapped: [Span; 2],
    /// The first column and row whose centre may lie at or after it.
    pub first: [u32; 2],
    /// One past the last whose centre may lie at or before it.
    pub end: [u32; 2],
}

impl Window {
    pub fn new(viewport: Viewport, rules: Rules) -> Self {
        let [width, height] = each(|axis| viewport.origin[axis].abs() + viewport.size[axis]);
        Self {
            viewport,
            planes: rules.planes,
            step: 1.0 / f64::from(rules.steps_per_pixel()),
            rounding: f64::from(width.max(height)) * WINDOW_ULPS * ULP,
        }
    }

    /// The same, moved so that this sample of each pixel lies at its centre. The move is a whole
    /// number of any driver's steps, so vertices snap as they did.
    pub fn about(mut self, sample: Option<usize>) -> Self {
        let offset = sample.map_or([0.0; 2], samples::offset);
        self.viewport.origin = each(|axis| self.viewport.origin[axis] - offset[axis]);
        self
    }

    pub fn corner(&self, clip: Vec4<Span>) -> Corner {
        let distances = distances(clip);
        let place = distances.iter().all(|it| it.low >= 0.0).then(|| {
            let pixels = self.pixels(clip);
            let unsnapped: [Span; 2] = each(|axis| pixels[axis].widened(self.rounding));
            let snap = |end: f64| (end / self.step).round_ties_even() * self.step;
            let snapped: [Span; 2] = each(|axis| unsnapped[axis].map(snap));
            let (columns, rows) = (centres_in(snapped[0]), centres_in(snapped[1]));
            Place {
                unsnapped,
                snapped,
                first: [columns.start, rows.start],
                end: [columns.end, rows.end],
            }
        });
        let beyond = (0..6).map(|plane| u8::from(distances[plane].high < 0.0) << plane).sum();
        Corner { clip, beyond, place }
    }

    /// The column and the row of a point, before any rounding.
    #[inline]
    pub fn pixels(&self, clip: Vec4<Span>) -> [Span; 2] {
        each(|axis| {
            let (scale, offset) = self.mapping(axis);
            clip.to_array()[axis] / clip.w * scale + Span::point(offset)
        })
    }

    /// The depth of a point with this `z` and `w`.
    #[inline]
    pub fn depth(&self, z: Span, w: Span) -> Span {
        let [least, greatest] = self.viewport.depth.map(f64::from);
        (z / w * (greatest - least) + Span::point(least)).clamped(least, greatest)
    }

    /// The scale and the offset from normalised coordinates to pixels.
    #[inline]
    pub fn mapping(&self, axis: usize) -> (f64, f64) {
        let half = f64::from(self.viewport.size[axis]) / 2.0;
        (if axis == 0 { half } else { -half }, f64::from(self.viewport.origin[axis]) + half)
    }
}

/// How far inside each plane of the view volume a point is.
#[inline]
pub(super) fn distances(Vec4 { x, y, z, w }: Vec4<Span>) -> [Span; 6] {
    [w - x, w + x, w - y, w + y, z, w - z]
}

#[inline]
pub(super) fn centre([x, y]: [u32; 2]) -> [f64; 2] {
    [f64::from(x) + 0.5, f64::from(y) + 0.5]
}

/// The columns, or the rows, whose centres lie in `pixels`.
#[inline]
pub(super) fn centres_in(pixels: Span) -> std::ops::Range<u32> {
    let before = (pixels.low - 0.5) as u32;
    before.saturating_add((f64::from(before) + 0.5 < pixels.low).into())..(pixels.high + 0.5) as u32
}
