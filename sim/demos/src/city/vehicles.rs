//! Cars along the kerbs, and boats on the canal and the lake. Each has its nose towards +Z.

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec2, vec3};
use twinpass_frame::Mesh;
use twinpass_scene::Object;

use super::piece::{Dice, Piece, matt, standing};
use super::plan::{
    CANAL_M, KERB_M, Lot, PITCH_M, QUAY_M, ROWS, WATER_M, cross_streets, lots, spaced,
};
use crate::kit::blocks::{Block, cuboid, prism, strut};
use crate::kit::loft::{Loft, SMOOTH};
use crate::kit::mesh::{faceted, joined, with_reflection};
use crate::kit::{plain, rgb};

const COLOURS: [u32; 7] = [0xb82820, 0xe4e0d8, 0x2c5890, 0x34383c, 0xe0b030, 0x78a8a0, 0x9ca0a4];

/// The z of the foot and the top of a cabin's back, and of the top and the foot of its windscreen.
const CABINS: [[f32; 4]; 2] = [[-1.45, -0.9, 0.3, 0.95], [-1.95, -1.65, 0.35, 1.0]];

pub fn objects() -> Vec<Object> {
    let (paints, gloss) = (COLOURS.map(|it| Arc::new(plain(it, 0.1, 0.3))), matt(0.3));
    let cars = CABINS.map(|cabin| (Arc::new(body(cabin)), Piece::new(fittings(cabin), &gloss)));
    let (hull, cloth) = (Arc::new(hull()), matt(0.9));
    let [deck, rig] = [deck(), rig()].map(|it| Piece::new(it, &cloth));
    let (mut dice, mut objects) = (Dice::new(3), Vec::new());

    for (kerb, half_m) in lots().flat_map(Lot::kerbs) {
        for x in spaced(6.0 - half_m, half_m - 6.0, 5.6) {
            if dice.chance(0.22) {
                let place = kerb * standing([x, -KERB_M, dice.between(1.05, 1.3)], -0.25);
                let (body, fittings) = dice.pick(&cars);
                objects.push(Piece::new(body.clone(), dice.pick(&paints)).at(place));
                objects.push(fittings.at(place));
            }
        }
    }

    let mut launch = |place: Affine3A, has_sails: bool, dice: &mut Dice| {
        objects.extend([Piece::new(hull.clone(), dice.pick(&paints)).at(place), deck.at(place)]);
        objects.extend(has_sails.then(|| rig.at(place)));
    };
    for z in cross_streets().take(ROWS as usize) {
        for z in spaced(z - 7.0, z - PITCH_M.y + 7.0, 8.0) {
            let x = dice.pick(&[-1.0, 1.0]) * (CANAL_M - 1.5);
            launch(standing([x, WATER_M, z], dice.between(0.49, 0.51)), false, &mut dice);
        }
    }
    for _ in 0..22 {
        let at = dice.within(vec2(300.0, 260.0)) + vec2(90.0, QUAY_M - 350.0);
        let place = standing([at.x, WATER_M, at.y], dice.between(0.1, 0.3));
        launch(place * Affine3A::from_scale(Vec3::splat(dice.between(1.1, 1.6))), true, &mut dice);
    }
    objects
}

/// What is painted: the shell, the roof and its pillars.
fn body([back, roof_back, roof_front, front]: [f32; 4]) -> Mesh {
    let levels = [
        [0.92, 0.0, 0.0],
        [0.92, 0.76, 1.9],
        [0.66, 0.85, 2.08],
        [0.24, 0.82, 2.02],
        [0.24, 0.0, 0.0],
    ];
    let bonnet = |at: Vec3| at.with_y(at.y - 0.06 * (at.y - 0.24) * at.z.max(0.0));
    let shell = Loft::stack(&levels, 0.45, 0.14).warped(bonnet).sheet(0.22).mesh();
    let roof = Loft::block([1.32, 0.08, roof_front - roof_back + 0.14], 0.12);
    let roof = roof.at([0.0, 1.36, roof_back.midpoint(roof_front)]).sheet(0.4).mesh();
    let pillars = [[back, roof_back], [-0.3, -0.3], [front, roof_front]]
        .map(|[foot, top]| strut(vec3(0.72, 0.8, foot), vec3(0.6, 1.39, top), [0.05, 0.04]));
    joined([shell, roof, with_reflection(joined(pillars))])
}

