//! How far a point has moved across the picture in the last tick.

use twinpass_frame::constants::TINY;
use twinpass_frame::uniforms::{MAX_TRAVEL_PX, Optics};
use twinpass_maths::lanes::Real;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, transform3, vec2, vec3};

use crate::componentwise;

/// For the point at `pixel`. `shift` is what it has gained in homogeneous coordinates about the
/// pane's centre. Starting from that difference keeps a still point at exactly zero, and a slow one
/// precise.
#[inline(always)]
pub(crate) fn travel<F: Real>(
    optics: &Optics,
    shift: Vec3<F>,
    earlier_w: F,
    pixel: Vec2<F>,
) -> Vec2<F> {
    let gained = vec2(shift.x, shift.y) - (pixel - Vec2::splat(optics.centre_px)) * shift.z;
    let (moved, most) = (gained / earlier_w.max(F::splat(TINY)), F::splat(MAX_TRAVEL_PX));
    componentwise!(moved, |part| part.clamp(-most, most))
}

/// The sky is too far to move, unless the camera turns or zooms.
#[inline(always)]
pub(crate) fn sky_travel<F: Real>(optics: &Optics, pixel: Vec2<F>) -> Vec2<F> {
    let shift = transform3(&optics.sky_shift_from_pixel, vec3(pixel.x, pixel.y, F::splat(1.0)));
    travel(optics, shift, F::splat(1.0) - shift.z, pixel)
}

/// The longer, or the first of equals.
#[inline(always)]
pub(crate) fn faster<F: Real>(first: Vec2<F>, second: Vec2<F>) -> Vec2<F> {
    Vec2::select(second.dot(second).gt(first.dot(first)), second, first)
}

/// WGSL's `.xy`.
#[inline(always)]
pub(crate) fn xy<F: Real>(vector: Vec4<F>) -> Vec2<F> {
    vec2(vector.x, vector.y)
}
