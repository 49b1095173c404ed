//! Where baked vertices go.

use glam::{DAffine3, DVec3, Vec3, dvec3};
use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Attributes, Material, Mesh, Rigging};
use twinpass_scene::animation::{Channel, Figure, Interpolation, Property, Rig, influence};
use twinpass_scene::crowd::{Member, posed_error};
use twinpass_scene::{Moment, Object, Scene, Simplified};
use twinpass_studio::{Options, Subject, bake};

use crate::rigs::*;

/// The vertex at (0, 1.5, 0), which follows the elbow alone.
const FOREARM: usize = 6;
/// The first of a prop's.
const PROP: usize = 12;

/// A bumpy sheet of 1,600 vertices, which has a light level, over the arm's three joints.
fn sheet() -> Rig {
    let point = |at: u32| [at % 40, at / 40, at * at % 7].map(|it| it as f32);
    let positions =
        Vec::from_iter((0..1600).map(point).map(|[x, y, z]| [x / 40.0, y / 16.0, z / 999.0]));
    let quads = (0..1560).filter(|at| at % 40 < 39);
    let indices = quads.flat_map(|at| [0, 1, 40, 40, 1, 41].map(|it| at + it)).collect();
    let weights = |&[_, y, _]: &[f32; 3]| {
        influence((0..3).map(|it| (it, 1.3 - (f64::from(y) - f64::from(it)).abs())))
    };
    let rigging =
        Rigging { influences: positions.iter().map(weights).collect(), morphs: Vec::new() };
    let mesh = Mesh { positions, attributes: vec![Attributes::default(); 1600], indices };
    let mut rig = arm();
    rig.parts[0].shape = part(0, mesh, Some(rigging), Material::default()).shape;
    with_prop(rig, Some(FINGER), DAffine3::from_rotation_x(0.7))
}

#[test]
fn a_followed_vertex_goes_where_it_is_drawn() {
    for options in ways() {
        let (character, rest) = (&baked(arm(), options).characters[0], dvec3(0.0, 1.5, 0.0));
        assert_eq!(character.nearest_vertex(rest + 0.1), FOREARM);
        for time_s in [0.0, 0.25, 0.4375] {
            let followed = rest + character.displacement(FOREARM, 0, time_s);
            assert_near(followed, drawn_at(character, time_s)[FOREARM], 1e-6);
        }
    }
}

#[test]
fn a_frame_is_the_pose_at_its_time_and_between_frames_is_their_chord() {
    for options in ways() {
        let character = &baked(arm(), options).characters[0];
        let [before, after] = [0.25, 0.5].map(|it| about_elbow(dvec3(0.0, 1.5, 0.0), it));
        let between = if options.interpolated { before.lerp(after, 0.75) } else { before };
        let tolerance = if options.per_vertex { 1e-3 } else { 1e-6 };
        for (time_s, expected) in [(0.25, before), (0.4375, between), (0.5, after), (-1.5, after)] {
            assert_near(drawn_at(character, time_s)[FOREARM], expected, tolerance);
            let truth = character.truth(&member(time_s), &Moment::default(), 0);
            assert_near(truth[FOREARM].position, expected, 1e-14);
        }
    }
}

#[test]
fn a_clip_plays_to_its_last_frame_and_is_never_mixed_with_its_first_or_the_next_clip() {
    let character = &baked(arm(), ways()[0]).characters[0];
    let at = |start_s, tick, clip: Option<&str>| {
        let moment = Moment { tick, clip: clip.map(Into::into) };
        let pose = character.pose(&Member { rate: 0.5, ..member(start_s) }, &moment, 0);
        (pose.first.map(|record| record / 3), pose.blend)
    };
    assert_eq!(at(0.875, 0, None), ([3, 4], 0.5));
    assert_eq!(at(0.875, 15, None), ([0, 1], 0.0));
    assert_eq!(at(-1e-30, 0, None), ([0, 1], 0.0));
    assert_eq!(at(0.875, 0, Some("REST")), ([5, 5], 0.0));
    assert_eq!(at(0.875, 0, Some("another figure's")), ([3, 4], 0.5));
}