/// What isn't: the glass, the wheels, the lights and the grille.
fn fittings([back, roof_back, roof_front, front]: [f32; 4]) -> Mesh {
    let level = |x: f32, y: f32, back: f32, front: f32| {
        [vec3(-x, y, front), vec3(x, y, front), vec3(x, y, back), vec3(-x, y, back)]
    };
    let (low, high) = (level(0.73, 0.8, back, front), level(0.61, 1.39, roof_back, roof_front));
    let glass =
        faceted((0..4).map(|it| [low[it], low[(it + 1) % 4], high[(it + 1) % 4], high[it]]));
    let tyre = prism(12, &[[-0.2, 0.32], [0.0, 0.32], [0.03, 0.27], [0.02, 0.18]]);
    let hub = prism(12, &[[0.0, 0.2], [0.05, 0.0]]).coloured(rgb(0xc8ccd0));
    let wheel = joined([tyre.coloured(rgb(0x1c1c1e)), hub]);
    let wheel = wheel.placed(Affine3A::from_rotation_z(-90f32.to_radians()));
    let side = joined([
        wheel.clone().at([0.85, 0.32, 1.28]),
        wheel.at([0.85, 0.32, -1.25]),
        cuboid([0.4, 0.56, 1.85], [0.68, 0.68, 2.07]).coloured(rgb(0xfff8e0)),
        cuboid([0.4, 0.62, -2.07], [0.7, 0.74, -1.85]).coloured(rgb(0xc01810)),
    ]);
    let grille = cuboid([-0.33, 0.44, 1.9], [0.33, 0.62, 2.08]).coloured(rgb(0x18181a));
    let plate = cuboid([-0.24, 0.46, -2.085], [0.24, 0.58, -1.9]).coloured(rgb(0xe8e4d0));
    joined([glass.coloured(rgb(0x283844)), with_reflection(side), grille, plate])
}

fn hull() -> Mesh {
    let section = |[z, beam, sheer]: [f32; 3]| {
        let outline = [[-1.0, sheer], [-0.8, -0.3], [0.8, -0.3], [1.0, sheer]];
        outline.map(|[x, y]| vec3(x * beam, sheer + (y - sheer) * beam.min(1.0), z)).to_vec()
    };
    let stations =
        [[-2.7, 0.0, 0.5], [-2.7, 0.85, 0.5], [0.0, 1.15, 0.5], [1.9, 0.8, 0.56], [3.1, 0.0, 0.7]];
    Loft::new(stations.map(section).into(), &[0.05, SMOOTH, SMOOTH, 0.05], 0.5).sheet(0.4).mesh()
}

fn deck() -> Mesh {
    joined([
        cuboid([-0.7, 0.4, -2.4], [0.7, 0.58, 1.3]).coloured(rgb(0xb88858)),
        cuboid([-0.55, 0.5, -0.5], [0.55, 1.0, 1.0]).coloured(rgb(0x30404c)),
        cuboid([-0.62, 0.95, -0.7], [0.62, 1.05, 1.08]).coloured(rgb(0xe8e4dc)),
    ])
}

/// A mast, a mainsail and a jib.
fn rig() -> Mesh {
    let head = vec3(0.0, 8.0, 0.6);
    let sails = [
        [vec3(0.6, 1.4, -2.7), vec3(0.0, 1.3, 0.55), head],
        [vec3(0.5, 1.0, 0.7), vec3(0.0, 0.8, 3.0), head * 0.9],
    ];
    let mast = strut(head.with_y(0.5), head, [0.05; 2]);
    joined([with_backs(sails), mast]).coloured(rgb(0xf4f0e8))
}

fn with_backs(faces: [[Vec3; 3]; 2]) -> Mesh {
    faceted(faces.into_iter().flat_map(|[a, b, c]| [[a, b, c], [b, a, c]]))
}
