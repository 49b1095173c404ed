//! Periodic shapes, and noise made of them. Each is continuous, so a small error in a position is a
//! small error in a colour. A `blur` is the width of a pixel, in the units of the place beside it.

use twinpass_frame::uniforms::{
    BEND, GOLDEN_RATIO, LEAST_BLUR, OCTAVE, TURN_LAST, TURN_NEXT, TURN_OWN,
};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, vec3};
use twinpass_raster::{Lane, outlined};

use crate::componentwise;

/// How much of a wave of period 1 to give up: all of it, once a pixel spans half a period.
#[inline(always)]
pub(crate) fn lost<F: Lane>(blur: F) -> F {
    (blur * 4.0 - 1.0).saturate()
}

/// The distance to the nearest whole number.
#[inline(always)]
fn from_whole<F: Lane>(at: F) -> F {
    (at - (at + 0.5).whole()).abs()
}

/// The share of a pixel that lines of this `width`, one at each whole number, cover. A line thinner
/// than a pixel is drawn a pixel wide and fainter, as in Ben Golus's "pristine grid".
#[inline(always)]
pub(crate) fn lines<F: Lane>(at: F, width: f32, blur: F) -> F {
    outlined!(F, {
        let (soft, width) = (blur.clamp(F::splat(LEAST_BLUR), F::splat(1.0)), F::splat(width));
        let drawn = soft.max(width);
        let cover = ((drawn * 0.5 - from_whole(at)) / soft + 0.5).saturate() * (width / drawn);
        mix(cover, width, lost(soft))
    })
}

/// Nearly a cosine of period 1, but a cubic, which every driver computes alike.
#[inline(always)]
pub(crate) fn wave<F: Lane>(at: F) -> F {
    let along = from_whole(at) * 2.0;
    along * along * (along * 4.0 - 6.0) + 1.0
}

#[inline(always)]
fn waves<F: Lane>(at: Vec3<F>) -> Vec3<F> {
    componentwise!(at, |part| wave(part))
}

/// A rotation about the diagonal, which leaves no wave along an axis.
#[inline(always)]
fn turned<F: Lane>(at @ Vec3 { x, y, z }: Vec3<F>) -> Vec3<F> {
    at * F::splat(TURN_OWN)
        + vec3(y, z, x) * F::splat(TURN_NEXT)
        + vec3(z, x, y) * F::splat(TURN_LAST)
}

/// Noise with a mean of 0, mostly within ±1: products of waves whose periods have no common multiple.
#[inline(always)]
fn ripple<F: Lane>(at: Vec3<F>, blur: F) -> F {
    outlined!(F, {
        let slow = turned(at);
        let fast = turned(vec3(-at.z, at.y, at.x)) * F::splat(GOLDEN_RATIO) + F::splat(0.25);
        waves(slow).dot(waves(fast)) * 0.5 * (F::splat(1.0) - lost(blur * 2.0))
    })
}

/// Three sizes of ripple, the largest first. Each bends the next, which hides their lattices.
#[inline(always)]
pub(crate) fn octaves<F: Lane>(at @ Vec3 { x, y, z }: Vec3<F>, blur: F) -> Vec3<F> {
    let octave = F::splat(OCTAVE);
    let large = ripple(at, blur);
    let middling = ripple(vec3(z, y, x) * octave + large * BEND, blur * octave);
    let small = ripple(vec3(y, x, z) * octave * octave + middling * BEND, blur * octave * octave);
    vec3(large, middling, small)
}

#[inline(always)]
pub(crate) fn blotches<F: Lane>(sizes: Vec3<F>) -> F {
    sizes.x * 0.75 + sizes.y * 0.5 + sizes.z * 0.25
}
