//! The arithmetic of filtering beyond [`twinpass_maths::sampling`]: cubes, volumes, offsets and
//! gathers. It is defined once, for the built-in adapter's texture unit and for pinned shaders.
//!
//! The unit branches on a sampler's state, and a pinned shader selects by it, so each puts these
//! steps together in its own way.

mod cube;

pub use cube::Face;
use twinpass_maths::lanes::{Exact, Mask, Real, each};
use twinpass_maths::portable::fract;
use twinpass_maths::sampling::Wrap;
use twinpass_maths::vector::{Vec4, vec4};

/// The range to which WGSL clamps the bias of `textureSampleBias`.
pub const BIAS_RANGE: [f32; 2] = [-16.0, 15.99];

/// The two texels either side of a coordinate.
#[derive(Clone, Copy)]
pub struct Taps<F> {
    /// The same one twice, unless the filter is linear.
    pub texels: [F; 2],
    /// That of the second.
    pub weight: F,
}

impl<F: Real> Taps<F> {
    /// Before any wrapping. The far edge itself belongs to the last texel.
    #[inline(always)]
    pub fn new(coordinate: F, size: F, linear: F::Mask) -> Self {
        let position = coordinate * size;
        let nearest = F::select(position.eq(size), size - 1.0, position.floor());
        let position = F::select(linear, position - 0.5, nearest);
        let before = position.floor();
        Self { texels: [before, F::select(linear, before + 1.0, before)], weight: fract(position) }
    }
}

/// Brings a coordinate near enough to the texture for its texels to be numbered exactly. A mirrored
/// one that stays `signed` keeps its direction, which an offset and a gather both need.
#[inline(always)]
pub fn fold<F: Exact>(wrap: Wrap, coordinate: F, signed: F::Mask) -> F {
    /// No offset reaches back into the texture from further out, even if it is one texel wide.
    const REACH: f32 = 16.0;
    match wrap {
        Wrap::Repeat => fract(coordinate).saturate(),
        Wrap::Mirror => {
            let near = coordinate - (coordinate * 0.5).round() * 2.0;
            F::select(signed, near.clamp(F::splat(-1.0), F::splat(1.0)), near.abs().saturate())
        }
        Wrap::Clamp => coordinate.clamp(F::splat(-REACH), F::splat(REACH)),
    }
}

/// The texel that stands for one which may lie outside a row of `size`.
#[inline(always)]
pub fn wrap_texel<F: Real>(wrap: Wrap, texel: F, size: F) -> F {
    match wrap {
        Wrap::Repeat => modulo(texel, size),
        Wrap::Mirror => {
            let forwards = modulo(texel, size * 2.0);
            forwards.min(size * 2.0 - 1.0 - forwards)
        }
        Wrap::Clamp => texel.clamp(F::splat(0.0), size - 1.0),
    }
}

/// Whether a texel lies outside a row of `size`.
#[inline(always)]
pub fn is_beyond<F: Real>(texel: F, size: F) -> F::Mask {
    texel.lt(F::splat(0.0)) | texel.ge(size)
}

/// Keeps a coordinate between the centres of the first texel and the last.
#[inline(always)]
pub fn off_the_edges<F: Real>(coordinate: F, size: F) -> F {
    let half = F::splat(0.5) / size;
    coordinate.clamp(half, F::splat(1.0) - half)
}

/// A level of detail from the first level to the `last`, and a whole one unless `linear`.
#[inline(always)]
pub fn among_levels<F: Real>(lod: F, last: F, linear: F::Mask) -> F {
    let lod = lod.clamp(F::splat(0.0), last);
    F::select(linear, lod, (lod + 0.5).floor())
}

/// The blend of the reference sampler in the lanes of `mask`, and `from` in the others.
#[inline(always)]
pub fn blend<F: Real>(mask: F::Mask, [from, to]: [Vec4<F>; 2], weight: F) -> Vec4<F> {
    Vec4::select(mask, from + (to - from) * weight, from)
}

/// Blends four texels in reading order: along the rows, and then down.
#[inline(always)]
pub fn blend_square<F: Real>(
    mask: F::Mask,
    [a, b, c, d]: [Vec4<F>; 4],
    [across, down]: [F; 2],
) -> Vec4<F> {
    blend(mask, [blend(mask, [a, b], across), blend(mask, [c, d], across)], down)
}

/// One channel of four texels in reading order, rearranged anticlockwise from the lower left.
#[inline(always)]
pub fn gather<F: Real>(texels: [Vec4<F>; 4], channel: usize) -> Vec4<F> {
    let [upper_left, upper_right, lower_left, lower_right] = each(
        #[inline(always)]
        |corner| texels[corner].to_array()[channel],
    );
    vec4(lower_left, lower_right, upper_right, upper_left)
}

/// Only three texels meet at a corner of a cube. Their mean stands in for the `missing` fourth.
#[inline(always)]
pub fn fill_corner<F: Real>(texels: &mut [Vec4<F>; 4], missing: [F::Mask; 4]) {
    for corner in 0..4 {
        if missing[corner].any() {
            let first = texels[corner ^ 3];
            let rest = (texels[corner ^ 1] - first) + (texels[corner ^ 2] - first);
            let mean = first + rest / F::splat(3.0);
            texels[corner] = Vec4::select(missing[corner], mean, texels[corner]);
        }
    }
}

/// Exact for integers as small as a texture's size.
#[inline(always)]
fn modulo<F: Real>(value: F, period: F) -> F {
    value - (value / period).floor() * period
}
