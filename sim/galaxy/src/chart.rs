//! A picture from above, in place of the built-in spiral.

use glam::{DVec2, DVec3, DVec4};

use crate::structure::{self, Columns};

/// What a picture's longer side spans.
const WIDTH_LY: f64 = 120_000.0;
/// The most points on a side. A finer detail would fall between the largest sectors' samples.
const MOST_POINTS: u32 = 192;
/// The systems over a square light year that is white.
const WHITE_COLUMN: f64 = 120.0;
/// The share of young stars where the picture is at its bluest.
const MOST_YOUNG: f64 = 0.15;

/// A galaxy's shape. Brightness gives the number of stars, and blueness their youth.
#[derive(Clone, Debug)]
pub struct Chart {
    points: [u32; 2],
    /// In reading order, the mean of each square of pixels, with its gamma undone.
    light: Vec<DVec3>,
    /// The side of such a square.
    step_ly: f64,
    /// Half of what the picture spans.
    reach_ly: DVec2,
}

impl Chart {
    /// From sRGB pixels with alpha, in reading order. +X is to the right, and +Z down.
    ///
    /// # Panics
    /// If there are no pixels, or not as many as `size` says.
    pub fn new(size @ [width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Self {
        assert!(!pixels.is_empty() && pixels.len() as u64 == u64::from(width) * u64::from(height));
        let side = width.max(height).div_ceil(MOST_POINTS);
        let points = size.map(|it| it.div_ceil(side));
        let mut light = vec![DVec3::ZERO; (points[0] * points[1]) as usize];
        for (y, row) in (0..).zip(pixels.chunks(width as usize)) {
            for (x, pixel) in (0..).zip(row) {
                let colour = DVec4::from(pixel.map(f64::from)) / 255.0;
                light[(y / side * points[0] + x / side) as usize] +=
                    (colour * colour).truncate() * colour.w / f64::from(side * side);
            }
        }
        let pixel_ly = WIDTH_LY / f64::from(width.max(height));
        let reach_ly = DVec2::from(size.map(f64::from)) * pixel_ly / 2.0;
        Self { points, light, step_ly: pixel_ly * f64::from(side), reach_ly }
    }

    /// Whether it has no light, and so no stars.
    pub fn is_black(&self) -> bool {
        self.light.iter().all(|&it| it == DVec3::ZERO)
    }

    /// A picture has no depth, so its old stars are shared out as the built-in galaxy's are.
    pub(crate) fn columns(&self, at_ly: DVec2) -> Columns {
        let light = self.light_at(at_ly);
        let column = WHITE_COLUMN * light.element_sum() / 3.0;
        if column == 0.0 {
            return [0.0; 4];
        }
        let blueness = (light.z / (light.x + light.z).max(f64::MIN_POSITIVE) - 0.4) / 0.3;
        let young = column * MOST_YOUNG * blueness.clamp(0.0, 1.0);
        let [_, thin, thick, bulge] = structure::columns(0, at_ly.clamp_length_max(40_000.0));
        let old = (column - young) / (thin + thick + bulge);
        [young, old * thin, old * thick, old * bulge]
    }

    fn light_at(&self, at_ly: DVec2) -> DVec3 {
        if at_ly.abs().cmpge(self.reach_ly).any() {
            return DVec3::ZERO;
        }
        let at = ((at_ly + self.reach_ly) / self.step_ly - 0.5).max(DVec2::ZERO);
        let ([width, height], [left, top]) = (self.points, at.as_uvec2().into());
        let point =
            |x: u32, y: u32| self.light[(y.min(height - 1) * width + x.min(width - 1)) as usize];
        let [upper, lower] =
            [top, top + 1].map(|y| point(left, y).lerp(point(left + 1, y), at.x.fract()));
        upper.lerp(lower, at.y.fract())
    }
}
