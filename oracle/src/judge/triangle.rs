//! Where a driver may put a triangle, and what it may interpolate across it.
//!
//! The model is the triangle's true surface, in homogeneous coordinates so that it holds whether a
//! driver clips or has a guard band. A driver's snapping and rounding only move the corners, or the
//! point at which the surface is read, and each by a known amount.

use std::ops::Range;

use twinpass_maths::lanes::each;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Planes, Rect, Winding};

use super::polygon::{Polygon, Thinness, area, extent, slope_error, steepness};
use super::span::{Span, ULP};
use super::window::{Corner, WINDOW_ULPS, Window, centre, centres_in, distances};

/// The roundings in a corner that three planes have clipped in turn.
const CLIP_ULPS: f64 = 9.0;
/// A clipped polygon is only where its corners most likely are, so the search goes this far beyond.
const CLIPPED_MARGIN: f64 = 1.0;

/// The ends of the side opposite each corner.
const OPPOSITE: [(usize, usize); 3] = [(1, 2), (2, 0), (0, 1)];

pub(super) struct Triangle {
    clip: [Vec4<Span>; 3],
    window: Window,
    /// Holds every pixel whose centre it may cover.
    bounds: Rect,
    shape: Shape,
}

enum Shape {
    /// Certainly inside the view volume.
    Whole { unsnapped: [[Span; 2]; 3], snapped: [[Span; 2]; 3] },
    /// Perhaps not.
    Clipped(Polygon),
}

/// Whether a triangle covers a pixel's centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    No,
    Maybe,
    Yes,
}

/// A point's barycentric weights, with perspective.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    weights: [Span; 3],
    /// The error of dividing one rounded plane by another, relative to the result.
    relative_error: f64,
    /// The error of summing a plane for each corner's weight, relative to a varying's values.
    summing_error: f64,
}

impl Triangle {
    /// `None` if it is certainly out of view, or falls between the centres of pixels.
    #[inline]
    pub fn new(window: &Window, [a, b, c]: [&Corner; 3]) -> Option<Self> {
        if a.beyond & b.beyond & c.beyond != 0 {
            return None;
        }
        let clip = || [a.clip, b.clip, c.clip];
        let (Some(a), Some(b), Some(c)) = (&a.place, &b.place, &c.place) else {
            return Self::clipped(window, clip());
        };
        let bounds = Rect {
            start: each(|axis| a.first[axis].min(b.first[axis]).min(c.first[axis])),
            end: each(|axis| a.end[axis].max(b.end[axis]).max(c.end[axis])),
        };
        (0..2).all(|axis| bounds.start[axis] < bounds.end[axis]).then(|| {
            let shape = Shape::Whole {
                unsnapped: [a.unsnapped, b.unsnapped, c.unsnapped],
                snapped: [a.snapped, b.snapped, c.snapped],
            };
            Self { clip: clip(), window: *window, bounds, shape }
        })
    }

    fn clipped(window: &Window, clip: [Vec4<Span>; 3]) -> Option<Self> {
        let clip = clip.map(|vertex| vertex.map(|part| part.rounded(CLIP_ULPS)));
        let polygon = Polygon::new(window, clip);
        let centres = |axis: usize| {
            let ends = polygon.corners.iter().map(|it| Span::point(it[axis]));
            ends.reduce(Span::hull).map(|it| centres_in(it.widened(CLIPPED_MARGIN)))
        };
        let (columns, rows) = (centres(0)?, centres(1)?);
        let bounds = Rect { start: [columns.start, rows.start], end: [columns.end, rows.end] };
        Some(Self { clip, window: *window, bounds, shape: Shape::Clipped(polygon) })
    }

    /// Each row of `scissor` in which it may cover a centre, with the columns in which it may.
    pub fn rows(&self, scissor: Rect) -> impl Iterator<Item = (u32, Range<u32>)> {
        let Rect { start: [left, top], end: [right, bottom] } = self.bounds.intersect(scissor);
        (top..bottom).filter_map(move |row| {
            if right <= left + 2 {
                return Some((row, left..right));
            }
            let columns = centres_in(self.extent(f64::from(row) + 0.5)?);
            Some((row, columns.start.max(left)..columns.end.min(right)))
        })
    }

    /// Whether it may run this way round.
    pub fn may_run(&self, winding: Winding) -> bool {
        match &self.shape {
            Shape::Whole { snapped, .. } => facing(area(*snapped), winding).high > 0.0,
            Shape::Clipped(_) => true,
        }
    }

    /// A depth that none of its fragments exceeds, if read at most this many pixels from where it covers.
    pub fn ceiling(&self, beyond: f64) -> f64 {
        let Shape::Whole { unsnapped, snapped } = self.shape else { return 1.0 };
        let Window { planes, step, rounding, .. } = self.window;
        let depths = self.corner_depths().rounded(4.0 * WINDOW_ULPS);
        // A covered centre may lie outside the triangle that the planes come from.
        let steepness = steepness(if planes == Planes::Snapped { snapped } else { unsnapped });
        (depths.high + (depths.high - depths.low) * steepness * (beyond + step + 3.0 * rounding))
            .min(1.0)
    }

