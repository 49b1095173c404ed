//! Stalls under striped awnings, with their wares, and the potted palms between them.

use glam::{DAffine3, Quat, Vec3, dvec3, vec3};
use twinpass_frame::{Material, Mesh};

use super::glass::{glass, halo};
use super::props::{block, coloured, moved, shifted, turned};
use super::{Market, Prop, at, bulb, roadside, surfaces};
use crate::kit::mesh::joined;
use crate::kit::noise::hash;
use crate::kit::sheet::Sheet;
use crate::kit::{plain, pose, rgb, solids};

/// Fourteen stalls with four lights each, and a palm beside each.
pub fn build(market: &mut Market) {
    let painted = |mesh, roughness| Prop::new(mesh, plain(0xffffff, 0.0, roughness));
    let frame = painted(frame(), 0.55);
    let awnings =
        [0xc83028, 0x208888, 0xe09820].map(|hex| Prop::new(awning(), surfaces::awning(hex)));
    let fruits = [0xff8818, 0xd82820, 0x98c830, 0xf8d030].map(|hex| painted(fruit(hex), 0.35));
    let bottles =
        [0x40e890, 0xffb030, 0x50a0ff, 0xff5080].map(|hex| Prop::new(bottle(), glass(hex, 0.6)));
    let case =
        Prop::new(block([0.0, 0.22, 0.0], [0.95, 0.43, 0.6], 0xffffff), glass(0xb0e8f0, 0.2));
    let globe = Prop::new(
        solids::sphere(0.045, 4),
        Material { emission: [14.0, 9.0, 4.0], ..plain(0, 0.0, 1.0) },
    );
    let (glow, pot) = (halo(0.4, rgb(0xffc070) * 0.9), painted(pot(), 0.25));
    let palm = Prop::new(palm(), surfaces::frond());

    for (number, (row, side)) in (0..).zip((0..7).flat_map(|row| [(row, -1.0), (row, 1.0)])) {
        let z_m = 5.0 - 3.7 * f64::from(row) - 0.6 * side;
        let skew_deg = 10.0 * f64::from(hash(number, 1) - 0.5);
        let place = roadside(side, 1.5, z_m) * pose([0.0; 3], [skew_deg, 0.0, 0.0]);
        let pick = |salt: i32| (hash(number, salt) * 4.0) as usize;
        market.place(&frame, place);
        market.place(&awnings[number as usize % awnings.len()], place);

        let wares = place * at([0.0, 0.93, 0.3]) * DAffine3::from_scale(dvec3(side, 1.0, 1.0));
        for (salt, x) in [(2, -0.82), (3, -0.36), (4, 0.62)] {
            market.place(&fruits[pick(salt)], wares * at([x, 0.0, 0.0]));
        }
        market.place(&case, wares * at([0.58, 0.0, 0.0]));
        for slot in 0..7 {
            let x = 0.29 * f64::from(slot - 3);
            market.place(&bottles[pick(10 + slot)], place * at([x, 1.43, -0.55]));
        }
        for x in [-0.8, 0.0, 0.8] {
            let hung = place * at([x, 1.92, 0.6]);
            market.place(&globe, hung);
            market.place(&glow, at(hung.translation.into()));
            market.light(bulb([0.0; 3], 0xffcf90, 0.8, 3.6), hung);
        }
        let spill =
            bulb([0.0, 2.05, 1.25], [0xffd8a8, 0xa8e0ff][number as usize % 3 / 2], 9.0, 4.0);
        market.light(spill.aimed(dvec3(0.0, 0.0, 1.3), [20.0, 42.0]), place);

        let beside = roadside(side, 2.1, z_m + 1.85);
        market.place(&pot, beside);
        market.place(
            &palm,
            beside * pose([0.0, 0.45, 0.0], [360.0 * f64::from(hash(number, 5)), 0.0, 0.0]),
        );
    }
}

/// A counter of planks, four posts and a shelf.
fn frame() -> Mesh {
    let plank = |number: i32| {
        let hex = [0x9a6a44, 0x845636, 0xa87a50][number as usize % 3];
        block([0.22 * (number as f32 - 4.5), 0.44, 0.3], [0.205, 0.86, 0.7], hex)
    };
    let posts = [[-1.15, 0.72, 2.2], [1.15, 0.72, 2.2], [-1.15, -0.7, 2.65], [1.15, -0.7, 2.65]]
        .map(|[x, z, height]| block([x, height / 2.0, z], [0.07, height, 0.07], 0x5a3a28));
    let boards = [
        block([0.0, 0.9, 0.3], [2.36, 0.055, 0.9], 0xb88a5c),
        block([0.0, 1.41, -0.55], [2.26, 0.035, 0.26], 0xb88a5c),
        block([0.0, 1.3, -0.72], [2.22, 1.5, 0.02], 0x6a4838),
        block([0.0, 1.98, 0.6], [2.26, 0.025, 0.025], 0x302420),
    ];
    joined((0..10).map(plank).chain(posts).chain(boards))
}

/// Cloth that slopes to the street, sags between its poles, and hangs over the front.
fn awning() -> Mesh {
    let point = |u: f32, v: f32| {
        let (slope, hem) = ((v / 0.875).min(1.0), (v - 0.875).max(0.0));
        let y = 2.7 - 0.5 * slope - 0.4 * slope * (1.0 - slope) - 1.8 * hem;
        vec3((u - 0.5) * 2.6, y, 1.85 * slope - 0.8 + 0.2 * hem)
    };
    Sheet::from_fn([2, 8], point).mesh()
}

/// A tray, piled in two layers.
fn fruit(hex: u32) -> Mesh {
    let layer = |side: u8, y: f32| {
        (0..side * side).map(move |place| {
            let [x, z] = [place % side, place / side]
                .map(|it| (f32::from(it) - f32::from(side - 1) / 2.0) * 0.125);
            shifted(coloured(solids::sphere(0.063, 4), hex), [x, y, z])
        })
    };
    joined(layer(3, 0.1).chain(layer(2, 0.19)).chain([block(
        [0.0, 0.04, 0.0],
        [0.42, 0.07, 0.42],
        0x705038,
    )]))
}

fn bottle() -> Mesh {
    turned(
        &[[0.0, 0.36], [0.024, 0.35], [0.024, 0.27], [0.065, 0.2], [0.07, 0.16], [0.07, 0.0]],
        10,
    )
}

fn pot() -> Mesh {
    let profile = [
        [0.0, 0.46],
        [0.2, 0.46],
        [0.23, 0.5],
        [0.26, 0.47],
        [0.29, 0.3],
        [0.25, 0.12],
        [0.18, 0.0],
    ];
    coloured(turned(&profile, 14), 0x305878)
}

/// Fronds that rise from the origin and droop.
fn palm() -> Mesh {
    joined((0..11).map(|number| {
        let lean = 0.25 + 0.55 * hash(number, 8);
        let frond = Sheet::from_fn([1, 5], |u, v| {
            let along = 1.0 - v;
            vec3((u - 0.5) * 0.45, along * (1.5 - 1.1 * lean * along), -lean * along * along)
        });
        moved(frond.mesh(), Quat::from_rotation_y(2.4 * number as f32), Vec3::ZERO)
    }))
}
