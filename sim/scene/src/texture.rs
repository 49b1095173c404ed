//! Mip chains, in integer arithmetic so that every machine builds the same one.

use std::sync::LazyLock;

use twinpass_frame::{Format, Slot, Texture};

/// The linear light of each sRGB byte, in 65,535ths.
static LINEAR: LazyLock<[u16; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let encoded = byte as f64 / 255.0;
        let curve = libm::pow((encoded + 0.055) / 1.055, 2.4);
        (if encoded <= 0.04045 { encoded / 12.92 } else { curve } * 65535.0).round() as u16
    })
});

/// The sRGB byte nearest to each level of linear light.
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let halfway: Vec<u16> = LINEAR.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    (0..=u16::MAX).map(|light| halfway.partition_point(|&limit| limit < light) as u8).collect()
});

/// A texture for `slot` from RGBA8 `pixels` in reading order. Each level is a box filter of the
/// one before, taken in linear light if the slot is sRGB.
///
/// # Panics
/// If `size` is empty, or isn't that of `pixels`.
pub fn mip_mapped(size: [u32; 2], pixels: &[[u8; 4]], slot: Slot) -> Texture {
    let area = |[width, height]: [u32; 2]| width as usize * height as usize;
    assert!(!pixels.is_empty() && pixels.len() == area(size), "{size:?} isn't the picture's size");
    let srgb = slot.format() == Format::Rgba8UnormSrgb;
    let mut texels = Vec::with_capacity(Texture::level_sizes(size).map(area).sum());
    texels.extend(pixels.iter().map(|&pixel| u32::from_le_bytes(pixel)));
    for (from, to) in Texture::level_sizes(size).zip(Texture::level_sizes(size).skip(1)) {
        let level = halved(&texels[texels.len() - area(from)..], from, to, srgb);
        texels.extend(level);
    }
    Texture { size, texels }
}

fn halved(texels: &[u32], from: [u32; 2], to: [u32; 2], srgb: bool) -> Vec<u32> {
    let (linear, encoded) = (&*LINEAR, &*ENCODED);
    let is_srgb = |channel: usize| srgb && channel < 3;
    // Two texels along an axis, or three at the end of an odd one.
    let span = |at: u32, axis: usize| {
        let end = if at + 1 == to[axis] { from[axis] } else { 2 * at + 2 };
        2 * at as usize..end as usize
    };
    let average = |x: u32, y: u32| {
        let (mut sums, count) = ([0u32; 4], (span(x, 0).len() * span(y, 1).len()) as u32);
        for row in span(y, 1) {
            for texel in &texels[row * from[0] as usize..][span(x, 0)] {
                for (channel, byte) in texel.to_le_bytes().into_iter().enumerate() {
                    let value = if is_srgb(channel) { linear[byte as usize] } else { byte.into() };
                    sums[channel] += u32::from(value);
                }
            }
        }
        u32::from_le_bytes(std::array::from_fn(|channel| {
            let mean = (sums[channel] + count / 2) / count;
            if is_srgb(channel) { encoded[mean as usize] } else { mean as u8 }
        }))
    };
    (0..to[1]).flat_map(|y| (0..to[0]).map(move |x| average(x, y))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The levels after the first, for a picture whose channels all hold `greys`.
    fn mips(size: [u32; 2], greys: &[u8], slot: Slot) -> Vec<[u8; 4]> {
        let pixels: Vec<_> = greys.iter().map(|&grey| [grey; 4]).collect();
        let texels = mip_mapped(size, &pixels, slot).texels;
        texels[greys.len()..].iter().map(|texel| texel.to_le_bytes()).collect()
    }

    #[test]
    fn colour_is_averaged_as_light_and_data_as_numbers() {
        assert_eq!(mips([2, 1], &[0, 255], Slot::Normal), [[128; 4]]);
        // Half of white's light encodes as 187.5.
        let [red, green, blue, alpha] = mips([2, 1], &[0, 255], Slot::BaseColour)[0];
        assert_eq!(([red, green, blue], alpha), ([188; 3], 128));
    }

    #[test]
    fn a_flat_colour_is_kept_at_every_level() {
        for (grey, slot) in (0..=255).flat_map(|grey| Slot::ALL.map(|slot| (grey, slot))) {
            assert_eq!(mips([5, 3], &[grey; 15], slot), [[grey; 4]; 3]);
        }
    }

    #[test]
    fn an_odd_side_loses_no_texel() {
        for size in [[5, 1], [1, 5]] {
            assert_eq!(mips(size, &[10, 20, 0, 0, 99], Slot::Normal), [[15; 4], [33; 4], [24; 4]]);
        }
    }

    #[test]
    fn red_is_the_lowest_byte() {
        assert_eq!(mip_mapped([1, 1], &[[1, 2, 3, 4]], Slot::Emission).texels, [0x0403_0201]);
    }
}
