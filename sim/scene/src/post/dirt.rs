//! The dirt on a lens.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, vec2};
use twinpass_frame::uniforms::Display;
use twinpass_frame::{Area, Table};
use twinpass_maths::portable::smoothstep;
use xxhash_rust::xxh3::xxh3_64;

/// How thick the dirt is at each point of a lens, from 0 to 1. It covers each pane, and is cropped
/// where their shapes differ. The default is specks of dust and a few smears.
#[derive(Clone, Debug, PartialEq)]
pub struct Dirt {
    /// Across and down. Each entry of the table holds the four corners of one.
    cells: [u32; 2],
    table: Arc<Table>,
}

impl Dirt {
    /// The most points that a side has. Dirt is far out of focus, so more would show nothing.
    pub const MOST_POINTS: u32 = 512;

    /// Dirt that is given at so many points across and down, by their column and row.
    ///
    /// # Panics
    /// Unless each side has from 2 to [`MOST_POINTS`](Self::MOST_POINTS).
    pub fn from_fn(points: [u32; 2], thickness: impl Fn([u32; 2]) -> f32) -> Self {
        assert!(points.iter().all(|it| (2..=Self::MOST_POINTS).contains(it)), "{points:?} points");
        let cells @ [columns, rows] = points.map(|it| it - 1);
        let corners = |x, y| [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(&thickness);
        let entries = (0..rows).flat_map(|y| (0..columns).map(move |x| corners(x, y)));
        Self { cells, table: Arc::new(Table(entries.collect())) }
    }

    /// What the shader reads.
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// Centres it on `area`, at the least size that covers that.
    pub(super) fn lay_over(&self, area: Area, display: &mut Display) {
        let [cells, origin, size] =
            [self.cells, area.origin, area.size].map(|[x, y]| vec2(x as f32, y as f32));
        let scale = (cells / size).min_element();
        display.dirt_scale = [scale; 2];
        display.dirt_origin = (cells / 2.0 - (origin + size / 2.0) * scale).into();
        display.dirt_columns = self.cells[0];
    }
}

impl Default for Dirt {
    fn default() -> Self {
        static DUST: LazyLock<Dirt> = LazyLock::new(dust);
        DUST.clone()
    }
}

/// Marks of one kind, in points of the default dirt.
struct Marks {
    count: u32,
    most_radius: f32,
    /// How much longer than wide one may be.
    most_stretch: f32,
    /// The share of the radius over which one fades out.
    blur: f32,
    most_thickness: f32,
}

/// Smears, then drops, then dust. A speck that is out of focus is a disc with a crisp rim.
const MARKS: [Marks; 3] = [
    Marks { count: 14, most_radius: 34.0, most_stretch: 3.0, blur: 1.0, most_thickness: 0.3 },
    Marks { count: 70, most_radius: 13.0, most_stretch: 1.0, blur: 0.25, most_thickness: 0.5 },
    Marks { count: 260, most_radius: 4.5, most_stretch: 1.0, blur: 0.5, most_thickness: 0.8 },
];

fn dust() -> Dirt {
    const POINTS: [u32; 2] = [321, 181];
    let (width, extent) = (POINTS[0], vec2(POINTS[0] as f32, POINTS[1] as f32));
    let mut seeds = 0_u32..;
    let mut random = || {
        let seed = seeds.next().unwrap_or_default();
        (xxh3_64(&seed.to_le_bytes()) >> 40) as f32 / (1 << 24) as f32
    };
    // What each point lets through untouched, so that marks pile up to 1 and no more.
    let mut clear = vec![1.0_f32; (POINTS[0] * POINTS[1]) as usize];
    for kind in MARKS.iter().flat_map(|kind| (0..kind.count).map(move |_| kind)) {
        let centre = vec2(random(), random()) * extent;
        let radius = kind.most_radius * (0.35 + 0.65 * random() * random());
        let stretch = 1.0 + (kind.most_stretch - 1.0) * random();
        let along = vec2(random() - 0.5, random() - 0.5).normalize_or(Vec2::X);
        let thickness = kind.most_thickness * (0.25 + 0.75 * random());
        let first = (centre - radius * stretch).max(Vec2::ZERO).as_uvec2();
        let end = (centre + radius * stretch + 1.0).min(extent).as_uvec2();
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let offset = (vec2(x as f32, y as f32) - centre) / radius;
            let out = vec2(offset.dot(along) / stretch, offset.perp_dot(along)).length();
            let cover = 1.0 - smoothstep(1.0 - kind.blur, 1.0, out);
            clear[(y * width + x) as usize] *= 1.0 - thickness * cover;
        }
    }
    Dirt::from_fn(POINTS, |[x, y]| 1.0 - clear[(y * width + x) as usize])
}
