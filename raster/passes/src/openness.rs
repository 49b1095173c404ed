//! How the passes that light opaque surfaces read ambient occlusion.

use twinpass_raster::{Image, Lane};

/// The share of ambient light that reaches the opaque surface at a pixel.
#[inline(always)]
pub(crate) fn openness<F: Lane>(softened: Option<&Image>, pixel: F::Pixel) -> F {
    match softened {
        Some(image) => F::texel(image, pixel).x,
        None => F::splat(1.0),
    }
}
