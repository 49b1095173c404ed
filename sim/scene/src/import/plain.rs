//! Reads files that are only text or only a picture, with the importer's care.

use std::path::Path;

use image::DynamicImage;

use super::error::{ImportError, Result, refuse};
use super::limits::Budget;
use super::{container, files, images};

const MOST_TEXT_BYTES: u64 = 128 << 20;

/// The text of a file in UTF-8, in Latin-1, or in UTF-16 with a byte order mark.
///
/// # Errors
/// If the file is missing, empty or over 128 MiB.
pub fn import_text(path: &Path) -> Result<String, ImportError> {
    text(path).map_err(|refusal| refusal.of_file(path))
}

/// The size of a PNG or a JPEG, and its pixels in reading order.
///
/// # Errors
/// If the file is missing or malformed, or a side has over 8,192 pixels.
pub fn import_picture(path: &Path) -> Result<([u32; 2], Vec<[u8; 4]>), ImportError> {
    picture(path).map_err(|refusal| refusal.of_file(path))
}

pub(super) fn text(path: &Path) -> Result<String> {
    let length = path.metadata().map_or(0, |it| it.len());
    if length > MOST_TEXT_BYTES {
        refuse!("it has {length} bytes, and the limit for text is {MOST_TEXT_BYTES}");
    }
    let bytes = files::read(path, &mut Budget::default(), |_, _| Ok(()))?;
    let text = container::text(&bytes);
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches('\0').into())
}

fn picture(path: &Path) -> Result<([u32; 2], Vec<[u8; 4]>)> {
    let bytes = files::read(path, &mut Budget::default(), |_, _| Ok(()))?;
    let picture = DynamicImage::from_decoder(images::checked_decoder(&bytes)?);
    let picture = picture.map_err(images::undecodable)?.into_rgba8();
    Ok((picture.dimensions().into(), picture.as_chunks().0.to_vec()))
}
