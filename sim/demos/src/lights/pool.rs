//! The pool in the middle of the street: floats of glass on lit water, and projectors overhead.

use glam::{DAffine3, DVec3, Vec3, dvec3};
use twinpass_frame::{Material, Slot};
use twinpass_scene::light::{Function, Light};

use super::glass::{beam, glass, halo};
use super::props::{coloured, turned};
use super::{Market, Prop, at, bulb, slides, surfaces};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, plain, pose, rgb, solids};

const RADIUS_M: f32 = 1.3;
const WATER_M: f64 = 0.3;

/// Fourteen lights, eight of which project slides.
pub fn build(market: &mut Market) {
    let place = at([-0.2, 0.0, -1.0]);
    let rim =
        [[0.0, 0.0], [0.0, 0.38], [0.03, 0.42], [0.2, 0.42], [0.24, 0.38], [0.2, 0.3], [0.26, 0.0]];
    let rim = turned(&rim.map(|[out_m, y]| [RADIUS_M + out_m, y]), 40);
    market.place(&Prop::new(coloured(rim, 0x8a8890), plain(0xffffff, 0.0, 0.3)), place);
    let disc = |tile_m: f32| {
        let mut mesh =
            Sheet::from_fn([40, 1], |u, v| (circle(u) * v * (RADIUS_M + 0.01)).extend(0.0)).mesh();
        for (&[x, y, _], attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
            (attributes.uv[0], attributes.tangent) =
                ([x / tile_m, -y / tile_m], [1.0, 0.0, 0.0, 1.0]);
        }
        mesh
    };
    let level = |height_m: f64| place * pose([0.0, height_m, 0.0], [0.0, -90.0, 0.0]);
    market.place(&Prop::new(disc(0.6), surfaces::mosaic()), level(0.03));
    let mut water = Material { roughness: 0.14, toksvig: true, ..glass(0x3898b0, 0.35) };
    water.maps[Slot::Normal as usize] = surfaces::swell().map(Slot::Normal).cloned();
    market.place(&Prop::new(disc(1.5), water), level(WATER_M));
    let caustics = bulb([0.0, 3.4, 0.0], 0x90f0ff, 50.0, 6.0).aimed(DVec3::ZERO, [18.0, 22.0]);
    market.light(
        Light { function: Some(Function { repeats: 1.6, ..slides::RIPPLES }), ..caustics },
        place,
    );

    floats(market, place);
    projectors(market, place);
}

/// Six globes round a seventh on a stem, each with a lamp in it.
fn floats(market: &mut Market, pool: DAffine3) {
    let mut float = |hex: u32, radius_m: f32, place: DAffine3| {
        let core = Material { emission: ((rgb(hex) + 0.1) * 6.0).into(), ..plain(0, 0.0, 1.0) };
        market.place(&Prop::new(solids::sphere(radius_m * 0.22, 6), core), place);
        market.place(&halo(radius_m * 1.5, rgb(hex) * 1.3), place);
        market.place(&Prop::new(solids::sphere(radius_m, 14), glass(hex, 0.4)), place);
    };
    let colours = [0xff5098, 0x50d8ff, 0xffb040, 0xa078ff, 0x58f0a0, 0xff7048];
    let places = [0u8, 1, 2, 3, 4, 5].map(|number| {
        let round = (circle(f32::from(number) / 6.0 + 0.03) * 0.85).as_dvec2();
        pool * at([round.x, WATER_M + 0.2 + 0.06 * f64::from(number % 2), round.y])
    });
    for (number, (hex, place)) in (0u8..).zip(colours.into_iter().zip(places)) {
        float(hex, 0.23 + 0.06 * f32::from(number % 2), place);
    }
    let top = pool * at([0.0, 1.4, 0.0]);
    float(0x90d0ff, 0.42, top);
    for (hex, place) in colours.into_iter().zip(places) {
        market.light(bulb([0.0; 3], hex, 0.7, 2.6), place);
    }
    let stem = [[0.0, 1.0], [0.2, 1.02], [0.06, 0.88], [0.045, 0.6], [0.1, 0.4], [0.2, 0.03]];
    market.place(&Prop::new(turned(&stem, 16), plain(0xe0b060, 1.0, 0.35)), pool);
    let stars = Function { repeats: 4.0, turns_per_s: 0.03, ..Function::still(slides::STARS) };
    let sparkle = Light { forward: DVec3::Y, up: DVec3::Z, ..bulb([0.0; 3], 0xffffff, 22.0, 5.0) };
    market.light(Light { function: Some(stars), ..sparkle }, top);
}

/// Six spots that throw turning patterns on the street, through the haze.
fn projectors(market: &mut Market, pool: DAffine3) {
    let shaft = beam(5.0, 0.85, Vec3::new(0.1, 0.13, 0.22));
    for (number, z_m) in [5.6, 3.4, -4.0, -7.5, -11.0, -14.5].into_iter().enumerate() {
        let side = [1.0, -1.0][number % 2];
        let (from, to) = (dvec3(side * 2.6, 5.2, z_m - 1.0), dvec3(0.2 + side * 0.9, 0.0, z_m));
        let function = match number % 3 {
            1 => Function {
                repeats: 1.5,
                scroll_per_s: [0.1, 0.0],
                ..Function::still(slides::STARS)
            },
            _ => Function { turns_per_s: 0.08 * side, ..Function::still(slides::ROSE) },
        };
        let spot = bulb(from.into(), 0xffffff, 650.0, 8.0).aimed(to, [9.0, 10.0]);
        market.light(Light { function: Some(function), ..spot }, pool);
        let [right, up, forward] = spot.axes();
        market.place(&shaft, pool * DAffine3::from_cols(right, up, -forward, from));
    }
}
