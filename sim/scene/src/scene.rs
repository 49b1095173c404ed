//! What a scene holds. World space is right-handed with +Y up, in metres and in `f64`.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use twinpass_frame::{Material, Mesh};

/// Objects under a sky, and the cameras that they are verified from.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Drawn in this order. An object's id in the G-buffer is its index plus one.
    pub objects: Vec<Object>,
    /// One for each view.
    pub cameras: Vec<Camera>,
    /// The sun and the sky.
    pub daylight: Daylight,
}

/// One mesh, placed and painted.
#[derive(Clone, Debug)]
pub struct Object {
    /// The triangles.
    pub mesh: Arc<Mesh>,
    /// The paint.
    pub material: Arc<Material>,
    /// The place. A negative determinant mirrors the mesh, and its front faces stay in front.
    pub world_from_model: DAffine3,
    /// A promise that the shape can't be seen through from any side, as a convex one can't and
    /// a torus can. The `holes` check holds it to that.
    pub solid: bool,
}

impl Object {
    /// An object that makes no promise to be [`solid`](Self::solid).
    pub fn new(mesh: Arc<Mesh>, material: Arc<Material>, world_from_model: DAffine3) -> Self {
        Self { mesh, material, world_from_model, solid: false }
    }
}

/// A perspective camera with no far plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub position: DVec3,
    /// Where it looks, of unit length and not straight up or down. It doesn't roll.
    pub forward: DVec3,
    /// The angle across the picture's shorter side.
    pub field_of_view_rad: f64,
    /// The distance to the near plane.
    pub near_m: f64,
}

impl Camera {
    /// A camera at `position` that looks at `target`, with its near plane a hundredth of the way.
    pub fn looking_at(position: DVec3, target: DVec3, field_of_view_deg: f64) -> Self {
        Self {
            position,
            forward: (target - position).normalize(),
            field_of_view_rad: field_of_view_deg.to_radians(),
            near_m: position.distance(target) / 100.0,
        }
    }
}

/// A sun, and a sky that fades from its horizon to its zenith and to the ground. All linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// Towards the sun, of any length.
    pub sun_direction: DVec3,
    /// The irradiance on a surface that faces the sun.
    pub sun_colour: [f32; 3],
    /// The sky's radiance straight up.
    pub zenith_colour: [f32; 3],
    /// The sky's radiance at the horizon.
    pub horizon_colour: [f32; 3],
    /// The radiance from straight down.
    pub ground_colour: [f32; 3],
    /// Scales radiance before the tone map.
    pub exposure: f32,
}

impl Default for Daylight {
    /// A clear afternoon.
    fn default() -> Self {
        Self {
            sun_direction: DVec3::new(-0.45, 0.7, 0.55),
            sun_colour: [3.4, 3.15, 2.8],
            zenith_colour: [0.16, 0.3, 0.62],
            horizon_colour: [0.62, 0.68, 0.76],
            ground_colour: [0.13, 0.12, 0.11],
            exposure: 0.7,
        }
    }
}
