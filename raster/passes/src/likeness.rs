//! What keeps a filter from crossing a silhouette.

use twinpass_maths::lanes::Real;

/// How far a tap is taken for the filter's own surface, by the ratio of their depths: wholly within
/// 5%, and not at all beyond 10%.
#[inline(always)]
pub(crate) fn likeness<F: Real>(ratio: F) -> F {
    (F::splat(2.0) - (ratio - 1.0).abs() * 20.0).saturate()
}
