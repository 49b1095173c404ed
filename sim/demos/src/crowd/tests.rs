//! The crowd keeps the counts that it promises.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use twinpass_frame::passes::PASSES;
use twinpass_frame::{Deform, Draw};
use twinpass_scene::{Moment, Planner, Shot};
use twinpass_studio::Subject;

use super::*;

static SCENE: LazyLock<Scene> = LazyLock::new(scene);

#[test]
fn there_are_a_thousand_of_ten_kinds_with_five_thousand_vertices_in_many_parts() {
    assert_eq!(SCENE.crowds.len(), 10);
    assert_eq!(SCENE.crowds.iter().map(|it| it.members.len()).sum::<usize>(), 1000);
    for Crowd { character, members } in &SCENE.crowds {
        let parts = &character.provenance.as_ref().unwrap().rig.parts;
        let props = parts.iter().filter(|part| part.skeleton.is_none()).count();
        let vertices = character.detail.levels[0].mesh.positions.len();
        assert!(vertices >= 5000, "{}: {vertices} vertices", character.name);
        assert!(!members.is_empty() && props > 0 && parts.len() > props + 1, "{}", character.name);
    }
    let members = SCENE.crowds.iter().flat_map(|crowd| &crowd.members);
    assert_eq!(BTreeSet::from_iter(members.map(|member| member.clip)).len(), 6);
}

#[test]
fn no_pass_has_more_than_twenty_draws_of_characters() {
    let planner = Planner::new(&SCENE);
    let shots =
        SCENE.views().flat_map(|it| [[640, 360], [1920, 1080]].map(|size| Shot::new(it, size)));
    for (number, shot) in shots.enumerate() {
        let frame = planner.frame(&shot);
        let is_character = |draw: &&Draw| draw.deform.bake().is_some();
        for pass in PASSES {
            let draws = frame.draws(pass).into_iter().flat_map(|(_, draws)| draws);
            assert!(draws.filter(is_character).count() <= 20, "{} of shot {number}", pass.name);
        }
        let seen = frame.panes[0].sight.draws.iter().filter(is_character);
        let members: usize = seen.map(|draw| draw.objects.len()).sum();
        assert!(members > if number < 2 { 950 } else { 500 }, "shot {number} sees {members}");
    }
}

#[test]
fn two_shared_bakes_save_over_forty_times() {
    let levels = SCENE.crowds.iter().flat_map(|crowd| &crowd.character.detail.levels);
    let mut bakes = Vec::from_iter(levels.map(|level| level.deform.bake().unwrap()));
    bakes.sort_by_key(|bake| Arc::as_ptr(bake));
    bakes.dedup_by_key(|bake| Arc::as_ptr(bake));
    assert_eq!(bakes.len(), 2);

    let tally = bake(&Subject::cast(&SCENE), &Options::default()).unwrap().tally();
    assert_eq!(
        tally.bone_baked_bytes as usize,
        bakes.iter().map(|it| it.bytes().len()).sum::<usize>()
    );
    assert!(tally.ratio() >= 40.0, "{tally:?}");
}

#[test]
fn feet_stay_near_the_ground() {
    for kind in [Kind::Archer, Kind::Orc] {
        let Crowd { character, members } = &SCENE.crowds[kind as usize];
        for (clip, tick) in character.clip_names().flat_map(|it| [0, 13, 29].map(|tick| (it, tick)))
        {
            let moment = Moment { tick, clip: Some(clip.into()) };
            let truth = character.truth(&members[0], &moment, 1);
            let lowest_m = truth.iter().map(|it| it.position.y).fold(f64::INFINITY, f64::min);
            assert!((-0.08..0.15).contains(&lowest_m), "{kind:?}, {moment:?}: {lowest_m} m");
        }
    }
}

#[test]
fn the_troupe_draws_each_kind_of_bake_at_both_levels() {
    let scene = troupe();
    let frame = scene.frame(&scene.cameras[0], [640, 360]);
    let kinds = frame.panes[0].sight.draws.iter().filter_map(|draw| {
        let is_mixed = frame.objects[draw.objects.start as usize].blend != 0.0;
        draw.deform.bake().map(|_| (matches!(draw.deform, Deform::Vertices(_)), is_mixed))
    });
    let expected = [(false, true), (false, false), (true, true)].map(|kind| [kind; 2]);
    assert_eq!(Vec::from_iter(kinds), expected.concat());
}
