//! Decodes PNG and OpenEXR files, once their headers are known to be within the limits.

use std::io::Cursor;

use exr::image::FlatImage;
use exr::meta::MetaData;
use exr::prelude::{AnyChannels, FlatSamples, ReadChannels, ReadLayers};
use png::{BitDepth, ColorType, Transformations};

/// The longest side of a picture. Layers are stacked, so it is longer than a texture's.
const MAX_SIDE: usize = 1 << 20;
/// The most samples in a file: those of five channels at 8192×8192.
const MAX_SAMPLES: u128 = 5 << 26;

/// One layer of an OpenEXR file.
pub(crate) type Layer = exr::image::Layer<AnyChannels<FlatSamples>>;

/// A decoded file.
pub(crate) enum Decoded {
    Png(Png),
    Exr(Box<FlatImage>),
}

/// A PNG's pixels, with any palette looked up and at least a byte for each sample.
pub(crate) struct Png {
    pub size: [u32; 2],
    pub colour: ColorType,
    pub depth: BitDepth,
    pub bytes: Vec<u8>,
    /// Its text chunks, by keyword.
    pub texts: Vec<[String; 2]>,
}

/// Tells the two kinds apart by their first bytes. An error is a clause about the file.
pub(crate) fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes).map(Decoded::Png),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr(bytes).map(|image| Decoded::Exr(image.into())),
        [] => Err("it is empty".into()),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Err("it is a Git LFS pointer: run `git lfs pull`".into())
        }
        _ => Err("it is neither a PNG nor an OpenEXR file".into()),
    }
}

fn png(bytes: &[u8]) -> Result<Png, String> {
    let damaged = |error| format!("it is not a whole PNG: {error}");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    within_limits([([width as usize, height as usize], 4)].into_iter())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    if reader.info().animation_control.is_some_and(|it| it.num_frames > 1) {
        return Err("it is an animation, and not one picture".into());
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        return Err("its one frame doesn't fill it".into());
    }
    let texts = reader.info().uncompressed_latin1_text.iter();
    let texts = texts.map(|chunk| [chunk.keyword.clone(), chunk.text.clone()]).collect();
    Ok(Png {
        size: [width, height],
        colour: frame.color_type,
        depth: frame.bit_depth,
        bytes,
        texts,
    })
}

fn exr(bytes: &[u8]) -> Result<FlatImage, String> {
    let damaged = |error| format!("it can't be read as OpenEXR: {error}");
    let headers = MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers;
    within_limits(
        headers.iter().map(|it| ([it.layer_size.0, it.layer_size.1], it.channels.list.len())),
    )?;
    if headers.iter().any(|it| it.deep) {
        return Err("it holds deep data, and only flat pictures can be read".into());
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.all_layers().all_attributes().non_parallel().pedantic();
    reader.from_buffered(Cursor::new(bytes)).map_err(damaged)
}

/// Each layer is a size and a number of channels.
fn within_limits(layers: impl Iterator<Item = ([usize; 2], usize)>) -> Result<(), String> {
    let mut samples = 0;
    for ([width, height], channels) in layers {
        if width.min(height) == 0 {
            return Err("it has no pixels".into());
        }
        samples += width as u128 * height as u128 * channels as u128;
        if width.max(height) > MAX_SIDE || samples > MAX_SAMPLES {
            return Err(format!(
                "it is {width}x{height}, which is above the limit: {MAX_SAMPLES} samples in all \
                 channels, as five of 8192x8192 have, and {MAX_SIDE} pixels a side"
            ));
        }
    }
    Ok(())
}
