//! What a shader is bound to, and the texture unit as a shader sees it.

use std::any::Any;
use std::sync::atomic::AtomicU32;

use twinpass_maths::lanes::Simd;

use super::Lanes;

/// What is bound at one binding. A buffer is just its bound range, any dynamic offset applied.
#[derive(Clone, Copy)]
pub enum Resource<'a> {
    /// A buffer that nothing writes to during the draw or dispatch.
    Buffer(&'a [u32]),
    /// A buffer that may be written to, and may overlap others of its sort.
    /// [`twinpass_maths::lanes::share`] makes one from a `&mut [u32]`.
    WritableBuffer(&'a [AtomicU32]),
    /// A view of a texture, sampled or storage.
    Texture(&'a dyn Texture),
    /// A sampler.
    Sampler(&'a Sampler),
}

/// Whatever a [`Texture`] takes a sampler to be. A shader only passes it on.
pub type Sampler = dyn Any + Send + Sync;

/// A view of a texture, which answers for a whole batch at once.
///
/// Only the lanes of `mask` matter. The others hold anything, NaN included, and may be given
/// anything. Results are the bits of the view's own sample type, with depth in the first of the
/// four. The view knows its own dimension, and so how many of the coordinates count.
pub trait Texture: Sync {
    /// The size of the view.
    fn extent(&self) -> Extent;

    /// `textureLoad`. Gives zeros for a texel that is out of range.
    fn load(&self, simd: Simd, texel: &Texel<'_>, mask: u64, result: &mut [Lanes; 4]);

    /// `textureStore`, lowest lane first. Drops a texel that is out of range. One thread at a time
    /// calls it.
    fn store(&self, simd: Simd, texel: &Texel<'_>, mask: u64, value: [&Lanes; 4]);

    /// Every `textureSample…` and `textureGather…`.
    fn sample(&self, simd: Simd, sample: &Sample<'_>, mask: u64, result: &mut [Lanes; 4]);
}

/// The size of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The width, height and depth of its first level, in texels.
    pub size: [u32; 3],
    /// `textureNumLevels`.
    pub levels: u32,
    /// `textureNumLayers`, which counts whole cubes in a cube array.
    pub layers: u32,
    /// `textureNumSamples`.
    pub samples: u32,
}

/// One texel for each lane, as integers: a negative one is out of range. What a call doesn't give
/// is zero.
#[derive(Clone, Copy)]
pub struct Texel<'a> {
    /// The column, row and slice.
    pub coordinates: [&'a Lanes; 3],
    /// The array layer.
    pub layer: &'a Lanes,
    /// The mip level.
    pub level: &'a Lanes,
    /// The sample of a multisampled texture.
    pub sample: &'a Lanes,
    /// Whether all but the column and the row are known to be zero.
    pub is_flat: bool,
}

/// One filtered look-up for each lane. What a call doesn't give is zero.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// What was bound as the sampler.
    pub sampler: &'a Sampler,
    /// Normalised coordinates or a cube's direction, as floats.
    pub coordinates: [&'a Lanes; 3],
    /// The array layer as an `i32`, for the texture to clamp.
    pub layer: &'a Lanes,
    /// How the mip level is chosen.
    pub lod: Lod<'a>,
    /// Texels to add to the coordinates.
    pub offset: [i32; 3],
    /// The float that a comparison sampler compares each texel with.
    pub reference: Option<&'a Lanes>,
    /// Gives this channel of each of the four texels, unfiltered, in `textureGather`'s order.
    pub gather: Option<usize>,
    /// Keeps the coordinates half a texel inside the edge: `textureSampleBaseClampToEdge`.
    pub clamp_to_edge: bool,
}

/// How a mip level is chosen. Every operand is a float.
#[derive(Clone, Copy)]
pub enum Lod<'a> {
    /// From the fine derivatives of the coordinates. Those are right in all of each quad that
    /// the mask has a lane of.
    Implicit,
    /// As [`Implicit`](Self::Implicit), plus this.
    Bias(&'a Lanes),
    /// Level zero.
    Zero,
    /// This level.
    Level(&'a Lanes),
    /// From these derivatives of the coordinates.
    Gradient {
        /// Along a row of pixels.
        x: [&'a Lanes; 3],
        /// Down a column of pixels.
        y: [&'a Lanes; 3],
    },
}
