//! Scenes, node trees, skins, and what objects share.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde_json::json;

use crate::model::*;

/// Asserts where the triangle's corner at +X stands, in each object.
#[track_caller]
fn check(model: &Model, expected: &[[f64; 3]]) {
    let objects = model.import().scene.objects;
    assert_eq!(objects.len(), expected.len());
    for (object, &expected) in objects.iter().zip(expected) {
        let corner = Vec3::from(corners(&object.mesh)[1]).as_dvec3();
        let actual = object.world_from_model.transform_point3(corner);
        assert!(actual.abs_diff_eq(DVec3::from(expected), 1e-3), "{actual} isn't {expected:?}");
    }
}

#[test]
fn a_node_scales_then_turns_then_moves_inside_its_parent() {
    let parent =
        json!({"children": [1], "matrix": [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 1e9, 0, 7, 1]});
    let turn = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
    let child =
        json!({"mesh": 0, "scale": [3, 1, 1], "rotation": turn, "translation": [0.5, 0, 0]});
    check(&Model::triangle().set("/nodes", json!([parent, child])), &[[1e9 + 0.5, 6.0, 7.0]]);
}

#[test]
fn a_tree_may_be_of_any_depth() {
    let link = |child| json!({"children": [child], "translation": [0, 1, 0]});
    let nodes: Vec<_> = (1..=50_000).map(link).chain([json!({"mesh": 0})]).collect();
    check(&Model::triangle().set("/nodes", nodes), &[[1.0, 50_000.0, 0.0]]);
}

#[test]
fn the_default_scene_is_drawn_or_the_first_or_everything() {
    let model = Model::triangle()
        .set("/nodes", json!([{"mesh": 0, "scale": [2, 2, 2]}, {"mesh": 0, "scale": [3, 3, 3]}]))
        .set("/scenes", json!([{"nodes": [0]}, {"nodes": [1]}]))
        .set("/scene", 1);
    check(&model, &[[3.0, 0.0, 0.0]]);
    let model = model.without("/scene");
    check(&model, &[[2.0, 0.0, 0.0]]);
    let model = model.without("/scenes");
    check(&model, &[[2.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    check(&model.without("/nodes"), &[[1.0, 0.0, 0.0]]);
}

#[test]
fn a_negative_scale_mirrors_and_two_undo_each_other() {
    let node = json!({"mesh": 0, "scale": [-1, 1, 1]});
    let model = Model::triangle().set("/nodes", json!([node, node])).set("/nodes/0/children", [1]);
    let scene = model.import().scene;
    let objects = scene.frame(&scene.cameras[0], [8, 8]).objects;
    assert!(objects.iter().all(|it| it.handedness == [-1.0, 1.0][it.id as usize - 1]));
    assert!(objects.len() >= 2);
}

#[test]
fn byte_weights_are_normalised_even_if_they_sum_short() {
    check(&Model::skinned([204, 51, 0, 0]), &[[11.0, 600.0, 0.0]]);
    check(&Model::skinned([125, 125, 0, 0]), &[[11.0, 1500.0, 0.0]]);
}

#[test]
fn a_skin_applies_its_inverse_bind_matrices_and_not_its_node() {
    let mut model = Model::skinned([0, 255, 0, 0]).set("/nodes/0/translation", [0, 0, 99]);
    let binds = [Vec3::ZERO, Vec3::new(0.0, -2998.0, 0.0)].map(glam::Mat4::from_translation);
    let binds = model.accessor(F32, "MAT4", &binds.map(|it| it.to_cols_array()));
    check(&model.set("/skins/0/inverseBindMatrices", binds), &[[11.0, 2.0, 0.0]]);
}

#[test]
fn normals_turn_with_their_joint() {
    let model = Model::skinned([0, 255, 0, 0])
        .attribute("NORMAL", F32, &[[0.0f32, 0.0, 1.0]; 3])
        .set("/nodes/2/rotation", [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
    assert_near(&model.mesh().attributes[0].normal, &[1.0, 0.0, 0.0]);
}

#[test]
fn meshes_materials_and_textures_are_shared() {
    let mut model = Model::textured(&png());
    let (mut mesh, material) =
        (model.json["meshes"][0].clone(), model.json["materials"][0].clone());
    mesh["primitives"][0]["material"] = model.push("materials", material).into();
    model.push("meshes", mesh);
    let model =
        model.set("/nodes", json!([{"mesh": 0, "children": [1, 2]}, {"mesh": 0}, {"mesh": 1}]));

    let [first, again, repainted] = &model.import().scene.objects[..] else { panic!("not three") };
    assert!(Arc::ptr_eq(&first.mesh, &again.mesh) && Arc::ptr_eq(&first.mesh, &repainted.mesh));
    assert!(Arc::ptr_eq(&first.material, &again.material));
    let [one, other] = [first, repainted].map(|it| &it.material.maps[0].as_ref().unwrap().texture);
    assert!(Arc::ptr_eq(one, other));
}
