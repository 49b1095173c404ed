//! What stands on the pavements and in the parks: lamps, benches, bollards, tables and trees.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use twinpass_frame::Mesh;
use twinpass_scene::Object;

use super::piece::{Dice, Piece, matt, standing};
use super::plan::{
    BLOCK_M, CANAL_M, EAST_M, KERB_M, PITCH_M, PROMENADE_M, Purpose, QUAY_M, ROWS, cross_streets,
    lots, spaced,
};
use super::trees::Trees;
use crate::kit::blocks::{Block, cuboid, prism, strut};
use crate::kit::loft::Loft;
use crate::kit::mesh::joined;
use crate::kit::{circle, rgb};

const IRON: Vec3 = rgb(0x28342e);
const WOOD: Vec3 = rgb(0xa87448);

pub fn objects(trees: &Trees) -> Vec<Object> {
    let paint = matt(0.5);
    let [lamp, bench, bollard] = [lamp(), bench(), bollard()].map(|it| Piece::new(it, &paint));
    let tables = [0xe8e0cc, 0xc04030, 0xe8b040].map(|it| Piece::new(table(rgb(it)), &paint));
    let (mut dice, mut objects) = (Dice::new(2), Vec::new());

    for lot in lots() {
        for (kerb, half_m) in lot.kerbs() {
            let on_pavement = |x: f32, in_m: f32| kerb * standing([x, 0.0, -in_m], 0.0);
            objects.extend(spaced(-half_m, half_m, 20.0).map(|x| lamp.at(on_pavement(x, 0.7))));
            objects.extend([5.2 - half_m, half_m - 5.2].map(|x| bollard.at(on_pavement(x, 0.55))));
            if lot.purpose != Purpose::Houses {
                for x in [-0.75, -0.4, 0.4, 0.75].map(|it| it * half_m) {
                    objects.push(bench.at(on_pavement(x, 2.4)));
                    if dice.chance(0.6) {
                        let foot = on_pavement(x, 5.5).translation.into();
                        objects.extend(trees.any(foot, [0.8, 1.25], &mut dice));
                    }
                }
            }
        }
        if lot.purpose == Purpose::Houses {
            for x in [-7.0, 0.0, 7.0] {
                let foot = lot.point(Vec2::X * x + dice.within(vec2(2.0, 3.0)));
                objects.extend(trees.any(foot, [1.1, 1.8], &mut dice));
            }
        } else if lot.is_green() {
            let facing_in =
                |turns| standing(lot.point(Vec2::ZERO), turns) * standing([0.0, 0.05, -8.2], 0.0);
            objects.extend(spaced(0.0, 1.0, 0.125).map(|turns| bench.at(facing_in(turns))));
        }
    }

    // Each promenade, as a line along X with the water towards +Z.
    let reaches = cross_streets().take(ROWS as usize).flat_map(|z| {
        let middle =
            |bank: f32| standing([bank * CANAL_M, KERB_M, z - PITCH_M.y / 2.0], -bank / 4.0);
        [-1.0, 1.0].map(|bank| (middle(bank), BLOCK_M.y))
    });
    let half_m = (EAST_M - PROMENADE_M) / 2.0;
    let quay = |bank: f32| (standing([bank * (EAST_M - half_m), KERB_M, QUAY_M], 0.5), half_m);
    for (edge, half_m) in reaches.chain([-1.0, 1.0].map(quay)) {
        let inland = |x: f32, in_m: f32| edge * standing([x, 0.0, -in_m], 0.0);
        objects.extend(spaced(-half_m, half_m, 2.75).map(|x| bollard.at(inland(x, 0.9))));
        for (step, x) in spaced(-half_m, half_m, 11.0).enumerate() {
            objects.extend(trees.lime(inland(x, 5.6).translation.into(), &mut dice));
            if step.is_multiple_of(2) {
                objects.extend([lamp.at(inland(x + 5.5, 1.6)), bench.at(inland(x + 3.0, 5.0))]);
            } else {
                objects.push(dice.pick(&tables).at(inland(x - 3.6, 4.6)));
            }
        }
    }
    objects
}

/// A cast post under a lantern.
fn lamp() -> Mesh {
    let post = [
        [3.7, 0.13],
        [3.5, 0.04],
        [1.25, 0.06],
        [1.15, 0.11],
        [1.0, 0.08],
        [0.35, 0.1],
        [0.25, 0.17],
        [0.0, 0.18],
    ];
    let cap = prism(6, &[[4.18, 0.2], [4.2, 0.3], [4.42, 0.06], [4.62, 0.0]]);
    let lantern = prism(6, &[[3.68, 0.12], [4.2, 0.22]]).coloured(rgb(0xfff0c8));
    joined([joined([Loft::lathe(&post, 0.04).sheet(1.0).mesh(), cap]).coloured(IRON), lantern])
}

/// It faces +Z.
fn bench() -> Mesh {
    let slat =
        |[y, z]: [f32; 2], [tall, deep]: [f32; 2]| cuboid([-0.9, y, z], [0.9, y + tall, z + deep]);
    let seat = [-0.2, -0.05, 0.1].map(|z| slat([0.42, z], [0.04, 0.12]));
    let back = [[0.56, -0.26], [0.72, -0.29]].map(|it| slat(it, [0.12, 0.04]));
    let frame = |x: f32| {
        let bars = [[0.0, -0.22, 0.86, -0.32], [0.0, 0.2, 0.62, 0.18], [0.62, 0.22, 0.62, -0.28]];
        joined(bars.map(|[y, z, top, to]| strut(vec3(x, y, z), vec3(x, top, to), [0.025; 2])))
    };
    joined([
        joined(seat.into_iter().chain(back)).coloured(WOOD),
        joined([-0.78, 0.78].map(frame)).coloured(IRON),
    ])
}

fn bollard() -> Mesh {
    prism(6, &[[0.0, 0.08], [0.72, 0.055], [0.8, 0.085], [0.9, 0.0]]).coloured(IRON)
}

/// A table and three stools under a parasol.
fn table(canvas: Vec3) -> Mesh {
    let top =
        prism(8, &[[0.0, 0.25], [0.06, 0.04], [0.7, 0.04], [0.72, 0.5], [0.75, 0.5], [0.76, 0.0]]);
    let stool = |turns: f32| {
        let Vec2 { x, y: z } = circle(turns) * 0.85;
        top.clone().placed(Affine3A::from_scale(vec3(0.4, 0.6, 0.4))).at([x, 0.0, z])
    };
    joined([
        joined([0.1, 0.43, 0.76].map(stool)).coloured(WOOD),
        joined([strut(Vec3::Y * 0.7, Vec3::Y * 2.5, [0.02; 2]), top]).coloured(rgb(0xe0dcd4)),
        prism(8, &[[2.5, 0.0], [2.05, 1.33], [2.17, 1.35], [2.65, 0.0]]).coloured(canvas),
    ])
}
