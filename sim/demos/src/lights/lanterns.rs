//! Paper lanterns, strung across the street with bunting or standing on its stones.

use glam::{Affine2, Vec3, vec2, vec3};

use super::glass::halo;
use super::props::{block, cord, turned};
use super::{HALF_WIDTH_M, Market, Prop, at, bulb, glowing, roadside, surfaces};
use crate::kit::mesh::joined;
use crate::kit::noise::hash;
use crate::kit::sheet::Sheet;
use crate::kit::{circle, plain, pose, rgb};

const PAPERS: [u32; 4] = [0xff5028, 0xff9838, 0xff5028, 0xffc868];
const PER_STRING: u8 = 10;

/// Ten strings of ten lanterns and fourteen on the ground, each with a light.
pub fn build(market: &mut Market) {
    let paper = surfaces::lantern();
    let profile = Vec::from_iter(
        (0..=8).map(|row| circle(row as f32 / 16.0)).map(|it| [0.17 * it.y.max(0.0), 0.15 * it.x]),
    );
    let lanterns = PAPERS.map(|hex| {
        [
            Prop::new(turned(&profile, 12), glowing(&paper, rgb(hex) * 3.2)),
            halo(0.62, rgb(hex) * 0.7),
        ]
    });
    let points = Vec::from_iter(
        (0..=PER_STRING + 1).map(|it| sagging(f32::from(it) / f32::from(PER_STRING + 1))),
    );
    let string = Prop::new(cord(&points, 0.012), plain(0x181410, 0.0, 0.7));
    let flags = Sheet::from_fn([14, 1], |u, v| sagging(u) - Vec3::Y * 0.34 * v);
    let flags = Prop::new(flags.charted(Affine2::from_scale(vec2(7.0, 1.0))), surfaces::bunting());

    for row in 0..10 {
        let (z_m, way) = (7.0 - 2.6 * f64::from(row), f64::from(row % 2 * 2 - 1));
        let hung = pose([0.0, 4.7 + 0.3 * f64::from(hash(row, 3)), z_m], [7.0 * way, 0.0, 0.0]);
        market.place(&string, hung);
        if row % 3 == 1 {
            market.place(&flags, pose([0.0, 4.3, z_m - 1.3], [-5.0 * way, 0.0, 0.0]));
        }
        for (number, point) in (0..).zip(&points[1..=PER_STRING.into()]) {
            let kind = (number + row) as usize % PAPERS.len();
            let place = at(hung.transform_point3((*point - Vec3::Y * 0.15).as_dvec3()).into());
            lanterns[kind].iter().for_each(|prop| market.place(prop, place));
            market.light(bulb([0.0; 3], PAPERS[kind], 1.3, 5.0), place);
        }
    }

    let stand = [
        block([0.0, -0.3, 0.0], [0.04, 0.32, 0.04], 0x302820),
        block([0.0, -0.46, 0.0], [0.24, 0.04, 0.24], 0x302820),
    ];
    let stand = Prop::new(joined(stand), plain(0xffffff, 0.0, 0.4));
    for (row, side) in (0..7).flat_map(|row| [(row, -1.0), (row, 1.0)]) {
        let foot = roadside(side, 2.85, 4.6 - 3.7 * f64::from(row) - 1.5 * side).translation;
        let (kind, place) =
            ((row + side as i32 + 1) as usize % PAPERS.len(), at([foot.x, 0.48, foot.z]));
        lanterns[kind].iter().chain([&stand]).for_each(|prop| market.place(prop, place));
        market.light(bulb([0.0; 3], PAPERS[kind], 1.1, 4.5), place);
    }
}

/// A line from wall to wall, this far along.
fn sagging(along: f32) -> Vec3 {
    vec3((2.0 * along - 1.0) * (HALF_WIDTH_M as f32 + 0.05), -3.6 * along * (1.0 - along), 0.0)
}
