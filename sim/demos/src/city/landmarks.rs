//! What the town has only one of.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

use super::facades::{self, BAY_M, Bay, STONE, trim};
use super::piece::{Piece, matt, standing};
use super::plan::{self, Purpose, QUAY_M, WATER_M};
use super::roofs::{pitched, tiles};
use crate::kit::blocks::{Block, cuboid, prism, strut};
use crate::kit::loft::{Loft, SMOOTH};
use crate::kit::mesh::{faceted, joined};
use crate::kit::{circle, plain, rgb};

const COPPER: Vec3 = rgb(0x5ca088);
const GOLD: Vec3 = rgb(0xf0c050);

pub fn objects() -> Vec<Object> {
    let stone = Arc::new(facades::material([0xdcc49c, 0x686058]));
    let ([slate], paint) = (tiles([0x68747c]), matt(0.6));
    let glass = Arc::new(Material {
        base_colour: rgb(0xa8d4dc).extend(0.4).into(),
        blended: true,
        ..plain(0, 0.3, 0.15)
    });
    let mut objects = vec![Piece::new(lighthouse(), &paint).at(standing([46.0, 0.0, QUAY_M], 0.0))];
    for lot in plan::lots() {
        let (meshes, materials) = match lot.purpose {
            Purpose::Houses => continue,
            Purpose::Church => (church(), [&stone, &slate]),
            Purpose::TownHall => (town_hall(), [&stone, &paint]),
            Purpose::Park => (fountain(), [&paint, &glass]),
            Purpose::Garden => (glasshouse(), [&paint, &glass]),
        };
        let place = standing(lot.point(Vec2::ZERO), 0.0);
        objects
            .extend(meshes.into_iter().zip(materials).map(|(it, of)| Piece::new(it, of).at(place)));
    }
    objects
}

/// Four walls of arches under a cornice.
fn arcade(bays: [u8; 2], bay_m: f32, [foot_m, top_m]: [f32; 2]) -> Mesh {
    let half_m = Vec2::from(bays.map(f32::from)) * bay_m / 2.0;
    let scale = Affine3A::from_scale(vec3(bay_m / BAY_M, (top_m - foot_m) / BAY_M, 1.0));
    let wall = |side: usize| {
        let (along_m, out_m) = (half_m[side % 2], half_m[1 - side % 2]);
        let bay = |x| Bay::Arch.flat().placed(scale).at([x, foot_m, out_m]);
        let pier = |x: f32| cuboid([x - 0.3, foot_m, out_m - 0.1], [x + 0.3, top_m, out_m + 0.25]);
        let piers = plan::spaced(-along_m, along_m, bay_m).map(|x| pier(x + bay_m / 2.0 - 0.1));
        let bays = plan::spaced(-along_m, along_m, bay_m).map(bay);
        joined(bays.chain([trim(joined(piers), STONE)])).turned(side as f32 / 4.0)
    };
    let Vec2 { x, y: z } = half_m + 0.5;
    joined(
        (0..4).map(wall).chain([trim(cuboid([-x, top_m - 0.4, -z], [x, top_m + 0.1, z]), STONE)]),
    )
}

/// A nave that runs east from a tower with a spire.
fn church() -> [Mesh; 2] {
    let stages = [[0.0, 13.0], [13.0, 23.0], [28.5, 37.0]].map(|it| arcade([2, 2], 4.2, it));
    let loft = facades::plastered(prism(4, &[[23.0, 4.2], [28.0, 4.2]]));
    let ledge = trim(prism(4, &[[27.7, 4.1], [28.0, 4.7], [28.4, 4.7], [28.6, 4.1]]), STONE);
    let clocks = (0..4u8).map(|side| clock().at([0.0, 25.4, 4.2]).turned(f32::from(side) / 4.0));
    let spire = trim(prism(8, &[[37.0, 4.4], [39.5, 3.0], [56.0, 0.15]]), COPPER);
    let finial = trim(prism(4, &[[55.6, 0.0], [56.4, 0.5], [58.0, 0.0]]), GOLD);
    let tower = joined(stages.into_iter().chain(clocks).chain([loft, ledge, spire, finial]));
    let [gables, slates] = pitched(vec2(16.1, 9.2), 9.0, 0.8).map(|it| it.at([3.0, 15.3, 0.0]));
    let nave = arcade([7, 4], 4.6, [0.0, 15.2]).at([3.0, 0.0, 0.0]);
    [joined([tower.at([-17.0, 0.0, 0.0]), nave, gables]), slates]
}

/// At ten past six, and facing +Z.
fn clock() -> Mesh {
    let point = |turns: f32, out_m: f32, z: f32| (circle(turns) * out_m).extend(z);
    let disc = |out_m, z| {
        faceted([Vec::from_iter((0..16u8).map(|it| point(f32::from(it) / 16.0, out_m, z)))])
    };
    let hand = |turns, out_m| strut(Vec3::Z * 0.25, point(turns, out_m, 0.25), [0.11, 0.05]);
    let dark = joined([disc(1.9, 0.06), hand(0.083, 1.45), hand(0.735, 1.0)]);
    joined([trim(dark, rgb(0x202428)), trim(disc(1.65, 0.12), Vec3::splat(0.9))])
}

