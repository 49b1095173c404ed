//! How two pictures of one size differ: texel by texel, and as FLIP says that they look to.

use std::borrow::Cow;

use flip_rs::{DEFAULT_PPD, HdrOptions, RgbImage};

use crate::{Format, Picture, Texel};

/// How far one channel of one texel may be from what is expected. Within either part is within it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bound {
    /// In the format's own steps: ULP, in a float.
    pub steps: u64,
    /// In value.
    pub absolute: f64,
}

/// Two pictures in one format, and where they differ.
pub struct Difference<'a> {
    /// What should be.
    pub expected: Cow<'a, Picture>,
    /// What is.
    pub actual: Cow<'a, Picture>,
    /// The places at which any bit differs.
    pub differing: Vec<usize>,
    /// Those of them that are beyond the bound.
    pub beyond: Vec<usize>,
    /// The most steps between two channels, and the first place that has so many.
    pub worst: Option<(u64, usize)>,
}

impl<'a> Difference<'a> {
    /// Pictures of different formats are compared by value, in one that holds both.
    ///
    /// # Panics
    /// If the sizes differ.
    pub fn new(expected: &'a Picture, actual: &'a Picture, bound: Bound) -> Self {
        let pair = [expected, actual];
        let [expected, actual] = match pair.map(|it| it.format) {
            [first, second] if first == second => pair.map(Cow::Borrowed),
            formats => {
                let format = match formats {
                    [
                        Format::Rgba8Unorm | Format::Rgba16Unorm,
                        Format::Rgba8Unorm | Format::Rgba16Unorm,
                    ] => Format::Rgba16Unorm,
                    _ if formats.iter().all(|it| it.is_integer()) => Format::Rgba32Uint,
                    _ => Format::Rgba32Float,
                };
                pair.map(|it| Cow::Owned(widen(it, format)))
            }
        };
        let differing = expected.differences(&actual);
        let texels = |index| (expected.texel(index), actual.texel(index));
        let is_beyond = |&index: &usize| {
            let (expected, actual) = texels(index);
            let gaps = expected.values().zip(actual.values()).map(|(a, b)| (a - b).abs());
            let is_within = |(steps, gap)| steps <= bound.steps || gap <= bound.absolute;
            bound == Bound::default() || !expected.steps_to(actual).zip(gaps).all(is_within)
        };
        let steps = |&index: &usize| {
            let (expected, actual) = texels(index);
            (expected.steps_to(actual).max().unwrap_or(0), index)
        };
        let beyond = differing.iter().copied().filter(is_beyond).collect();
        let worst = differing.iter().rev().map(steps).max_by_key(|&(steps, _)| steps);
        Self { expected, actual, differing, beyond, worst }
    }
}

/// The four channels that a shader would load.
fn rgba(texel: Texel) -> [f64; 4] {
    let mut rgba = [0.0, 0.0, 0.0, 1.0];
    rgba.iter_mut().zip(texel.values()).for_each(|(part, value)| *part = value);
    rgba
}

/// `format` is `Rgba16Unorm`, `Rgba32Uint` or `Rgba32Float`.
fn widen(picture: &Picture, format: Format) -> Picture {
    let mut words = Vec::with_capacity(picture.len() * format.words());
    for values in picture.texels().map(rgba) {
        match format {
            Format::Rgba16Unorm => {
                let [red, green, blue, alpha] = values.map(|it| (it * 65535.0).round() as u32);
                words.extend([red | green << 16, blue | alpha << 16]);
            }
            Format::Rgba32Uint => words.extend(values.map(|it| it as i64 as u32)),
            _ => words.extend(values.map(|it| (it as f32).to_bits())),
        }
    }
    Picture { format, size: picture.size, words }
}

/// FLIP (Andersson and others, 2020 and 2021), at its usual 67 pixels to a degree. It is from 0,
/// where nobody could see a difference, to 1. Alpha plays no part.
pub struct Flip {
    /// Whether both pictures are floats, and so were taken as linear light at many exposures.
    pub is_hdr: bool,
    /// The mean over the picture: the score that people quote.
    pub mean: f32,
    /// The worst pixel's.
    pub max: f32,
    /// Each pixel's, in the magma colours.
    pub map: Picture,
}

impl Flip {
    /// An error says why there is no score.
    pub fn new(expected: &Picture, actual: &Picture) -> Result<Self, String> {
        let pair = [expected, actual];
        if pair.iter().any(|it| it.format.is_integer()) {
            return Err("integers are not colours".into());
        }
        let is_hdr = pair.iter().all(|it| it.format.channels()[0].encoding.range().is_none());
        let [reference, test] = pair.map(|picture| {
            let colour = |texel: Texel| match (texel.format.channels().len(), rgba(texel)) {
                (1, [grey, ..]) => [grey as f32; 3],
                (_, [red, green, blue, _]) => [red, green, blue].map(|it| it as f32),
            };
            let [width, height] = picture.size.map(|side| side as usize);
            RgbImage::new(width, height, picture.texels().flat_map(colour).collect())
        });
        let errors = reference.and_then(|reference| {
            if is_hdr {
                let mut options = HdrOptions::default();
                options.return_exposure_map = false;
                flip_rs::hdr_flip(&reference, &test?, options).map(|result| result.error_map)
            } else {
                flip_rs::ldr_flip(&reference, &test?, DEFAULT_PPD)
            }
        });
        let errors = errors.map_err(|error| error.to_string())?;
        let magma = |error: &f32| {
            let colour = flip_rs::MAGMA[(error.clamp(0.0, 1.0) * 255.0).round() as usize];
            let [red, green, blue] = colour.map(|it| (it * 255.0).round() as u8);
            u32::from_le_bytes([red, green, blue, u8::MAX])
        };
        let (errors, size) = (errors.pixels(), expected.size);
        Ok(Self {
            is_hdr,
            mean: (errors.iter().map(|&it| f64::from(it)).sum::<f64>() / errors.len() as f64)
                as f32,
            max: errors.iter().copied().fold(0.0, f32::max),
            map: Picture {
                format: Format::Rgba8Unorm,
                size,
                words: errors.iter().map(magma).collect(),
            },
        })
    }
}
