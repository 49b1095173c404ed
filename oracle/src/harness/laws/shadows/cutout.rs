//! What an alpha mask lets through, seen at the size of a shadow map's texel.
//!
//! A map can't show a hole that is smaller than its texels: it reads a mip level, which averages the
//! hole away, or the leaf round it. So a ray takes the mask at each level that a driver may choose.

use glam::{DVec3, Vec2, Vec3};
use twinpass_frame::{Attributes, Map, Material, Slot, Texture};
use twinpass_maths::lanes::Bits;
use twinpass_maths::sampling::{self, Texels, unorm8};
use twinpass_maths::vector::{self, Vec4, vec2};

use super::triangle::Triangle;

/// Vulkan lets a texel's length be from half to twice the norm of the derivatives, whichever way
/// the map is turned, and the logarithm is then rounded.
const LEVEL_ERROR: f64 = 1.15;
/// Trilinear filtering in 8-bit fixed point may drop three steps.
const FILTER_ERROR: f64 = 3.0 / 255.0;

/// What may become of a ray that meets a surface. At least one is true.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub may_stop: bool,
    pub may_pass: bool,
}

/// The size of the map that a mask is drawn into.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    pub texel_m: f64,
    /// How far the rasterizer may move what it draws.
    pub snap_m: f64,
}

/// For a ray that meets `triangle` where its corners have these weights.
pub(super) fn outcome(
    material: &Material,
    corners: impl FnOnce() -> [Attributes; 3],
    triangle: Triangle,
    weights: DVec3,
    grain: Grain,
) -> Outcome {
    let Some(cutoff) = material.alpha_cutoff.map(f64::from) else {
        return Outcome { may_stop: true, may_pass: false };
    };
    let corners = corners();
    let tints = corners.map(|corner| f64::from(corner.colour[3] * material.base_colour[3])).into();
    let tint = weights.dot(tints);
    let tint_error = triangle.gradient(tints).length() * grain.snap_m + f64::from(f32::EPSILON);
    let [least, most] = material.map(Slot::BaseColour).map_or([1.0; 2], |map| {
        alphas(map, corners.map(|it| it.uv[map.uv_set].into()), triangle, weights, grain)
    });
    // Both are true of NaN, as a triangle that is edge-on gives.
    let is_cut = |coverage: f64| coverage.partial_cmp(&cutoff).map(std::cmp::Ordering::is_lt);
    Outcome {
        may_stop: is_cut(most * (tint + tint_error)) != Some(true),
        may_pass: is_cut(least * (tint - tint_error)) != Some(false),
    }
}

/// The least and the greatest alpha that a driver may read.
fn alphas(map: &Map, uvs: [Vec2; 3], triangle: Triangle, weights: DVec3, grain: Grain) -> [f64; 2] {
    let mapped = |row| uvs.map(|uv| f64::from(Vec3::from(row).dot(uv.extend(1.0)))).into();
    let [u, v]: [DVec3; 2] = map.transform.map(mapped);
    let [width, height] = map.texture.size.map(f64::from);
    let [across, down] = [u * width, v * height].map(|texels| triangle.gradient(texels).length());
    let level = libm::log2(libm::hypot(across, down) * grain.texel_m).clamp(-2.0, 16.0);

    // Between two whole levels, the filter gives something between theirs.
    let (finest, coarsest) = (level - LEVEL_ERROR, level + LEVEL_ERROR);
    let between = (finest.ceil() as i32..=coarsest.floor() as i32).map(f64::from);
    let uv = vec2(weights.dot(u) as f32, weights.dot(v) as f32);
    let alpha = |level: f64| {
        let sampler = Bits(map.sampler.to_bits());
        f64::from(sampling::sample(&Alphas(&map.texture), sampler, uv, level as f32).w)
    };
    let alphas = between.chain([finest, coarsest]).map(alpha);
    let [least, most] = alphas.fold([1.0, 0.0], |[least, most], it| [it.min(least), it.max(most)]);
    // At the finest of those levels, alpha changes by little over 2 across one texel of the map.
    let error = FILTER_ERROR + 2.0 * grain.snap_m / grain.texel_m;
    [(least - error).max(0.0), (most + error).min(1.0)]
}

/// A texture's alpha, in every channel.
struct Alphas<'a>(&'a Texture);

impl Texels<f32> for Alphas<'_> {
    fn size(&self) -> vector::Vec2<Bits> {
        self.0.size.map(Bits).into()
    }

    fn levels(&self) -> Bits {
        Bits(Texture::level_sizes(self.0.size).len() as u32)
    }

    fn load(&self, Bits(x): Bits, Bits(y): Bits, Bits(level): Bits) -> Vec4<f32> {
        let finer = Texture::level_sizes(self.0.size).take(level as usize);
        let first: u32 = finer.map(|[width, height]| width * height).sum();
        let width = (self.0.size[0] >> level).max(1);
        Vec4::all(unorm8(Bits(self.0.texels[(first + y * width + x) as usize] >> 24)))
    }
}
