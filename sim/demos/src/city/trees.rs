//! Trees: a rigid trunk, and a crown of masked cards that the wind moves.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Material, Mesh, Slot};
use twinpass_scene::Object;

use super::piece::{Dice, Piece, dyed, matt};
use crate::kit::blocks::{Block, prism, softened, strut};
use crate::kit::finish::{map, picture, srgb};
use crate::kit::mesh::{faceted, joined, tinted};
use crate::kit::noise::ramp;
use crate::kit::{circle, plain, rgb};

/// Greens, and then a copper beech and a cherry.
const FOLIAGE: [u32; 6] = [0x789c38, 0x5c8834, 0x90a43c, 0x4c7834, 0xa86838, 0xe8acb8];
/// A crown's top moves by about 15 cm.
const PLIANCY: f32 = 0.0006;

/// The meshes and materials that every tree shares.
pub struct Trees {
    trunk: Piece,
    crowns: [Arc<Mesh>; 3],
    cypress: Piece,
    foliage: [Arc<Material>; 6],
    /// A crown of a few large cards that reaches the ground, for woods seen from afar.
    pub distant: Arc<Mesh>,
    /// White leaves, to be dyed.
    pub leaves: Material,
}

impl Trees {
    pub fn new() -> Self {
        let (leaves, mut dice) = (leaves(), Dice::new(4));
        let foliage = FOLIAGE.map(|it| dyed(&leaves, it));
        let column = [[1.3, 0.9], [2.6, 1.05], [4.0, 1.0], [5.4, 0.85], [6.7, 0.6], [7.8, 0.3]];
        let column = column.map(|[y, radius_m]| (Vec3::Y * y, radius_m));
        Self {
            trunk: Piece::new(trunk(), &matt(0.9)),
            crowns: [(); 3].map(|()| Arc::new(crown(&boughs(&mut dice), 22, 0.82, &mut dice))),
            cypress: Piece::new(crown(&column, 14, 0.7, &mut dice), &foliage[3]).pliant(PLIANCY),
            distant: Arc::new(crown(&[(Vec3::Y * 3.4, 3.0)], 20, 2.5, &mut dice)),
            foliage,
            leaves,
        }
    }

    /// A tree of any kind at `foot`, scaled by between two sizes.
    pub fn any(&self, foot: Vec3, sizes: [f32; 2], dice: &mut Dice) -> [Object; 2] {
        let foliage = if dice.chance(0.14) { &self.foliage[4..] } else { &self.foliage[..4] };
        self.broadleaf(foot, sizes, foliage, dice)
    }

    /// A street tree.
    pub fn lime(&self, foot: Vec3, dice: &mut Dice) -> [Object; 2] {
        self.broadleaf(foot, [0.85, 1.05], &self.foliage[..3], dice)
    }

    pub fn cypress(&self, foot: Vec3, dice: &mut Dice) -> Object {
        self.cypress.at(dice.grown(foot, [1.1, 1.7]))
    }

    fn broadleaf(
        &self,
        foot: Vec3,
        sizes: [f32; 2],
        foliage: &[Arc<Material>],
        dice: &mut Dice,
    ) -> [Object; 2] {
        let place = dice.grown(foot, sizes);
        let crown = Piece::new(dice.pick(&self.crowns).clone(), dice.pick(foliage));
        [self.trunk.at(place), crown.pliant(PLIANCY).at(place)]
    }
}

fn trunk() -> Mesh {
    let bole = prism(7, &[[-0.4, 0.3], [0.3, 0.19], [3.0, 0.14], [5.5, 0.04]]);
    let limb = |turns: f32| {
        strut(Vec3::Y * (2.2 + turns), vec3(0.0, 4.9, 1.6), [0.09, 0.03]).turned(turns)
    };
    let bole = softened(bole, |position, _| position.with_y(0.0));
    joined([bole, joined([0.0, 0.3, 0.5, 0.78].map(limb))]).coloured(rgb(0x6c5844))
}

