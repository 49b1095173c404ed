//! Texture filtering, defined once for the reference and for pinned shaders.
//!
//! A sampler's state is held in lanes and applied by selects, so that one pinned shader serves
//! every sampler. Where the texels come from is the caller's business: see [`Texels`].

use crate::lanes::{Exact, Mask, Real, Word};
use crate::portable::{fract, polynomial};
use crate::vector::{Vec2, Vec4, vec2};

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The texture again, flipped each time.
    Mirror,
    /// The texel at the edge.
    Clamp,
}

/// How to choose between two neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Take the nearer.
    Nearest,
    /// Blend them by distance.
    #[default]
    Linear,
}

/// A sampler, as data. The default repeats and is trilinear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along `u`, then `v`.
    pub wrap: [Wrap; 2],
    /// Between texels, where a texel is larger than a pixel.
    pub magnify: Filter,
    /// Between texels, elsewhere.
    pub minify: Filter,
    /// Between mip levels, or `None` to use only the first.
    pub mips: Option<Filter>,
}

impl Default for Sampler {
    #[inline(always)]
    fn default() -> Self {
        let linear = Filter::Linear;
        Self { wrap: [Wrap::Repeat; 2], magnify: linear, minify: linear, mips: Some(linear) }
    }
}

impl Sampler {
    /// The state as one word, which is how a pinned shader receives it.
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        let [u, v] = self.wrap;
        let flag = |flag: u32, set: bool| if set { flag } else { 0 };
        flag(REPEAT[0], u == Wrap::Repeat)
            | flag(REPEAT[1], v == Wrap::Repeat)
            | flag(MIRROR[0], u == Wrap::Mirror)
            | flag(MIRROR[1], v == Wrap::Mirror)
            | flag(MAGNIFY_LINEAR, self.magnify == Filter::Linear)
            | flag(MINIFY_LINEAR, self.minify == Filter::Linear)
            | flag(MIPS, self.mips.is_some())
            | flag(MIPS_LINEAR, self.mips == Some(Filter::Linear))
    }
}

const REPEAT: [u32; 2] = [1, 2];
const MIRROR: [u32; 2] = [4, 8];
const MAGNIFY_LINEAR: u32 = 16;
const MINIFY_LINEAR: u32 = 32;
const MIPS: u32 = 64;
const MIPS_LINEAR: u32 = 128;

/// One layer of a mip-mapped 2D texture.
pub trait Texels<F: Exact> {
    /// The width and height of the first level.
    fn size(&self) -> Vec2<F::Word>;
    /// How many levels there are.
    fn levels(&self) -> F::Word;
    /// The decoded texel. Coordinates and level are always in range.
    fn load(&self, x: F::Word, y: F::Word, level: F::Word) -> Vec4<F>;

    /// Two texels of one row, which are neighbours except at an edge.
    #[inline(always)]
    fn load_pair(&self, [left, right]: [F::Word; 2], y: F::Word, level: F::Word) -> [Vec4<F>; 2] {
        [self.load(left, y, level), self.load(right, y, level)]
    }
}

/// The mip level, unclamped, at which a texel is as long as the longer side of the pixel's
/// footprint. `dx` and `dy` are the derivatives of the texture coordinates.
#[inline(always)]
pub fn level_of_detail<F: Exact>(texels: &impl Texels<F>, dx: Vec2<F>, dy: Vec2<F>) -> F {
    let size = texels.size();
    let size = vec2(F::from_int(size.x), F::from_int(size.y));
    let (dx, dy) = (dx * size, dy * size);
    dx.dot(dx).max(dy.dot(dy)).log2() * 0.5
}

