//! Guesses where the engines and guns are: by the parts' names, or else by their shapes. If neither
//! tells, the body has them at its two ends, so that every ship can fly and fight.

use glam::{DVec3, Vec3};
use twinpass_scene::Bounds;
use twinpass_scene::ship::{Engine, Gun, Part};

use super::survey::{Survey, is_called};
use super::{Grid, tidy};
use crate::limits;
use crate::ship::model::points;

/// What an engine glows with, unless its file says otherwise.
pub const ENGINE_COLOUR: [f32; 3] = [0.3, 0.6, 1.0];
/// How a gun fires, likewise.
pub const GUN: Gun = Gun {
    part: 0,
    position: Vec3::ZERO,
    reload_ticks: 10,
    speed_m_s: 700.0,
    damage: 10.0,
    range_m: 900.0,
};

const ENGINE_WORDS: [&str; 8] =
    ["engine", "thruster", "nozzle", "exhaust", "booster", "nacelle", "motor", "reactor"];
const GUN_WORDS: [&str; 7] = ["gun", "cannon", "laser", "blaster", "barrel", "turret", "weapon"];
/// The share of a part's length that counts as its end.
const END_SHARE: f64 = 0.08;
/// A gap across an end that is this share of the ship's length parts two mouths.
const GAP_SHARE: f64 = 0.02;

/// The engines and the guns of `parts`, of which the first is the body.
pub fn guess(
    parts: &[Part],
    surveys: &[&Survey],
    whole: Bounds,
    grid: Grid,
) -> (Vec<Engine>, Vec<Gun>) {
    let length_m = whole.high.z - whole.low.z;
    let mouths = |words: &[&str], is_shaped_so: &dyn Fn(Bounds) -> bool, way: f64| {
        let named = (0..parts.len()).filter(|&part| is_called(&parts[part].name, words));
        let shaped = (1..parts.len()).filter(|&part| is_shaped_so(surveys[part].bounds));
        let choices = [named.collect(), shaped.collect(), vec![0]];
        let bearers = choices.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
        let of_part = move |part: usize| {
            let ends = ends(&parts[part], surveys[part], way, GAP_SHARE * length_m);
            ends.into_iter().map(move |(middle, radius_m)| (part, grid.nearest(middle), radius_m))
        };
        bearers.into_iter().flat_map(of_part).take(limits::FITTINGS.most as usize)
    };
    let is_astern = |part: Bounds| part.low.z < whole.low.z + 0.2 * length_m;
    let is_pod = |part: Bounds| is_astern(part) && is_round(part) && slenderness(part) > 1.3;
    let is_barrel = |part: Bounds| !is_astern(part) && is_round(part) && slenderness(part) > 4.0;

    let engine = |(part, position, radius_m): (_, _, f64)| {
        let radius_m = tidy(radius_m.clamp(0.01 * length_m, 0.08 * length_m));
        Engine { part, position, radius_m, colour: ENGINE_COLOUR }
    };
    let gun = |(part, position, _)| Gun { part, position, ..GUN };
    (
        mouths(&ENGINE_WORDS, &is_pod, -1.0).map(engine).collect(),
        mouths(&GUN_WORDS, &is_barrel, 1.0).map(gun).collect(),
    )
}

/// Whether it is about as wide as it is high, as no wing or fin is.
fn is_round(part: Bounds) -> bool {
    let across = part.half_size().truncate();
    across.max_element() < 2.0 * across.min_element()
}

fn slenderness(part: Bounds) -> f64 {
    part.half_size().z / part.half_size().truncate().max_element()
}

/// The middle and the radius of each mouth that lies side by side at one end of a part: its front if
/// `way` is 1, and its back if that is −1.
fn ends(part: &Part, survey: &Survey, way: f64, gap_m: f64) -> Vec<(Vec3, f64)> {
    let half_m = survey.bounds.half_size().z;
    let tip = way * survey.bounds.centre().z + half_m;
    let all = survey.samples.iter().copied().chain(points(&part.objects));
    let mut end = Vec::from_iter(all.filter(|it| tip - way * it.z <= END_SHARE * 2.0 * half_m));
    end.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mouth = |points: &[DVec3]| {
        let bounds = Bounds::of(points.iter().copied());
        let middle = bounds.centre() + DVec3::Z * way * bounds.half_size().z;
        (middle.as_vec3(), bounds.half_size().truncate().min_element())
    };
    end.chunk_by(|a, b| b.x - a.x < gap_m).map(mouth).collect()
}
