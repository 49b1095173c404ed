//! Where the sun's frustum, a square prism with no ends yet, meets the world's bounds.

use glam::{DMat3, DVec2, DVec3};

use crate::Bounds;

/// Each face of a box, as its corners in order round it.
const FACES: [[usize; 4]; 6] =
    [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];

/// The least and greatest height of any point of `world` that is within `half_width_m` of `middle`
/// along both of the map's axes, if there is such a point.
pub(super) fn heights_m(
    sun_from_world: DMat3,
    middle: DVec2,
    half_width_m: f64,
    world: Bounds,
) -> Option<[f64; 2]> {
    // The prism has no corners, so each corner of the intersection lies on a face of the box.
    let corners = world.corners().map(|corner| sun_from_world * corner - middle.extend(0.0));
    let sides = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y];
    let within = Bounds::of(FACES.into_iter().flat_map(|face| {
        let polygon = face.map(|corner| corners[corner]).to_vec();
        sides.into_iter().fold(polygon, |it, side| clipped(&it, |at| half_width_m - side.dot(at)))
    }));
    (!within.is_empty()).then_some([within.low.z, within.high.z])
}

/// The part of a convex polygon where the affine function `inside` isn't negative.
fn clipped(polygon: &[DVec3], inside: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (before, after) = (inside(from), inside(to));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before >= 0.0) != (after >= 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}