/// Filters `texels` at `uv` and level `lod`, for a `sampler` given by [`Sampler::to_bits`].
#[inline(always)]
pub fn sample<F: Exact>(texels: &impl Texels<F>, sampler: F::Word, uv: Vec2<F>, lod: F) -> Vec4<F> {
    let zero = F::splat(0.0);
    let minified = lod.gt(zero);
    let linear =
        minified & is_set(sampler, MINIFY_LINEAR) | !minified & is_set(sampler, MAGNIFY_LINEAR);
    let uv = vec2(fold(uv.x, sampler, 0), fold(uv.y, sampler, 1));

    let last = F::select(is_set(sampler, MIPS), F::from_int(texels.levels() - 1), zero);
    let lod = lod.clamp(zero, last);
    let lod = F::select(is_set(sampler, MIPS_LINEAR), lod, (lod + 0.5).floor());
    let (fine, weight) = (lod.floor(), fract(lod));

    let colour = bilinear(texels, sampler, linear, uv, fine.to_int());
    let between = weight.gt(zero);
    if !between.any() {
        return colour;
    }
    let coarse = bilinear(texels, sampler, linear, uv, (fine + 1.0).min(last).to_int());
    Vec4::select(between, lerp(colour, coarse, weight), colour)
}

/// Decodes an 8-bit channel.
#[inline(always)]
pub fn unorm8<F: Exact>(byte: F::Word) -> F {
    F::from_int(byte) * (1.0 / 255.0)
}

/// Decodes a channel that [`unorm8`] gave and that is sRGB-encoded, to within 0.01/255.
#[inline(always)]
pub fn srgb_to_linear<F: Real>(encoded: F) -> F {
    /// A minimax fit of the curve's chord slope to white, so that white stays exactly 1.
    const SLOPE: [f32; 6] =
        [0.999_119_2, 0.964_923_3, 0.463_518_44, -0.293_478_97, 0.216_092_21, -0.076_349_34];
    let curve = (encoded - 1.0) * polynomial(encoded, SLOPE) + 1.0;
    F::select(encoded.le(F::splat(0.04045)), encoded * (1.0 / 12.92), curve)
}

#[inline(always)]
fn is_set<W: Word>(sampler: W, flag: u32) -> W::Mask {
    (sampler & flag).eq(W::splat(flag))
}

/// Brings a coordinate into [0, 1]. NaN and infinities end up there too.
#[inline(always)]
fn fold<F: Exact>(coordinate: F, sampler: F::Word, axis: usize) -> F {
    let mirrored = (coordinate - (coordinate * 0.5).round() * 2.0).abs();
    let folded = F::select(is_set(sampler, MIRROR[axis]), mirrored, coordinate);
    F::select(is_set(sampler, REPEAT[axis]), fract(coordinate), folded).saturate()
}

/// The two texels either side of a folded coordinate, and the weight of the second.
#[inline(always)]
fn taps<F: Exact>(folded: F, size: F::Word, repeat: F::Mask, linear: F::Mask) -> ([F::Word; 2], F) {
    let (first, last) = (F::Word::splat(0), size - 1);
    let position = folded * F::from_int(size);
    let position = F::select(linear, position - 0.5, position.floor());
    let before = position.floor().to_int().min(last);
    let after = F::Word::select(linear, before + 1, before);
    let before = F::Word::select(before.lt(first), F::Word::select(repeat, last, first), before);
    let after = F::Word::select(last.lt(after), F::Word::select(repeat, first, last), after);
    ([before, after], fract(position))
}

#[inline(always)]
fn bilinear<F: Exact>(
    texels: &impl Texels<F>,
    sampler: F::Word,
    linear: F::Mask,
    uv: Vec2<F>,
    level: F::Word,
) -> Vec4<F> {
    let (size, one) = (texels.size(), F::Word::splat(1));
    let (width, height) = (size.x.shr_each(level).max(one), size.y.shr_each(level).max(one));
    let (columns, across) = taps(uv.x, width, is_set(sampler, REPEAT[0]), linear);
    let ([top, bottom], down) = taps(uv.y, height, is_set(sampler, REPEAT[1]), linear);
    let [left, right] = texels.load_pair(columns, top, level);
    let upper = lerp(left, right, across);
    let [left, right] = texels.load_pair(columns, bottom, level);
    let lower = lerp(left, right, across);
    lerp(upper, lower, down)
}

/// The blend in the form that keeps a flat colour exactly flat.
#[inline(always)]
fn lerp<F: Real>(from: Vec4<F>, to: Vec4<F>, weight: F) -> Vec4<F> {
    from + (to - from) * weight
}
