//! BC1 to BC7. `bcdec_rs` decodes them with integers and plain `f32` arithmetic, alike on any CPU.

use bytemuck::{cast_slice, cast_slice_mut};
use twinpass_maths::format::Format;

use crate::wgt::TextureFormat;

/// The width and height of a block, in texels.
pub const SIDE: u32 = 4;

/// A way to compress a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Bc1,
    Bc2,
    Bc3,
    Bc4 { signed: bool },
    Bc5 { signed: bool },
    Bc6h { signed: bool },
    Bc7,
}

impl Codec {
    pub fn of(format: TextureFormat) -> Option<Self> {
        Some(match format.remove_srgb_suffix() {
            TextureFormat::Bc1RgbaUnorm => Self::Bc1,
            TextureFormat::Bc2RgbaUnorm => Self::Bc2,
            TextureFormat::Bc3RgbaUnorm => Self::Bc3,
            TextureFormat::Bc4RUnorm => Self::Bc4 { signed: false },
            TextureFormat::Bc4RSnorm => Self::Bc4 { signed: true },
            TextureFormat::Bc5RgUnorm => Self::Bc5 { signed: false },
            TextureFormat::Bc5RgSnorm => Self::Bc5 { signed: true },
            TextureFormat::Bc6hRgbUfloat => Self::Bc6h { signed: false },
            TextureFormat::Bc6hRgbFloat => Self::Bc6h { signed: true },
            TextureFormat::Bc7RgbaUnorm => Self::Bc7,
            _ => return None,
        })
    }

    /// A format whose texel is the size of a block.
    pub fn opaque(self) -> Format {
        match self {
            Self::Bc1 | Self::Bc4 { .. } => Format::Rg32Uint,
            _ => Format::Rgba32Uint,
        }
    }

    /// What [`decode`](Self::decode) gives. BC4 and BC5 interpolate more finely than a byte holds.
    pub fn decoded(self) -> Format {
        match self {
            Self::Bc1 | Self::Bc2 | Self::Bc3 | Self::Bc7 => Format::Rgba8Unorm,
            Self::Bc4 { .. } => Format::R32Float,
            Self::Bc5 { .. } => Format::Rg32Float,
            Self::Bc6h { .. } => Format::Rgba16Float,
        }
    }

    /// A block's sixteen texels, in reading order from the first word.
    pub fn decode(self, block: &[u32]) -> [u32; 32] {
        const HALF_ONE: u16 = 0x3c00;
        let (block, mut words) = (cast_slice(block), [0u32; 32]);
        let texels = &mut words;
        match self {
            Self::Bc1 => bcdec_rs::bc1(block, cast_slice_mut(texels), 16),
            Self::Bc2 => bcdec_rs::bc2(block, cast_slice_mut(texels), 16),
            Self::Bc3 => bcdec_rs::bc3(block, cast_slice_mut(texels), 16),
            Self::Bc4 { signed } => bcdec_rs::bc4_float(block, cast_slice_mut(texels), 4, signed),
            Self::Bc5 { signed } => bcdec_rs::bc5_float(block, cast_slice_mut(texels), 8, signed),
            Self::Bc6h { signed } => {
                let mut colours = [[0; 3]; 16];
                bcdec_rs::bc6h_half(block, colours.as_flattened_mut(), 12, signed);
                *texels = bytemuck::cast(colours.map(|[r, g, b]| [r, g, b, HALF_ONE]));
            }
            Self::Bc7 => bcdec_rs::bc7(block, cast_slice_mut(texels), 16),
        }
        words
    }
}
