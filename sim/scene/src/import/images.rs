//! Finds a document's pictures, and decodes those that are drawn into textures.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rayon::prelude::*;
use twinpass_frame::{Format, Slot, Texture};

use super::buffers::Bytes;
use super::error::{Defect, Result, Within, refuse};
use super::files::{self, Folder, Source};
use super::limits::{self, Budget};
use super::schema::{Document, Id, Image, List};
use crate::mip_mapped;

/// An image, and how its bytes stand for light. The two readings have different mip levels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Picture {
    pub image: Id,
    srgb: bool,
}

impl Picture {
    pub fn new(image: Id, slot: Slot) -> Self {
        Self { image, srgb: slot.format() == Format::Rgba8UnormSrgb }
    }

    /// One of the slots that read it.
    fn slot(self) -> Slot {
        if self.srgb { Slot::BaseColour } else { Slot::Normal }
    }
}

pub type Textures = BTreeMap<Picture, Arc<Texture>>;

/// A document's images, each known to exist.
pub struct Images<'a> {
    list: &'a List<Image>,
    places: Vec<Place<'a>>,
}

enum Place<'a> {
    Uri(Source<'a>),
    View(&'a [u8]),
}

impl<'a> Images<'a> {
    pub fn locate(document: &'a Document, views: &'a [Bytes], folder: &Folder) -> Result<Self> {
        let list = &document.images;
        let place = |image: &'a Image| match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(Place::View(&views[view.0])),
            (None, Some(uri)) => folder.locate(uri).map(Place::Uri),
            (None, None) => refuse!("it has neither a uri nor a bufferView"),
        };
        let places = list.entries().map(|(id, image)| place(image).within(|| label(list, id)));
        Ok(Self { list, places: places.collect::<Result<_>>()? })
    }

    /// Checks every header, and only then decodes, each image once and all of them in parallel.
    pub fn decode(&self, wanted: &BTreeSet<Picture>, budget: &mut Budget) -> Result<Textures> {
        let wanted: Vec<Picture> = wanted.iter().copied().collect();
        let mut jobs = Vec::new();
        for pictures in wanted.chunk_by(|one, other| one.image == other.image) {
            let id = pictures[0].image;
            let bytes = self.load(id, pictures.len(), budget).within(|| label(self.list, id))?;
            jobs.push((bytes, pictures));
        }
        let list = self.list;
        let decoded: Vec<_> = jobs
            .into_par_iter()
            .map(|(bytes, all)| textures(&bytes, all).within(|| label(list, all[0].image)))
            .collect();
        Ok(decoded.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The encoded image, once there is known to be room for this many textures of it.
    fn load(&self, id: Id, textures: usize, budget: &mut Budget) -> Result<Bytes<'a>> {
        let bytes = match &self.places[id.0] {
            Place::Uri(source) => Cow::Owned(source.read(budget)?),
            Place::View(bytes) => Cow::Borrowed(*bytes),
        };
        let decoder = checked_decoder(&bytes)?;
        let (width, height) = decoder.dimensions();
        let levels = Texture::level_sizes([width, height]);
        let texels = levels.map(|[width, height]| width as usize * height as usize).sum();
        budget.spend(texels, textures * size_of::<u32>())?;
        budget.spend(decoder.total_bytes() as usize, 1)?;
        drop(decoder);
        Ok(bytes)
    }
}

fn label(list: &List<Image>, id: Id) -> String {
    files::with_uri(list.label(id), list[id].uri.as_deref())
}

pub fn undecodable(error: image::ImageError) -> Defect {
    Defect::Image(error.to_string().trim_end().into())
}

/// A decoder for a picture whose size is within the limits.
pub fn checked_decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height))?;
    if width.min(height) == 0 {
        return Err(Defect::Image("it has no pixels".into()).into());
    }
    Ok(decoder)
}

/// Reads the header. Names and MIME types are too often wrong to be asked.
fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Defect> {
    let unread = |what| Defect::Image(format!("it is {what}; save it as PNG or JPEG"));
    let format = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) if !jpeg_is_whole(bytes) => {
            return Err(Defect::Truncated("the JPEG has no end marker".into()));
        }
        Ok(ImageFormat::Png) if !png_is_whole(bytes) => {
            return Err(Defect::Truncated("the PNG has no end chunk".into()));
        }
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        Ok(other) => return Err(unread(format!("{other:?}"))),
        Err(_) if bytes.starts_with(b"\xabKTX") => return Err(unread("KTX".into())),
        Err(_) => return Err(unread("of no known format".into())),
    };
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(undecodable)
}

/// Whether the chunks lead to an end. Left to the decoder, this would wait for every other picture.
fn png_is_whole(bytes: &[u8]) -> bool {
    const SIGNATURE_BYTES: usize = 8;
    const CHECKSUM_BYTES: usize = 4;
    let mut rest = bytes.get(SIGNATURE_BYTES..);
    while let Some((&[a, b, c, d, ref kind @ ..], body)) =
        rest.and_then(<[u8]>::split_first_chunk::<8>)
    {
        if kind == b"IEND" {
            return true;
        }
        rest =
            body.get((u32::from_be_bytes([a, b, c, d]) as usize).saturating_add(CHECKSUM_BYTES)..);
    }
    false
}

/// Whether an end marker follows the first scan. The decoder would fill a short JPEG with grey.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match *bytes {
            [0xff, 0xda, ..] => return bytes.windows(2).any(|pair| pair == [0xff, 0xd9]),
            // A segment is stepped over whole, as it may hold a thumbnail with markers of its own.
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &bytes[1..],
            [] => return false,
        }
    }
}

fn textures(bytes: &[u8], pictures: &[Picture]) -> Result<Vec<(Picture, Arc<Texture>)>> {
    let image = DynamicImage::from_decoder(decoder(bytes)?).map_err(undecodable)?.into_rgba8();
    let (size, pixels) = (image.dimensions().into(), image.as_raw().as_chunks().0);
    Ok(pictures.iter().map(|&it| (it, Arc::new(mip_mapped(size, pixels, it.slot())))).collect())
}
