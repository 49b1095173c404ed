//! Which way to go: each of a fan of ways is tried, and the best is taken. Adding up a push from
//! each neighbour would be cheaper, but two pushes cancel and lead into the gap between them.

use glam::DVec2;

use super::throng::{Neighbour, SIGHT};

/// The cosine and the sine of the angle from one way to the next: a sixteenth of a turn.
const NEXT_WAY: DVec2 = DVec2::new(0.923_879_532_511_286_7, 0.382_683_432_365_089_8);
const WAYS: usize = 16;
/// It aims to pass a neighbour at this many times the distance at which they would touch.
const BERTH: f64 = 1.25;
/// Against a worth of 1 for going straight to the goal: what it is worth not to turn, which keeps a
/// walker from dithering, and what it costs to be stopped at once.
const HOLDING_COURSE: f64 = 0.6;
const BEING_STOPPED: f64 = 4.0;

/// The best way for one who faces `forward` and would like to go `straight`, all of unit length.
/// `is_open` tells whether a way stays on its ground.
pub(super) fn best_way(
    forward: DVec2,
    straight: DVec2,
    neighbours: &[Neighbour],
    is_open: impl Fn(DVec2) -> bool,
) -> DVec2 {
    if neighbours.is_empty() {
        return straight;
    }
    let worth = |way: DVec2| {
        let hindrance: f64 = neighbours.iter().map(|it| hindrance(it, way)).sum();
        let stopped = if is_open(way) { hindrance } else { hindrance + 1.0 };
        way.dot(straight) + HOLDING_COURSE * way.dot(forward) - BEING_STOPPED * stopped
    };
    let ways = std::iter::successors(Some(straight), |&way| Some(NEXT_WAY.rotate(way))).take(WAYS);
    let best = ways.map(|way| (worth(way), way)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(straight, |(_, way)| way)
}

/// 0 if `way` passes clear of a neighbour, rising to 1 as it meets that one's berth sooner.
fn hindrance(&Neighbour { offset, contact_m }: &Neighbour, way: DVec2) -> f64 {
    let (along_m, across_m, berth_m) = (way.dot(offset), way.perp_dot(offset), contact_m * BERTH);
    if along_m <= 0.0 || across_m.abs() >= berth_m {
        return 0.0;
    }
    let free_m = along_m - (berth_m * berth_m - across_m * across_m).sqrt();
    (1.0 - free_m / (contact_m * SIGHT - berth_m)).clamp(0.0, 1.0)
}
