//! What clipping leaves of a triangle, and the pieces in which a driver may draw that.

use twinpass_maths::lanes::each;
use twinpass_maths::vector::Vec4;

use super::span::{Span, ULP};
use super::window::{Window, centre, distances};

/// The roundings that a thin triangle magnifies in its plane: one in its area, two in each slope.
const SLOPE_ULPS: f64 = 5.0;

pub(super) struct Polygon {
    /// Where its corners most likely are, in pixels.
    pub corners: Vec<[f64; 2]>,
    /// Every triangle of those corners. A driver's fan is made of some of them.
    pieces: Vec<Piece>,
}

struct Piece {
    /// For each side, `[a, b, c]` such that `a·x + b·y + c` is negative only beyond its snapping.
    sides: [[f64; 3]; 3],
    thinness: Thinness,
}

/// How much a piece magnifies errors.
#[derive(Clone, Copy)]
pub(super) struct Thinness {
    /// Its [`steepness`].
    pub steepness: f64,
    /// How far the rounding of its planes' slopes can move the point that is read, in pixels.
    pub drift: f64,
}

impl Polygon {
    pub fn new(window: &Window, clip: [Vec4<Span>; 3]) -> Self {
        let corners = visible_part(window, clip);
        let triples = (0..corners.len())
            .flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
        let piece = |triple: [usize; 3]| Piece::new(triple.map(|it| corners[it]), window.step);
        Self { pieces: triples.map(piece).collect(), corners }
    }

    /// The worst of any piece that may hold `pixel`; or of them all, if it lies just outside.
    pub fn thinness(&self, pixel: [u32; 2]) -> Thinness {
        let [x, y] = centre(pixel);
        let holds = |it: &&Piece| it.sides.iter().all(|[a, b, c]| a * x + b * y + c >= 0.0);
        let worse = |a: Thinness, b: Thinness| Thinness {
            steepness: a.steepness.max(b.steepness),
            drift: a.drift.max(b.drift),
        };
        let holding = self.pieces.iter().filter(holds).map(|it| it.thinness).reduce(worse);
        let worst = holding.or_else(|| self.pieces.iter().map(|it| it.thinness).reduce(worse));
        worst.unwrap_or(Thinness { steepness: f64::INFINITY, drift: f64::INFINITY })
    }
}

impl Piece {
    fn new(corners: [[f64; 2]; 3], step: f64) -> Self {
        let exact = corners.map(|it| it.map(Span::point));
        let sign = area(exact).low.signum();
        let sides = each(|side| {
            let ([x, y], to) = (corners[side], corners[(side + 1) % 3]);
            let (a, b) = (sign * (y - to[1]), sign * (to[0] - x));
            [a, b, (a.abs() + b.abs()) * step - a * x - b * y]
        });
        let [width, height] = box_of(exact);
        let drift = slope_error(exact) * width.max(height);
        Self { sides, thinness: Thinness { steepness: steepness(exact), drift } }
    }
}

/// How far the rounding of a plane's slopes can move its value, as a share of its range.
pub(super) fn slope_error(corners: [[Span; 2]; 3]) -> f64 {
    // The area and each slope are differences of products as large as the bounding box.
    let [width, height] = box_of(corners);
    SLOPE_ULPS * ULP * (width * height / area(corners).magnitude()).max(1.0)
}

fn box_of([a, b, c]: [[Span; 2]; 3]) -> [f64; 2] {
    each(|axis| 2.0 * a[axis].hull(b[axis]).hull(c[axis]).radius())
}

/// The fastest that the sum of a triangle's weights' magnitudes can change, per pixel.
pub(super) fn steepness(corners: [[Span; 2]; 3]) -> f64 {
    let length = |side: usize, axis: usize| {
        (corners[side][axis] - corners[(side + 1) % 3][axis]).magnitude()
    };
    let perimeter: f64 = (0..3).map(|side| length(side, 0) + length(side, 1)).sum();
    let area = area(corners).abs().low;
    if area > 0.0 { perimeter / area } else { f64::INFINITY }
}

/// Twice the signed area, which is positive if the corners run clockwise.
#[inline(always)]
pub(super) fn area([a, b, c]: [[Span; 2]; 3]) -> Span {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// How far a convex outline reaches to each side, between two heights.
pub(super) fn extent(outline: &[[f64; 2]], heights: Span) -> Option<Span> {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossing = |(from, to): (&[f64; 2], &[f64; 2])| {
        let (upper, lower) = if from[1] <= to[1] { (from, to) } else { (to, from) };
        if lower[1] < heights.low || heights.high < upper[1] {
            return None;
        }
        let slope = (lower[0] - upper[0]) / (lower[1] - upper[1]);
        let at = |y: f64, end: &[f64; 2]| {
            if y == end[1] { end[0] } else { end[0] + (y - end[1]) * slope }
        };
        let (top, bottom) = (heights.low.max(upper[1]), heights.high.min(lower[1]));
        Some(Span::point(at(top, upper)).hull(Span::point(at(bottom, lower))))
    };
    sides.filter_map(crossing).reduce(Span::hull)
}

fn visible_part(window: &Window, clip: [Vec4<Span>; 3]) -> Vec<[f64; 2]> {
    let mut polygon = clip.map(|it| it.to_array().map(Span::middle)).to_vec();
    let exact = |vertex: [f64; 4]| Vec4::from(vertex.map(Span::point));
    for plane in 0..6 {
        let distance = |vertex: [f64; 4]| distances(exact(vertex))[plane].low;
        if polygon.iter().all(|&it| distance(it) >= 0.0) {
            continue;
        }
        let ends: Vec<_> = polygon.drain(..).map(|it| (it, distance(it))).collect();
        for (&(from, near), &(to, far)) in ends.iter().zip(ends.iter().cycle().skip(1)) {
            if near >= 0.0 {
                polygon.push(from);
            }
            if (near >= 0.0) != (far >= 0.0) {
                polygon
                    .push(each(|part| from[part] + (to[part] - from[part]) * near / (near - far)));
            }
        }
    }
    polygon.into_iter().map(|it| window.pixels(exact(it)).map(Span::middle)).collect()
}
