//! How much of the sun reaches a point, by the cascades of the shadow map.

use twinpass_frame::uniforms::{Lookup, View};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Image, Lane, outlined};

use crate::tent::footprint;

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
    footprint(lookup, sun, position, normal, cosine).light(map)
}
