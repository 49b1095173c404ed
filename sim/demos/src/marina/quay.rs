//! The boardwalk, with its railing, its strings of bulbs and the light at its end.

use glam::{DAffine3, Vec3, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;
use twinpass_scene::light::Light;

use super::{fixture, hanging, rod, wire};
use crate::kit::blocks::{Block, cuboid, prism, softened};
use crate::kit::mesh::joined;
use crate::kit::noise::hash;
use crate::kit::solids::sphere;
use crate::kit::{object, plain, rgb};

/// The height of the deck above the water.
pub const DECK_M: f32 = 1.2;
/// Where it starts and ends, along Z.
const ENDS_M: [f32; 2] = [10.0, -38.0];
const POLES: u8 = 6;
const BULB: u32 = 0xffc880;

pub fn all() -> Vec<Object> {
    let here = |mesh, material| object(mesh, material, DAffine3::IDENTITY);
    let glow = Material { emission: (rgb(BULB) * 40.0).into(), ..plain(0x000000, 0.0, 0.5) };
    let mut glass = Material { blended: true, ..plain(0x78c0c8, 0.0, 0.1) };
    glass.base_colour[3] = 0.3;
    let screen = |z: f32| cuboid([-3.02, DECK_M + 0.1, z], [-3.0, DECK_M + 1.5, z + 1.4]);
    vec![
        fixture(planks(), 0.0, 0.75),
        fixture(flagstones(), 0.0, 0.9),
        fixture(railing(), 0.6, 0.35),
        fixture(joined([poles(), beacon()]), 0.0, 0.5),
        here(joined(bulbs().map(|at| sphere(0.04, 3).at(at.into()))), glow),
        here(joined([-0.5, 1.0, 2.5].map(screen)), glass),
    ]
}

/// One stands for each of the nearer strings of bulbs.
pub fn lights() -> Vec<Light> {
    let light = |span: u8| {
        let at = hanging(pole_top(span), pole_top(span + 1), 1.0, 0.5);
        Light { range_m: Some(7.0), ..Light::point(at.into(), rgb(BULB).into(), 7.0) }
    };
    (0..3).map(light).collect()
}

fn planks() -> Mesh {
    let plank = |number: i32| {
        let z = ENDS_M[0] - number as f32 * 0.3;
        let wood = rgb(0xa88058).lerp(rgb(0x80644c), hash(number, 5));
        cuboid([-3.0, DECK_M - 0.06, z - 0.28], [1.1, DECK_M, z]).coloured(wood)
    };
    let pile = |number: u8| {
        let z = ENDS_M[0] - 1.0 - f32::from(number) * 3.0;
        rod(vec3(1.0, -1.0, z), vec3(1.0, DECK_M - 0.06, z), 0.12).coloured(rgb(0x483828))
    };
    let joists = cuboid([-3.0, DECK_M - 0.3, ENDS_M[1]], [0.95, DECK_M - 0.07, ENDS_M[0]]);
    let below = (0..16).map(pile).chain([joists.coloured(rgb(0x30241c))]);
    joined((0..160).map(plank).chain(below))
}

fn flagstones() -> Mesh {
    let flag = |number: i32| {
        let (column, row) = (number % 5, number / 5);
        let x = -3.0 - column as f32 * 1.3;
        let z = ENDS_M[0] - (row as f32 + 0.5 * (column % 2) as f32) * 2.0;
        let stone = rgb(0xb8a488).lerp(rgb(0x988878), hash(column, row));
        cuboid([x - 1.26, DECK_M, z - 1.96], [x, DECK_M + 0.1, z]).coloured(stone)
    };
    let mole = cuboid([-9.5, -1.0, ENDS_M[1] - 5.0], [-3.01, DECK_M + 0.09, ENDS_M[0]]);
    joined((0..130).map(flag).chain([mole.coloured(rgb(0x64584c))]))
}

fn railing() -> Mesh {
    let at = |z: f32, height_m: f32| vec3(1.0, DECK_M + height_m, z);
    let post = |number: u8| ENDS_M[0] - f32::from(number) * 1.5;
    let bay = |number: u8| {
        let (near, far) = (post(number), post(number + 1));
        let cables = [0.2, 0.4, 0.6, 0.8].map(|y| rod(at(near, y), at(far, y), 0.005));
        let frame =
            [rod(at(far, 0.0), at(far, 1.05), 0.018), rod(at(near, 1.05), at(far, 1.05), 0.022)];
        joined(cables.into_iter().chain(frame))
    };
    joined((0..32).map(bay)).coloured(rgb(0xe4e4e8))
}

/// The poles stand on alternate sides, so the strings cross the deck.
fn pole_top(number: u8) -> Vec3 {
    vec3(
        if number.is_multiple_of(2) { -2.85 } else { 0.85 },
        DECK_M + 3.9,
        6.5 - f32::from(number) * 6.5,
    )
}

fn poles() -> Mesh {
    let poles =
        (0..=POLES).map(pole_top).map(|top| rod(top.with_y(DECK_M), top + Vec3::Y * 0.15, 0.035));
    let strings = (0..POLES).map(|span| wire(pole_top(span), pole_top(span + 1), 0.6, 0.006));
    joined(poles.chain(strings)).coloured(rgb(0x283038))
}

fn bulbs() -> impl Iterator<Item = Vec3> {
    (0..POLES).flat_map(|span| {
        let bulb =
            move |step: u8| hanging(pole_top(span), pole_top(span + 1), 0.6, f32::from(step) / 8.0);
        (1..8).map(move |step| bulb(step) - Vec3::Y * 0.05)
    })
}

/// A banded tower with a railed gallery.
fn beacon() -> Mesh {
    let round = |profile: &[[f32; 2]], hex| {
        softened(prism(14, profile), |at, normal| at.with_y(0.0).normalize_or_zero() + normal)
            .coloured(rgb(hex))
    };
    let band = |number: u8| {
        let ends = [number, number + 1].map(f32::from).map(|it| [it * 1.9, 1.5 - it * 0.11]);
        round(&ends, if number.is_multiple_of(2) { 0xf0ece4 } else { 0xc03428 })
    };
    let baluster = |number: u8| {
        let (foot, top) = (vec3(0.0, 9.7, 1.4), vec3(0.0, 10.6, 1.4));
        let next = glam::Quat::from_rotation_y(std::f32::consts::TAU / 12.0) * top;
        joined([rod(foot, top, 0.02), rod(top, next, 0.025)]).turned(f32::from(number) / 12.0)
    };
    let parts = [
        round(&[[-2.0, 3.0], [0.0, 2.6], [0.0, 0.0]], 0xa89478),
        round(&[[9.3, 0.95], [9.6, 1.5], [9.7, 1.5], [9.7, 0.0]], 0x283038),
        round(&[[9.7, 0.65], [11.2, 0.65]], 0xf8e8b8),
        round(&[[11.2, 0.0], [11.2, 0.9], [12.1, 0.0]], 0xc03428),
        joined((0..12).map(baluster)).coloured(rgb(0x283038)),
    ];
    joined((0..5).map(band).chain(parts)).at([-0.6, DECK_M, ENDS_M[1] - 2.0])
}
