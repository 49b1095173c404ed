//! Stands four cameras around a model, each as near as it can be with all of it in view.

use glam::DVec3;
use rayon::prelude::*;

use super::sweep::Sweep;
use crate::Camera;

/// Each camera's bearing from +Z towards +X, and its height above the horizon. The first has the
/// default sun over its shoulder. None lies along an axis or a diagonal, where edges would line up
/// with pixels or with each other.
const VIEWS_DEG: [(f64, f64); 4] = [(-28.0, 19.0), (57.0, 34.0), (149.0, 11.0), (242.0, -14.0)];
const FIELD_OF_VIEW_DEG: f64 = 35.0;
/// How much of a square picture's side the model spans.
const FILL: f64 = 0.92;
/// A hundred steps of the grid that frames are planned on.
const LEAST_GAP_M: f64 = 1e-7;

pub fn cameras(model: &Sweep) -> Vec<Camera> {
    VIEWS_DEG.par_iter().map(|&view| camera(model, view)).collect()
}

fn camera(model: &Sweep, (bearing_deg, height_deg): (f64, f64)) -> Camera {
    let anchor = model.anchor();
    let (across, along) = libm::sincos(bearing_deg.to_radians());
    let (rise, run) = libm::sincos(height_deg.to_radians());
    let forward = -DVec3::new(across * run, rise, along * run);
    let right = forward.cross(DVec3::Y).normalize();
    let up = right.cross(forward);
    let field_of_view_rad = FIELD_OF_VIEW_DEG.to_radians();
    let slope = FILL * libm::tan(field_of_view_rad / 2.0);

    // Slide each side of the frustum in until it touches the model. Two opposite sides then meet
    // in a line, and the camera goes on whichever of the two lines is farther back.
    let [a, b, c, d] = [right, -right, up, -up].map(|side| side - forward * slope);
    let [to_right, to_left, to_top, to_bottom, to_front, to_back] =
        model.support([a, b, c, d, -forward, forward]);
    let fitted_m = (to_right + to_left).max(to_top + to_bottom) / (2.0 * slope);

    // A rod that points at the camera would fit even if it touched the lens.
    let gap_m = (fitted_m - to_front).max((to_front + to_back) / 8.0);
    let least_m = LEAST_GAP_M.max(anchor.abs().max_element() * 1024.0 * f64::EPSILON);
    let gap_m = if gap_m > 0.0 { gap_m } else { 1.0 }.max(least_m);
    let centred = (right * (to_right - to_left) + up * (to_top - to_bottom)) / 2.0;
    let position = anchor + (centred - forward * (to_front + gap_m));
    Camera { position, forward, field_of_view_rad, near_m: gap_m / 4.0 }
}