#[test]
fn every_vertex_of_both_levels_is_within_its_error_and_its_clips_bounds() {
    for options in ways() {
        let character = &baked(sheet(), options).characters[0];
        assert_eq!((character.detail.levels.len(), character.detail.light), (2, 1));
        let most_error = if options.per_vertex { 2e-3 } else { 3e-5 };
        for (level, tick) in
            [0, 1].into_iter().flat_map(|it| (0..60).step_by(7).map(move |tick| (it, tick)))
        {
            let (member, moment) = (member(0.01), Moment { tick, clip: None });
            let bounds = character.pose(&member, &moment, level).bounds;
            assert!(bounds.half_size().max_element() < 2.0, "{bounds:?}");
            let truth = character.truth(&member, &moment, level);
            for (found, truth) in drawn(character, &member, &moment, level).into_iter().zip(truth) {
                assert!(
                    (found - truth.position).abs().cmple(truth.error).all(),
                    "{found}, {truth:?}"
                );
                assert!(truth.error.max_element() < most_error, "{truth:?}");
                assert_eq!(found.clamp(bounds.low, bounds.high), found);
            }
        }
    }
}

#[test]
fn a_level_that_is_exact_at_rest_has_the_error_of_its_worst_pose() {
    let full = strip(3, 2.0);
    let light = Simplified { mesh: strip(2, 2.0), sources: vec![0, 1, 4, 5], error: 0.0 };
    let bowed = |depth: f32| {
        let point = |&[x, y, _]: &[f32; 3]| [x, y, if y == 1.0 { depth } else { 0.0 }];
        full.positions.iter().map(point).collect()
    };
    // The depth of the bow, and a quarter more for what lies between poses.
    assert_eq!(posed_error(&light, [0.25, -0.5, 0.0].into_iter().map(bowed)), 0.625);
}

#[test]
fn truth_comes_from_the_rig_and_not_from_the_bake() {
    let mut character = (*baked(arm(), ways()[0]).characters[0]).clone();
    let mut unbound = arm();
    unbound.skeletons[0].joints[ELBOW].joint_from_mesh = DAffine3::IDENTITY;
    character.detail = baked(unbound, ways()[0]).characters[0].detail.clone();
    let truth = character.truth(&member(0.0), &Moment::default(), 0);
    assert_near(truth[FOREARM].position, dvec3(0.0, 1.5, 0.0), 1e-14);
    assert_near(drawn_at(&character, 0.0)[FOREARM], dvec3(0.0, 2.5, 0.0), 1e-6);
}

#[test]
fn a_prop_rides_its_joint_and_a_mirrored_one_keeps_its_front() {
    let mirrored =
        DAffine3::from_translation(DVec3::X) * DAffine3::from_scale(dvec3(-2.0, 1.0, 1.0));
    for options in ways() {
        let baking = baked(with_prop(arm(), Some(ELBOW), mirrored), options);
        let (character, corners) = (&baking.characters[0], drawn_at(&baking.characters[0], 0.5));
        assert_eq!(baking.troupes[0].bones, 3);
        assert_near(corners[PROP + 1], about_elbow(dvec3(0.5, 1.0, 0.0), 0.5), 1e-3);
        let mesh = &character.detail.levels[0].mesh;
        for triangle in mesh.indices.as_chunks().0 {
            let [a, b, c] = triangle.map(|it: u32| corners[it as usize]);
            assert!((b - a).cross(c - a).z > 0.0, "{triangle:?}");
        }
        let Attributes { normal, tangent, .. } = mesh.attributes[PROP];
        assert_eq!((normal, tangent), ([0.0, 0.0, 1.0], [-1.0, 0.0, 0.0, -1.0]));
    }
}

#[test]
fn a_part_that_moves_by_itself_gets_a_bone_even_if_it_is_hidden_at_rest() {
    let mut rig = with_prop(arm(), Some(ELBOW), DAffine3::IDENTITY);
    rig.nodes[3].scale = DVec3::ZERO;
    let keys = [DVec3::ZERO, DVec3::splat(8.0)];
    rig.clips[0].channels.push(Channel::scale(3, Interpolation::Linear, &[0.0, 1.0], &keys));
    let baking = baked(rig, ways()[0]);
    assert_eq!(baking.troupes[0].bones, 4);
    assert_near(
        drawn_at(&baking.characters[0], 0.5)[PROP + 1],
        about_elbow(dvec3(1.0, 1.0, 0.0), 0.5),
        1e-6,
    );
}