/// The centres and radii of the masses of leaves on a broadleaf: a ring, and one on top.
fn boughs(dice: &mut Dice) -> Vec<(Vec3, f32)> {
    let bough = |step: u8| {
        let out = circle(f32::from(step) / 5.0) * dice.between(1.2, 1.8);
        (vec3(out.x, dice.between(4.0, 5.3), out.y), dice.between(1.1, 1.5))
    };
    (0..5).map(bough).chain([(Vec3::Y * 6.1, 1.5)]).collect()
}

/// So many `cards` round each bough. They face roughly outwards, so the far side is culled, and
/// are shaded as the round mass that they stand for.
fn crown(boughs: &[(Vec3, f32)], cards: u8, half_card_m: f32, dice: &mut Dice) -> Mesh {
    let middle = boughs.iter().map(|it| it.0).sum::<Vec3>() / boughs.len() as f32;
    let mut card = |(centre, radius_m): (Vec3, f32), index: u8| {
        let y = 1.0 - f32::from(2 * index + 1) / f32::from(cards);
        let round = circle(f32::from(index) * 0.382 + centre.y) * (1.0 - y * y).sqrt();
        let out = vec3(round.x, y, round.y);
        let askew = dice.within(Vec2::splat(0.5)).extend(dice.between(-0.5, 0.5));
        let (right, up) = (out + askew).normalize().any_orthonormal_pair();
        let spin = circle(dice.between(0.0, 1.0)) * half_card_m;
        let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
            .map(|it| spin.rotate(it))
            .map(|it| centre + out * radius_m * 0.85 + right * it.x + up * it.y);
        let uv_from_flat =
            Affine2::from_scale_angle_translation(Vec2::splat(0.5 / half_card_m), 0.0, Vec2::Y);
        let card = softened(faceted([corners]).charted(uv_from_flat), |position, front| {
            let [from_bough, from_middle] = [centre, middle].map(|it| (position - it).normalize());
            from_bough + 0.5 * from_middle + 0.5 * front + 0.2 * Vec3::Y
        });
        let shade = dice.between(0.8, 1.0);
        tinted(card, |position, _| {
            Vec3::splat(shade * (0.55 + 0.45 * ramp(-2.5, 1.5, position.y - middle.y)))
        })
    };
    let places = boughs.iter().flat_map(|&bough| (0..cards).map(move |index| (bough, index)));
    joined(places.map(|(bough, index)| card(bough, index)))
}

/// A spray of leaves that is dense in the middle, so that its mip levels stay a blob.
fn leaves() -> Material {
    const SIZE: [u32; 2] = [128; 2];
    let mut dice = Dice::new(5);
    let leaf = |index: u8| {
        let turns = f32::from(index) * 0.382;
        let centre = circle(turns) * 0.4 * (1.0 - f32::from(index) / 72.0).sqrt()
            + dice.within(Vec2::splat(0.02));
        (centre, circle(turns + dice.between(0.85, 1.15)), dice.between(0.55, 1.0))
    };
    let leaves = Vec::from_iter((0..72).map(leaf));
    let pixels = picture(SIZE, |uv| {
        let shade = leaves.iter().rev().find_map(|&(centre, along, shade)| {
            let offset = uv - 0.5 - centre;
            let (length, across) = (offset.dot(along) / 0.07, offset.perp_dot(along) / 0.036);
            (across.abs() < 1.0 - length * length)
                .then_some(shade * (0.92 + 0.08 * across.signum()))
        });
        srgb(Vec3::splat(shade.unwrap_or(0.7)), f32::from(shade.is_some()))
    });
    let material = Material { alpha_cutoff: Some(0.45), ..plain(0xffffff, 0.0, 0.9) };
    material.with_map(Slot::BaseColour, map(SIZE, &pixels, Slot::BaseColour))
}
