//! Reads a picture as the dirt on a lens.

use std::path::Path;

use super::{ImportError, import_picture};
use crate::post::Dirt;

impl Dirt {
    /// Reads a PNG or a JPEG: black is clean glass, and white the thickest dirt. Whatever is
    /// transparent is clean, and colour counts only by its brightness.
    ///
    /// # Errors
    /// If the file is missing or malformed, or a side has over 8,192 pixels.
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        import_picture(path).map(|(size, pixels)| averaged(size, &pixels))
    }
}

/// Each point is the mean of a square of pixels, taken in integers.
fn averaged(size: [u32; 2], picture: &[[u8; 4]]) -> Dirt {
    let side = size[0].max(size[1]).div_ceil(Dirt::MOST_POINTS);
    let points = size.map(|pixels| pixels.div_ceil(side).max(2));
    Dirt::from_fn(points, |point| {
        let [columns, rows] = [0, 1].map(|axis| {
            let first = (point[axis] * side).min(size[axis] - 1);
            first..(first + side).min(size[axis])
        });
        let count = columns.len() * rows.len();
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let thickness = |(x, y)| {
            let [red, green, blue, alpha] = picture[(y * size[0] + x) as usize].map(u32::from);
            (3 * red + 6 * green + blue) * alpha
        };
        (f64::from(pixels.map(thickness).sum::<u32>()) / (2550.0 * 255.0 * count as f64)) as f32
    })
}
