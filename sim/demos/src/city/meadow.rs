//! Grass and flowers: on the hill round the lookout, and in the borders of the parks.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec3};
use twinpass_frame::Mesh;
use twinpass_scene::Object;

use super::LOOKOUT;
use super::land::on_ground;
use super::piece::{Dice, Piece, dyed, matt};
use super::plan::{self, BLOCK_M, PAVEMENT_M};
use crate::kit::blocks::{Block, prism, softened};
use crate::kit::mesh::{faceted, joined, tinted};
use crate::kit::noise::{noise, ramp};
use crate::kit::{circle, rgb};

const AT_THE_LOOKOUT: usize = 9_000;
const DOWN_THE_HILL: usize = 26_000;
const IN_A_PARK: usize = 8_000;
/// A stem half a metre tall leans by about 6 cm.
const PLIANCY: f32 = 0.06;
const STEM: Vec3 = rgb(0x587c2c);

/// A poppy, a daisy, a buttercup and a cornflower.
const FLOWERS: [Flower; 4] = [
    Flower { height_m: 0.56, radius_m: 0.04, depth_m: 0.026, heart: 0x200810, petal: 0xe02810 },
    Flower { height_m: 0.5, radius_m: 0.03, depth_m: 0.006, heart: 0xf0a000, petal: 0xffffff },
    Flower { height_m: 0.47, radius_m: 0.024, depth_m: 0.014, heart: 0xe09008, petal: 0xffd018 },
    Flower { height_m: 0.53, radius_m: 0.026, depth_m: 0.012, heart: 0x301870, petal: 0x6868f0 },
];

pub fn objects() -> Vec<Object> {
    let (mut dice, mut objects) = (Dice::new(6), Vec::new());
    let [fine, coarse] = [true, false].map(|is_fine| Plants::new(is_fine, &mut dice));
    // Farther out, larger and plainer plants cover the ground as well.
    for (count, plants, [from_m, to_m]) in
        [(AT_THE_LOOKOUT, &fine, [2.8, 17.0]), (DOWN_THE_HILL, &coarse, [14.0, 118.0])]
    {
        for _ in 0..count {
            let distance_m = dice.between(from_m, to_m);
            let at = LOOKOUT + circle(dice.between(0.64, 0.93)) * distance_m;
            let size = 0.9 + distance_m / 90.0;
            let place = dice.grown(on_ground(at) - Vec3::Y * 0.03, [0.7 * size, 1.2 * size]);
            objects.push(plants.at(at, 0.03, &mut dice).at(place));
        }
    }
    for lot in plan::lots().filter(|lot| lot.is_green()) {
        let end = objects.len() + IN_A_PARK;
        while objects.len() < end {
            let offset = dice.within(BLOCK_M - PAVEMENT_M - 0.5);
            if (0.3..1.7).contains(&plan::from_gravel_m(offset)) {
                let place = dice.grown(lot.point(offset), [0.7, 1.1]);
                objects.push(coarse.at(lot.centre + offset, 0.4, &mut dice).at(place));
            }
        }
    }
    objects
}

struct Plants {
    /// From lush to dry.
    grasses: [Piece; 3],
    flowers: [Piece; 4],
}

impl Plants {
    /// Fine ones bear being seen from a few steps away.
    fn new(is_fine: bool, dice: &mut Dice) -> Self {
        let (white, tuft) = (matt(0.9), Arc::new(tuft(is_fine, dice)));
        let grass = |green| Piece::new(tuft.clone(), &dyed(&white, green)).pliant(PLIANCY);
        Self {
            grasses: [0x5c8c2c, 0x80a434, 0xb0ac50].map(grass),
            flowers: FLOWERS.map(|it| Piece::new(it.mesh(is_fine), &white).pliant(PLIANCY)),
        }
    }

    /// What grows at a point. Each flower has drifts of its own, and this `likelihood` elsewhere.
    fn at(&self, at: Vec2, likelihood: f32, dice: &mut Dice) -> &Piece {
        let kind = *dice.pick(&[0, 1, 2, 3]);
        let drift = ramp(0.45, 0.85, noise(at / 3.0 + 17.0 * kind as f32));
        if dice.chance(likelihood + 0.6 * drift) {
            return &self.flowers[kind];
        }
        let dryness = 2.4 * noise(at / 2.5) + dice.between(-0.5, 0.8);
        &self.grasses[(dryness as usize).min(2)]
    }
}

/// Blades that lean out from a ring, dark at the root. Each has only its upper face.
fn tuft(is_fine: bool, dice: &mut Dice) -> Mesh {
    let (blades, half_m) = if is_fine { (8u8, 0.012) } else { (4, 0.04) };
    let blade = |index: u8| {
        let (height_m, lean_m) = (dice.between(0.28, 0.52), dice.between(0.06, 0.24));
        let [left, right] = [-half_m, half_m].map(|x| vec3(x, 0.0, 0.0));
        let (knee, tip) = (vec3(0.0, 0.6 * height_m, -0.3 * lean_m), vec3(0.0, height_m, -lean_m));
        let blade = match is_fine {
            true => faceted([
                &[left, right, knee + right, knee + left][..],
                &[knee + left, knee + right, tip],
            ]),
            false => faceted([[left, right, tip]]),
        };
        let root = dice.within(Vec2::splat(0.13));
        blade.turned(f32::from(index) / f32::from(blades)).at([root.x, 0.0, root.y])
    };
    let tuft = softened(joined((0..blades).map(blade)), |_, normal| normal + 1.2 * Vec3::Y);
    tinted(tuft, |position, _| {
        vec3(0.25, 0.35, 0.25).lerp(Vec3::ONE, ramp(-0.05, 0.42, position.y))
    })
}

struct Flower {
    height_m: f32,
    /// Of its cup.
    radius_m: f32,
    depth_m: f32,
    heart: u32,
    petal: u32,
}

impl Flower {
    /// A cup that nods on a stem. A coarse one is larger, and has only its inside.
    fn mesh(&self, is_fine: bool) -> Mesh {
        let &Self { height_m, radius_m, depth_m, heart, petal } = self;
        let (cup, stem) = if is_fine {
            let profile = [[-0.004, 0.0], [depth_m, radius_m], [0.001, 0.3 * radius_m], [0.0, 0.0]];
            let cup =
                tinted(prism(5, &profile), |at, _| rgb(if at.y == 0.0 { heart } else { petal }));
            (cup, prism(3, &[[0.0, 0.006], [height_m, 0.0]]))
        } else {
            let stem = faceted([[Vec3::X * -0.02, Vec3::X * 0.02, Vec3::Y * height_m]]);
            (prism(4, &[[0.0, 1.5 * radius_m], [0.04, 0.0]]).coloured(rgb(petal)), stem)
        };
        let cup = cup.placed(Affine3A::from_rotation_x(0.4)).at([0.0, height_m, 0.0]);
        softened(joined([stem.coloured(STEM), cup]), |_, normal| normal + 0.6 * Vec3::Y)
    }
}
