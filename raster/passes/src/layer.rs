//! Premultiplied layers.

use twinpass_maths::lanes::Real;
use twinpass_maths::vector::{Vec3, Vec4};

#[inline(always)]
pub(crate) fn under<F: Real>(light: Vec3<F>, layer: Vec4<F>) -> Vec3<F> {
    light * (F::splat(1.0) - layer.w) + layer.xyz()
}
