//! Shaders: pure functions of a vertex or a pixel, written once over a lane type.

use twinpass_maths::lanes::{Packed, Real, Word, each};
use twinpass_maths::sampling::Sampler;
use twinpass_maths::vector::{Vec2, Vec4};

use crate::image::Quads;
use crate::{Image, Texture};

/// The most scalars that a vertex can hand to a fragment: sixteen vectors.
pub const MAX_VARYINGS: usize = 64;
/// The most colour targets in a pass.
pub const MAX_COLOURS: usize = 8;

/// A vertex shader and a fragment shader. The generic methods must be `#[inline(always)]`.
///
/// The vertex shader comes in two halves, because most triangles never reach a pixel and so never
/// need their varyings. Either half may run any number of times, for any index.
pub trait Program: Sync {
    /// What passes between the stages.
    fn interface(&self) -> Interface;

    /// The clip-space position.
    fn position<F: Lane>(&self, vertex: F::Vertex) -> Vec4<F>;

    /// Writes the perspective varyings, then the flat ones.
    #[inline(always)]
    fn varyings<F: Lane>(&self, _vertex: F::Vertex, _varyings: &mut [F]) {}

    /// Writes one colour for each target, and says which lanes are kept.
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask;
}

/// What the rasterizer must know of a [`Program`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// How many scalars are interpolated, with perspective.
    pub perspective: usize,
    /// How many are copied, bit for bit, from a triangle's first vertex.
    pub flat: usize,
    /// Whether the fragment shader may discard. If not, the mask that it returns is ignored.
    pub discards: bool,
}

impl Interface {
    /// How many scalars there are in all.
    #[inline(always)]
    pub fn varyings(self) -> usize {
        self.perspective + self.flat
    }
}

/// The input of a fragment shader.
pub struct Fragment<'a, F: Lane> {
    /// WGSL's `@builtin(position)`: the pixel's centre, its depth, and `1/w`.
    pub position: Vec4<F>,
    /// WGSL's `@builtin(front_facing)`.
    pub front_facing: F::Mask,
    /// In the order that [`Program::varyings`] wrote them.
    pub varyings: &'a [F],
    /// Where [`Lane::texel`] reads.
    pub pixel: F::Pixel,
}

/// What a shader can do besides arithmetic. Every [`Packed`] type can, and so can an interval.
pub trait Lane: Real {
    /// A vertex index in each lane.
    type Vertex: Copy;
    /// A pixel in each lane.
    type Pixel: Copy;

    /// The vertex's record in a buffer of `N` floats for each; zeros past the end.
    fn fetch<const N: usize>(buffer: &[[f32; N]], vertex: Self::Vertex) -> [Self; N];
    /// WGSL's `textureLoad` at the fragment's own pixel, from an image of the targets' size.
    fn texel(image: &Image, pixel: Self::Pixel) -> Vec4<Self>;
    /// WGSL's `textureSample`, on the first layer.
    fn sample(texture: &Texture, sampler: Sampler, uv: Vec2<Self>) -> Vec4<Self>;
    /// WGSL's `dpdxFine` and `dpdyFine`.
    fn derivatives(self) -> [Self; 2];
    /// An integer on its way to a flat varying or an integer target. No arithmetic applies to it.
    fn uint(value: u32) -> Self;
}

impl<F: Packed> Lane for F {
    type Vertex = F::Word;
    type Pixel = Quads;

    #[inline(always)]
    fn fetch<const N: usize>(buffer: &[[f32; N]], vertex: F::Word) -> [F; N] {
        let words: &[u32] = bytemuck::cast_slice(buffer.as_flattened());
        // An index far past the end would wrap round once multiplied, so it stops at the end.
        let end = F::Word::splat(buffer.len() as u32);
        let start = F::Word::select(vertex.lt(F::Word::splat(0)), end, vertex.min(end)) * N as u32;
        let mut record = [F::splat(0.0); N];
        for (part, floats) in record.chunks_mut(4).enumerate() {
            let four = F::gather4(words, start + 4 * part as u32);
            for (float, word) in floats.iter_mut().zip(four) {
                *float = F::from_bits(word);
            }
        }
        record
    }

    #[inline(always)]
    fn texel(image: &Image, pixel: Quads) -> Vec4<F> {
        image.load(pixel)
    }

    #[inline(always)]
    fn sample(texture: &Texture, sampler: Sampler, uv: Vec2<F>) -> Vec4<F> {
        texture.sample(sampler, uv, F::Word::splat(0), None)
    }

    #[inline(always)]
    fn derivatives(self) -> [F; 2] {
        [self.dpdx(), self.dpdy()]
    }

    #[inline(always)]
    fn uint(value: u32) -> F {
        F::from_bits(F::Word::splat(value))
    }
}

/// The first three lanes, which hold a triangle's corners.
#[inline(always)]
pub(crate) fn corners<F: Packed>(value: F) -> [f32; 3] {
    let mut words = [0; 16];
    F::store(value.to_bits(), &mut words);
    each(|lane| f32::from_bits(words[lane]))
}