    /// Whether it covers this pixel while running this way round.
    pub fn coverage(&self, pixel: [u32; 2], winding: Winding) -> Coverage {
        let Window { step, rounding, .. } = self.window;
        let edges = match &self.shape {
            Shape::Whole { snapped, .. } => edge_functions(offsets(snapped, centre(pixel))),
            Shape::Clipped(_) => self.homogeneous_edges(centre(pixel), step / 2.0 + rounding).0,
        };
        let edges: [Span; 3] = each(|edge| facing(edges[edge], winding));
        if edges.iter().any(|edge| edge.high < 0.0) {
            return Coverage::No;
        }
        let is_sure = match &self.shape {
            // lavapipe may also cull by the area before snapping.
            Shape::Whole { unsnapped, .. } => facing(area(*unsnapped), winding).low > 0.0,
            Shape::Clipped(polygon) => {
                // How far inside the near and the far plane the point is, times a positive number.
                let [far, near] = [4, 5].map(|plane| {
                    let term = |corner: usize| edges[corner] * distances(self.clip[corner])[plane];
                    term(0) + term(1) + term(2)
                });
                if far.high < 0.0 || near.high < 0.0 {
                    return Coverage::No;
                }
                far.low >= 0.0 && near.low >= 0.0 && polygon.thinness(pixel).steepness * step < 0.5
            }
        };
        if is_sure && edges.iter().all(|edge| edge.low > 0.0) {
            Coverage::Yes
        } else {
            Coverage::Maybe
        }
    }

    /// The corner at which a side begins, if whether it covers this pixel turns on that side alone.
    pub fn doubtful_side(&self, pixel: [u32; 2], winding: Winding) -> Option<u8> {
        let Shape::Whole { unsnapped, snapped } = &self.shape else { return None };
        let is_sure = |area: Span| facing(area, winding).low > 0.0;
        let edges = edge_functions(offsets(snapped, centre(pixel)));
        let mut doubtful = (0..3).filter(|&edge| !is_sure(edges[edge]));
        let only = doubtful.next().filter(|_| doubtful.next().is_none())?;
        (is_sure(area(*unsnapped)) && is_sure(area(*snapped))).then_some(OPPOSITE[only].0 as u8)
    }

    /// The weights at `point`, as the piece of the triangle that covers `covered` gives them.
    pub fn weights(&self, point: [f64; 2], covered: [u32; 2]) -> Weights {
        let Window { planes, step, rounding, .. } = self.window;
        let is_snapped = planes == Planes::Snapped;
        let [across, down] = each(|axis| (point[axis] - centre(covered)[axis]).abs());
        let distance = across.max(down);
        let is_inside = is_snapped && distance == 0.0;
        let is_whole = matches!(self.shape, Shape::Whole { .. });
        let (shift, w_ulps) = match &self.shape {
            Shape::Whole { .. } => {
                let errors = self.clip.iter().map(|it| it.w.radius() / it.w.middle().abs());
                (rounding, 2.0 * errors.fold(0.0, f64::max) / ULP)
            }
            Shape::Clipped(polygon) => {
                let moved = rounding + if is_snapped { step / 2.0 } else { 0.0 };
                // Outside a piece, its corners' errors grow with the distance.
                let Thinness { steepness, drift } = polygon.thinness(covered);
                let growth = if is_inside { 0.0 } else { steepness * distance.max(step) };
                (rounding + drift + moved * (1.0 + growth), 0.0)
            }
        };
        let (mut weights, total, slopes) = self.homogeneous_edges(point, shift);
        let share = total.recip();
        for weight in &mut weights {
            *weight = (*weight * share).rounded(w_ulps);
        }
        let is_sliver = is_inside && is_whole && weights.contains(&Span::ANY);
        let per_slope = rounding / total.middle().abs();
        Weights {
            weights: if is_sliver { [Span::new(0.0, 1.0); 3] } else { weights },
            // lavapipe's planes come from differences of values. Others', such as SwiftShader's,
            // may be sums of the weights' own planes, whose roundings don't cancel.
            summing_error: if is_snapped { slopes[1] * per_slope } else { 0.0 },
            relative_error: 2.0 * WINDOW_ULPS * ULP + slopes[0] * per_slope,
        }
    }

    /// The depth at a point.
    pub fn depth(&self, weights: &Weights) -> Span {
        let z = weights.interpolate(each(|corner| self.clip[corner].z));
        let depth = self.window.depth(z, self.w(weights));
        let (Shape::Whole { snapped, .. }, Planes::Snapped) = (&self.shape, self.window.planes)
        else {
            return depth;
        };
        // Such a driver may take its slopes from any corner, and from a sliver's tip they cancel.
        let error = 2.0 * self.corner_depths().radius() * slope_error(*snapped).min(1.0);
        depth.widened(error).clamped(0.0, 1.0)
    }

