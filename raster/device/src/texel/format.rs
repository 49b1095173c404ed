//! Which of wgpu's formats the adapter has, how it holds each, and what it can do with it.

use twinpass_maths::format::{Encoding, Format};

use super::blocks::Codec;
use crate::wgt::{Features, TextureFormat};

/// The optional features that are about formats alone.
pub const FEATURES: Features = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
    .union(Features::BGRA8UNORM_STORAGE)
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::FLOAT32_BLENDABLE)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::TEXTURE_COMPRESSION_BC)
    .union(Features::TEXTURE_COMPRESSION_BC_SLICED_3D)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM);

/// A part of a texture that has memory of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Colour,
    Depth,
    Stencil,
}

impl Aspect {
    pub const ALL: [Self; 3] = [Self::Colour, Self::Depth, Self::Stencil];
}

/// What can be done with a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// Copies, loads and unfiltered samples.
    pub sample: bool,
    pub filter: bool,
    /// With any access.
    pub storage: bool,
    pub colour: bool,
    pub blend: bool,
    pub depth_stencil: bool,
    /// With four samples.
    pub multisample: bool,
    pub resolve: bool,
}

/// All false for a format that the adapter lacks.
pub fn capabilities(format: TextureFormat) -> Capabilities {
    let [colour, depth, stencil] = Aspect::ALL.map(|aspect| texel_format(format, aspect));
    let written = colour.filter(|&it| it != Format::Rgb9e5Ufloat && !format.is_compressed());
    let blend = written.is_some_and(|it| !it.is_integer());
    let depth_stencil = depth.or(stencil).is_some();
    Capabilities {
        sample: colour.is_some() || depth_stencil,
        filter: colour.or(depth).is_some_and(|it| !it.is_integer()),
        storage: written.is_some_and(|it| it.channels()[0].encoding != Encoding::Srgb8),
        colour: written.is_some(),
        blend,
        depth_stencil,
        multisample: written.is_some() || depth_stencil,
        resolve: blend,
    }
}

/// How one aspect's texels are held, if the format has that aspect. Compressed ones are decoded.
pub fn texel_format(format: TextureFormat, aspect: Aspect) -> Option<Format> {
    match aspect {
        Aspect::Colour => colour_format(format),
        Aspect::Depth if format == TextureFormat::Depth16Unorm => Some(Format::Depth16Unorm),
        Aspect::Depth => format.has_depth_aspect().then_some(Format::Depth32Float),
        Aspect::Stencil => format.has_stencil_aspect().then_some(Format::Stencil8),
    }
}

fn colour_format(format: TextureFormat) -> Option<Format> {
    macro_rules! same_name {
        ($($name:ident)*) => {
            match format {
                $(TextureFormat::$name => Some(Format::$name),)*
                _ if format.is_srgb() => Codec::of(format).map(|_| Format::Rgba8UnormSrgb),
                _ => Codec::of(format).map(Codec::decoded),
            }
        };
    }
    same_name!(
        R8Unorm R8Snorm R8Uint R8Sint Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint
        Rgba8Unorm Rgba8UnormSrgb Rgba8Snorm Rgba8Uint Rgba8Sint Bgra8Unorm Bgra8UnormSrgb
        R16Unorm R16Snorm R16Uint R16Sint R16Float Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float
        R32Uint R32Sint R32Float Rg32Uint Rg32Sint Rg32Float Rgba32Uint Rgba32Sint Rgba32Float
        Rgb10a2Unorm Rgb10a2Uint Rg11b10Ufloat Rgb9e5Ufloat
    )
}
