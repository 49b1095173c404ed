//! The courtyard's materials. Each has one map at most, so that what shows is the light.

use glam::{Vec2, Vec3, vec2};
use twinpass_frame::{Material, Mesh, Slot, Wrap};

use crate::kit::finish::{map, picture, srgb};
use crate::kit::noise::{cell, fractal, hash, noise, ramp};
use crate::kit::{circle, plain, rgb};

/// The width that a picture of paving or of plaster covers.
const REPEAT_M: f32 = 4.0;

/// `mesh` with its flat faces' pictures laid by position, so that they carry on from face to face.
pub fn papered(mut mesh: Mesh) -> Mesh {
    for (&position, it) in mesh.positions.iter().zip(&mut mesh.attributes) {
        let (position, along) = (Vec3::from(position), Vec3::from_slice(&it.tangent));
        let place = vec2(position.dot(along), position.dot(along.cross(it.normal.into())));
        it.uv[0] = (place / REPEAT_M).into();
    }
    mesh
}

/// White, to be [`tinted`].
pub fn plaster() -> Material {
    let mut plaster = pictured(128, 0.9, |uv| {
        (Vec3::splat(0.8 + 0.12 * ramp(0.2, 0.7, fractal(uv * 7.0, 4))), 1.0)
    });
    // The noise doesn't repeat, but it meets its own reflection.
    plaster.maps.iter_mut().flatten().for_each(|map| map.sampler.wrap = [Wrap::Mirror; 2]);
    plaster
}

pub fn tinted(material: &Material, hex: u32) -> Material {
    Material { base_colour: rgb(hex).extend(1.0).into(), ..material.clone() }
}

/// Limestone squares, with a glazed diamond at every second corner.
pub fn paving() -> Material {
    pictured(512, 0.7, |uv| {
        let ((column, across), (row, down)) = (cell(uv.x * 8.0), cell(uv.y * 8.0));
        let inset = 0.5 - (vec2(across, down) - 0.5).abs().max_element();
        let corner = ((uv * 4.0).fract() - 0.5).abs().element_sum();
        let stone = rgb(0xc0aa8c).lerp(rgb(0xdccdb2), hash(column, row));
        let worn = stone * (0.88 + 0.24 * fractal(uv * 40.0 + 9.0 * hash(row, column), 2));
        let tile = worn.lerp(rgb(0x2c5c78), ramp(0.092, 0.082, corner));
        (rgb(0x8c7e6a).lerp(tile, ramp(0.008, 0.03, inset)), 1.0)
    })
}

/// Stripes of cream and saffron.
pub fn canvas() -> Material {
    let stripes = |uv: Vec2| ramp(-0.2, 0.2, circle(uv.x * 2.0).x);
    let canvas = pictured(32, 0.9, |uv| (rgb(0xf0e6d0).lerp(rgb(0xe89020), stripes(uv)), 1.0));
    Material { double_sided: true, ..canvas }
}

/// A whorl of leaves, cut out of its card.
pub fn leaves() -> Material {
    let whorl = pictured(64, 0.55, |uv| {
        let leaf = |number: u32| {
            let at = circle(number as f32 / 7.0).rotate(uv - 0.5);
            ((at - vec2(0.27, 0.0)) / vec2(0.22, 0.085)).length()
        };
        let nearest = (0..7).map(leaf).fold(f32::MAX, f32::min);
        (rgb(0x2f6a28).lerp(rgb(0x86ac3c), noise(uv * 5.0)), ramp(1.25, 0.75, nearest))
    });
    Material { alpha_cutoff: Some(0.5), double_sided: true, ..whorl }
}

/// `painter` gives the colour and the coverage at each point.
fn pictured(side: u32, roughness: f32, painter: impl Fn(Vec2) -> (Vec3, f32) + Sync) -> Material {
    let pixels = picture([side; 2], |uv| {
        let (colour, coverage) = painter(uv);
        srgb(colour, coverage)
    });
    let map = map([side; 2], &pixels, Slot::BaseColour);
    plain(0xffffff, 0.0, roughness).with_map(Slot::BaseColour, map)
}
