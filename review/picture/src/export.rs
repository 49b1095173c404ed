//! Pictures as files: lossless ones to keep, and previews to look at.

use std::io::Cursor;

use exr::prelude::{
    AnyChannel, AnyChannels, FlatSamples, Layer, LayerAttributes, WritableImage, f16,
};
pub use image::codecs::png::CompressionType;
use image::codecs::png::{FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};
use twinpass_maths::format::{Channel, Encoding, Format};

use crate::{Picture, Texel};

/// The words as the RGBA pixels of a PNG: for an `Rgba8Unorm` picture, the picture itself.
pub fn png(picture: &Picture, compression: CompressionType) -> Vec<u8> {
    let (mut bytes, [width, height]) = (Vec::new(), picture.size);
    PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Adaptive)
        .write_image(
            picture.bytes(),
            width * picture.format.words() as u32,
            height,
            ExtendedColorType::Rgba8,
        )
        .expect("the size is that of the words");
    bytes
}

/// The inverse of [`png`], if `bytes` hold a picture of this size.
pub fn from_png(bytes: &[u8], format: Format, size: [u32; 2]) -> Option<Picture> {
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    if reader().into_dimensions().ok()? != (size[0] * format.words() as u32, size[1]) {
        return None;
    }
    let pixels = reader().decode().ok()?.into_rgba8();
    Some(Picture { format, size, words: bytemuck::pod_collect_to_vec(pixels.as_raw()) })
}

/// An OpenEXR file from which every bit can be recovered, with nothing in it but the texels.
pub fn exr(picture: &Picture) -> Vec<u8> {
    exr_of(picture.size, exr_channels(picture), LayerAttributes::default())
}

/// The names of a format's channels in an OpenEXR file.
pub(crate) fn exr_names(format: Format) -> &'static [&'static str] {
    match format {
        Format::Depth16Unorm | Format::Depth32Float => &["Z"],
        _ => &["R", "G", "B", "A"][..format.channels().len()],
    }
}

pub(crate) fn exr_channels(picture: &Picture) -> Vec<AnyChannel<FlatSamples>> {
    let samples = |channel: &Channel| {
        let bits = picture.texels().map(|texel| channel.extract(texel.words));
        match channel.encoding {
            _ if picture.format.is_integer() => FlatSamples::U32(bits.collect()),
            Encoding::Float => FlatSamples::F32(bits.map(f32::from_bits).collect()),
            // The narrower floats are halves with a shorter mantissa.
            Encoding::SmallFloat(mantissa) => FlatSamples::F16(
                bits.map(|bits| f16::from_bits((bits << (10 - mantissa)) as u16)).collect(),
            ),
            _ => FlatSamples::F32(
                picture.texels().map(|texel| texel.value(channel) as f32).collect(),
            ),
        }
    };
    let channels = exr_names(picture.format).iter().zip(picture.format.channels());
    channels.map(|(&name, channel)| AnyChannel::new(name, samples(channel))).collect()
}

pub(crate) fn exr_of(
    [width, height]: [u32; 2],
    channels: Vec<AnyChannel<FlatSamples>>,
    attributes: LayerAttributes,
) -> Vec<u8> {
    let (size, channels) = ((width as usize, height as usize), AnyChannels::sort(channels.into()));
    let layer = Layer::new(size, attributes, exr::prelude::Encoding::SMALL_LOSSLESS, channels);
    let mut bytes = Cursor::new(Vec::new());
    let image = exr::prelude::Image::from_layer(layer);
    image.write().non_parallel().to_buffered(&mut bytes).expect("the layer is well formed");
    bytes.into_inner()
}

