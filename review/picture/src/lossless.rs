//! A picture as one file that gives back its format and every bit, and that other tools can open.
//!
//! Colours of 8 bits are a PNG. Anything else is OpenEXR, as [`export::exr`] writes it; where two
//! texels may have the same values, the channels `word0` and `word1` add their bits. Either kind
//! has a text called `twinpass`, with this layout's version and the format: `1 Rgba16Float`.

use exr::meta::attribute::AttributeValue;
use exr::prelude::{AnyChannel, FlatSamples, LayerAttributes, Text};
use png::{BitDepth, ColorType};
use twinpass_maths::format::{Channel, Encoding};

use crate::reading::{self, Decoded, Png};
use crate::{Format, Picture, export};

const VERSION: u32 = 1;
const KEYWORD: &str = "twinpass";

/// Why some bytes are not a picture. Its message is a clause about their file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A later release wrote them.
    #[error("its layout is version {0}, and this Twinpass knows {VERSION}: upgrade Twinpass")]
    Newer(u32),
    /// They are cut short or altered, or are something else.
    #[error("{0}")]
    Damaged(String),
}

/// The file's extension, and its bytes.
pub fn encode(picture: &Picture) -> (&'static str, Vec<u8>) {
    let label = format!("{VERSION} {:?}", picture.format);
    match png_colour(picture.format) {
        Some(colour) => ("png", to_png(picture, colour, label)),
        None => ("exr", to_exr(picture, &label)),
    }
}

/// The inverse of [`encode`].
pub fn decode(bytes: &[u8]) -> Result<Picture, Error> {
    labelled(&reading::decode(bytes).map_err(Error::Damaged)?)?.ok_or_else(|| {
        Error::Damaged("it doesn't name its format, so another program has rewritten it".into())
    })
}

/// The picture, or `None` if [`encode`] didn't write the file.
pub(crate) fn labelled(file: &Decoded) -> Result<Option<Picture>, Error> {
    let label = match file {
        Decoded::Png(png) => {
            png.texts.iter().find(|[key, _]| key == KEYWORD).map(|it| it[1].clone())
        }
        Decoded::Exr(image) => image.layer_data.iter().find_map(|layer| {
            match layer.attributes.other.get(&Text::from(KEYWORD))? {
                AttributeValue::Text(text) => Some(text.to_string()),
                _ => None,
            }
        }),
    };
    let Some(label) = label else { return Ok(None) };
    let (version, name) = label.split_once(' ').unwrap_or((&label, ""));
    let format = match version.parse() {
        Ok(VERSION) => Format::ALL.iter().find(|format| format!("{format:?}") == name),
        Ok(version) if version > VERSION => return Err(Error::Newer(version)),
        _ => None,
    };
    let picture = format.and_then(|&format| match file {
        Decoded::Png(png) => from_png(png, format),
        Decoded::Exr(image) => from_exr(&image.layer_data[0], format),
    });
    let mislabelled = || Error::Damaged(format!("it doesn't hold what its label says: {label:?}"));
    picture.map(Some).ok_or_else(mislabelled)
}

fn png_colour(format: Format) -> Option<ColorType> {
    match format {
        Format::R8Unorm => Some(ColorType::Grayscale),
        Format::Rgba8Unorm | Format::Rgba8UnormSrgb => Some(ColorType::Rgba),
        Format::Bgra8Unorm | Format::Bgra8UnormSrgb => Some(ColorType::Rgba),
        _ => None,
    }
}

fn to_png(picture: &Picture, colour: ColorType, label: String) -> Vec<u8> {
    let channels = picture.format.channels();
    let samples = |&word: &u32| channels.iter().map(move |it| (word >> it.shift) as u8);
    let samples: Vec<_> = picture.words.iter().flat_map(samples).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size[0], picture.size[1]);
    encoder.set_color(colour);
    let written = encoder.add_text_chunk(KEYWORD.into(), label).and_then(|()| {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&samples)?;
        writer.finish()
    });
    written.expect("the size is that of the samples");
    bytes
}

fn from_png(png: &Png, format: Format) -> Option<Picture> {
    let channels = format.channels();
    let word = |samples: &[u8]| {
        samples.iter().zip(channels).map(|(&sample, it)| u32::from(sample) << it.shift).sum()
    };
    (png_colour(format) == Some(png.colour) && png.depth == BitDepth::Eight).then(|| {
        let words = png.bytes.chunks_exact(channels.len()).map(word).collect();
        Picture { format, size: png.size, words }
    })
}

/// Whether the format has two ways to hold some value.
fn is_ambiguous(format: Format) -> bool {
    let encoding = format.channels()[0].encoding;
    matches!(encoding, Encoding::Snorm8 | Encoding::Snorm16 | Encoding::Mantissa9)
}

fn to_exr(picture: &Picture, label: &str) -> Vec<u8> {
    let (mut channels, words) = (export::exr_channels(picture), picture.format.words());
    if is_ambiguous(picture.format) {
        channels.extend((0..words).map(|word| {
            let bits = picture.words.iter().skip(word).step_by(words).copied();
            AnyChannel::new(&*format!("word{word}"), FlatSamples::U32(bits.collect()))
        }));
    }
    let mut attributes = LayerAttributes::default();
    attributes.other.insert(KEYWORD.into(), AttributeValue::Text(label.into()));
    export::exr_of(picture.size, channels, attributes)
}

fn from_exr(layer: &reading::Layer, format: Format) -> Option<Picture> {
    let whole_word =
        |word| (format!("word{word}"), Channel { word, shift: 0, encoding: Encoding::Uint });
    let channels: Vec<_> = if is_ambiguous(format) {
        (0..format.words()).map(whole_word).collect()
    } else {
        let names = export::exr_names(format).iter().map(ToString::to_string);
        names.zip(format.channels().iter().copied()).collect()
    };
    let mut words = vec![0; layer.size.area() * format.words()];
    for (name, channel) in channels {
        let stored = layer.channel_data.list.iter().find(|it| it.name == *name.as_str())?;
        let bits: Vec<u32> = match (&stored.sample_data, channel.encoding) {
            (FlatSamples::F32(values), Encoding::Float) => bytemuck::cast_slice(values).to_vec(),
            (FlatSamples::F16(values), Encoding::SmallFloat(mantissa)) => {
                values.iter().map(|it| u32::from(it.to_bits()) >> (10 - mantissa)).collect()
            }
            (FlatSamples::F32(values), encoding) if encoding.range().is_some() => {
                values.iter().map(|it| (it * channel.mask() as f32).round() as u32).collect()
            }
            (FlatSamples::U32(bits), _) if format.is_integer() || is_ambiguous(format) => {
                bits.clone()
            }
            _ => return None,
        };
        for (texel, bits) in words.chunks_exact_mut(format.words()).zip(bits) {
            texel[channel.word] |= (bits & channel.mask()) << channel.shift;
        }
    }
    Some(Picture { format, size: [layer.size.0 as u32, layer.size.1 as u32], words })
}
