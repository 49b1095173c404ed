//! Turns a scene and a camera into a frame: the one step from `f64` world space to `f32`.

use glam::{DMat3, DMat4, DVec3, DVec4};
use twinpass_frame::uniforms::{self, View};
use twinpass_frame::{Draw, Frame};

use crate::{Camera, Daylight, Object, Scene};

/// Positions are planned on a grid of 2⁻³⁰ m, about a nanometre. On it, sums and differences of
/// up to 8,000 km are exact, so moving a whole scene changes no bit of its frames.
const GRID_STEPS_PER_M: f64 = (1u32 << 30) as f64;

fn on_grid(position: DVec3) -> DVec3 {
    (position * GRID_STEPS_PER_M).round() / GRID_STEPS_PER_M
}

impl Scene {
    /// What `camera` sees, at `size` pixels.
    pub fn frame(&self, camera: &Camera, size: [u32; 2]) -> Frame {
        let eye = on_grid(camera.position);
        Frame {
            size,
            view: view(camera, &self.daylight, size),
            draws: self.objects.iter().zip(1..).map(|(object, id)| draw(object, id, eye)).collect(),
        }
    }

    /// The scene with its objects and cameras all moved by `offset_m`.
    #[must_use]
    pub fn translated(&self, offset_m: DVec3) -> Self {
        let mut scene = self.clone();
        for position in scene.positions_mut() {
            *position = on_grid(*position) + on_grid(offset_m);
        }
        scene
    }

    /// The world position of every object and camera.
    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut DVec3> {
        let objects = self.objects.iter_mut().map(|it| &mut it.world_from_model.translation);
        objects.chain(self.cameras.iter_mut().map(|camera| &mut camera.position))
    }
}

fn view(camera: &Camera, daylight: &Daylight, [width, height]: [u32; 2]) -> View {
    let (width, height, forward) = (f64::from(width), f64::from(height), camera.forward);
    let right = forward.cross(DVec3::Y).normalize();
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
    let top_left = forward - across * (width / 2.0) - down * (height / 2.0);
    let padded = |[red, green, blue]: [f32; 3]| [red, green, blue, 0.0];
    View {
        clip_from_world: clip_from_world.as_mat4().to_cols_array_2d(),
        ray_from_pixel: columns(DMat3::from_cols(across, down, top_left)),
        sun_direction: padded(daylight.sun_direction.normalize().as_vec3().to_array()),
        sun_colour: padded(daylight.sun_colour),
        zenith_colour: padded(daylight.zenith_colour),
        horizon_colour: padded(daylight.horizon_colour),
        ground_colour: daylight.ground_colour,
        exposure: daylight.exposure,
    }
}

fn draw(object: &Object, id: u32, eye: DVec3) -> Draw {
    let mut world_from_model = object.world_from_model;
    world_from_model.translation = on_grid(world_from_model.translation) - eye;
    let mirrored = world_from_model.matrix3.determinant() < 0.0;
    let handedness = if mirrored { -1.0 } else { 1.0 };

    // The cofactors are the inverse transpose times the determinant, and exist for a flat matrix.
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = world_from_model.matrix3;
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let largest = cofactors.abs().to_cols_array().into_iter().fold(f64::MIN_POSITIVE, f64::max);
    Draw {
        mesh: object.mesh.clone(),
        material: object.material.clone(),
        object: uniforms::Object {
            world_from_model: DMat4::from(world_from_model).as_mat4().to_cols_array_2d(),
            world_from_normal: columns(cofactors * (handedness / largest)),
            id,
            handedness: handedness as f32,
            padding: [0; 2],
        },
        mirrored,
    }
}

fn columns(matrix: DMat3) -> [[f32; 4]; 3] {
    matrix.as_mat3().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0])
}
