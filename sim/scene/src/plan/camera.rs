//! A camera's projection, and what lies inside one.

use bytemuck::Zeroable;
use glam::{DMat3, DMat4, DVec3, DVec4};
use twinpass_frame::Area;
use twinpass_frame::uniforms::View;

use crate::{Bounds, Camera, Daylight};

/// A box is kept if it comes this near a plane, as a share of its distance from the origin. That
/// is a hundred times what `f32` can move a vertex.
const MARGIN: f64 = 1e-5;

/// A camera in a pane. Positions are relative to it.
pub(super) struct Lens {
    pub clip_from_world: DMat4,
    pub ray_from_pixel: DMat3,
    near_m: f64,
    /// How many pixels a metre spans at a metre's distance.
    pub focal_px: f64,
}

impl Lens {
    pub fn new(camera: &Camera, area: Area) -> Self {
        let ([width, height], [left, top]) = (area.size.map(f64::from), area.origin.map(f64::from));
        let (forward, right) = (camera.forward, camera.forward.cross(DVec3::Y).normalize());
        let up = right.cross(forward);
        let focal_px = width.min(height) / 2.0 / libm::tan(camera.field_of_view_rad / 2.0);

        let clip_from_world = DMat4::from_cols(
            (right * (2.0 * focal_px / width)).extend(0.0),
            (up * (2.0 * focal_px / height)).extend(0.0),
            DVec4::W * camera.near_m,
            forward.extend(0.0),
        )
        .transpose();
        let (across, down) = (right / focal_px, -up / focal_px);
        let top_left = forward - across * (left + width / 2.0) - down * (top + height / 2.0);
        let ray_from_pixel = DMat3::from_cols(across, down, top_left);
        Self { clip_from_world, ray_from_pixel, near_m: camera.near_m, focal_px }
    }

    /// Its view under `daylight`, with no lights and no shadows.
    pub fn view(&self, daylight: &Daylight) -> View {
        let padded = |[red, green, blue]: [f32; 3]| [red, green, blue, 0.0];
        View {
            ray_from_pixel: columns(self.ray_from_pixel),
            sun_direction: padded(daylight.sun_direction.normalize().as_vec3().to_array()),
            sun_colour: padded(daylight.sun_colour),
            zenith_colour: padded(daylight.zenith_colour),
            horizon_colour: padded(daylight.horizon_colour),
            ground_colour: daylight.ground_colour,
            exposure: daylight.exposure,
            near_m: self.near_m as f32,
            ..projection(self.clip_from_world)
        }
    }
}

/// A view that only projects.
pub(super) fn projection(clip_from_world: DMat4) -> View {
    View { clip_from_world: clip_from_world.as_mat4().to_cols_array_2d(), ..View::zeroed() }
}

/// A `mat3x3f`.
pub(super) fn columns(matrix: DMat3) -> [[f32; 4]; 3] {
    matrix.as_mat3().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0])
}

/// The part of space that a projection keeps.
pub(super) struct Frustum {
    /// Where its positions are measured from.
    origin: DVec3,
    /// Each is positive inside (Gribb and Hartmann 2001).
    planes: [DVec4; 6],
}

impl Frustum {
    pub fn new(clip_from_world: DMat4, origin: DVec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self { origin, planes: [w - x, w + x, w - y, w + y, z, w - z] }
    }

    /// False only if all of `bounds` is outside.
    pub fn may_hold(&self, bounds: Bounds) -> bool {
        let (centre, half_size) = (bounds.centre() - self.origin, bounds.half_size());
        let reach = half_size + (centre.abs() + half_size).max_element() * MARGIN;
        let is_inside = |plane: &DVec4| {
            plane.dot(centre.extend(1.0)) + plane.truncate().abs().dot(reach) >= 0.0
        };
        self.planes.iter().all(is_inside)
    }
}
