//! Stands four cameras around a model, each as near as it can be with every vertex in view.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::{Camera, Object};

/// Each camera's bearing from +Z towards +X, and its height above the horizon. The first has the
/// default sun over its shoulder. None lies along an axis or a diagonal, where edges would line up
/// with pixels or with each other.
const VIEWS_DEG: [(f64, f64); 4] = [(-28.0, 19.0), (57.0, 34.0), (149.0, 11.0), (242.0, -14.0)];
const FIELD_OF_VIEW_DEG: f64 = 35.0;
/// How much of a square picture's side the model spans.
const FILL: f64 = 0.92;
/// A hundred steps of the grid that frames are planned on.
const LEAST_GAP_M: f64 = 1e-7;

pub fn cameras(objects: &[Object]) -> Vec<Camera> {
    // Measuring from one of the vertices keeps the sums small, however far off the model is.
    let first = |object: &Object| {
        object.world_from_model.transform_point3(Vec3::from(object.mesh.positions[0]).as_dvec3())
    };
    let anchor = objects.first().map_or(DVec3::ZERO, first);
    VIEWS_DEG.par_iter().map(|&view| camera(objects, anchor, view)).collect()
}

fn camera(objects: &[Object], anchor: DVec3, (bearing_deg, height_deg): (f64, f64)) -> Camera {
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
        support(objects, anchor, [a, b, c, d, -forward, forward]);
    let fitted_m = (to_right + to_left).max(to_top + to_bottom) / (2.0 * slope);

    // A rod that points at the camera would fit even if it touched the lens.
    let gap_m = (fitted_m - to_front).max((to_front + to_back) / 8.0);
    let least_m = LEAST_GAP_M.max(anchor.abs().max_element() * 1024.0 * f64::EPSILON);
    let gap_m = if gap_m > 0.0 { gap_m } else { 1.0 }.max(least_m);
    let centred = (right * (to_right - to_left) + up * (to_top - to_bottom)) / 2.0;
    let position = anchor + (centred - forward * (to_front + gap_m));
    Camera { position, forward, field_of_view_rad, near_m: gap_m / 4.0 }
}

/// For each direction, the greatest dot product with the way from `anchor` to a vertex.
fn support<const N: usize>(objects: &[Object], anchor: DVec3, directions: [DVec3; N]) -> [f64; N] {
    let mut farthest = [0.0f64; N];
    for Object { mesh, world_from_model, .. } in objects {
        let in_model = directions.map(|it| world_from_model.matrix3.transpose() * it);
        let offsets = directions.map(|it| it.dot(world_from_model.translation - anchor));
        for &position in &mesh.positions {
            let position = Vec3::from(position).as_dvec3();
            for (most, (direction, offset)) in farthest.iter_mut().zip(in_model.iter().zip(offsets))
            {
                *most = most.max(direction.dot(position) + offset);
            }
        }
    }
    farthest
}
