//! The town plan: three columns of blocks on each bank of the canal, in six rows.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::piece::standing;

/// From the middle of the canal to its wall, and to the kerb of the promenade beside it.
pub const CANAL_M: f32 = 8.0;
pub const PROMENADE_M: f32 = 15.0;
pub const ROAD_M: f32 = 9.0;
pub const PAVEMENT_M: f32 = 3.0;
/// The heights of a pavement and of the water. Roads are at zero.
pub const KERB_M: f32 = 0.15;
pub const WATER_M: f32 = -1.5;

/// From the middle of a block to its kerbs.
pub const BLOCK_M: Vec2 = vec2(27.0, 22.0);
/// From one block to the next.
pub const PITCH_M: Vec2 = vec2(2.0 * BLOCK_M.x + ROAD_M, 2.0 * BLOCK_M.y + ROAD_M);
pub const COLUMNS: i32 = 3;
pub const ROWS: i32 = 6;

/// The roads end at this distance from the canal, and run from z = 0 to this z.
pub const EAST_M: f32 = PROMENADE_M + ROAD_M + COLUMNS as f32 * PITCH_M.x;
pub const NORTH_M: f32 = -(ROAD_M + ROWS as f32 * PITCH_M.y);
/// The z of the wall along the lake.
pub const QUAY_M: f32 = NORTH_M - 9.0;

/// The ground between four roads.
#[derive(Clone, Copy)]
pub struct Lot {
    pub centre: Vec2,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Terraces round a courtyard.
    Houses,
    /// A lawn round a fountain.
    Park,
    /// A lawn round a glasshouse.
    Garden,
    Church,
    TownHall,
}

pub fn lots() -> impl Iterator<Item = Lot> {
    let lot = |row: i32, column: i32| {
        // Columns count out from the canal: 1 is the first to the east.
        let from_corner = BLOCK_M + PITCH_M * vec2((column.abs() - 1) as f32, row as f32) + ROAD_M;
        let centre = (from_corner + Vec2::X * PROMENADE_M) * vec2(column.signum() as f32, -1.0);
        let purpose = match (row, column) {
            (0, -1) => Purpose::Park,
            (0, 1) => Purpose::Garden,
            (2, 2) => Purpose::Church,
            (3, -1) => Purpose::TownHall,
            _ => Purpose::Houses,
        };
        Lot { centre, purpose }
    };
    let columns = || (-COLUMNS..=COLUMNS).filter(|&column| column != 0);
    (0..ROWS).flat_map(move |row| columns().map(move |column| lot(row, column)))
}

/// The z of the middle of each road that runs east and west.
pub fn cross_streets() -> impl Iterator<Item = f32> {
    (0..=ROWS).map(|row| -ROAD_M / 2.0 - row as f32 * PITCH_M.y)
}

impl Lot {
    pub fn is_green(self) -> bool {
        matches!(self.purpose, Purpose::Park | Purpose::Garden)
    }

    /// A point of its pavement's level, `offset` from its middle.
    pub fn point(self, offset: Vec2) -> Vec3 {
        vec3(self.centre.x + offset.x, KERB_M, self.centre.y + offset.y)
    }

    /// For each kerb, a place at its middle whose +Z faces the road, and half its length.
    pub fn kerbs(self) -> [(Affine3A, f32); 4] {
        [0, 1, 2, 3].map(|side| {
            let (out_m, along_m) = (BLOCK_M[1 - side % 2], BLOCK_M[side % 2]);
            let turned = standing(self.point(Vec2::ZERO), side as f32 / 4.0);
            (turned * standing(Vec3::Z * out_m, 0.0), along_m)
        })
    }
}

/// Places about `spacing_m` apart, evenly between two ends and half a space in from each.
pub fn spaced(from_m: f32, to_m: f32, spacing_m: f32) -> impl Iterator<Item = f32> {
    let count = ((to_m - from_m).abs() / spacing_m).round();
    (0..count as u32).map(move |step| from_m + (to_m - from_m) * (step as f32 + 0.5) / count)
}

/// How far a point of a green lot, `offset` from its middle, lies from the gravel: a round place
/// in the middle, and a path to each side.
pub fn from_gravel_m(offset: Vec2) -> f32 {
    (offset.length() - 9.0).min(offset.abs().min_element() - 1.4)
}