/// Two storeys of arches, and a dome on a drum.
fn town_hall() -> [Mesh; 2] {
    let storeys = [[0.0, 7.5], [7.5, 14.0]].map(|it| arcade([9, 6], 4.0, it));
    let bay = |side: u8| {
        let bay = Bay::Arch.flat().placed(Affine3A::from_scale(vec3(1.18, 2.6, 1.0)));
        bay.at([0.0, 15.5, 7.0]).turned(f32::from(side) / 12.0)
    };
    let cornice = trim(prism(12, &[[23.2, 6.9], [23.6, 7.7], [24.2, 7.7], [24.5, 6.0]]), STONE);
    let bell = [[33.0, 0.0], [32.8, 2.5], [29.5, 6.3], [24.0, 7.1]];
    let lantern = [[39.5, 0.0], [37.0, 0.3], [36.2, 1.7], [35.8, 1.7], [35.6, 1.1], [32.0, 1.2]];
    let dome = joined(
        [Loft::lathe(&bell, SMOOTH), Loft::lathe(&lantern, 0.2)].map(|it| it.sheet(0.7).mesh()),
    );
    let roof = prism(4, &[[14.0, 12.2], [17.0, 8.0], [17.4, 0.0]]);
    let roof = roof.placed(Affine3A::from_scale(vec3(1.49, 1.0, 1.0))).coloured(rgb(0x606c74));
    [
        joined(storeys.into_iter().chain((0..12).map(bay)).chain([cornice])),
        joined([dome.coloured(COPPER), roof]),
    ]
}

/// The stonework, and the water in it and falling from it.
fn fountain() -> [Mesh; 2] {
    let basin = [[0.2, 3.6], [0.6, 3.6], [0.6, 4.1], [0.45, 4.1], [0.4, 3.95], [-0.1, 4.0]];
    let stem = [
        [3.6, 0.0],
        [3.2, 0.3],
        [2.9, 0.12],
        [2.0, 0.25],
        [2.2, 1.6],
        [2.0, 1.6],
        [1.6, 0.3],
        [0.9, 0.3],
        [0.1, 0.9],
    ];
    let stone = joined([&basin[..], &stem].map(|it| Loft::lathe(it, 0.1).sheet(0.25).mesh()));
    let floor = prism(24, &[[0.22, 3.7], [0.23, 0.0]]).coloured(rgb(0x2c7484));
    let water = prism(24, &[[0.46, 3.7], [0.47, 2.1], [1.5, 1.95], [2.12, 1.62]]);
    [joined([stone.coloured(STONE * 0.8), floor]), water]
}

/// The iron ribs of a twelve-sided dome, and its glass.
fn glasshouse() -> [Mesh; 2] {
    let profile =
        [[0.0, 6.5], [3.2, 6.5], [5.2, 5.4], [6.4, 3.2], [8.0, 3.0], [9.2, 1.7], [9.7, 0.0]];
    let joint = |side: u8, [y, out_m]: [f32; 2]| {
        Quat::from_rotation_y((f32::from(side) + 0.5) * 30f32.to_radians())
            * vec3(0.0, y, out_m * 1.035)
    };
    let bars = (0..12).flat_map(|side| {
        profile.windows(2).flat_map(move |it| {
            [joint(side, it[1]), joint(side + 1, it[0])]
                .map(|to| strut(joint(side, it[0]), to, [0.09; 2]))
        })
    });
    [joined(bars).coloured(Vec3::splat(0.85)), prism(12, &profile)]
}

/// At the end of a mole that runs north from the origin.
fn lighthouse() -> Mesh {
    let (red, white) = (rgb(0xc83428), rgb(0xf0ece4));
    let band = |step: u8| {
        let profile = [step, step + 1].map(|it| [4.0 * f32::from(it), 2.8 - 0.2 * f32::from(it)]);
        prism(16, &profile).coloured(if step.is_multiple_of(2) { white } else { red })
    };
    let tower = joined((0..5).map(band).chain([
        prism(16, &[[WATER_M - 2.0, 6.5], [0.5, 6.0], [0.6, 0.0]]).coloured(STONE * 0.6),
        prism(16, &[[19.5, 1.7], [20.2, 2.8], [20.9, 2.8], [20.8, 1.3]]).coloured(white),
        prism(8, &[[20.8, 1.5], [23.0, 1.5]]).coloured(rgb(0x304858)),
        prism(8, &[[22.9, 1.4], [23.0, 2.0], [25.0, 0.0]]).coloured(red),
    ]));
    let mole = cuboid([-2.5, WATER_M - 2.0, -66.0], [2.5, 0.05, 0.5]).coloured(STONE * 0.6);
    joined([mole, tower.at([0.0, 0.0, -70.0])])
}
