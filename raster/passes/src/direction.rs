//! Directions that may have no length.

use twinpass_frame::constants::TINY;
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::inverse_sqrt;
use twinpass_maths::vector::Vec3;

/// `normalize`, except that zero stays zero and doesn't become NaN.
#[inline(always)]
pub(crate) fn unit<F: Real>(direction: Vec3<F>) -> Vec3<F> {
    direction * inverse_sqrt(direction.dot(direction) + TINY)
}
