//! Lays many sheets flat on one picture, and visits each texel at its place on the model.

use std::ops::{Add, Mul};

use glam::{Affine2, UVec2, Vec2, Vec3};
use rayon::prelude::*;
use twinpass_frame::Mesh;

use super::shade::Sky;
use super::sheet::Sheet;

/// Sheets packed in shelves, all at one scale.
pub struct Atlas {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// How wide a texel is on a flattened sheet.
    pub texel_m: f32,
    sheets: Vec<Sheet>,
    /// The top left texel of each sheet's chart, margin included.
    corners: Vec<UVec2>,
}

/// What a painter knows about a texel.
#[derive(Clone, Copy)]
pub struct Spot {
    /// Which sheet it lies on.
    pub sheet: usize,
    pub position: Vec3,
    pub normal: Vec3,
    /// Where it lies on the flattened sheet.
    pub flat_m: Vec2,
    /// The size of the flattened sheet.
    pub size_m: Vec2,
    /// The share of the sky that it sees.
    pub openness: f32,
}

/// Texels by which a chart's edge is repeated outwards, so that the first mip levels don't bleed.
const MARGIN: u32 = 4;

impl Atlas {
    /// Packs `sheets` at about the largest scale that fits.
    pub fn new(sheets: Vec<Sheet>, size: [u32; 2]) -> Self {
        let area_m2: f32 = sheets.iter().map(|sheet| sheet.size_m().element_product()).sum();
        let texel_m = (area_m2 / (size[0] * size[1]) as f32).sqrt();
        let mut atlas = Self { size, texel_m, corners: vec![UVec2::ZERO; sheets.len()], sheets };
        while !atlas.pack() {
            atlas.texel_m *= 1.01;
        }
        atlas
    }

    /// The triangles of one sheet, with texture coordinates that lead to its chart.
    pub fn mesh(&self, sheet: usize) -> Mesh {
        let uv_from_texel = Affine2::from_scale(UVec2::from(self.size).as_vec2().recip());
        let corner = Affine2::from_translation((self.corners[sheet] + MARGIN).as_vec2());
        let texel_from_flat = corner * Affine2::from_scale(Vec2::splat(self.texel_m.recip()));
        self.sheets[sheet].charted(uv_from_texel * texel_from_flat)
    }

    /// The picture in reading order, with `blank` between the charts.
    pub fn paint<T>(&self, sky: &Sky, blank: T, painter: impl Fn(&Spot) -> T + Sync) -> Vec<T>
    where
        T: Copy + Send,
    {
        let openness = |sheet: &Sheet| -> Vec<f32> {
            let points = sheet.positions.par_iter().zip(&sheet.normals);
            points.map(|(&position, &normal)| sky.openness(position, normal)).collect()
        };
        let openness = Vec::from_iter(self.sheets.iter().map(openness));
        let mut texels = vec![blank; (self.size[0] * self.size[1]) as usize];
        texels.par_chunks_mut(self.size[0] as usize).enumerate().for_each(|(y, texels)| {
            for (index, sheet) in self.sheets.iter().enumerate() {
                let (corner, chart) = (self.corners[index], self.chart_size(index));
                let Some(y) = (y as u32).checked_sub(corner.y).filter(|&y| y < chart.y) else {
                    continue;
                };
                for (x, texel) in (0..chart.x).zip(&mut texels[corner.x as usize..]) {
                    let centre = UVec2::new(x, y).as_vec2() + (0.5 - MARGIN as f32);
                    let size_m = sheet.size_m();
                    let flat_m = (centre * self.texel_m).clamp(Vec2::ZERO, size_m);
                    let quad = Quad::under(sheet, flat_m);
                    *texel = painter(&Spot {
                        sheet: index,
                        position: quad.blend(&sheet.positions),
                        normal: quad.blend(&sheet.normals),
                        flat_m,
                        size_m,
                        openness: quad.blend(&openness[index]),
                    });
                }
            }
        });
        texels
    }

    fn chart_size(&self, sheet: usize) -> UVec2 {
        (self.sheets[sheet].size_m() / self.texel_m).as_uvec2() + 1 + 2 * MARGIN
    }

    /// Puts each chart, tallest first, at the left of the first gap that holds it.
    fn pack(&mut self) -> bool {
        let mut order = Vec::from_iter(0..self.sheets.len());
        order.sort_by_key(|&sheet| std::cmp::Reverse(self.chart_size(sheet).y));
        let mut gaps = vec![(UVec2::ZERO, UVec2::from(self.size))];
        for sheet in order {
            let chart = self.chart_size(sheet);
            let Some(found) = gaps.iter().position(|(_, room)| chart.cmple(*room).all()) else {
                return false;
            };
            let (corner, room) = gaps[found];
            self.corners[sheet] = corner;
            let below = (corner + UVec2::Y * chart, UVec2::new(chart.x, room.y - chart.y));
            let beside = (corner + UVec2::X * chart, UVec2::new(room.x - chart.x, room.y));
            gaps.splice(found..=found, [below, beside]);
        }
        true
    }
}

/// A place within one quad of a sheet.
struct Quad {
    first: usize,
    stride: usize,
    within: Vec2,
}

impl Quad {
    fn under(sheet: &Sheet, flat_m: Vec2) -> Self {
        let locate = |stops_m: &[f32], at_m: f32| {
            let index = stops_m[1..stops_m.len() - 1].partition_point(|&stop_m| stop_m <= at_m);
            (index, (at_m - stops_m[index]) / (stops_m[index + 1] - stops_m[index]))
        };
        let (column, across) = locate(&sheet.columns_m, flat_m.x);
        let (row, down) = locate(&sheet.rows_m, flat_m.y);
        let stride = sheet.columns_m.len();
        Self { first: row * stride + column, stride, within: Vec2::new(across, down) }
    }

    fn blend<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &[T]) -> T {
        let Vec2 { x, y } = self.within;
        let row = |first: usize| values[first] * (1.0 - x) + values[first + 1] * x;
        row(self.first) * (1.0 - y) + row(self.first + self.stride) * y
    }
}
