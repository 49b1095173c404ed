//! What grows and stands outside the town: woods, single trees, and a fence across the meadow.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec2};
use twinpass_frame::Material;
use twinpass_scene::Object;

use super::LOOKOUT;
use super::distance::{clearness, haze};
use super::land::{from_lake_m, from_town_m, on_ground, woodland};
use super::piece::{Dice, Piece, matt};
use super::plan::{EAST_M, spaced};
use super::trees::Trees;
use crate::kit::blocks::{Block, strut};
use crate::kit::mesh::joined;
use crate::kit::rgb;

const IN_THE_WOODS: usize = 2_400;
/// Woods take the haze in steps of this distance.
const HAZE_STEP_M: f32 = 300.0;

pub fn objects(trees: &Trees) -> Vec<Object> {
    let mut dice = Dice::new(7);
    let mut objects = woods(trees, &mut dice);
    for x in spaced(-EAST_M, EAST_M, 9.0).filter(|x| x.abs() > 22.0) {
        let foot = on_ground(vec2(x, dice.between(4.0, 26.0)));
        if dice.chance(0.35) {
            objects.push(trees.cypress(foot, &mut dice));
        } else {
            objects.extend(trees.any(foot, [0.7, 1.3], &mut dice));
        }
    }
    // Two frame the view, and the third lays its shadow across the foreground.
    for offset in [vec2(-15.0, -33.0), vec2(33.0, -30.0), vec2(-15.5, -3.5)] {
        objects.extend(trees.lime(on_ground(LOOKOUT + offset), &mut dice));
    }
    objects.push(fence(&mut dice));
    objects
}

fn woods(trees: &Trees, dice: &mut Dice) -> Vec<Object> {
    let tree = |step: u8, colour: u32| {
        let clear = clearness((f32::from(step) + 0.5) * HAZE_STEP_M);
        let material = Material {
            base_colour: (rgb(colour) * clear).extend(1.0).into(),
            emission: (haze() * (1.0 - clear)).into(),
            ..trees.leaves.clone()
        };
        Piece::new(trees.distant.clone(), &Arc::new(material))
    };
    let kinds = Vec::from_iter((0..5).map(|step| [0x50782c, 0x6c8c34].map(|it| tree(step, it))));
    let mut objects = Vec::new();
    while objects.len() < IN_THE_WOODS {
        let at = dice.within(vec2(800.0, 760.0)) - Vec2::Y * 520.0;
        let is_dry_land = from_town_m(at).min(from_lake_m(at) - 10.0) > 6.0;
        if is_dry_land && at.distance(LOOKOUT) > 150.0 && dice.chance(woodland(at) + 0.04) {
            let kinds = &kinds[((at.length() / HAZE_STEP_M) as usize).min(kinds.len() - 1)];
            objects.push(dice.pick(kinds).at(dice.grown(on_ground(at), [1.4, 2.4])));
        }
    }
    objects
}

/// Posts and two rails, down the slope to the right of the lookout.
fn fence(dice: &mut Dice) -> Object {
    let foot = |along: f32| {
        on_ground(LOOKOUT + vec2(7.5 - 5.0 * along + 14.0 * along * along, -6.0 - 40.0 * along))
    };
    let feet = Vec::from_iter(spaced(0.0, 1.0, 0.055).map(foot));
    let mut timbers = Vec::new();
    for pair in feet.windows(2) {
        let top = pair[0] + dice.within(Vec2::splat(0.06)).extend(0.0) + Vec3::Y * 1.25;
        timbers.push(strut(pair[0] - Vec3::Y * 0.2, top, [0.06; 2]));
        timbers.push(strut(top, top + Vec3::Y * 0.04, [0.06, 0.0]));
        for height_m in [0.6, 1.05] {
            let [from, to] =
                [0, 1].map(|end| pair[end] + Vec3::Y * (height_m + dice.between(-0.04, 0.04)));
            timbers.push(strut(from, to, [0.035; 2]));
        }
    }
    Piece::new(joined(timbers).coloured(rgb(0x7c6850)), &matt(0.9)).at(Affine3A::IDENTITY)
}
