//! The shadows that the ground casts on itself, and the light that ice passes on beneath its surface.
//!
//! Rays are marched over the noise graph and not over patches, so neither stops at a border.

use glam::{DVec2, DVec3, Vec2};
use twinpass_galaxy::terrain::{PatchId, sample};

use crate::landforms::{coarser_than, narrowing};
use crate::{Planet, smoothstep};

/// The cells along a patch's side, and those beyond each edge that light may seep in from.
const CELLS: usize = 32;
const APRON: usize = 2;
const SIDE: usize = CELLS + 1 + 2 * APRON;
/// Anything nearer than this casts its shadow through the cascades.
const NEAREST_M: f64 = 24.0;
/// A ray ends this many times the relief away.
const FARTHEST_RELIEFS: f64 = 6.0;
/// Half the range of slopes over which the sun sets behind a ridge.
const PENUMBRA: f32 = 0.035;

/// The sun's light over one patch.
pub struct Sunlight {
    /// At each corner of a cell, the share of the sun, and the mean of that round about.
    corners: Vec<Vec2>,
}

impl Sunlight {
    pub fn new(planet: &Planet, id: PatchId) -> Self {
        let place = |at: usize| (at as f64 - APRON as f64) / CELLS as f64;
        let ups = Vec::from_iter(
            (0..SIDE * SIDE).map(|at| id.direction(DVec2::new(place(at % SIDE), place(at / SIDE)))),
        );
        let shares = shares(planet, &ups, id.width() / CELLS as f64);
        let corner = |at: usize| {
            let (column, row) = (at % (CELLS + 1), at / (CELLS + 1));
            let around = (0..=2 * APRON)
                .flat_map(|down| &shares[(row + down) * SIDE + column..][..=2 * APRON]);
            let mean = around.sum::<f32>() / ((2 * APRON + 1) * (2 * APRON + 1)) as f32;
            Vec2::new(shares[(row + APRON) * SIDE + column + APRON], mean)
        };
        Self { corners: (0..(CELLS + 1) * (CELLS + 1)).map(corner).collect() }
    }

    /// The share of the sun at a place from 0 to 1, and the mean of that round about.
    pub fn at(&self, place: Vec2) -> [f32; 2] {
        let cell = (place * CELLS as f32).floor().min(Vec2::splat(CELLS as f32 - 1.0));
        let (first, within) =
            (cell.y as usize * (CELLS + 1) + cell.x as usize, place * CELLS as f32 - cell);
        let [upper, lower] = [first, first + CELLS + 1]
            .map(|at| self.corners[at].lerp(self.corners[at + 1], within.x));
        upper.lerp(lower, within.y).into()
    }
}

/// For points that are `spacing` radii apart.
fn shares(planet: &Planet, ups: &[DVec3], spacing: f64) -> Vec<f32> {
    let (sun, radius_m, landscape) = (planet.sun(), planet.radius_m(), &planet.placed.landscape);
    let heights_m = |points: &[DVec3], detail: f64| {
        let samples = sample(&coarser_than(&landscape.layers, detail), points);
        samples.into_iter().map(|it| it.height_m.max(landscape.floor_m))
    };
    let feet_m = Vec::from_iter(heights_m(ups, spacing));
    // The steepest that the ground stands towards the sun. The level horizon hides it too.
    let mut horizons = vec![0.0_f32; ups.len()];
    let nearest_m = NEAREST_M.max(spacing * radius_m);
    for distance_m in
        narrowing(FARTHEST_RELIEFS * planet.relief_m, 1.55).take_while(|&it| it >= nearest_m)
    {
        let along = |&up: &DVec3| {
            (up + sun.reject_from_normalized(up).normalize_or_zero() * (distance_m / radius_m))
                .normalize()
        };
        let (points, drop_m) =
            (Vec::from_iter(ups.iter().map(along)), distance_m * distance_m / (2.0 * radius_m));
        let found_m = heights_m(&points, spacing.max(0.2 * distance_m / radius_m));
        for ((horizon, foot_m), height_m) in horizons.iter_mut().zip(&feet_m).zip(found_m) {
            *horizon = horizon.max((height_m - foot_m - drop_m as f32) / distance_m as f32);
        }
    }
    let share = |(up, horizon): (&DVec3, f32)| {
        let sine = up.dot(sun) as f32;
        smoothstep(-PENUMBRA, PENUMBRA, sine / (1.0 - sine * sine).max(1e-6).sqrt() - horizon)
    };
    ups.iter().zip(horizons).map(share).collect()
}