#[test]
fn what_stands_still_in_a_model_is_baked_with_it() {
    let place = DAffine3::from_translation(dvec3(3.0, 0.0, 0.0));
    let plinth = Object::new(strip(2, 1.0).into(), Material::default().into(), place);
    let figures = vec![Figure::new(arm().into(), DAffine3::from_translation(DVec3::X))];
    let scene = Scene { objects: vec![plinth; 2], figures, ..Scene::default() };
    let baking = bake(&[Subject::model("arm".into(), &scene)], &ways()[0]).unwrap();
    assert_eq!(baking.troupes[0].bones, 4);
    assert_near(drawn_at(&baking.characters[0], 0.5)[PROP + 6], dvec3(2.0, 1.0, 0.0), 0.0);
}

#[test]
fn only_a_vertex_bake_holds_morph_targets() {
    let morph = Morph { position: Vec3::Z.extend(0.0).into(), normal: [0.0; 4], tangent: [0.0; 4] };
    let rigging = Rigging { influences: vec![influence([]); 4], morphs: vec![morph; 4] };
    let mut rig = arm();
    rig.parts.push(part(0, strip(2, 1.0), Some(rigging), Material::default()));
    rig.nodes[0].morph_weights = vec![0.25];
    let (property, how) = (Property::MorphWeights, Interpolation::Linear);
    rig.clips[0].channels.push(Channel::new(0, property, how, &[0.0, 1.0], [[0.0], [2.0]]));
    for (options, depth, warnings) in [(ways()[0], 0.25, 1), (ways()[2], 1.0, 0)] {
        let baking = baked(rig.clone(), options);
        assert_near(drawn_at(&baking.characters[0], 0.5)[PROP], DVec3::Z * depth, 0.0);
        assert_eq!(baking.warnings.iter().filter(|it| it.contains("morph")).count(), warnings);
    }
}

#[test]
fn five_thousand_vertices_by_a_hundred_frames_is_six_megabytes() {
    let mut rig = arm();
    rig.parts = vec![part(ELBOW, strip(2500, 1.0), None, Material::default())];
    rig.clips.truncate(1);
    let baking = baked(rig, Options { frames_per_second: 99.0, ..ways()[2] });
    let stored = baking.characters[0].detail.levels[0].deform.bake().unwrap().bytes().len();
    let tally = baking.tally();
    assert_eq!(
        (stored, tally.vertex_baked_bytes, tally.bone_baked_bytes),
        (6_000_000, 6_000_000, 4800)
    );
}

#[test]
fn what_cannot_be_baked_is_refused_by_name() {
    let far = |metres| with_prop(arm(), None, DAffine3::from_translation(DVec3::X * metres));
    let lasting = |mut rig: Rig, duration_s| {
        rig.clips[0].channels[0].times_s[1] = duration_s;
        rig
    };
    let [bones, _, vertices, _] = ways();
    let cases = [
        (Rig { clips: Vec::new(), ..arm() }, bones, "arm.glb: it has no animation"),
        (Rig { parts: Vec::new(), ..arm() }, bones, "arm.glb: it has no triangles"),
        (lasting(arm(), 1e300), bones, "arm.glb: the count of frames is"),
        (lasting(sheet(), 16000.0), vertices, "arm.glb: the size of its baked frames"),
        (far(1e10), bones, "arm.glb: a coordinate or a scale passes 1e9"),
        (far(7e4), vertices, "arm.glb: in the clip `bend` a vertex is more than 65,504"),
        (arm(), Options { frames_per_second: f64::NAN, ..bones }, "the frame rate is NaN"),
        (arm(), Options { bones: Some(0), ..bones }, "the number of bones is 0"),
        (arm(), Options { weights: 9, ..bones }, "the number of weights is 9"),
    ];
    for (rig, options, expected) in cases {
        let message = bake(&[subject(rig)], &options).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
    let message = bake(&vec![subject(arm()); 65], &bones).unwrap_err().to_string();
    assert!(message.starts_with("the count of characters is 65"), "{message}");
}

#[test]
fn half_floats_that_would_show_are_warned_of() {
    let mut rig = arm();
    rig.nodes[0].translation.x = 1000.0;
    assert!(baked(rig, ways()[2]).warnings[0].starts_with("arm.glb: half floats"));
    assert_eq!(baked(arm(), ways()[2]).warnings, [""; 0]);
}
