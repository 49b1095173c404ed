//! Skins, morph targets and clips.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat4, Vec3};
use serde_json::json;
use twinpass_frame::Rigging;
use twinpass_scene::{Moment, Planner, Scene};

use crate::framing::least_fill_at;
use crate::geometry::normal_mapped;
use crate::model::*;

const UP: [[f32; 3]; 3] = [[0.0, 0.0, 1.0]; 3];
/// Turns [`TRIANGLE`] about the Y axis to face +X.
const TURN: [[f32; 3]; 3] = [[0.0; 3], [-1.0, 0.0, -1.0], [0.0; 3]];

/// Where the triangle's corner at +X stands, in the first thing drawn.
fn corner(scene: &Scene, tick: u64, clip: Option<&str>) -> [f32; 3] {
    let planner = Planner::new(scene);
    let shape = &planner.instant(&Moment { tick, clip: clip.map(String::from) }).shapes[0];
    let position = Vec3::from(shape.positions(0)[1]).as_dvec3();
    (shape.anchor_from_model.transform_point3(position) + scene.anchor).as_vec3().into()
}

/// The model, with a clip that goes from no weight on its one target to all.
fn morphing(model: Model) -> Model {
    model.animated(0, "weights", "LINEAR", &[0.0, 1.0], F32, &[[0.0f32], [1.0]])
}

fn rigging(model: &Model) -> Rigging {
    Rigging::clone(model.import().scene.figures[0].rig.parts[0].shape.rigging().unwrap())
}

#[test]
fn each_path_and_interpolation_is_read() {
    let check = |path, how, keys: &[[f32; 3]], expected: [f32; 3]| {
        let scene = Model::triangle().animated(0, path, how, &[0.0, 2.0], F32, keys).import().scene;
        assert_near(&corner(&scene, 30, None), &expected);
        assert_near(&corner(&scene, 150, None), &expected);
    };
    let (none, far) = ([0.0; 3], [0.0, 8.0, 0.0]);
    check("translation", "STEP", &[far, none], [1.0, 8.0, 0.0]);
    check("translation", "LINEAR", &[none, far], [1.0, 2.0, 0.0]);
    check("translation", "CUBICSPLINE", &[none, none, none, none, far, none], [1.0, 1.25, 0.0]);
    check("translation", "CUBICSPLINE", &[none, none, far, none, none, none], [1.0, 2.25, 0.0]);
    check("scale", "LINEAR", &[[1.0; 3], [5.0; 3]], [2.0, 0.0, 0.0]);
}

#[test]
fn keys_may_be_quantised() {
    let turns = [[0i16, 0, 0, 32767], [0, 0, 23170, 23170]];
    let model = Model::triangle().animated(0, "rotation", "LINEAR", &[0.0, 1.0], I16, &turns);
    let scene = model.set("/accessors/2/normalized", true).import().scene;
    assert_near(&corner(&scene, 30, None), &[FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);

    let model = Model::triangle().target("POSITION", &UP);
    let model = model.animated(0, "weights", "STEP", &[0.0], U8, &[[51u8]]);
    for normalised in [true, false] {
        let scene = model.clone().set("/accessors/3/normalized", normalised).import().scene;
        assert_near(&corner(&scene, 0, None), &[1.0, 0.0, 0.2]);
    }
}

#[test]
fn a_clip_is_called_by_its_name_or_its_number() {
    let lift = |model: Model, y: f32| {
        model.animated(0, "translation", "STEP", &[0.0], F32, &[[0.0, y, 0.0]])
    };
    let model = [1.0, 2.0, 3.0].into_iter().fold(Model::triangle(), lift);
    let scene =
        model.set("/animations/1/name", "Hop").set("/animations/2/name", "Hop").import().scene;
    assert_eq!(scene.clips(), ["0", "Hop", "2"]);
    let heights = [None, Some("hop"), Some("2")].map(|clip| corner(&scene, 0, clip)[1]);
    assert_near(&heights, &[1.0, 2.0, 3.0]);
}

#[test]
fn only_what_a_clip_can_move_is_in_the_figure() {
    let nodes = json!([{"mesh": 0, "children": [1]}, {"children": [2]}, {"mesh": 0}]);
    let model = Model::triangle().set("/nodes", nodes);
    let counts = |node| {
        let model = model.clone().animated(node, "scale", "STEP", &[0.0], F32, &[[2.0f32; 3]]);
        let Scene { objects, figures, .. } = model.import().scene;
        (objects.len(), figures[0].parts())
    };
    assert_eq!([counts(0), counts(1)], [(0, 2), (1, 1)]);
    assert!(Model::skinned([255, 0, 0, 0]).import().scene.figures.is_empty());
}

#[test]
fn an_animated_matrix_is_taken_apart() {
    let matrix = Mat4::from_translation(Vec3::Z * 5.0) * Mat4::from_scale(Vec3::splat(3.0));
    let model = Model::triangle().set("/nodes/0/matrix", matrix.to_cols_array());
    let model = model.animated(0, "translation", "STEP", &[0.0], F32, &[[0.0f32, 1.0, 0.0]]);
    assert_near(&corner(&model.import().scene, 0, None), &[3.0, 1.0, 0.0]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let keys = [[0.0f32; 3], [0.0, 20.0, 0.0]];
    let model = Model::skinned([204, 51, 0, 0]).set("/nodes/0/translation", [0, 0, 99]);
    let scene = model.animated(2, "translation", "LINEAR", &[0.0, 1.0], F32, &keys).import().scene;
    assert_near(&corner(&scene, 30, None), &[9.0, 2.0, 0.0]);
}

#[test]
fn of_twelve_short_weights_the_eight_greatest_are_kept() {
    let set = |model: Model, set: u16| {
        let joints = [0, 1, 2, 3].map(|at| 4 * set + at);
        let model = model.attribute(&format!("JOINTS_{set}"), U16, &[joints; 3]);
        model.attribute(&format!("WEIGHTS_{set}"), U16, &[joints.map(|it| 100 * it); 3])
    };
    let model = (0..3).fold(Model::triangle(), set).set("/nodes", vec![json!({}); 13]);
    let model = model
        .set("/nodes/0", json!({"mesh": 0, "skin": 0}))
        .set("/skins", json!([{"joints": Vec::from_iter(1..13)}]))
        .animated(1, "scale", "STEP", &[0.0], F32, &[[1.0f32; 3]]);
    let influence = rigging(&model).influences[0];
    assert_eq!(influence.joints, [11, 10, 9, 8, 7, 6, 5, 4]);
    assert_near(&influence.weights, &influence.joints.map(|it| it as f32 / 60.0));
    assert!(model.import().warnings[0].contains("eight greatest"));
}

#[test]
fn a_node_has_its_own_weights_or_else_those_of_its_mesh() {
    let model = Model::triangle().target("POSITION", &UP);
    let height = |model: &Model| corner(&model.import().scene, 0, None)[2];
    let on_mesh = model.clone().set("/meshes/0/weights", [0.5]);
    let on_node = on_mesh.clone().set("/nodes/0/weights", [-2]);
    assert_eq!([&model, &on_mesh, &on_node].map(height), [0.0, 0.5, -2.0]);
}

#[test]
fn a_target_may_be_sparse_and_quantised() {
    let mut model = Model::triangle();
    let (indices, values) = (model.view(&[1u8]), model.view(&[0i16, -3, 4]));
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": indices, "componentType": U8},
        "values": {"bufferView": values},
    });
    let changes = json!({"componentType": I16, "type": "VEC3", "count": 3, "sparse": sparse});
    let changes = model.push("accessors", changes);
    let scene = morphing(model.primitive("targets", json!([{"POSITION": changes}]))).import().scene;
    assert_near(&corner(&scene, 30, None), &[1.0, -1.5, 2.0]);
}

