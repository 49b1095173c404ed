//! From clip space to pixels, and from pixels to the sub-pixel grid.

use twinpass_maths::lanes::{Exact, Packed, Quad};
use twinpass_maths::vector::{Vec4, vec4};

use crate::{MAX_SIZE, Rules, Viewport};

/// The window position: `x` and `y` in pixels, then depth, then `1/w`.
#[inline(always)]
pub(crate) fn position<F: Packed>(viewport: &Viewport, clip: Vec4<F>, fused: bool) -> Vec4<F> {
    let Viewport { origin: [left, top], size: [width, height], depth: [least, greatest] } =
        *viewport;
    let r = clip.w.recip();
    vec4(
        scale_and_offset(clip.x * r, width / 2.0, left + width / 2.0, fused),
        // wgpu hands a driver the bottom edge and a negative height, and a fraction rounds thus.
        scale_and_offset(clip.y * r, -height / 2.0, (top + height) - height / 2.0, fused),
        scale_and_offset(clip.z * r, greatest - least, least, fused),
        r,
    )
}

pub(crate) fn position_of_one(viewport: &Viewport, clip: Vec4<f32>, fused: bool) -> Vec4<f32> {
    position(viewport, clip.map(|part| Quad([part; 4])), fused).map(|part| part.0[0])
}

#[inline(always)]
fn scale_and_offset<F: Packed>(value: F, scale: f32, offset: f32, fused: bool) -> F {
    if fused { value.fma(F::splat(scale), F::splat(offset)) } else { value * scale + offset }
}

/// False for a vertex that rounding has thrown far from the viewport, as it can next to `w = 0`.
/// What passes keeps a triangle within 2¹⁴ pixels, which its edge functions rely on.
pub(crate) fn is_drawable(viewport: &Viewport, window: Vec4<f32>) -> bool {
    let near = |axis: usize, value: f32| {
        (value - (viewport.origin[axis] + viewport.size[axis] / 2.0)).abs() < MAX_SIZE as f32
    };
    near(0, window.x) && near(1, window.y) && window.w > 0.0 && window.w.is_finite()
}

/// A coordinate in sub-pixel steps from the centre of the first pixel, as a signed integer.
#[inline(always)]
pub(crate) fn snap<F: Exact>(rules: Rules, pixels: F) -> F::Word {
    ((pixels - 0.5) * rules.steps_per_pixel()).round().to_int()
}
