//! Which bones are kept, and who shares them.

use std::sync::Arc;

use glam::{DAffine3, DVec3, dvec3};
use twinpass_scene::animation::Rig;
use twinpass_scene::crowd::followed;
use twinpass_studio::{Options, bake};

use crate::rigs::*;

/// The vertex at (0, 2.5, 0), which follows the finger alone.
const TIP: usize = 10;

fn with_bones(rig: Rig, bones: usize) -> Vec<DVec3> {
    let baking = baked(rig, Options { bones: Some(bones), ..ways()[0] });
    assert_eq!(baking.troupes[0].bones, bones);
    drawn_at(&baking.characters[0], 0.5)
}

#[test]
fn characters_share_a_bake_if_their_bones_move_alike_whatever_they_hold() {
    let holding = with_prop(arm(), Some(FINGER), DAffine3::from_rotation_y(1.0));
    let (mut longer, mut slower) = (arm(), arm());
    longer.nodes[FINGER].translation.y = 1.5;
    slower.clips[0].channels[1] = turning(FINGER, 0.1);
    let baking = bake(&[arm(), longer, holding, slower].map(subject), &ways()[0]).unwrap();
    let troupes = Vec::from_iter(baking.troupes.iter().map(|it| &it.characters[..]));
    assert_eq!(troupes, [&[0, 2][..], &[1], &[3]]);
    let bake = |at: usize| baking.characters[at].detail.levels[0].deform.bake().unwrap();
    assert!(Arc::ptr_eq(bake(0), bake(2)));
    // Six frames of three bones, three times; and of 12, 12, 16 and 12 vertices.
    let tally = baking.tally();
    assert_eq!((tally.bone_baked_bytes, tally.vertex_baked_bytes), (6 * 3 * 48 * 3, 6 * 52 * 12));
}

#[test]
fn the_bone_that_matters_least_goes_to_its_ancestor() {
    let tip = dvec3(0.0, 2.5, 0.0);
    assert_near(with_bones(arm(), 2)[TIP], about_elbow(tip, 0.5), 1e-6);
    assert_near(with_bones(arm(), 1)[TIP], tip, 1e-6);

    // Now it is the elbow that hardly turns, and the finger that is kept.
    let mut rig = arm();
    rig.clips[0].channels = vec![turning(ELBOW, 0.0), turning(FINGER, std::f64::consts::FRAC_PI_2)];
    assert_near(with_bones(rig, 2)[TIP], about_elbow(tip - DVec3::Y, 0.5) + DVec3::Y, 1e-6);
}

#[test]
fn a_vertex_keeps_its_place_at_rest_when_its_heir_is_bound_in_another_space() {
    let mut rig = arm();
    rig.nodes[FINGER].translation.x = 0.25;
    assert_near(with_bones(rig, 2)[TIP], about_elbow(dvec3(0.25, 2.5, 0.0), 0.5), 1e-6);
}

#[test]
fn a_joint_that_moves_no_vertex_is_not_baked() {
    let mut rig = arm();
    rig.skeletons[0] = rig.skeleton_at_rest([0, ELBOW, ELBOW, FINGER]);
    let baking = baked(rig, ways()[0]);
    assert_eq!(baking.troupes[0].bones, 2);
    assert!(baking.characters[0].provenance.is_some());
}

#[test]
fn fewer_weights_keep_the_greatest_and_every_bone() {
    let baking = baked(arm(), Options { weights: 1, ..ways()[0] });
    let character = &baking.characters[0];
    let influences = &character.detail.levels[0].deform.rigging().unwrap().influences;
    let bones = Vec::from_iter(influences.iter().step_by(2).flat_map(followed));
    assert_eq!(bones, [0, 0, 0, 1, 1, 2].map(|bone| (bone, 1.0)));
    assert!(character.provenance.is_none());
}
