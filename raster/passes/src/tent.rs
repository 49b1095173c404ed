//! The filter that reads a map of depths from the sun: a cascade, or the baked sun map.

use twinpass_frame::uniforms::{LEAST_SUN_COSINE, Lookup};
use twinpass_maths::lanes::Real;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, vec2, vec4};
use twinpass_raster::{Image, Lane};

use crate::componentwise;

/// The filter, as it lies on a map.
pub(crate) struct Footprint<F> {
    /// The first of its four columns and four rows.
    corner: Vec2<F>,
    weights_across: Vec4<F>,
    weights_down: [F; 4],
    /// The receiver's depth at a texel is the sum of these, for its column and its row.
    depths_across: [F; 4],
    rises_down: [F; 4],
}

#[inline(always)]
pub(crate) fn footprint<F: Lane>(
    lookup: &Lookup,
    sun: Vec3<F>,
    position: Vec3<F>,
    normal: Vec3<F>,
    cosine: F,
) -> Footprint<F> {
    let [across, down, up] = lookup.map_from_world;
    let (across, down, up) = (Vec4::<F>::splat(across), Vec4::splat(down), Vec4::splat(up));
    let lifted = position + normal * F::splat(lookup.lift_m) + sun * F::splat(lookup.bias_m);
    let place = vec2(across.xyz().dot(lifted) + across.w, down.xyz().dot(lifted) + down.w);
    let depth = up.xyz().dot(lifted) + up.w;
    let steepness = F::splat(-lookup.slope_m) / cosine.max(F::splat(LEAST_SUN_COSINE));
    let slope = vec2(across.xyz().dot(normal), down.xyz().dot(normal)) * steepness;

    // The filter keeps within its own square.
    let first = Vec2::splat(lookup.first);
    let last = Vec2::splat(lookup.first.map(|first| first + (lookup.side - 4.0)));
    let start =
        vec2((place.x - 1.5).clamp(first.x, last.x), (place.y - 1.5).clamp(first.y, last.y));
    let corner = vec2(start.x.whole(), start.y.whole());
    let fraction = start - corner;
    Footprint {
        corner,
        weights_across: tent(fraction.x),
        weights_down: tent(fraction.y).to_array(),
        depths_across: (rises(fraction.x, slope.x) + depth).to_array(),
        rises_down: rises(fraction.y, slope.y).to_array(),
    }
}

impl<F: Lane> Footprint<F> {
    /// The share of it that `map` leaves lit. WGSL loads depths and floats in different ways, so
    /// there each caller has this loop.
    #[inline(always)]
    pub fn light(&self, map: &Image) -> F {
        let mut light = Vec4::splat([0.0; 4]);
        for (row, casters) in F::depths_at(map, self.corner).iter().enumerate() {
            light = light + self.row_light(row, casters);
        }
        light.dot(self.weights_across)
    }

    /// The row's weight, in each column whose caster is no nearer to the sun than the receiver.
    #[inline(always)]
    fn row_light(&self, row: usize, casters: &[F; 4]) -> Vec4<F> {
        let mut light = [F::splat(0.0); 4];
        for (column, light) in light.iter_mut().enumerate() {
            let is_lit = casters[column].le(self.depths_across[column] + self.rises_down[row]);
            *light = F::select(is_lit, self.weights_down[row], *light);
        }
        light.into()
    }
}

/// A tent over three bilinear samples, as the weights of the four texels that those read.
#[inline(always)]
fn tent<F: Real>(fraction: F) -> Vec4<F> {
    let (one, two) = (F::splat(1.0), F::splat(2.0));
    vec4(one - fraction, two - fraction, one + fraction, fraction) * F::splat(0.25)
}

/// How far a plane rises to each of those texels. Where it falls the filter stays level, so that a
/// normal which misleads can't sink it.
#[inline(always)]
fn rises<F: Real>(fraction: F, slope: F) -> Vec4<F> {
    let rises = (Vec4::splat([-1.0, 0.0, 1.0, 2.0]) - fraction) * slope;
    componentwise!(rises, |rise| rise.max(F::splat(0.0)))
}
