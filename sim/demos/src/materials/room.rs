//! The showroom's floor and wall. Each has tiles on its first set of texture coordinates, and the
//! shadows that fall on it on its second.

use glam::{DAffine3, Vec2, Vec3, vec2};
use twinpass_frame::{Map, Slot};
use twinpass_scene::{Daylight, Object};

use crate::kit::finish::{Finish, painted};
use crate::kit::marks::rectangle;
use crate::kit::mesh::world_triangles;
use crate::kit::noise::{cell, fractal, hash, ramp};
use crate::kit::shade::{Sky, Sunlight};
use crate::kit::{object, pose, rgb, solids};

/// Where the wall stands.
pub const WALL_Z_M: f64 = -3.8;
const WIDTH_M: f32 = 28.0;

/// The room, shadowed by its `contents`.
pub fn around(contents: &[Object], daylight: &Daylight) -> [Object; 2] {
    let casters = world_triangles(contents);
    let light =
        Light { sun: Sunlight::new(&casters, daylight, 0.05), sky: Sky::new(&casters, 0.07) };
    let marble = |at: Vec2, luck: f32| {
        let vein = ramp(0.05, 0.0, (fractal(at * 0.9 + 40.0 * luck, 3) - 0.5).abs());
        rgb(0xa09a92) * (0.85 + 0.15 * luck) * (1.0 - 0.14 * vein)
    };
    let slate = |_, luck: f32| rgb(0x2c4050) * (0.8 + 0.4 * luck);
    [
        light.tiled(
            10.0,
            vec2(1.0, 1.0),
            pose([0.0, 0.0, WALL_Z_M + 5.0], [0.0, -90.0, 0.0]),
            marble,
        ),
        light.tiled(5.0, vec2(1.5, 0.5), pose([0.0, 2.5, WALL_Z_M], [0.0; 3]), slate),
    ]
}

struct Light {
    sun: Sunlight,
    sky: Sky,
}

impl Light {
    /// A panel of tiles, coloured by `stone` from a place on it and a number for that tile.
    fn tiled(
        &self,
        height_m: f32,
        tile_m: Vec2,
        place: DAffine3,
        stone: impl Fn(Vec2, f32) -> Vec3 + Sync,
    ) -> Object {
        let (size_m, world_from_model) = (vec2(WIDTH_M, height_m), place.as_affine3a());
        let normal = world_from_model.transform_vector3(Vec3::Z);
        let whole = painted((size_m * 28.0).as_uvec2().into(), WIDTH_M, |uv| {
            let position = world_from_model
                .transform_point3(((uv - 0.5) * size_m * vec2(1.0, -1.0)).extend(0.0));
            let [column, row] = (uv * size_m / tile_m).to_array().map(|it| cell(it).0);
            // The floor and the wall hide much of the sky from each other where they meet.
            let corner_m = position.y + position.z - WALL_Z_M as f32;
            let openness =
                self.sky.openness(position, normal) * (0.5 + 0.5 * ramp(-0.5, 1.5, corner_m));
            let colour = stone(uv * size_m, hash(column, row)) * self.sun.tint(position, normal);
            Finish { openness, ..Finish::paint(colour * (0.5 + 0.5 * openness), 1.0) }
        });
        let mut material = painted((tile_m * 64.0).as_uvec2().into(), tile_m.x, |uv| {
            let from_middle = (uv - 0.5) * tile_m;
            let joint = ramp(-0.04, 0.0, rectangle(from_middle, (tile_m / 2.0).into()));
            Finish::paint(Vec3::ONE, 0.45 + 0.5 * joint).raised(-0.025 * joint)
        });

        for slot in [Slot::BaseColour, Slot::Occlusion] {
            material.maps[slot as usize] =
                whole.map(slot).map(|map| Map { uv_set: 1, ..map.clone() });
        }
        let mut mesh = solids::panel(size_m.into(), [4, 2]);
        for attributes in &mut mesh.attributes {
            attributes.uv[0] = (Vec2::from(attributes.uv[1]) * size_m / tile_m).into();
        }
        object(mesh, material, place)
    }
}