    fn corner_depths(&self) -> Span {
        let [a, b, c] = each(|corner| self.window.depth(self.clip[corner].z, self.clip[corner].w));
        a.hull(b).hull(c)
    }

    /// The clip-space `w` at a point.
    pub fn w(&self, weights: &Weights) -> Span {
        weights.interpolate(each(|corner| self.clip[corner].w))
    }

    /// How far it may reach to each side, at this height.
    fn extent(&self, y: f64) -> Option<Span> {
        let within = |outline: &[[f64; 2]], margin: f64| {
            extent(outline, Span::point(y).widened(margin)).map(|it| it.widened(margin))
        };
        match &self.shape {
            Shape::Whole { snapped, .. } => {
                let radii = snapped.as_flattened().iter().map(|it| it.radius());
                let margin = radii.fold(self.window.rounding, f64::max);
                within(&each::<_, 3>(|corner| each(|axis| snapped[corner][axis].middle())), margin)
            }
            Shape::Clipped(polygon) => within(&polygon.corners, CLIPPED_MARGIN),
        }
    }

    /// The edge functions anywhere within `shift` of a point; their sum, which is in
    /// proportion to `1/w`; and how fast that changes, and then the fastest of the three.
    #[inline(always)]
    fn homogeneous_edges(&self, point: [f64; 2], shift: f64) -> ([Span; 3], Span, [f64; 2]) {
        let w: [f64; 3] = each(|corner| self.clip[corner].w.middle());
        let offsets = match &self.shape {
            Shape::Whole { unsnapped, snapped } => {
                let at = if self.window.planes == Planes::Snapped { snapped } else { unsnapped };
                let offsets = offsets(at, point);
                corners(|corner, axis| offsets[corner][axis] * w[corner])
            }
            Shape::Clipped(_) => corners(|corner, axis| {
                let (vertex, (scale, offset)) = (self.clip[corner], self.window.mapping(axis));
                vertex.to_array()[axis] * scale + vertex.w * (offset - point[axis])
            }),
        };
        let (mut edges, mut total_gradient, mut steepest) =
            (edge_functions(offsets), [0.0; 2], 0.0);
        for (edge, (from, to)) in edges.iter_mut().zip(OPPOSITE) {
            let [x, y] = each(|axis| {
                offsets[from][axis].middle() * w[to] - offsets[to][axis].middle() * w[from]
            });
            *edge = edge.widened((x.abs() + y.abs()) * shift);
            total_gradient = [total_gradient[0] + x, total_gradient[1] + y];
            steepest = f64::max(steepest, x.abs() + y.abs());
        }
        let slope = total_gradient[0].abs() + total_gradient[1].abs();
        (edges, area(offsets).widened(slope * shift), [slope, steepest])
    }
}

impl Weights {
    /// A varying with these values at the corners.
    pub fn varying(&self, corners: [Span; 3]) -> Span {
        let largest = corners[0].hull(corners[1]).hull(corners[2]).magnitude();
        self.interpolate(corners).widened(largest * self.summing_error)
    }

    #[inline(always)]
    fn interpolate(&self, corners: [Span; 3]) -> Span {
        // As differences from one corner, so that a constant stays one however loose the weights.
        let (first, mut error) = (corners[0].middle(), 0.0);
        let value = Span::point(first)
            + self.weights[1] * (corners[1].middle() - first)
            + self.weights[2] * (corners[2].middle() - first);
        for (weight, corner) in self.weights.iter().zip(corners) {
            error += weight.magnitude() * corner.rounded(WINDOW_ULPS).radius();
        }
        value.widened(error + self.relative_error * value.magnitude())
    }
}

/// An area, signed so that it is positive if its corners run this way round.
#[inline(always)]
fn facing(area: Span, winding: Winding) -> Span {
    if winding == Winding::Clockwise { area } else { -area }
}

/// Each corner's two coordinates.
#[inline(always)]
fn corners(make: impl Fn(usize, usize) -> Span) -> [[Span; 2]; 3] {
    [[make(0, 0), make(0, 1)], [make(1, 0), make(1, 1)], [make(2, 0), make(2, 1)]]
}

/// From a point to each corner.
#[inline(always)]
fn offsets(at: &[[Span; 2]; 3], point: [f64; 2]) -> [[Span; 2]; 3] {
    corners(|corner, axis| at[corner][axis] - Span::point(point[axis]))
}

/// For corners given from a point: twice the area that it makes with the side opposite each.
#[inline(always)]
fn edge_functions(offsets: [[Span; 2]; 3]) -> [Span; 3] {
    let mut edges = [Span::ANY; 3];
    for (edge, (from, to)) in edges.iter_mut().zip(OPPOSITE) {
        *edge = offsets[from][0] * offsets[to][1] - offsets[from][1] * offsets[to][0];
    }
    edges
}
