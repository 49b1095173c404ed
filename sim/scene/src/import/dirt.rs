//! Reads a picture as the dirt on a lens.

use std::path::Path;

use image::DynamicImage;

use super::error::{ImportError, Result};
use super::limits::Budget;
use super::{files, images};
use crate::post::Dirt;

impl Dirt {
    /// Reads a PNG or a JPEG: black is clean glass, and white the thickest dirt. Whatever is
    /// transparent is clean, and colour counts only by its brightness.
    ///
    /// # Errors
    /// If the file is missing or malformed, or a side has over 8,192 pixels.
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        read(path).map_err(|refusal| refusal.of_file(path))
    }
}

fn read(path: &Path) -> Result<Dirt> {
    let bytes = files::read(path, &mut Budget::default(), |_, _| Ok(()))?;
    let picture = DynamicImage::from_decoder(images::checked_decoder(&bytes)?);
    let picture = picture.map_err(images::undecodable)?.into_rgba8();

    // Each point is the mean of a square of pixels, taken in integers.
    let size = [picture.width(), picture.height()];
    let side = size[0].max(size[1]).div_ceil(Dirt::MOST_POINTS);
    let points = size.map(|pixels| pixels.div_ceil(side).max(2));
    Ok(Dirt::from_fn(points, |point| {
        let [columns, rows] = [0, 1].map(|axis| {
            let first = (point[axis] * side).min(size[axis] - 1);
            first..(first + side).min(size[axis])
        });
        let count = columns.len() * rows.len();
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let thickness = |(x, y)| {
            let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u32::from);
            (3 * red + 6 * green + blue) * alpha
        };
        (f64::from(pixels.map(thickness).sum::<u32>()) / (2550.0 * 255.0 * count as f64)) as f32
    }))
}
