//! Pictures that any program may have written, as PNG or OpenEXR.

use std::collections::BTreeMap;
use std::path::Path;

use exr::prelude::{FlatSamples, f16};
use png::BitDepth;

use crate::reading::{self, Decoded, Layer, Png};
use crate::{FileError, Format, Picture, files, lossless};

/// The largest file that is read.
const MAX_MIB: u64 = 2048;

/// Some of a file's channels, as one picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    /// `colour` for red, green, blue and alpha, and otherwise the channel's own name. In a named
    /// layer, that name and a dot come first.
    pub name: String,
    /// The values, none of them changed.
    pub picture: Picture,
}

/// Every channel of a file, in at least one plane. Colour comes first.
///
/// A PNG is always RGBA, of 8 bits or 16. A missing alpha is one, in either kind of file.
pub fn read(path: &Path) -> Result<Vec<Plane>, FileError> {
    let file = reading::decode(&files::read(path, MAX_MIB)?);
    let file = file.map_err(|cause| FileError::new(path, cause))?;
    let mut planes = match (lossless::labelled(&file), file) {
        (Ok(Some(picture)), Decoded::Exr(_)) => {
            let name = if crate::export::exr_names(picture.format) == ["Z"] { "Z" } else { COLOUR };
            vec![Plane { name: name.into(), picture }]
        }
        (_, Decoded::Png(png)) => vec![Plane { name: COLOUR.into(), picture: from_png(&png) }],
        (_, Decoded::Exr(image)) => image.layer_data.iter().flat_map(from_exr).collect(),
    };
    planes.sort_by_key(|plane| plane.name != COLOUR);
    if planes.is_empty() { Err(FileError::new(path, "it has no channels")) } else { Ok(planes) }
}

const COLOUR: &str = "colour";

fn from_png(png: &Png) -> Picture {
    let (format, bytes) = match png.depth {
        BitDepth::Sixteen => (Format::Rgba16Unorm, 2),
        _ => (Format::Rgba8Unorm, 1),
    };
    let sources: &[_] = match png.colour.samples() {
        1 => &[0, 0, 0],
        2 => &[0, 0, 0, 1],
        3 => &[0, 1, 2],
        _ => &[0, 1, 2, 3],
    };
    let pixels = png.bytes.chunks_exact(bytes * png.colour.samples());
    let mut words = vec![0; pixels.len() * format.words()];
    for (texel, pixel) in words.chunks_exact_mut(format.words()).zip(pixels) {
        for (index, channel) in format.channels().iter().enumerate() {
            let bits = sources.get(index).map_or(channel.mask(), |source| {
                let big_endian = pixel[source * bytes..][..bytes].iter();
                big_endian.fold(0, |bits, &byte| bits << 8 | u32::from(byte))
            });
            texel[channel.word] |= bits << channel.shift;
        }
    }
    Picture { format, size: png.size, words }
}

fn from_exr(layer: &Layer) -> Vec<Plane> {
    let prefix = layer.attributes.layer_name.as_ref().map_or(String::new(), |it| format!("{it}."));
    let mut planes = BTreeMap::<String, [Option<&FlatSamples>; 4]>::new();
    for channel in &layer.channel_data.list {
        let (name, samples) = (format!("{prefix}{}", channel.name), &channel.sample_data);
        let (group, last) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        let colour = format!("{group}{COLOUR}");
        // Integers and floats can't share a picture, and no two channels may share a place.
        let fits = |&place: &usize| {
            planes.get(&colour).is_none_or(|others| {
                others[place].is_none()
                    && others.iter().flatten().all(|it| is_integer(it) == is_integer(samples))
            })
        };
        match ["R", "G", "B", "A"].iter().position(|it| it.eq_ignore_ascii_case(last)).filter(fits)
        {
            Some(place) => planes.entry(colour).or_default()[place] = Some(samples),
            None => planes.entry(name).or_default()[0] = Some(samples),
        }
    }
    let size = [layer.size.0 as u32, layer.size.1 as u32];
    let plane = |(name, channels): (String, _)| Plane {
        picture: interleave(size, channels, name == "Z" || name.ends_with(".Z")),
        name,
    };
    planes.into_iter().map(plane).collect()
}

fn is_integer(samples: &FlatSamples) -> bool {
    matches!(samples, FlatSamples::U32(_))
}

/// The narrowest picture that holds these channels exactly.
fn interleave(size: [u32; 2], channels: [Option<&FlatSamples>; 4], is_depth: bool) -> Picture {
    let present = || channels.iter().flatten();
    let (formats, one) = if present().all(|it| is_integer(it)) {
        ([Format::R32Uint, Format::Rg32Uint, Format::Rgba32Uint], 1)
    } else if present().all(|it| matches!(it, FlatSamples::F16(_))) {
        ([Format::R16Float, Format::Rg16Float, Format::Rgba16Float], f16::ONE.to_bits().into())
    } else {
        let single = if is_depth { Format::Depth32Float } else { Format::R32Float };
        ([single, Format::Rg32Float, Format::Rgba32Float], 1f32.to_bits())
    };
    let format = formats[channels.iter().rposition(Option::is_some).unwrap_or(0).min(2)];
    let mut words = vec![0; size[0] as usize * size[1] as usize * format.words()];
    for (place, (channel, samples)) in format.channels().iter().zip(channels).enumerate() {
        for (index, texel) in words.chunks_exact_mut(format.words()).enumerate() {
            let bits = match samples {
                Some(FlatSamples::U32(it)) => it[index],
                Some(FlatSamples::F32(it)) => it[index].to_bits(),
                Some(FlatSamples::F16(it)) if channel.encoding.bits() == 16 => {
                    it[index].to_bits().into()
                }
                Some(FlatSamples::F16(it)) => it[index].to_f32().to_bits(),
                None if place == 3 => one,
                None => 0,
            };
            texel[channel.word] |= bits << channel.shift;
        }
    }
    Picture { format, size, words }
}
