//! How much of the sun reaches a point, by the cascades of the shadow map.

use twinpass_frame::uniforms::{LEAST_SUN_COSINE, Lookup, View};
use twinpass_maths::lanes::{Mask, Real};
use twinpass_maths::vector::{Vec2, Vec3, Vec4, vec2, vec4};
use twinpass_raster::{Image, Lane, outlined};

use crate::componentwise;

/// The share of the sun at `position`, on a surface whose `normal` is of unit length. It is 1 in a
/// pane without cascades, and otherwise 0 on a surface that faces away.
#[inline(always)]
pub(crate) fn sun_share<F: Lane>(
    view: &View,
    map: &Image,
    position: Vec3<F>,
    normal: Vec3<F>,
) -> F {
    let (zero, one) = (F::splat(0.0), F::splat(1.0));
    if view.shadows.count == 0 {
        return one;
    }
    let sun = Vec4::splat(view.sun_direction).xyz();
    let cosine = normal.dot(sun);
    let faces_sun = !cosine.le(zero);
    if !faces_sun.any() {
        return zero;
    }
    outlined!(F, {
        // Each cascade takes what those before it have left, and the open sky takes the rest.
        let distance_m = position.length();
        let (mut light, mut taken) = (zero, zero);
        for lookup in view.shadows.cascades.iter().take(view.shadows.count as usize) {
            let hold = ((F::splat(lookup.end_m) - distance_m) * lookup.fade_per_m).saturate();
            let takes = faces_sun & hold.gt(taken);
            if takes.any() {
                let share = filtered(map, lookup, sun, position, normal, cosine);
                light = F::select(takes, light + share * (hold - taken), light);
                taken = F::select(takes, hold, taken);
            }
        }
        F::select(faces_sun, light + (one - taken), zero)
    })
}

#[inline(always)]
fn filtered<F: Lane>(
    map: &Image,
    lookup: &Lookup,
    sun: Vec3<F>,
    position: Vec3<F>,
    normal: Vec3<F>,
    cosine: F,
) -> F {
    let [across, down, up] = lookup.map_from_world;
    let (across, down, up) = (Vec4::<F>::splat(across), Vec4::splat(down), Vec4::splat(up));
    let lifted = position + normal * F::splat(lookup.lift_m) + sun * F::splat(lookup.bias_m);
    let place = vec2(across.xyz().dot(lifted) + across.w, down.xyz().dot(lifted) + down.w);
    let depth = up.xyz().dot(lifted) + up.w;
    let steepness = F::splat(-lookup.slope_m) / cosine.max(F::splat(LEAST_SUN_COSINE));
    let slope = vec2(across.xyz().dot(normal), down.xyz().dot(normal)) * steepness;

    // The filter keeps within its own cascade.
    let first = Vec2::splat(lookup.first);
    let last = Vec2::splat(lookup.first.map(|first| first + (lookup.side - 4.0)));
    let start =
        vec2((place.x - 1.5).clamp(first.x, last.x), (place.y - 1.5).clamp(first.y, last.y));
    let corner = vec2(start.x.whole(), start.y.whole());
    let fraction = start - corner;
    let weights_across = tent(fraction.x);
    let weights_down = tent(fraction.y).to_array();
    let depths_across = (rises(fraction.x, slope.x) + depth).to_array();
    let rises_down = rises(fraction.y, slope.y).to_array();

    let mut light = [F::splat(0.0); 4];
    for (row, casters) in F::depths_at(map, corner).iter().enumerate() {
        for (column, light) in light.iter_mut().enumerate() {
            let is_lit = casters[column].le(depths_across[column] + rises_down[row]);
            *light = *light + F::select(is_lit, weights_down[row], F::splat(0.0));
        }
    }
    Vec4::from(light).dot(weights_across)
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
