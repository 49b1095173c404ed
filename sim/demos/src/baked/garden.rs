//! What stands in the yard. Between them these things take light in each way that there is: the
//! trees sway, the water is blended, the vine is masked, and the banner is seen from behind.

use glam::{Affine3A, DAffine3, Quat, Vec3, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

use super::building::{HALF_WIDTH_M, SOUTH_M, copies};
use super::paints::{canvas, leaves};
use crate::kit::blocks::{Block, cuboid, prism, softened};
use crate::kit::mesh::{faceted, joined};
use crate::kit::noise::hash;
use crate::kit::solids::{panel, sphere};
use crate::kit::{object, plain, pose, rgb};

const FOUNTAIN: [f64; 3] = [3.3, 0.0, -0.6];
const TREES: [([f64; 3], f64); 3] =
    [([5.9, 0.0, -3.6], 0.0), ([-4.2, 0.0, -3.9], 130.0), ([5.9, 0.0, 2.0], 250.0)];
/// Where the pergola's posts stand, and the height of its slats.
const POSTS_Z_M: f32 = 3.4;
const SLATS_M: f32 = 3.1;

pub fn objects() -> Vec<Object> {
    let (leaves, at_fountain) = (leaves(), pose(FOUNTAIN, [0.0; 3]));
    let water = Material { blended: true, ..plain(0, 0.0, 0.12) };
    let water = Material { base_colour: [0.1, 0.42, 0.46, 0.62], ..water };
    let mut objects = vec![
        object(fountain(), plain(0xffffff, 0.0, 0.5), at_fountain),
        object(sphere(0.17, 12).at([0.0, 1.5, 0.0]), plain(0xf0c070, 1.0, 0.25), at_fountain),
        object(prism(8, &[[0.4, 1.25], [0.4, 0.0]]), water, at_fountain),
        object(pergola(), plain(0x7c5436, 0.0, 0.7), DAffine3::IDENTITY),
        object(foliage(46, vec3(2.6, 0.22, 0.5), 0.75), leaves.clone(), vine()),
        object(cloths(), canvas(), DAffine3::IDENTITY),
    ];
    let crown = foliage(70, vec3(0.62, 0.6, 0.62), 0.6).at([0.0, 1.95, 0.0]);
    objects.extend(copies(potted_trunk(), plain(0xffffff, 0.0, 0.7), TREES));
    objects.extend(copies(crown, leaves, TREES).map(|it| Object { pliancy: 0.004, ..it }));
    let benches = [([0.0, 0.0, -7.65], 0.0), ([6.65, 0.0, -1.6], 90.0)];
    objects.extend(copies(bench(), plain(0xd8c8a8, 0.0, 0.7), benches));
    objects
}

fn fountain() -> Mesh {
    let rim = [[0.0, 1.42], [0.4, 1.42], [0.4, 1.5], [0.52, 1.5], [0.52, 1.22]];
    let stem = [[0.15, 0.3], [0.5, 0.14], [0.95, 0.12], [1.15, 0.55], [1.22, 0.55], [1.16, 0.1]];
    joined([
        joined([prism(8, &rim), prism(8, &stem), prism(8, &[[1.16, 0.1], [1.38, 0.05]])])
            .coloured(rgb(0xe2d6bc)),
        prism(8, &[[0.52, 1.22], [0.15, 1.22], [0.15, 0.3]]).coloured(rgb(0x58b0c0)),
    ])
}

fn pergola() -> Mesh {
    let (out, z, under) = (HALF_WIDTH_M, POSTS_Z_M, SLATS_M - 0.24);
    let post = |x: f32| cuboid([x - 0.11, 0.0, z - 0.11], [x + 0.11, under, z + 0.11]);
    let slat = |number: u32| {
        let x = number as f32 * 0.9 - 6.3;
        cuboid([x - 0.14, SLATS_M, z - 0.5], [x + 0.14, SLATS_M + 0.1, SOUTH_M])
    };
    let beam = cuboid([-out, under, z - 0.1], [out, SLATS_M, z + 0.1]);
    joined([beam, post(-5.9), post(0.9), post(5.9)].into_iter().chain((0..15).map(slat)))
}

fn vine() -> DAffine3 {
    pose([-0.4, f64::from(SLATS_M) + 0.05, POSTS_Z_M.into()], [0.0; 3])
}

/// An awning that slopes out from the east wall, and a banner across the arcade, which faces east.
fn cloths() -> Mesh {
    let ([high, low], [north, south]) = ([HALF_WIDTH_M, HALF_WIDTH_M - 1.5], [-0.6, 1.6]);
    let edge = |x: f32, y: f32| [north, south].map(|z| vec3(x, y, z));
    let ([a, b], [c, d]) = (edge(low, 2.7), edge(high, 3.5));
    let hem = [[3.95, -5.9], [3.0, -5.9], [2.7, -6.6], [3.0, -7.3], [3.95, -7.3]];
    faceted([vec![a, b, d, c], hem.map(|[y, z]| vec3(4.2, y, z)).into()])
}

fn potted_trunk() -> Mesh {
    let pot = [[0.0, 0.26], [0.55, 0.4], [0.55, 0.45], [0.66, 0.45], [0.66, 0.36], [0.58, 0.36]];
    joined([
        prism(12, &pot).coloured(rgb(0xc06a40)),
        prism(12, &[[0.58, 0.36], [0.58, 0.0]]).coloured(rgb(0x40302a)),
        prism(6, &[[0.58, 0.055], [1.8, 0.035]]).coloured(rgb(0x6a5038)),
    ])
}

fn bench() -> Mesh {
    let leg = |x: f32| cuboid([x - 0.1, 0.0, -0.2], [x + 0.1, 0.36, 0.2]);
    joined([leg(-0.65), leg(0.65), cuboid([-0.9, 0.36, -0.26], [0.9, 0.48, 0.26])])
}

/// Square cards, scattered through an ellipsoid of this half size. Each faces outwards, more or less.
fn foliage(cards: i32, half_size_m: Vec3, card_m: f32) -> Mesh {
    let chance =
        |card: i32, first: i32| Vec3::from([0, 1, 2].map(|it| hash(card, first + it))) - 0.5;
    joined((0..cards).map(|card| {
        let outwards = chance(card, 0).normalize();
        let turn = Quat::from_rotation_arc(Vec3::Z, (outwards + chance(card, 3)).normalize());
        let middle = outwards * half_size_m * (0.6 + 0.4 * hash(card, 6));
        let card =
            panel([card_m; 2], [1, 1]).placed(Affine3A::from_rotation_translation(turn, middle));
        softened(card, |position, normal| normal + 0.3 * position.normalize())
    }))
}
