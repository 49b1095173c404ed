//! `shadow-stability`: when only the camera moves, a receiver finds the same heights in the map.

use glam::{DQuat, DVec3, dvec3};
use twinpass_frame::passes::SHADOW_MAP;
use twinpass_scene::Shot;

use super::Drawn;
use super::casters::Casters;
use super::chart::Chart;
use super::tree::Shaft;
use super::triangle::Triangle;
use crate::check::SAME_HEIGHT_TEXELS;

/// Across the last cascade's map. No small whole number of times either part is whole, so it is a
/// fraction of a texel in the finer cascades too.
const SLIDE_TEXELS: DVec3 = dvec3(0.41, 0.29, 0.0);
const TURN_RAD: f64 = 0.2;

/// `shot` with its cameras slid, and with them turned in place.
pub(super) fn moves(shot: &Shot, drawn: &Drawn) -> [Shot; 2] {
    let (mut slid, mut turned) = (shot.clone(), shot.clone());
    let coarsest = drawn.outlooks.iter().filter_map(|outlook| outlook.charts.last());
    for (camera, chart) in slid.cameras.iter_mut().zip(coarsest) {
        camera.position +=
            drawn.sun_from_world.transpose() * (chart.sun_from_map.matrix3 * SLIDE_TEXELS);
    }
    for camera in &mut turned.cameras {
        camera.forward = DQuat::from_rotation_y(TURN_RAD) * camera.forward;
    }
    [slid, turned]
}

/// The texels of the map `before` whose place in the world has another height `after`, for a reason
/// that isn't the rasterizer's. A cascade that has gone has changed everywhere.
pub(super) fn crawled(casters: &Casters, before: &Drawn, after: &Drawn) -> Vec<[u32; 2]> {
    let (old_map, new_map) = (&before.capture[SHADOW_MAP], after.capture.get(SHADOW_MAP));
    let in_cascade = |old: &Chart, new: Option<&Chart>| {
        let grain = casters.grain(old.texel_m);
        let (Some(new), Some(new_map)) = (new, new_map) else { return old.texels(|_| true) };
        let new_from_old = new.map_from_sun * old.sun_from_map;
        let same_depth = SAME_HEIGHT_TEXELS * old.texel_m / new.sun_from_map.z_axis.z.abs();
        old.texels(|centre| {
            let Some(old_depth) = old.depth(old_map, centre) else { return true };
            let moved = new_from_old.transform_point3(centre.extend(old_depth));
            let place = moved.truncate();
            new.depth(new_map, place).is_some_and(|depth| {
                if (moved.z - depth).abs() <= same_depth || old_depth == 0.0 && depth == 0.0 {
                    return false;
                }
                let [far, found] =
                    [0.0, old_depth].map(|it| old.sun_from_map.transform_point3(centre.extend(it)));
                // A map holds nothing that lies under its far plane.
                let height_m = |depth| new.sun_from_map.transform_point3(place.extend(depth)).z;
                let least_m = far.z.max(height_m(0.0));
                let [old_m, new_m] = [found.z, height_m(depth)].map(|it| it.max(least_m));
                (old_m - new_m).abs() > SAME_HEIGHT_TEXELS * old.texel_m
                    && !may_flip(
                        casters,
                        found.with_z(old_m.max(new_m)),
                        old_m.min(new_m),
                        [old, new],
                    )
                    && !casters.has_sliver(found, grain)
            })
        })
    };
    let panes = before.outlooks.iter().zip(&after.outlooks);
    let pairs = panes.flat_map(|(old, new)| {
        old.charts.iter().enumerate().map(|(at, chart)| (chart, new.charts.get(at)))
    });
    pairs.flat_map(|(old, new)| in_cascade(old, new)).collect()
}

/// Whether a triangle may put the height of `top` in its texel one time, and not the next: rounding
/// moves it enough to give `lower_m`, or snapping takes an edge past, or its mask is in doubt.
fn may_flip(casters: &Casters, top: DVec3, lower_m: f64, charts: [&Chart; 2]) -> bool {
    let grain = casters.grain(charts[0].texel_m);
    // A sliver's plane may stand far above its corners, so no height is left out of the search.
    let shaft = Shaft { foot: top.with_z(f64::NEG_INFINITY), radius_m: grain.texel_m };
    casters.any(shaft, |caster| {
        caster.light().any(shaft, |facet| {
            let triangle = facet.seen_from(top + DVec3::Z * caster.sink_m);
            let (weights, snap_m) = (triangle.weights(), grain.snap_m + triangle.rounding_m());
            if !triangle.is_within(snap_m) {
                return false;
            }
            // Clipping may leave a slender piece of any triangle.
            let pieces = charts.iter().flat_map(|chart| chart.pieces(triangle, top));
            let here = pieces.filter(|piece| piece.is_within(snap_m)).map(Triangle::slenderness);
            let error_m = snap_m * triangle.steepness()
                + triangle.rounding_m() * here.fold(triangle.slenderness(), f64::max)
                + SAME_HEIGHT_TEXELS * grain.texel_m;
            let misses = |height_m: f64| (triangle.height_m(weights) - height_m).abs() > error_m;
            let outcome = facet.outcome(weights, grain);
            outcome.may_stop
                && !misses(0.0)
                && (outcome.may_pass || !misses(lower_m - top.z) || triangle.margin_m() <= snap_m)
        })
    })
}
