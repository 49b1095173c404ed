//! `cascade-seams`: round a border, a pixel's share lies on the ramp from what one cascade gives it
//! to what the next does. Each is found afresh from the leg's own map.
//!
//! `shadow-merge`: everywhere, it is the lesser of that and the baked share.

use glam::{DVec2, DVec3};
use twinpass_picture::Picture;
use twinpass_scene::Shadows;

use super::chart::{Chart, TENT_TEXELS};
use super::{ROUNDING_TEXELS, Receiver};

/// Whether the receiver is in a blend, or as near to one as that is wide, and off the ramp.
pub(super) fn is_step(map: &Picture, receiver: &Receiver, charts: &[Chart]) -> bool {
    let near_border = 1.0 - 2.0 * Shadows::BLEND..1.0 + Shadows::BLEND;
    let is_near = |chart: &Chart| near_border.contains(&(receiver.distance_m / chart.end_m()));
    charts.iter().any(is_near) && is_off_ramp(map, receiver, charts)
}

/// Whether the receiver faces the sun, and has neither the cascades' share nor a lesser baked one.
pub(super) fn is_off_ramp(map: &Picture, receiver: &Receiver, charts: &[Chart]) -> bool {
    if receiver.normal.z < Receiver::EDGE_ON {
        return false;
    }
    let (mut ramp, mut left) = (DVec2::ZERO, 1.0);
    for chart in charts {
        let passed_on = receiver.blend(chart.end_m());
        if passed_on < left {
            // A map that ends before its blend does has a step there.
            let Some(shares) = shares(map, receiver, chart) else { return true };
            (ramp, left) = (ramp + shares * (left - passed_on), passed_on);
        }
    }
    // A filter that moves a texel along one axis changes by at most a half.
    let error = Receiver::STEP + ROUNDING_TEXELS;
    let merged = (ramp + left).min(DVec2::splat(receiver.baked_share));
    !(merged.x - error..=merged.y + error).contains(&receiver.share)
}

/// The least and the greatest share that one cascade may give, as its comparisons round.
fn shares(map: &Picture, receiver: &Receiver, chart: &Chart) -> Option<DVec2> {
    let (lift_m, bias_m) = (f64::from(chart.lookup.lift_m), f64::from(chart.lookup.bias_m));
    let lifted = receiver.position + receiver.normal * lift_m + DVec3::Z * bias_m;
    let place = chart.map_from_sun.transform_point3(lifted);
    let (axes, depth_m) = (chart.sun_from_map.matrix3, chart.sun_from_map.matrix3.z_axis.z);
    let slope = (axes.transpose() * receiver.slope().extend(0.0)).truncate() / depth_m;
    let error = ROUNDING_TEXELS * (slope.abs().element_sum() + chart.texel_m / depth_m)
        + 4.0 * f64::from(f32::EPSILON);

    let tap = |centre: DVec2| {
        let offset = centre - place.truncate();
        let weight = ((TENT_TEXELS - offset.abs()) / (TENT_TEXELS * TENT_TEXELS)).element_product();
        let depth = place.z + (offset * slope).max(DVec2::ZERO).element_sum();
        let clearance = depth - chart.depth(map, centre)?;
        Some(DVec2::from([error, -error].map(|it| f64::from(clearance >= it))) * weight)
    };
    Chart::taps(place.truncate()).into_iter().map(tap).sum()
}