#[test]
fn a_target_changes_normals_and_tangents() {
    let model = Model::triangle()
        .attribute("NORMAL", F32, &UP)
        .attribute("TANGENT", F32, &[[1.0f32, 0.0, 0.0, -1.0]; 3])
        .target("NORMAL", &[[1.0, 0.0, -1.0]; 3])
        .target("TANGENT", &[[-1.0, 0.0, -1.0]; 3]);
    let vertex = model.set("/meshes/0/weights", [1]).mesh().attributes[2];
    assert_eq!((vertex.normal, vertex.tangent), ([1.0, 0.0, 0.0], [0.0, 0.0, -1.0, -1.0]));
}

#[test]
fn flat_faces_in_one_plane_come_apart_under_a_target() {
    let square = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [-1.0, 0.0, 0.0]];
    let model = Model::of(&square).indices(U8, &[0u8, 1, 2, 0, 2, 3]);
    let mesh = model
        .target("POSITION", &[TURN[0], TURN[1], TURN[2], [0.0; 3]])
        .set("/meshes/0/weights", [1])
        .mesh();
    let normals = mesh.indices.iter().map(|&at| mesh.attributes[at as usize].normal);
    assert_eq!(Vec::from_iter(normals), [[[1.0, 0.0, 0.0]; 3], UP].concat());
}

#[test]
fn tangents_are_made_for_each_target() {
    let model = Model::triangle().attribute("TEXCOORD_0", F32, &UVS).attribute("NORMAL", F32, &UP);
    let model =
        normal_mapped(model.target("POSITION", &TURN).target("NORMAL", &[[1.0, 0.0, -1.0]; 3]));
    for morph in rigging(&morphing(model)).morphs {
        assert_near(&morph.tangent, &[-1.0, 0.0, -1.0, 0.0]);
    }
}

#[test]
fn a_vertex_that_tangents_split_keeps_its_changes() {
    let square = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [-1.0, 0.0, 0.0]];
    let model = Model::of(&square)
        .indices(U8, &[0u8, 1, 2, 0, 2, 3])
        .attribute("NORMAL", F32, &[UP[0]; 4])
        .attribute("TEXCOORD_0", F32, &[UVS[0], UVS[1], UVS[2], UVS[1]])
        .target("POSITION", &square.map(|[x, y, _]| [0.0, 0.0, 1.0 + x + 4.0 * y]));
    let mesh = normal_mapped(model).set("/meshes/0/weights", [1]).mesh();
    assert_eq!(mesh.positions.len(), 6);
    assert!(mesh.positions.iter().all(|&[x, y, z]| z == 1.0 + x + 4.0 * y));
}

#[test]
fn a_figure_stays_in_view_through_every_clip() {
    let (none, slope) = ([0.0f32; 3], [0.0, 40.0, 0.0]);
    let scene = Model::triangle()
        .animated(
            0,
            "translation",
            "CUBICSPLINE",
            &[0.0, 1.0],
            F32,
            &[none, none, slope, none, none, none],
        )
        .animated(0, "translation", "LINEAR", &[0.0, 1.0], F32, &[none, [-9.0, 0.0, 0.0]])
        .import()
        .scene;
    for (tick, clip) in (0..60).flat_map(|tick| [(tick, "0"), (tick, "1")]) {
        assert!(least_fill_at(&scene, &Moment { tick, clip: Some(clip.into()) }) > 0.03);
    }
}
