//! Tests of textures by themselves, with no device and no shader.

mod memory;
mod model;
mod sampling;

use super::{Aspect, Corner, Texture, TextureDescriptor, View};
use crate::wgt::{self, TextureDimension, TextureFormat, TextureViewDimension};

/// A seeded stream of numbers: SplitMix64.
struct Random(u64);

impl Random {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    /// From −`reach` to `reach`, with so few bits that a product with a texture's size is exact.
    fn within(&mut self, reach: f32) -> f32 {
        ((self.word() >> 18) as f32 - 8191.5) / 8192.0 * reach
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.word() as usize % choices.len()]
    }
}

fn texture(format: TextureFormat, is_volume: bool, size: [u32; 3], levels: u32) -> Texture {
    let size = wgt::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] };
    let dimension = if is_volume { TextureDimension::D3 } else { TextureDimension::D2 };
    Texture::new(&TextureDescriptor { size, levels, samples: 1, dimension, format }).unwrap()
}

/// Every level and layer from these on.
fn view(texture: &Texture, dimension: TextureViewDimension, level: u32, layer: u32) -> View {
    let range = wgt::ImageSubresourceRange {
        base_mip_level: level,
        base_array_layer: layer,
        ..Default::default()
    };
    texture.view(texture.descriptor.format, dimension, &range)
}

fn corner(level: u32, origin: [u32; 3]) -> Corner {
    Corner { aspect: Aspect::Colour, level, origin }
}

/// Rows with no padding between them.
const TIGHT: wgt::TexelCopyBufferLayout =
    wgt::TexelCopyBufferLayout { offset: 0, bytes_per_row: None, rows_per_image: None };
