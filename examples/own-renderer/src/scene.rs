//! A paved courtyard with some columns and glazed balls, and the cameras that look at it.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat3, Vec2, Vec3, vec2, vec3};

use crate::{Camera, SHADOW_SIZE, SIZE};

/// The width and height of the paving's first mip level.
pub const PAVING_SIDE: u32 = 64;
/// How the paving is filtered.
pub const PAVING_SAMPLER: wgpu::SamplerDescriptor = wgpu::SamplerDescriptor {
    label: None,
    address_mode_u: wgpu::AddressMode::Repeat,
    address_mode_v: wgpu::AddressMode::Repeat,
    address_mode_w: wgpu::AddressMode::Repeat,
    mag_filter: wgpu::FilterMode::Linear,
    min_filter: wgpu::FilterMode::Linear,
    mipmap_filter: wgpu::MipmapFilterMode::Linear,
    lod_min_clamp: 0.0,
    lod_max_clamp: 32.0,
    compare: None,
    anisotropy_clamp: 1,
    border_color: None,
};

/// Half the width of the ground that the shadow map covers, in metres.
const SHADOW_REACH_M: f32 = 8.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// Linear red, green and blue, and then how much of the paving shows.
    pub colour: [f32; 4],
}

pub struct Scene {
    /// Three for each triangle.
    pub vertices: Vec<Vertex>,
    pub objects: Vec<Range<u32>>,
    /// Each mip level, as RGBA.
    pub paving: Vec<Vec<u8>>,
}

impl Scene {
    pub fn courtyard() -> Self {
        let mut scene = Self { vertices: Vec::new(), objects: Vec::new(), paving: paving() };
        let floor = [(0.0, -0.3), (5.4, -0.3), (5.4, -0.15), (5.0, -0.15), (5.0, 0.0), (0.0, 0.0)];
        scene.turn(Vec3::ZERO, &floor.map(Vec2::from), false, [0.72, 0.58, 0.42, 1.0]);

        let column = [
            (0.42, 0.0),
            (0.42, 0.2),
            (0.28, 0.3),
            (0.23, 2.3),
            (0.4, 2.45),
            (0.4, 2.6),
            (0.0, 2.6),
        ];
        for place in 0..7 {
            let at = Mat3::from_rotation_y(0.6 + place as f32 * 0.52) * Vec3::X * 4.1;
            scene.turn(at, &column.map(Vec2::from), false, [0.85, 0.8, 0.72, 0.0]);
        }
        let balls = [
            (vec3(0.0, 0.0, 0.0), 1.0, [0.7, 0.16, 0.06, 0.0]),
            (vec3(-2.0, 0.0, 1.2), 0.6, [0.04, 0.28, 0.45, 0.0]),
            (vec3(1.9, 0.0, 1.5), 0.5, [0.85, 0.55, 0.08, 0.0]),
        ];
        for (at, radius, colour) in balls {
            let point = |step| Vec2::from_angle(PI * (step as f32 / 16.0 - 0.5)) + Vec2::Y;
            let profile = (0..=16).map(|step| point(step).max(Vec2::ZERO) * radius);
            scene.turn(at, &Vec::from_iter(profile), true, colour);
        }
        scene
    }

    /// Adds the shape that a profile of radii and heights, from the bottom up, turns on a lathe.
    fn turn(&mut self, at: Vec3, profile: &[Vec2], is_smooth: bool, colour: [f32; 4]) {
        const SIDES: u32 = 32;
        let start = self.vertices.len() as u32;
        for (edge, side) in (1..profile.len()).flat_map(|it| (0..SIDES).map(move |side| (it, side)))
        {
            for (up, across) in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)] {
                let point = edge - 1 + up;
                let (below, above) = if is_smooth {
                    (point.saturating_sub(1), (point + 1).min(profile.len() - 1))
                } else {
                    (edge - 1, edge)
                };
                let outward = -(profile[above] - profile[below]).perp().normalize();
                let turn =
                    Mat3::from_rotation_y(TAU * ((side + across) % SIDES) as f32 / SIDES as f32);
                let position = (at + turn * profile[point].extend(0.0)).into();
                self.vertices.push(Vertex {
                    position,
                    normal: (turn * outward.extend(0.0)).into(),
                    colour,
                });
            }
        }
        self.objects.push(start..self.vertices.len() as u32);
    }
}

/// A camera at `eye`, which looks the same way from anywhere. The shadow map follows it, by whole
/// texels if it `snaps`.
pub fn camera(eye: Vec3, snaps: bool) -> Camera {
    let (ahead, to_sun) = (vec3(-1.5, -2.4, -7.5), vec3(-0.62, 0.6, 0.5).normalize());
    let aspect = SIZE[0] as f32 / SIZE[1] as f32;
    let clip_from_world =
        perspective(0.7, aspect, 0.5, 40.0) * look_at_mat4(eye, eye + ahead, Vec3::Y);

    let sun_from_world = look_at_mat4(to_sun * 12.0, Vec3::ZERO, Vec3::Y);
    let texel_m = 2.0 * SHADOW_REACH_M / SHADOW_SIZE[0] as f32;
    let focus = sun_from_world.transform_point3(eye + ahead).truncate();
    let focus = if snaps { (focus / texel_m).round() * texel_m } else { focus };
    let [low, high] = [-1.0, 1.0].map(|it| focus + it * vec2(SHADOW_REACH_M, SHADOW_REACH_M));
    let shadow_from_world = orthographic(low.x, high.x, low.y, high.y, 2.0, 22.0) * sun_from_world;
    Camera {
        clip_from_world: clip_from_world.to_cols_array_2d(),
        shadow_from_world: shadow_from_world.to_cols_array_2d(),
        eye: eye.extend(1.0).into(),
        to_sun: to_sun.extend(0.0).into(),
    }
}

/// Four slabs of different greys, with mortar between them.
fn paving() -> Vec<Vec<u8>> {
    let grey = |x: u32, y: u32| match (x % 32).min(y % 32) {
        0..2 => 130,
        _ => [250, 205, 190, 235][(x / 32 + y / 32 * 2) as usize],
    };
    let level = |level| {
        let (side, step) = (PAVING_SIDE >> level, 1u32 << level);
        let mean = |x: u32, y: u32| {
            let texels =
                (0..step * step).map(|it| grey(x * step + it % step, y * step + it / step));
            (texels.sum::<u32>() / (step * step)) as u8
        };
        (0..side * side).flat_map(|it| [mean(it % side, it / side); 4]).collect()
    };
    (0..=PAVING_SIDE.ilog2()).map(level).collect()
}
