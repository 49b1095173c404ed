//! Triangles, lines and points as one thing: a convex outline, and planes across it.
//!
//! The order of every operation here is lavapipe's, and is part of the contract.

use twinpass_maths::lanes::{Exact, Word};
use twinpass_maths::vector::Vec4;

use super::Topology;
use super::plan::Plan;
use crate::interpolate::{Basis, Plane};
use crate::tiled::inlined;
use crate::{samples, window};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A square of one pixel.
    Point,
    /// A rectangle one pixel wide, which stops at the vertices.
    Line,
    Triangle,
}

impl Shape {
    pub fn of(topology: Topology) -> Self {
        match topology {
            Topology::PointList => Self::Point,
            Topology::LineList | Topology::LineStrip => Self::Line,
            Topology::TriangleList | Topology::TriangleStrip => Self::Triangle,
        }
    }

    #[inline(always)]
    pub fn sides(self) -> usize {
        if self == Self::Triangle { 3 } else { 4 }
    }
}

/// What the planes of a primitive have in common.
pub(super) enum Slopes<F> {
    Point,
    Line {
        /// The first vertex, from the origin of the planes.
        origin: [F; 2],
        /// The first vertex minus the second.
        edge: [F; 2],
        /// One over the square of its length.
        inverse_square: F,
    },
    Triangle(Basis<F>),
}

impl<F: Exact> Slopes<F> {
    /// The plane through these values at the corners.
    #[inline(always)]
    pub fn plane(&self, values: [F; 3]) -> Plane<F> {
        match *self {
            Self::Point => {
                Plane { per_column: F::splat(0.0), per_row: F::splat(0.0), at_origin: values[0] }
            }
            Self::Line { origin: [x, y], edge: [dx, dy], inverse_square } => {
                let change = values[0] - values[1];
                let (per_column, per_row) =
                    (change * dx * inverse_square, change * dy * inverse_square);
                Plane { per_column, per_row, at_origin: values[0] - (per_column * x + per_row * y) }
            }
            Self::Triangle(basis) => basis.plane(values),
        }
    }
}

impl Plan<'_> {
    /// How far into the first pixel the origin of the planes lies: at its centre, or with several
    /// samples at its corner.
    #[inline(always)]
    pub fn inset(&self) -> f32 {
        if self.samples == 1 { 0.5 } else { 0.0 }
    }

    /// Where a sample lies in its pixel, from the top left corner.
    #[inline(always)]
    pub fn sample_position(&self, sample: usize) -> [f32; 2] {
        self.eighths(sample).map(|eighths| 0.5 + eighths as f32 / 8.0)
    }

    /// Where to evaluate a plane for a sample of the pixel at this column and row.
    #[inline(always)]
    pub fn at_sample<F: Exact>(&self, [column, row]: [F; 2], sample: usize) -> [F; 2] {
        let [x, y] = self.sample_position(sample);
        [column + (x - self.inset()), row + (y - self.inset())]
    }

    /// Where a sample lies in its pixel, in sub-pixel steps from the centre.
    #[inline(always)]
    pub fn sample_steps(&self, sample: usize) -> [i32; 2] {
        self.eighths(sample).map(|eighths| (eighths << self.rules.subpixel_bits) / 8)
    }

    /// The most sub-pixel steps that a sample lies from the centre, along either axis.
    #[inline(always)]
    pub fn reach(&self) -> u32 {
        self.sample_steps(0)[1].unsigned_abs()
    }

    #[inline(always)]
    fn eighths(&self, sample: usize) -> [i32; 2] {
        if self.samples == 1 { [0; 2] } else { samples::EIGHTHS[sample % 4] }
    }

    /// The `x` and the `y` of each corner, counter-clockwise, in sub-pixel steps from the centre of
    /// the first pixel. A triangle's fourth corner is its first.
    #[inline(always)]
    pub fn outline<F: Exact>(&self, window: [Vec4<F>; 3]) -> [[F::Word; 4]; 2] {
        let ([from, to, _], steps) = (window, self.rules.steps_per_pixel());
        match self.shape {
            Shape::Point => {
                let ([x, y], half) = (self.snap_end(from), steps as u32 / 2);
                [[x - half, x + half, x + half, x - half], [y + half, y + half, y - half, y - half]]
            }
            Shape::Line => {
                let (dx, dy, zero) = (from.x - to.x, from.y - to.y, F::splat(0.0));
                let square = dx * dx + dy * dy;
                let scale = F::select(square.gt(zero), F::splat(0.5) / square.sqrt(), zero);
                let aside = [round_away(-dy * scale * steps), round_away(dx * scale * steps)];
                let (from, to) = (self.snap_end(from), self.snap_end(to));
                inlined!(|axis| {
                    let (from, to, aside) = (from[axis], to[axis], aside[axis]);
                    [from - aside, to - aside, to + aside, from + aside]
                })
            }
            Shape::Triangle => [
                inlined!(|corner| window::snap(self.rules, window[corner % 3].x)),
                inlined!(|corner| window::snap(self.rules, window[corner % 3].y)),
            ],
        }
    }

    /// A vertex of a line or a point. Unlike a triangle's, its ties go away from zero.
    #[inline(always)]
    fn snap_end<F: Exact>(&self, window: Vec4<F>) -> [F::Word; 2] {
        let (inset, steps) = (self.inset(), self.rules.steps_per_pixel());
        let to_centre = ((0.5 - inset) * steps) as u32;
        inlined!(|axis| round_away(([window.x, window.y][axis] - inset) * steps) - to_centre)
    }

    #[inline(always)]
    pub fn slopes<F: Exact>(&self, window: [Vec4<F>; 3]) -> Slopes<F> {
        let ([from, to, _], inset) = (window, self.inset());
        match self.shape {
            Shape::Point => Slopes::Point,
            Shape::Line => {
                let [dx, dy] = [from.x - to.x, from.y - to.y];
                let (origin, square) = ([from.x - inset, from.y - inset], dx * dx + dy * dy);
                Slopes::Line { origin, edge: [dx, dy], inverse_square: square.recip() }
            }
            Shape::Triangle => Slopes::Triangle(Basis::about(self.rules, window, inset)),
        }
    }

    /// The plane of a primitive's depth, and its bias. Only triangles have one.
    #[inline(always)]
    pub fn depth<F: Exact>(&self, slopes: &Slopes<F>, window: [Vec4<F>; 3]) -> (Plane<F>, F) {
        let (bias, depths) = (self.draw.state.depth.bias, inlined!(|corner| window[corner].z));
        let bias = match (slopes, self.depth_steps) {
            (Slopes::Triangle(basis), None) => basis.bias(bias, depths),
            (Slopes::Triangle(basis), Some(steps)) => {
                let constant = f64::from(bias.constant) / f64::from(steps);
                basis.bias_by(F::splat(constant as f32), bias, depths)
            }
            _ => F::splat(0.0),
        };
        (slopes.plane(depths), bias)
    }
}

#[inline(always)]
fn round_away<F: Exact>(value: F) -> F::Word {
    let half = F::Word::splat(0.5f32.to_bits()) | value.to_bits() & 1 << 31;
    (value + F::from_bits(half)).to_int()
}