/// `picture` made visible. `scale` sets the range of depth, so that a pair can share one.
pub fn preview(picture: &Picture, scale: &Picture) -> Picture {
    let first = |texel: Texel| texel.values().next().unwrap_or(0.0);
    let nearest = scale.texels().map(first).fold(f64::MIN_POSITIVE, f64::max);
    let signed = scale.texels().flat_map(Texel::values).any(|value| value < 0.0);
    let colour = |texel: Texel| {
        let mut rgb = [0.0; 3];
        rgb.iter_mut().zip(texel.values()).for_each(|(part, value)| *part = value);
        let shown = match (texel.format, texel.format.channels()[0].encoding) {
            _ if texel.values().any(|value| !value.is_finite()) => [1.0, 0.0, 1.0],
            (Format::Depth32Float, _) => [rgb[0] / nearest; 3],
            // Neighbouring ids get far-apart colours, and zero stays black.
            (_, Encoding::Uint) => return texel.words[0].wrapping_mul(0x9e37_79b9) >> 8 | OPAQUE,
            (_, Encoding::Unorm8 | Encoding::Srgb8) => rgb,
            _ if signed => rgb.map(|value| value * 0.5 + 0.5),
            _ => rgb.map(|value| (value / (value + 1.0)).sqrt()),
        };
        let [red, green, blue] = shown.map(|value| (value * 255.0).round() as u8);
        u32::from_le_bytes([red, green, blue, u8::MAX])
    };
    Picture {
        format: Format::Rgba8Unorm,
        size: picture.size,
        words: picture.texels().map(colour).collect(),
    }
}

const OPAQUE: u32 = 0xff00_0000;

/// `expected` dimmed, with `wrong` texels in red and other differences in blue. A ring marks the
/// first wrong one, which may be the only one.
pub fn difference(expected: &Picture, actual: &Picture, wrong: &[usize]) -> Picture {
    const RED: u32 = OPAQUE | 0x00_00ff;
    const BLUE: u32 = OPAQUE | 0xa0_5020;
    const YELLOW: u32 = OPAQUE | 0x00_ffff;
    let mut shown = preview(expected, expected);
    shown.words.iter_mut().for_each(|word| *word = *word >> 2 & 0x3f_3f3f | OPAQUE);
    expected.differences(actual).into_iter().for_each(|index| shown.words[index] = BLUE);
    if let Some([column, row]) = wrong.first().map(|&index| expected.pixel(index)) {
        for (index, word) in shown.words.iter_mut().enumerate() {
            let [x, y] = expected.pixel(index);
            if (100..144).contains(&(x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2))) {
                *word = YELLOW;
            }
        }
    }
    wrong.iter().for_each(|&index| shown.words[index] = RED);
    shown
}

#[cfg(test)]
mod tests {
    use exr::prelude::{ReadChannels, ReadLayers};
    use rstest::rstest;

    use super::*;

    /// Every bit pattern is fair: NaN, infinities and denormals are among these.
    fn noise(format: Format) -> Picture {
        let unused = 32 - 8 * format.bytes().min(4);
        let word = |index: usize| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as u32 >> unused;
        Picture { format, size: [37, 21], words: (0..37 * 21 * format.words()).map(word).collect() }
    }

    #[rstest]
    fn every_bit_survives_both_kinds_of_file(
        #[values(
            Format::Depth32Float,
            Format::R32Uint,
            Format::Rg8Unorm,
            Format::Rgba8Unorm,
            Format::Rgba16Float,
            Format::Rg11b10Ufloat
        )]
        format: Format,
    ) {
        let picture = noise(format);
        let bytes = png(&picture, CompressionType::Fast);
        assert_eq!(from_png(&bytes, format, picture.size), Some(picture.clone()));
        assert_eq!(from_png(&bytes, format, [21, 37]), None);

        let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
        let image =
            reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(exr(&picture)));
        let mut words = vec![0; picture.words.len()];
        for stored in image.unwrap().layer_data.channel_data.list {
            let channel = format.channels()["RGBA".find(&stored.name.to_string()).unwrap_or(0)];
            for (texel, sample) in words.chunks_mut(format.words()).zip(stored.sample_data.values())
            {
                let bits = match channel.encoding {
                    Encoding::Uint => sample.to_u32(),
                    Encoding::Float => sample.to_f32().to_bits(),
                    Encoding::SmallFloat(mantissa) => {
                        u32::from(sample.to_f16().to_bits()) >> (10 - mantissa)
                    }
                    _ => (sample.to_f32() * 255.0).round() as u32,
                };
                texel[channel.word] |= bits << channel.shift;
            }
        }
        assert_eq!(words, picture.words);
    }
}
