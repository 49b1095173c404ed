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

#[cfg(test)]
mod tests {
    use glam::{DAffine3, Mat3, Mat4, Vec3, Vec4};

    use super::*;

    const SIZE: [u32; 2] = [200, 100];

    /// One object at each of `places`, seen from an oblique camera.
    fn scene(places: &[DAffine3]) -> Scene {
        let object = |&place| Object::new(Default::default(), Default::default(), place);
        let camera = Camera::looking_at(DVec3::new(3.1, 2.2, -5.3), DVec3::ZERO, 90.0);
        let objects = places.iter().map(object).collect();
        Scene { objects, cameras: vec![camera], daylight: Daylight::default() }
    }

    fn frame(scene: &Scene) -> Frame {
        scene.frame(&scene.cameras[0], SIZE)
    }

    fn matrix(columns: [[f32; 4]; 3]) -> Mat3 {
        Mat3::from_cols_array_2d(&columns.map(|column| Vec4::from(column).truncate().into()))
    }

    #[test]
    fn the_field_of_view_spans_the_shorter_side_and_depth_is_reversed() {
        let camera = Camera::looking_at(DVec3::ZERO, DVec3::NEG_Z * 100.0, 90.0);
        for (size, expected) in [([200, 100], [0.5, 1.0, 0.25]), ([100, 200], [1.0, 0.5, 0.25])] {
            let view = Scene::default().frame(&camera, size).view;
            let clip_from_world = Mat4::from_cols_array_2d(&view.clip_from_world);
            let seen = clip_from_world.project_point3(Vec3::new(4.0, 4.0, -4.0));
            assert!(seen.abs_diff_eq(expected.into(), 1e-6), "{seen}");
        }
    }

    #[test]
    fn a_pixels_ray_projects_back_to_that_pixel() {
        let view = frame(&scene(&[])).view;
        let ray = matrix(view.ray_from_pixel) * Vec3::new(150.0, 10.0, 1.0);
        let seen = Mat4::from_cols_array_2d(&view.clip_from_world).project_point3(ray);
        assert!(seen.truncate().abs_diff_eq([0.5, 0.8].into(), 1e-5), "{seen}");
    }

    #[test]
    fn moving_the_whole_scene_changes_no_bit() {
        let here = scene(&[DAffine3::from_translation(DVec3::new(0.1, -0.7, 1.0 / 3.0))]);
        let there = frame(&here.translated(DVec3::new(1e6 + 0.1, -4e6, 0.3)));
        assert_eq!(frame(&here).view, there.view);
        assert_eq!(frame(&here).draws[0].object, there.draws[0].object);
    }

    #[test]
    fn normals_stay_outward_under_any_scale() {
        let cases = [
            ([2.0, 1.0, 1.0], [1.0, 2.0, 0.0], false),
            ([-2.0, 1.0, 1.0], [-1.0, 2.0, 0.0], true),
            ([-1e-15, -1e-15, 1e-15], [-1.0, -1.0, 0.0], false),
            ([1.0, 0.0, 1.0], [0.0, 1.0, 0.0], false),
        ];
        let draws = frame(&scene(&cases.map(|case| DAffine3::from_scale(case.0.into())))).draws;
        for ((draw, (scale, expected, mirrored)), id) in draws.iter().zip(cases).zip(1..) {
            let normal = matrix(draw.object.world_from_normal) * Vec3::new(1.0, 1.0, 0.0);
            let expected = Vec3::from(expected).normalize();
            assert!(normal.normalize().abs_diff_eq(expected, 1e-6), "{scale:?} gave {normal}");
            assert_eq!((draw.mirrored, draw.object.handedness < 0.0), (mirrored, mirrored));
            assert_eq!(draw.object.id, id);
        }
    }
}
