//! Where a driver may put a triangle, and what it may interpolate across it.
//!
//! The model is the triangle's true surface, in homogeneous coordinates so that it holds whether a
//! driver clips or has a guard band. A driver's snapping and rounding only move the corners, or the
//! point at which the surface is read, and each by a known amount.

use twinpass_maths::lanes::each;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Planes, Rules, Viewport, Winding};

use super::span::{Span, ULP};

/// The roundings in a viewport transform, or in a plane equation, each of the viewport's size.
const WINDOW_ULPS: f64 = 4.0;
/// The roundings in a corner that three planes have clipped in turn.
const CLIP_ULPS: f64 = 9.0;

pub(super) struct Triangle {
    clip: [Vec4<Span>; 3],
    viewport: Viewport,
    planes: Planes,
    /// The distance between snapped positions, in pixels.
    step: f64,
    /// How far rounding can move a point, in pixels.
    rounding: f64,
    shape: Shape,
}

enum Shape {
    /// Certainly inside the view volume. Its window positions.
    Whole([[Span; 2]; 3]),
    /// Perhaps not. The corners of the visible part, which a driver snaps and draws as triangles.
    Clipped(Vec<[f64; 2]>),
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
    /// `None` if it is certainly out of view.
    pub fn new(mut clip: [Vec4<Span>; 3], viewport: Viewport, rules: Rules) -> Option<Self> {
        let distances = clip.map(distances);
        if (0..6).any(|plane| distances.iter().all(|it| it[plane].high < 0.0)) {
            return None;
        }
        let reach = (0..2)
            .map(|axis| viewport.origin[axis].abs() + viewport.size[axis])
            .fold(0.0, f32::max);
        let rounding = f64::from(reach) * WINDOW_ULPS * ULP;
        let shape = if distances.as_flattened().iter().all(|it| it.low >= 0.0) {
            Shape::Whole(
                clip.map(|it| window(&viewport, it).map(|pixels| pixels.widened(rounding))),
            )
        } else {
            clip = clip.map(|vertex| vertex.map(|part| part.rounded(CLIP_ULPS)));
            Shape::Clipped(visible_part(&viewport, clip))
        };
        Some(Self {
            clip,
            viewport,
            planes: rules.planes,
            step: 1.0 / f64::from(rules.steps_per_pixel()),
            rounding,
            shape,
        })
    }

    /// The columns and the rows in which it may cover a centre.
    pub fn bounds(&self) -> [Span; 2] {
        each(|axis| match &self.shape {
            Shape::Whole(window) => window
                .map(|it| self.snapped(it[axis]))
                .into_iter()
                .fold(self.snapped(window[0][axis]), Span::hull),
            // A whole pixel more, since this polygon is only where the corners most likely are.
            Shape::Clipped(polygon) => polygon
                .iter()
                .map(|it| Span::point(it[axis]))
                .reduce(Span::hull)
                .unwrap_or(Span::point(-2))
                .widened(1.0),
        })
    }

    /// Whether it covers this pixel while running this way round.
    pub fn coverage(&self, pixel: [u32; 2], winding: Winding) -> Coverage {
        let sign = if winding == Winding::Clockwise { 1.0 } else { -1.0 };
        let (edges, mut sure) = match &self.shape {
            Shape::Whole(window) => {
                let offsets = window.map(|it| {
                    each(|axis| self.snapped(it[axis]) - Span::point(centre(pixel)[axis]))
                });
                // lavapipe may also cull by the area before snapping.
                (edge_functions(offsets), (area(*window) * sign).low > 0.0)
            }
            Shape::Clipped(polygon) => {
                let (edges, ..) = self.homogeneous_edges(pixel, self.step / 2.0 + self.rounding);
                (edges, self.steepness(polygon, pixel) * self.step < 0.5)
            }
        };
        let edges = edges.map(|edge| edge * sign);
        if edges.iter().any(|edge| edge.high < 0.0) {
            return Coverage::No;
        }
        if matches!(self.shape, Shape::Clipped(_)) {
            // How far inside the near and the far plane the point is, times a positive number.
            for plane in [4, 5] {
                let distance = |corner: usize| edges[corner] * distances(self.clip[corner])[plane];
                let distance = distance(0) + distance(1) + distance(2);
                if distance.high < 0.0 {
                    return Coverage::No;
                }
                sure &= distance.low >= 0.0;
            }
        }
        if sure && edges.iter().all(|edge| edge.low > 0.0) {
            Coverage::Yes
        } else {
            Coverage::Maybe
        }
    }

