//! What fire leaves on a material: soot all over, and scorches with embers at their hearts.

use twinpass_frame::uniforms::{
    BURNS_PER_M, CHAR_ALBEDO, EMBER_BLUE, EMBER_GREEN, EMBER_RADIANCE, Paint, SINGE_BLUE,
    SINGE_GREEN, SINGE_RED,
};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, vec3};
use twinpass_raster::Lane;

use crate::pattern::{Spot, either, widest};
use crate::surface::Finish;
use crate::waves::{blotches, octaves};

/// 1 at the centre of a scorch, and 0 at its rim and beyond.
#[inline(always)]
fn heat_at<F: Lane>(paint: &Paint, position: Vec3<F>) -> F {
    let mut heat = F::splat(0.0);
    for &[x, y, z, radius] in &paint.scorches[..paint.scorch_count as usize] {
        heat = heat.max(F::splat(1.0) - position.distance(Vec3::splat([x, y, z])) / radius);
    }
    heat
}

/// A dull red that turns to orange as `glow` rises to 1.
#[inline(always)]
fn ember_light<F: Lane>(glow: F) -> Vec3<F> {
    vec3(glow, glow * glow * EMBER_GREEN, glow * glow * EMBER_BLUE) * F::splat(EMBER_RADIANCE)
}

#[inline(always)]
pub(crate) fn burnt<F: Lane>(paint: &Paint, under: Finish<F>, spot: &Spot<F>) -> Finish<F> {
    let one = F::splat(1.0);
    // The wind draws the marks out along the model's Z.
    let drawn_out = Vec3 { z: spot.position.z * 0.5, ..spot.position };
    let sizes = octaves(drawn_out * F::splat(BURNS_PER_M), widest(spot.blur) * BURNS_PER_M);
    let mottle = blotches(sizes);
    // The noise eats into the rim, and never reaches past it.
    let heat = heat_at(paint, spot.position) * (mottle * 0.5 + 1.0)
        + (mottle * 0.125 - 0.0625).min(F::splat(0.0));
    let singed = (heat * 6.0).saturate();
    let sooty = ((mottle * 1.5 + 1.25) * paint.soot).saturate();
    let black = either((heat * 4.0 - 0.25).saturate(), sooty);
    let glow = (heat * 2.5 - 1.125).saturate() * (sizes.z * 1.5 + sizes.y * 0.5 + 0.125).saturate();

    let singe = Vec3::splat([SINGE_RED, SINGE_GREEN, SINGE_BLUE]);
    let browned = under.base.xyz() * Vec3::all(one).mix(singe, singed);
    Finish {
        base: browned.mix(Vec3::splat([CHAR_ALBEDO; 3]), black).extend(under.base.w),
        metal: under.metal * (one - black),
        roughness: mix(under.roughness, one, black),
        emission: under.emission * (one - black) + ember_light(glow * paint.embers),
        ..under
    }
}
