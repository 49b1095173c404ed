//! Palms, whose leaflets are cut from each frond by a mask.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec2, Vec3, vec3};
use twinpass_frame::{Material, Mesh, Slot};
use twinpass_scene::Object;

use super::quay::DECK_M;
use crate::kit::blocks::{Block, softened, strut};
use crate::kit::finish::{map, picture, srgb};
use crate::kit::mesh::joined;
use crate::kit::noise::{hash, ramp};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, plain, pose, rgb};

pub fn all() -> Vec<Object> {
    let parts = [(trunk(), plain(0xffffff, 0.0, 0.9)), (crown(), leaflets())];
    let parts = parts.map(|(mesh, material)| (Arc::new(mesh), Arc::new(material)));
    let palms = [
        (-4.0, -1.5, 10.0, 1.0),
        (-5.2, -9.0, 70.0, 1.15),
        (-4.2, -16.5, -50.0, 0.9),
        (-5.6, -26.0, 150.0, 1.05),
    ];
    let palm = |(x, z, yaw_deg, scale)| {
        let place = pose([x, DECK_M.into(), z], [yaw_deg, 0.0, 0.0])
            * DAffine3::from_scale(DVec3::splat(scale));
        parts.clone().map(|(mesh, material)| Object::new(mesh, material, place))
    };
    palms.into_iter().flat_map(palm).collect()
}

/// The point this far up the trunk.
fn spine(along: f32) -> Vec3 {
    vec3(1.1 * along * along, 6.0 * along, 0.0)
}

fn trunk() -> Mesh {
    let ring = |number: u8| {
        let [from, to] = [number, number + 1].map(|it| spine(f32::from(it) / 20.0));
        let radius_m = 0.15 - f32::from(number) * 0.003;
        let ring =
            softened(strut(from, to, [radius_m * 0.9, radius_m]), |at, _| (at - from).with_y(0.0));
        ring.coloured(rgb(0x8c7458).lerp(rgb(0x64503c), hash(number.into(), 9)))
    };
    joined((0..20).map(ring))
}

fn crown() -> Mesh {
    let frond = |number: i32| {
        let (rise, length_m) = (circle(0.2 - number as f32 * 0.011), 2.3 + hash(number, 4) * 0.7);
        let blade = |u: f32, v: f32| {
            let (out_m, aside) = (v * length_m, 2.0 * u - 1.0);
            let droop_m = 0.2 * out_m * out_m + 0.22 * aside.abs();
            vec3(0.5 * aside, rise.y * out_m - droop_m, rise.x * out_m)
        };
        Sheet::from_fn([2, 6], blade).mesh().turned(number as f32 * 0.382)
    };
    joined((0..20).map(frond)).at(spine(1.0).into())
}

fn leaflets() -> Material {
    const SIZE: [u32; 2] = [64, 256];
    let pixels = picture(SIZE, |Vec2 { x: u, y: v }| {
        let (aside, width) = ((2.0 * u - 1.0).abs(), ramp(0.02, 0.3, v) * ramp(1.15, 0.6, v));
        let from_vein = (((v - 0.07 * aside) * 20.0).rem_euclid(1.0) - 0.5).abs();
        let leaflet =
            ramp(-0.08, 0.08, 0.46 * (1.0 - aside * aside / (width * width + 1e-3)) - from_vein);
        srgb(rgb(0x487828).lerp(rgb(0x98ac38), aside * v), leaflet.max(ramp(0.08, 0.03, aside)))
    });
    let masked =
        Material { alpha_cutoff: Some(0.45), double_sided: true, ..plain(0xffffff, 0.0, 0.55) };
    masked.with_map(Slot::BaseColour, map(SIZE, &pixels, Slot::BaseColour))
}