    /// The weights at `pixel`, as the piece of the triangle that covers `covered` gives them.
    pub fn weights(&self, pixel: [u32; 2], covered: [u32; 2]) -> Weights {
        let is_snapped = self.planes == Planes::Snapped;
        let is_inside = is_snapped && pixel == covered;
        let shift = match &self.shape {
            Shape::Whole(_) => self.rounding,
            Shape::Clipped(polygon) => {
                let moved = self.rounding + if is_snapped { self.step / 2.0 } else { 0.0 };
                // Outside a piece, its corners' errors grow with the distance.
                let distance = if pixel == covered { self.step } else { 1.0 };
                self.rounding
                    + moved
                        * (1.0
                            + if is_inside {
                                0.0
                            } else {
                                self.steepness(polygon, covered) * distance
                            })
            }
        };
        let (edges, total, slopes) = self.homogeneous_edges(pixel, shift);
        let w_error =
            self.clip.iter().map(|it| it.w.radius() / it.w.middle().abs()).fold(0.0, f64::max);
        let w_ulps = if matches!(self.shape, Shape::Whole(_)) { 2.0 * w_error / ULP } else { 0.0 };
        let weights = edges.map(|edge| (edge / total).rounded(w_ulps));
        let inside =
            is_inside && matches!(self.shape, Shape::Whole(_)) && weights.contains(&Span::ANY);
        Weights {
            weights: if inside { [Span::new(0.0, 1.0); 3] } else { weights },
            // lavapipe's planes come from differences of values. Others', such as SwiftShader's,
            // may be sums of the weights' own planes, whose roundings don't cancel.
            summing_error: if is_snapped {
                self.rounding * slopes[1] / total.middle().abs()
            } else {
                0.0
            },
            relative_error: 2.0 * WINDOW_ULPS * ULP
                + self.rounding * slopes[0] / total.middle().abs(),
        }
    }

    /// The depth and the `1/w` at a point.
    pub fn depth_and_inverse_w(&self, weights: &Weights) -> [Span; 2] {
        let [z, w] =
            [self.clip.map(|it| it.z), self.clip.map(|it| it.w)].map(|it| weights.interpolate(it));
        let [least, greatest] = self.viewport.depth.map(f64::from);
        let depth = (z / w * (greatest - least) + Span::point(least)).clamped(least, greatest);
        [depth, Span::point(1) / w]
    }

    fn snapped(&self, pixels: Span) -> Span {
        pixels.map(|end| (end / self.step).round_ties_even() * self.step)
    }

    /// The edge functions anywhere within `shift` of a pixel's centre; their sum, which is in
    /// proportion to `1/w`; and how fast that changes, and then the fastest of the three.
    fn homogeneous_edges(&self, pixel: [u32; 2], shift: f64) -> ([Span; 3], Span, [f64; 2]) {
        let (centre, w) = (centre(pixel), self.clip.map(|it| it.w.middle()));
        let offsets: [[Span; 2]; 3] = each(|corner| {
            each(|axis| match &self.shape {
                Shape::Whole(window) => {
                    let at = window[corner][axis];
                    let at = if self.planes == Planes::Snapped { self.snapped(at) } else { at };
                    (at - Span::point(centre[axis])) * w[corner]
                }
                Shape::Clipped(_) => {
                    let (vertex, (scale, offset)) =
                        (self.clip[corner], mapping(&self.viewport, axis));
                    vertex.to_array()[axis] * scale + vertex.w * (offset - centre[axis])
                }
            })
        });
        let gradients: [[f64; 2]; 3] = each(|edge| {
            let (from, to) = ((edge + 1) % 3, (edge + 2) % 3);
            each(|axis| offsets[from][axis].middle() * w[to] - offsets[to][axis].middle() * w[from])
        });
        let slope: f64 =
            (0..2).map(|axis| gradients.iter().map(|it| it[axis]).sum::<f64>().abs()).sum();
        let (edges, slopes) = (edge_functions(offsets), gradients.map(|[x, y]| x.abs() + y.abs()));
        let edges = each(|edge| edges[edge].widened(slopes[edge] * shift));
        (
            edges,
            area(offsets).widened(slope * shift),
            [slope, slopes.into_iter().fold(0.0, f64::max)],
        )
    }

