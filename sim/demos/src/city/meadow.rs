//! Grass and flowers: on the hill round the lookout, and on the lawns of the parks.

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

const ON_THE_HILL: usize = 34_000;
const IN_A_PARK: usize = 9_000;
/// A stem half a metre tall leans by about 10 cm.
const PLIANCY: f32 = 0.1;
const STEM: Vec3 = rgb(0x608830);

pub fn objects() -> Vec<Object> {
    let (mut dice, mut objects) = (Dice::new(6), Vec::new());
    let plants = Plants::new(&mut dice);
    for _ in 0..ON_THE_HILL {
        // Thickest and finest at the lookout. Farther out, fewer and larger plants cover as well.
        let (out, round) = (dice.between(0.0, 1.0), circle(dice.between(0.56, 1.02)));
        let distance_m = 2.5 + 26.0 * out + 80.0 * (out * out) * (out * out);
        let (at, size) = (LOOKOUT + round * distance_m, 0.85 + distance_m / 70.0);
        let place = dice.grown(on_ground(at) - Vec3::Y * 0.03, [0.7 * size, 1.2 * size]);
        objects.push(plants.at(at, distance_m < 14.0, &mut dice).at(place));
    }
    for lot in plan::lots().filter(|lot| lot.is_green()) {
        let end = objects.len() + IN_A_PARK;
        while objects.len() < end {
            let offset = dice.within(BLOCK_M - PAVEMENT_M - 0.5);
            if plan::from_gravel_m(offset) > 0.2 {
                let place = dice.grown(lot.point(offset), [0.7, 1.1]);
                let mown = Affine3A::from_scale(vec3(1.3, 0.8, 1.3));
                objects.push(plants.at(lot.centre + offset, false, &mut dice).at(place * mown));
            }
        }
    }
    objects
}

struct Plants {
    /// Of straight blades and of bent ones, each from lush to dry.
    grasses: [[Piece; 3]; 2],
    flowers: [Piece; 4],
}

impl Plants {
    fn new(dice: &mut Dice) -> Self {
        let white = matt(0.9);
        let greens = [0x78a038, 0x98b040, 0xc4bc60].map(|it| dyed(&white, it));
        let grass = |mesh: Mesh| {
            let mesh = std::sync::Arc::new(mesh);
            greens.each_ref().map(|green| Piece::new(mesh.clone(), green).pliant(PLIANCY))
        };
        let flowers = [
            flower(0.58, bloom(0.055, 0.035, [0x301018, 0xe82810])),
            flower(0.5, bloom(0.042, 0.008, [0xf0b010, 0xffffff])),
            flower(0.46, bloom(0.032, 0.018, [0xe09808, 0xffd820])),
            flower(0.45, spike()),
        ];
        Self {
            grasses: [tuft(7, false, dice), tuft(12, true, dice)].map(grass),
            flowers: flowers.map(|it| Piece::new(it, &white).pliant(PLIANCY)),
        }
    }

    /// What grows at a point: each flower keeps mostly to drifts of its own.
    fn at(&self, at: Vec2, is_near: bool, dice: &mut Dice) -> &Piece {
        let kind = *dice.pick(&[0, 1, 2, 3]);
        let drift = ramp(0.45, 0.8, noise(at / 4.5 + 17.0 * kind as f32));
        if dice.chance(0.04 + 0.7 * drift) {
            return &self.flowers[kind];
        }
        let dryness = 2.0 * noise(at / 6.0) + dice.between(-0.3, 1.0);
        &self.grasses[usize::from(is_near)][(dryness as usize).min(2)]
    }
}

/// Blades that lean out from a ring, dark at the root. Each has only its upper face.
fn tuft(blades: u8, are_bent: bool, dice: &mut Dice) -> Mesh {
    let blade = |index: u8| {
        let (height_m, lean_m) = (dice.between(0.28, 0.52), dice.between(0.06, 0.22));
        let half_m = if are_bent { 0.011 } else { 0.024 };
        let [left, right] = [-half_m, half_m].map(|x| vec3(x, 0.0, 0.0));
        let (knee, tip) = (vec3(0.0, 0.6 * height_m, -0.3 * lean_m), vec3(0.0, height_m, -lean_m));
        let faces = match are_bent {
            true => vec![
                vec![left, right, knee + right, knee + left],
                vec![knee + left, knee + right, tip],
            ],
            false => vec![vec![left, right, tip]],
        };
        let root = dice.within(Vec2::splat(0.13));
        faceted(faces).turned(f32::from(index) / f32::from(blades)).at([root.x, 0.0, root.y])
    };
    let tuft = softened(joined((0..blades).map(blade)), |_, normal| normal + 1.2 * Vec3::Y);
    tinted(tuft, |position, _| vec3(0.35, 0.45, 0.35).lerp(Vec3::ONE, ramp(-0.1, 0.4, position.y)))
}

/// `head` on a stem.
fn flower(height_m: f32, head: Mesh) -> Mesh {
    let stem = softened(prism(3, &[[0.0, 0.005], [height_m + 0.1, 0.0]]), |_, it| it + Vec3::Y);
    let stem = stem.placed(Affine3A::from_scale(vec3(1.0, height_m / (height_m + 0.1), 1.0)));
    let nodding = Affine3A::from_rotation_x(0.35);
    joined([stem.coloured(STEM), head.placed(nodding).at([0.0, height_m, 0.0])])
}

/// A cup of six petals, inside and out.
fn bloom(radius_m: f32, depth_m: f32, [heart, petal]: [u32; 2]) -> Mesh {
    let cup = prism(6, &[[-0.004, 0.0], [depth_m, radius_m], [0.0, 0.0]]);
    let cup = softened(cup, |_, normal| normal + 0.6 * Vec3::Y);
    tinted(cup, |at, _| if at.y == 0.0 { rgb(heart) } else { rgb(petal) })
}

/// A lupin's.
fn spike() -> Mesh {
    let spike = prism(4, &[[-0.03, 0.0], [0.03, 0.022], [0.26, 0.0]]);
    let spike = softened(spike, |_, normal| normal + 0.6 * Vec3::Y);
    tinted(spike, |at, _| rgb(0x6840c0).lerp(rgb(0xc0a0f0), ramp(0.0, 0.3, at.y)))
}
