//! What a shader can do besides arithmetic: read buffers, images and textures.

use twinpass_maths::lanes::{Exact, Packed, Real, Word, each};
use twinpass_maths::sampling::Sampler;
use twinpass_maths::vector::{Vec2, Vec4};

use crate::image::Quads;
use crate::{Field, Image, Texture};

/// A lane type that shaders run on. Every [`Packed`] type is one, and so is an interval.
pub trait Lane: Real {
    /// The exact type with as many lanes. Indices, and whatever a buffer holds, are the same on
    /// every driver, so they are read and worked on in this type.
    type Stored: Packed;
    /// A pixel in each lane.
    type Pixel: Copy;

    /// Whether each operation gives just what `f32` does, so that work done ahead of time in `f32`
    /// may stand in for it.
    const IS_EXACT: bool;

    /// A float that a buffer holds.
    fn from_stored(value: Self::Stored) -> Self;
    /// An integer on its way to a flat varying or an integer target. No arithmetic applies to it.
    fn uint(value: Index<Self>) -> Self;
    /// `floor`, for a result that chooses texels. Where it is uncertain, an interval may try each
    /// whole number in turn, as it does each outcome of a comparison.
    fn whole(self) -> Self;
    /// The column or the row whose centre this is, for a part of a fragment's own position.
    fn texel_number(self) -> Index<Self>;
    /// WGSL's `dpdxFine` and `dpdyFine`.
    fn derivatives(self) -> [Self; 2];

    /// WGSL's `textureLoad` at the fragment's own pixel, from an image of the targets' size.
    fn texel(image: &Image, pixel: Self::Pixel) -> Vec4<Self>;
    /// WGSL's `textureLoad` at a [`whole`](Self::whole) column and row, each clamped to the image.
    fn texel_at(image: &Image, at: Vec2<Self>) -> Vec4<Self>;
    /// WGSL's `textureLoad` at a column and a row that are certain, and that lie in the image.
    fn load_texel(image: &Image, at: [Index<Self>; 2]) -> Vec4<Self>;
    /// Sixteen `textureLoad`s from a depth image: four rows of four, from a [`whole`](Self::whole)
    /// `corner` on. The corner is first clamped to lie from zero to four short of the image's size.
    fn depths_at(image: &Image, corner: Vec2<Self>) -> [[Self; 4]; 4];
    /// WGSL's `textureSample`, on the first layer.
    fn sample(texture: &Texture, sampler: Sampler, uv: Vec2<Self>) -> Vec4<Self>;
    /// WGSL's `textureSampleLevel` at level zero.
    fn sample_layer(texture: &Texture, sampler: Sampler, uv: Vec2<Self>, layer: u32) -> Vec4<Self>;

    /// [`sample`](Self::sample) for lone pixels, given the coordinates
    /// [beside](crate::Fragment::beside) them. Only a packed type is ever given those.
    #[inline(always)]
    fn sample_alone(
        texture: &Texture,
        sampler: Sampler,
        uv: Vec2<Self>,
        _beside: [Vec2<Self>; 2],
    ) -> Vec4<Self> {
        Self::sample(texture, sampler, uv)
    }

    /// The alpha of [`sample`](Self::sample).
    #[inline(always)]
    fn sample_alpha(texture: &Texture, sampler: Sampler, uv: Vec2<Self>) -> Self {
        Self::sample(texture, sampler, uv).w
    }

    /// Each lane's record in a buffer of `N` floats for each; zeros past the end.
    #[inline(always)]
    fn fetch<const N: usize>(buffer: &[[f32; N]], index: Index<Self>) -> [Self; N] {
        Self::floats(Field::<N>::whole(buffer).gather::<Self::Stored>(index))
    }

    /// The floats that these words of a buffer stand for.
    #[inline(always)]
    fn floats<const N: usize>(words: [Index<Self>; N]) -> [Self; N] {
        each(
            #[inline(always)]
            |part| Self::from_stored(Exact::from_bits(words[part])),
        )
    }
}

/// A `u32` in each lane of `F`.
pub type Index<F> = <<F as Lane>::Stored as Exact>::Word;

impl<F: Packed> Lane for F {
    type Stored = F;
    type Pixel = Quads;

    const IS_EXACT: bool = true;

    #[inline(always)]
    fn from_stored(value: F) -> F {
        value
    }

    #[inline(always)]
    fn uint(value: F::Word) -> F {
        F::from_bits(value)
    }

    #[inline(always)]
    fn whole(self) -> F {
        self.floor()
    }

    #[inline(always)]
    fn texel_number(self) -> F::Word {
        self.to_int()
    }

    #[inline(always)]
    fn derivatives(self) -> [F; 2] {
        [self.dpdx(), self.dpdy()]
    }

    #[inline(always)]
    fn texel(image: &Image, pixel: Quads) -> Vec4<F> {
        image.load(pixel)
    }

    #[inline(always)]
    fn texel_at(image: &Image, at: Vec2<F>) -> Vec4<F> {
        image.load_at(image.clamped(at, 1))
    }

    #[inline(always)]
    fn load_texel(image: &Image, at: [F::Word; 2]) -> Vec4<F> {
        image.load_at(at)
    }

    #[inline(always)]
    fn depths_at(image: &Image, corner: Vec2<F>) -> [[F; 4]; 4] {
        image.load_square(corner)
    }

    #[inline(always)]
    fn sample(texture: &Texture, sampler: Sampler, uv: Vec2<F>) -> Vec4<F> {
        texture.sample(sampler, uv, F::Word::splat(0), None)
    }

    #[inline(always)]
    fn sample_alone(
        texture: &Texture,
        sampler: Sampler,
        uv: Vec2<F>,
        [across, down]: [Vec2<F>; 2],
    ) -> Vec4<F> {
        // Half of these have the wrong sign, which the level doesn't depend on.
        let lod = texture.level_of_detail(across - uv, down - uv);
        texture.sample(sampler, uv, F::Word::splat(0), Some(lod))
    }

    #[inline(always)]
    fn sample_alpha(texture: &Texture, sampler: Sampler, uv: Vec2<F>) -> F {
        texture.sample_alpha(sampler, uv)
    }

    #[inline(always)]
    fn sample_layer(texture: &Texture, sampler: Sampler, uv: Vec2<F>, layer: u32) -> Vec4<F> {
        texture.sample(sampler, uv, F::Word::splat(layer), Some(F::splat(0.0)))
    }
}
