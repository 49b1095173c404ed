//! One mesh's charts, side by side. Each instance of the mesh has a copy in the atlas.

use std::collections::HashMap;

use glam::{UVec2, Vec2};
use twinpass_frame::{Area, Mesh};

use super::chart::Chart;
use super::flat::Flat;
use super::pack::pack;
use crate::light::baking::Unwrapping;

/// The texels round a chart that only a lookup beyond its edge reads, as one for MSAA may be.
const GUTTER: u32 = 1;
/// What a density is multiplied by, each time that it doesn't fit.
pub const SHRINK: f32 = 0.94;
/// At this few texels across its longest chart, a sheet can shrink no more.
const LEAST_TEXELS: f32 = 0.5;

/// A mesh, laid flat.
pub struct Unfolding {
    pub charts: Vec<Chart>,
    /// Whether the one chart is the mesh's own second coordinates.
    pub is_authored: bool,
}

pub struct Sheet {
    pub size: UVec2,
    pub texels_per_m: f32,
    /// Whether it had to be coarser than was asked.
    pub is_shrunk: bool,
    /// Where each chart's rectangle starts, and its size.
    pub places: Vec<[UVec2; 2]>,
}

impl Unfolding {
    /// At this density, or the highest below it at which it is at most `side` each way.
    pub fn sheet(&self, asked_per_m: f32, side: u32) -> Option<Sheet> {
        let longest_m = self.charts.iter().map(|it| it.size_m.max_element()).fold(0.0, f32::max);
        let mut texels_per_m = asked_per_m.min(side as f32 / longest_m);
        loop {
            // A chart that is cut here runs from one texel's centre to another's.
            let margin = 2 * GUTTER + u32::from(!self.is_authored);
            let size = |it: &Chart| (it.size_m * texels_per_m).ceil().as_uvec2().max(UVec2::ONE);
            let sizes = Vec::from_iter(self.charts.iter().map(|it| size(it) + margin));
            if let Some(packing) = pack(&sizes, side) {
                let is_shrunk = texels_per_m < asked_per_m;
                if self.is_authored {
                    texels_per_m = (packing.size.x - margin) as f32 / longest_m;
                }
                let places = packing.origins.into_iter().zip(sizes).map(Into::into).collect();
                return Some(Sheet { size: packing.size, texels_per_m, is_shrunk, places });
            }
            if texels_per_m * longest_m < LEAST_TEXELS {
                return None;
            }
            texels_per_m *= SHRINK;
        }
    }

    /// The texels that the mesh's coordinates span, if `sheet` starts at `origin`.
    pub fn area(&self, sheet: &Sheet, origin: UVec2) -> Area {
        let inset = if self.is_authored { GUTTER } else { 0 };
        Area { origin: (origin + inset).into(), size: (sheet.size - 2 * inset).into() }
    }

    /// How `mesh` must change to read `sheet`, if it must.
    pub fn unwrapping(&self, sheet: &Sheet, mesh: &Mesh) -> Option<Unwrapping> {
        if self.is_authored {
            return None;
        }
        let mut result = Unwrapping::default();
        let mut triangles = vec![None; mesh.indices.len() / 3];
        for (chart, &[origin, size]) in self.charts.iter().zip(&sheet.places) {
            let mut numbers = HashMap::new();
            for (&triangle, flat) in chart.triangles.iter().zip(sheet.flats(chart, size)) {
                let corners = [0, 1, 2].map(|corner| {
                    let source = mesh.indices[3 * triangle as usize + corner];
                    *numbers.entry(source).or_insert_with(|| {
                        let uv = (origin.as_vec2() + flat.0[corner]) / sheet.size.as_vec2();
                        result.uv.push(uv.into());
                        result.sources.push(source);
                        result.sources.len() as u32 - 1
                    })
                });
                triangles[triangle as usize] = Some(corners);
            }
        }
        result.indices = triangles.into_iter().flatten().flatten().collect();
        Some(result)
    }
}

impl Sheet {
    /// A chart's triangles, in the middle of a rectangle of this size.
    pub fn flats(&self, chart: &Chart, size: UVec2) -> impl Iterator<Item = Flat> {
        let start: Vec2 = (size.as_vec2() - chart.size_m * self.texels_per_m) / 2.0;
        chart.corners.iter().map(move |it| Flat(it.map(|it| start + it * self.texels_per_m)))
    }
}
