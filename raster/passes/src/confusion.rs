//! The thin lens's circle of confusion. Its radius is in texels of half the frame's size.

use twinpass_frame::uniforms::{Optics, SHARP_RADIUS};
use twinpass_maths::lanes::Real;

/// The radius, which is linear in reversed depth. It is negative before the plane of focus, so the
/// lesser of two is the nearer.
#[inline(always)]
pub(crate) fn circle<F: Real>(optics: &Optics, depth: F) -> F {
    let radius = (F::splat(optics.focus_depth) - depth) * optics.radius_per_depth;
    radius.clamp(F::splat(-optics.largest_radius), F::splat(optics.largest_radius))
}

/// How much of a point is taken from the half-sized picture: none while its circle lies within a
/// pixel, and all once that is as wide as halving and doubling make it anyway.
#[inline(always)]
pub(crate) fn blurriness<F: Real>(radius: F) -> F {
    ((radius.abs() - SHARP_RADIUS) * 2.0).saturate()
}
