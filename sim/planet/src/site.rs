//! Where to land: level ground above the sea, with mountains in view.

use glam::{DMat3, DQuat, DVec2, DVec3};
use twinpass_galaxy::terrain::Landscape;
use twinpass_scene::ground::Placed;

use crate::landforms::everywhere;

const CANDIDATES: u32 = 20_000;
/// The sine of the greatest latitude that is tried.
const MOST_SINE: f64 = 0.6;
/// How much level ground a ship needs round it.
const PAD_M: f64 = 12.0;
/// The slope at which the best mountains stand over the horizon.
const BEST_VIEW: f64 = 0.2;

/// Places `landscape` so that its best site is at the anchor, with the best view along −Z.
pub fn choose(landscape: Landscape, relief_m: f64) -> Placed {
    let survey = Survey { landscape: &landscape, relief_m };
    let temperate = everywhere(CANDIDATES).into_iter().filter(|it| it.y.abs() < MOST_SINE);
    let rated = temperate.map(|up| (survey.outlook(up), up));
    let ((_, heading), region) =
        rated.max_by(|a, b| a.0.0.total_cmp(&b.0.0)).expect("some are temperate");

    let nearby =
        (-8..=8).flat_map(|x| (-8..=8).map(move |y| DVec2::new(x.into(), y.into()) * 2.0 * PAD_M));
    let pads = nearby
        .map(|offset_m| survey.beside(region, offset_m))
        .map(|up| (survey.roughness_m(up), up));
    let (_, up) = pads.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are some");

    let back = -heading.reject_from_normalized(up).normalize();
    let rotation =
        DQuat::from_mat3(&DMat3::from_cols(up.cross(back), up, back).transpose()).normalize();
    let centre = DVec3::NEG_Y * (landscape.radius_m + landscape.height_m(up));
    Placed { landscape, rotation, centre }
}

struct Survey<'a> {
    landscape: &'a Landscape,
    relief_m: f64,
}

impl Survey<'_> {
    fn beside(&self, up: DVec3, offset_m: DVec2) -> DVec3 {
        let (east, north) = up.any_orthonormal_pair();
        (up * self.landscape.radius_m + east * offset_m.x + north * offset_m.y).normalize()
    }

    fn round(&self, up: DVec3, distance_m: f64) -> impl Iterator<Item = (f64, DVec3)> {
        (0..8).map(move |turn| {
            let there = self.beside(
                up,
                DVec2::from_angle(f64::from(turn) * std::f64::consts::FRAC_PI_4) * distance_m,
            );
            (self.landscape.height_m(there), there - up)
        })
    }

    /// How good a place is, and which way to look from it.
    fn outlook(&self, up: DVec3) -> (f64, DVec3) {
        let (height_m, floor_m) = (self.landscape.height_m(up), f64::from(self.landscape.floor_m));
        if height_m < floor_m + 0.004 * self.relief_m || height_m > 0.12 * self.relief_m {
            return (f64::MIN, up.any_orthonormal_vector());
        }
        let distance_m = 1.5 * self.relief_m;
        let peaks = self.round(up, distance_m).max_by(|a, b| a.0.total_cmp(&b.0));
        let (peak_m, heading) = peaks.expect("there are eight");
        let view = ((peak_m - height_m) / distance_m).min(BEST_VIEW) / BEST_VIEW;
        let hilliness =
            self.round(up, 500.0).map(|it| (it.0 - height_m).abs()).fold(0.0, f64::max) / 500.0;
        let has_shore = self.round(up, 0.6 * self.relief_m).any(|it| it.0 <= floor_m);
        (view - 2.0 * hilliness + if has_shore { 0.4 } else { 0.0 }, heading)
    }

    fn roughness_m(&self, up: DVec3) -> f64 {
        let height_m = self.landscape.height_m(up);
        let is_wet = height_m < f64::from(self.landscape.floor_m) + 1.0;
        let steps_m = [PAD_M, PAD_M / 2.0].into_iter().flat_map(|it| self.round(up, it));
        steps_m.map(|it| (it.0 - height_m).abs()).fold(if is_wet { PAD_M } else { 0.0 }, f64::max)
    }
}
