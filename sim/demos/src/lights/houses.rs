//! The house fronts, with their windows and neon signs, and the gates that close the street.

use glam::{DAffine3, DVec3, Quat, Vec3, dvec3, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::light::{Function, Light};

use super::props::{block, coloured, moved, shifted, tiled};
use super::{HALF_WIDTH_M, Market, Prop, at, bulb, glass, glowing, roadside, slides, surfaces};
use crate::kit::mesh::joined;
use crate::kit::noise::hash;
use crate::kit::sheet::Sheet;
use crate::kit::{plain, pose, rgb, solids};

const WIDTH_M: f32 = 4.5;
const STOREY_M: f32 = 2.7;
const GATE_Z_M: f64 = -21.0;
const NEON: [u32; 5] = [0xff3c9c, 0x30e0ff, 0xffa030, 0xa060ff, 0x50ff9c];

/// Sixteen houses with four lights each, and two gates, the far one with eight.
pub fn build(market: &mut Market) {
    let (bricks, window) = (surfaces::bricks(), surfaces::window());
    let front = |(storeys, hex): (u8, u32)| {
        let height_m = f32::from(storeys) * STOREY_M + 0.6;
        let wall = shifted(tiled([WIDTH_M, height_m], 1.6), [0.0, height_m / 2.0, 0.0]);
        [
            Prop::new(coloured(wall, hex), bricks.clone()),
            Prop::new(timbers(storeys), plain(0xffffff, 0.0, 0.5)),
        ]
    };
    let kinds = [(2, 0xc08878), (3, 0x98a0b0), (2, 0xc8b898), (3, 0xb07868)];
    let fronts = kinds.map(front);
    let windows =
        [(0xffb060, 1.3), (0xffd8a0, 0.7), (0x70b8e0, 0.35), (0x304060, 0.1)].map(|(hex, glow)| {
            Prop::new(solids::panel([1.1, 1.3], [1, 1]), glowing(&window, rgb(hex) * glow))
        });
    let railing = Prop::new(tiled([3.5, 0.7], 0.7), surfaces::railing());
    let signs = [0, 1, 2, 3, 4].map(|number| {
        let (colour, faces) = (rgb(NEON[number]), [0.0f32, 180.0].map(f32::to_radians));
        let face = |yaw| {
            moved(
                shifted(solids::panel([0.75, 1.85], [1, 1]), [0.0, 0.0, 0.04]),
                Quat::from_rotation_y(yaw),
                Vec3::ZERO,
            )
        };
        let tubes = glowing(&surfaces::sign([1, 3], number as i32), (colour + 0.03) * 6.0);
        [Prop::new(joined(faces.map(face)), tubes), glass::halo(1.7, colour * 0.3)]
    });

    for (number, (row, side)) in (0..).zip((0..8).flat_map(|row| [(row, -1.0), (row, 1.0)])) {
        let place = roadside(side, 0.0, GATE_Z_M + f64::from(WIDTH_M) * (f64::from(row) + 0.5));
        let kind = (row + 3 * (number % 2)) as usize % kinds.len();
        fronts[kind].iter().for_each(|prop| market.place(prop, place));
        for (storey, x) in (0..kinds[kind].0).flat_map(|it| [(it, -1.0), (it, 1.0)]) {
            let luck = hash(number, i32::from(storey) * 3 + x as i32);
            let middle = [x * 1.05, f64::from(f32::from(storey) * STOREY_M) + 1.7, 0.02];
            market.place(&windows[(luck * 4.0) as usize], place * at(middle));
        }
        market.place(&railing, place * at([0.0, 3.3, 0.55]));

        let neon = (number as usize * 2 + row as usize / 3) % NEON.len();
        let height_m = 3.9 + 1.3 * f64::from(hash(number, 40));
        let hung = place * pose([0.0, height_m, 1.05], [90.0, 0.0, 0.0]);
        signs[neon].iter().for_each(|prop| market.place(prop, hung));
        for way in [-1.0, 1.0] {
            market.light(bulb([0.0, -0.2, way * 0.6], NEON[neon], 4.5, 6.0), hung);
            let washer = bulb([way * 1.9, 3.1, 0.4], NEON[(neon + 1) % NEON.len()], 9.0, 5.0);
            market.light(washer.aimed(dvec3(way * 1.9, 6.0, 0.0), [8.0, 28.0]), place);
        }
    }
    gates(market, &bricks);
}

/// Posts, beams, a balcony and eaves.
fn timbers(storeys: u8) -> Mesh {
    let top_m = f32::from(storeys) * STOREY_M + 0.6;
    let posts = [-1.0, 1.0].map(|x| {
        block([x * (WIDTH_M / 2.0 - 0.1), top_m / 2.0, 0.05], [0.19, top_m, 0.2], 0x5a3426)
    });
    let beams = (1..=storeys).map(|it| {
        block([0.0, f32::from(it) * STOREY_M + 0.15, 0.04], [WIDTH_M - 0.3, 0.2, 0.14], 0x5a3426)
    });
    let balcony = block([0.0, 2.9, 0.3], [3.6, 0.12, 0.58], 0x6a4430);
    joined(
        posts
            .into_iter()
            .chain(beams)
            .chain([balcony, shifted(roof(WIDTH_M + 0.2, 1.7), [0.0, top_m, -0.8])]),
    )
}

/// A tiled roof with its ridge along X, whose eaves sweep up at the corners. It has an underside.
fn roof(width_m: f32, reach_m: f32) -> Mesh {
    let skin = |way: f32, lift_m: f32| {
        Sheet::from_fn([48, 8], |u, v| {
            let (x, z) = (2.0 * u - 1.0, (2.0 * v - 1.0) * way);
            let (slope, rib) = (1.0 - z.abs(), (u * 48.0).round() % 2.0);
            let sweep = 0.3 * (x * x) * (x * x) * z.abs();
            vec3(
                x * width_m / 2.0,
                reach_m * 0.55 * slope * slope + sweep + lift_m * (0.5 + rib),
                z * reach_m,
            )
        })
        .mesh()
    };
    joined([coloured(skin(1.0, 0.05), 0x485868), coloured(skin(-1.0, 0.0), 0x8a5a40)])
}

fn gates(market: &mut Market, bricks: &Material) {
    let place = at([0.0, 0.0, GATE_Z_M]);
    let wall = coloured(tiled([2.0 * HALF_WIDTH_M as f32, 5.4], 1.6), 0xd8d0c8);
    let frame = joined([
        block([-2.6, 2.9, 1.2], [0.5, 5.8, 0.5], 0xc02818),
        block([2.6, 2.9, 1.2], [0.5, 5.8, 0.5], 0xc02818),
        block([0.0, 4.3, 1.2], [7.0, 0.35, 0.4], 0xc02818),
        block([0.0, 5.7, 1.2], [7.6, 0.4, 0.6], 0xc02818),
        block([0.0, 7.0, 0.6], [4.4, 1.6, 1.2], 0xb03020),
        shifted(roof(9.6, 1.9), [0.0, 5.8, 0.8]),
        shifted(roof(6.6, 1.7), [0.0, 7.7, 0.6]),
    ]);
    let tubes = glowing(&surfaces::sign([4, 1], 9), rgb(0x50e8ff) * 7.0);
    let parts = [
        (Prop::new(wall, bricks.clone()), [0.0, 2.7, 0.0]),
        (Prop::new(frame, plain(0xffffff, 0.0, 0.4)), [0.0; 3]),
        (Prop::new(solids::panel([3.5, 1.1], [1, 1]), tubes), [0.0, 5.0, 1.55]),
        (glass::halo(3.2, rgb(0x30c0ff) * 0.25), [0.0, 5.0, 1.85]),
    ];
    for end in [place, pose([0.0, 0.0, 13.9], [180.0, 0.0, 0.0])] {
        parts.iter().for_each(|(prop, offset_m)| market.place(prop, end * at(*offset_m)));
    }

    let rose = Function { turns_per_s: 0.05, ..Function::still(slides::ROSE) };
    let projector =
        bulb([0.0, 3.0, 7.0], 0xffffff, 420.0, 12.0).aimed(DVec3::Y * 2.1, [15.0, 16.5]);
    market.light(Light { function: Some(rose), ..projector }, place);
    market.light(bulb([0.0, 4.6, 2.6], 0x50e8ff, 14.0, 8.0), place);
    for place in [place, place * DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0))] {
        market.light(
            bulb([2.6, 0.3, 2.4], 0xffc080, 40.0, 8.0).aimed(dvec3(2.6, 4.0, 1.3), [8.0, 24.0]),
            place,
        );
        market.light(bulb([1.6, 6.9, 2.6], 0xffb060, 7.0, 4.0), place);
        market.light(bulb([4.0, 0.5, 0.7], 0xa060ff, 6.0, 5.0), place);
    }
}