    /// Over every triangle of `polygon`'s corners that may hold `pixel`, the fastest that the sum
    /// of its weights' magnitudes can change per pixel. A driver's fan is made of such triangles.
    fn steepness(&self, polygon: &[[f64; 2]], pixel: [u32; 2]) -> f64 {
        let (count, centre) = (polygon.len(), centre(pixel));
        let triples =
            (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
        let steepness = |corners: [usize; 3]| {
            let exact = corners.map(|it| polygon[it].map(Span::point));
            let edges =
                edge_functions(exact.map(|it| {
                    each(|axis| (it[axis] - Span::point(centre[axis])).widened(self.step))
                }));
            let holds =
                edges.iter().all(|it| it.high >= 0.0) || edges.iter().all(|it| it.low <= 0.0);
            let length = |side: usize, axis: usize| {
                (exact[side][axis] - exact[(side + 1) % 3][axis]).magnitude()
            };
            let perimeter: f64 = (0..3).map(|side| length(side, 0) + length(side, 1)).sum();
            holds.then(|| perimeter / area(exact).magnitude())
        };
        triples.filter_map(steepness).reduce(f64::max).unwrap_or(f64::INFINITY)
    }
}

impl Weights {
    /// A varying with these values at the corners.
    pub fn varying(&self, corners: [Span; 3]) -> Span {
        let largest = corners.into_iter().map(Span::magnitude).fold(0.0, f64::max);
        self.interpolate(corners).widened(largest * self.summing_error)
    }

    fn interpolate(&self, corners: [Span; 3]) -> Span {
        // As differences from one corner, so that a constant stays one however loose the weights.
        let [first, second, third] = corners.map(Span::middle);
        let value = Span::point(first)
            + self.weights[1] * (second - first)
            + self.weights[2] * (third - first);
        let error = |(weight, corner): (&Span, Span)| {
            weight.magnitude() * corner.rounded(WINDOW_ULPS).radius()
        };
        let error: f64 = self.weights.iter().zip(corners).map(error).sum();
        value.widened(error + self.relative_error * value.magnitude())
    }
}

fn centre(pixel: [u32; 2]) -> [f64; 2] {
    pixel.map(|whole| f64::from(whole) + 0.5)
}

fn distances(Vec4 { x, y, z, w }: Vec4<Span>) -> [Span; 6] {
    [w - x, w + x, w - y, w + y, z, w - z]
}

/// The scale and the offset from normalised coordinates to pixels.
fn mapping(viewport: &Viewport, axis: usize) -> (f64, f64) {
    let half = f64::from(viewport.size[axis]) / 2.0;
    (if axis == 0 { half } else { -half }, f64::from(viewport.origin[axis]) + half)
}

fn window(viewport: &Viewport, clip: Vec4<Span>) -> [Span; 2] {
    each(|axis| {
        let (scale, offset) = mapping(viewport, axis);
        clip.to_array()[axis] / clip.w * scale + Span::point(offset)
    })
}

/// Twice the signed area, which is positive if the corners run clockwise.
fn area([a, b, c]: [[Span; 2]; 3]) -> Span {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// For corners given from a point: twice the area that it makes with the side opposite each.
fn edge_functions(offsets: [[Span; 2]; 3]) -> [Span; 3] {
    each(|corner| {
        let (from, to) = (offsets[(corner + 1) % 3], offsets[(corner + 2) % 3]);
        from[0] * to[1] - from[1] * to[0]
    })
}

/// The window positions of the corners of what clipping leaves.
fn visible_part(viewport: &Viewport, clip: [Vec4<Span>; 3]) -> Vec<[f64; 2]> {
    let mut polygon = clip.map(|it| it.to_array().map(Span::middle)).to_vec();
    let exact = |vertex: [f64; 4]| Vec4::from(vertex.map(Span::point));
    for plane in 0..6 {
        let ends: Vec<_> =
            polygon.drain(..).map(|it| (it, distances(exact(it))[plane].low)).collect();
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
    polygon.into_iter().map(|it| window(viewport, exact(it)).map(Span::middle)).collect()
}
