//! Plane equations: how depth and varyings change across a triangle.
//!
//! The order of every operation here is lavapipe's, and is part of the contract.

use twinpass_maths::lanes::{Exact, Packed, Word};
use twinpass_maths::vector::Vec4;

use crate::{DepthBias, Planes, Rules, Viewport, window};

/// A value that is linear in the pixel's column and row.
#[derive(Clone, Copy)]
pub(crate) struct Plane<F> {
    pub per_column: F,
    pub per_row: F,
    pub at_origin: F,
}

impl<F: Packed> Plane<F> {
    #[inline(always)]
    pub fn at(self, [column, row]: [F; 2]) -> F {
        self.per_row.fma(row, self.per_column.fma(column, self.at_origin))
    }
}

/// What all the planes of a counter-clockwise triangle have in common.
#[derive(Clone, Copy)]
pub(crate) struct Basis<F> {
    /// The first vertex, from the origin of the planes.
    origin: [F; 2],
    /// The first vertex minus the second.
    edge01: [F; 2],
    /// The third vertex minus the first.
    edge20: [F; 2],
    inverse_area: F,
}

impl<F: Exact> Basis<F> {
    #[inline(always)]
    pub fn new(rules: Rules, window: [Vec4<F>; 3]) -> Self {
        Self::about(rules, window, 0.5)
    }

    /// With planes whose origin lies this far into the first pixel, across and down.
    #[inline(always)]
    pub fn about(rules: Rules, [v0, v1, v2]: [Vec4<F>; 3], inset: f32) -> Self {
        let ([x0, y0], [x1, y1], [x2, y2]) =
            (source(rules, v0), source(rules, v1), source(rules, v2));
        let (edge01, edge20) = ([x0 - x1, y0 - y1], [x2 - x0, y2 - y0]);
        let inverse_area = (edge01[0] * edge20[1] - edge01[1] * edge20[0]).recip();
        Self { origin: [x0 - inset, y0 - inset], edge01, edge20, inverse_area }
    }

    /// The plane through these values at the three vertices.
    #[inline(always)]
    pub fn plane(&self, [a0, a1, a2]: [F; 3]) -> Plane<F> {
        let Self { origin: [x0, y0], edge01: [x01, y01], edge20: [x20, y20], inverse_area: k } =
            *self;
        let (a01, a20) = (a0 - a1, a2 - a0);
        let per_column = a01 * (y20 * k) - a20 * (y01 * k);
        let per_row = a20 * (x01 * k) - a01 * (x20 * k);
        Plane { per_column, per_row, at_origin: a0 - (per_column * x0 + per_row * y0) }
    }

    /// What to add to the depth of each pixel of a triangle with these depths at its vertices.
    #[inline(always)]
    pub fn bias(&self, bias: DepthBias, [z0, z1, z2]: [F; 3]) -> F {
        let exponent = z0.abs().max(z1.abs()).max(z2.abs()).to_bits() & 0xff << 23;
        let last_place = F::from_bits((exponent - (23 << 23)).max(F::Word::splat(0)));
        self.bias_by(last_place * bias.constant as f32, bias, [z0, z1, z2])
    }

    /// The same, given what the constant comes to in the target's format.
    #[inline(always)]
    pub fn bias_by(&self, constant: F, bias: DepthBias, [z0, z1, z2]: [F; 3]) -> F {
        if bias.constant == 0 && bias.slope == 0.0 {
            return F::splat(0.0);
        }
        let Self { edge01: [x01, y01], edge20: [x20, y20], inverse_area: k, .. } = *self;
        let (z01, z20) = (z0 - z1, z2 - z0);
        let slope = ((y01 * z20 - z01 * y20) * k).abs().max(((z01 * x20 - x01 * z20) * k).abs());
        let offset = constant + slope * bias.slope;
        if bias.clamp > 0.0 {
            offset.min(F::splat(bias.clamp))
        } else if bias.clamp < 0.0 {
            offset.max(F::splat(bias.clamp))
        } else {
            offset
        }
    }
}

/// A fragment's depth, biased and then held to the viewport's range. Corners in a straight line can
/// snap to a sliver that covers a pixel and has no plane: its NaN becomes the greatest depth.
#[inline(always)]
pub(crate) fn depth<F: Packed>(plane: Plane<F>, bias: F, pixel: [F; 2], viewport: &Viewport) -> F {
    (plane.at(pixel) + bias).min(F::splat(viewport.depth[1])).max(F::splat(viewport.depth[0]))
}

#[inline(always)]
fn source<F: Exact>(rules: Rules, window: Vec4<F>) -> [F; 2] {
    match rules.planes {
        Planes::Unsnapped => [window.x, window.y],
        Planes::Snapped => {
            let (x, y) = (window::snap(rules, window.x), window::snap(rules, window.y));
            let step = 1.0 / rules.steps_per_pixel();
            [F::from_int(x) * step + 0.5, F::from_int(y) * step + 0.5]
        }
    }
}
