//! A mask's edge, smoothed as a triangle's is. Drivers dither alpha to coverage each in its own way,
//! so the shader chooses the samples.

use twinpass_maths::lanes::each;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Lane, outlined, samples};

use crate::material::Painter;

/// By sample, the lanes in which it isn't cut away, taking coverage to be linear across the pixel.
#[inline(always)]
pub(crate) fn kept_samples<F: Lane>(material: &Painter, uv: Vec4<F>, alpha: F) -> [F::Mask; 4] {
    let coverage = outlined!(F, material.coverage(uv, alpha));
    let [across, down] = coverage.derivatives();
    each(
        #[inline(always)]
        |sample| {
            let [x, y] = samples::offset(sample);
            !material.is_cut_away(across * x + down * y + coverage)
        },
    )
}
