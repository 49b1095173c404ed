//! What isn't drawn is named, once.

use serde_json::json;

use crate::model::*;

/// Asserts one warning, which holds each of `phrases`.
#[track_caller]
fn check(model: Model, phrases: &[&str]) {
    let warnings = model.import().warnings;
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(phrases.iter().all(|phrase| warning.contains(phrase)), "{warning}");
}

/// The triangle, and beside it the same corners in each of `modes`.
fn with_modes(modes: &[u32]) -> Model {
    let primitive = |mode| json!({"attributes": {"POSITION": 0}, "mode": mode});
    let primitives: Vec<_> = [4].iter().chain(modes).map(primitive).collect();
    Model::triangle().set("/meshes/0/primitives", primitives)
}

#[test]
fn what_is_drawn_in_full_gets_no_warning() {
    let used = ["KHR_texture_transform", "KHR_materials_unlit", "KHR_mesh_quantization"];
    assert_eq!(Model::textured(&png()).set("/extensionsUsed", used).import().warnings, [""; 0]);
}

#[test]
fn each_feature_that_is_not_drawn_is_named() {
    let model = Model::triangle;
    check(model().material(json!({"name": "Glass", "alphaMode": "BLEND"})), &["blending", "Glass"]);
    check(Model::skinned([255, 0, 0, 0]), &["skins", "Rig"]);
    check(with_modes(&[0]), &["points", "Wing"]);
    check(with_modes(&[1, 2, 3]), &["lines", "Wing"]);
    check(model().primitive("targets", json!([{"POSITION": 0}])), &["morph", "Wing"]);
    check(model().set("/animations", json!([{"name": "Flap"}])), &["animations", "Flap"]);
    check(model().set("/extensionsUsed", ["KHR_materials_sheen"; 2]), &["KHR_materials_sheen"]);
    check(model().set("/scenes", json!([{"nodes": [0]}, {"name": "Night"}])), &["scene", "Night"]);
    let lit = model()
        .set("/extensionsUsed", ["KHR_lights_punctual"])
        .set("/extensionsRequired", ["KHR_lights_punctual"])
        .set("/extensions/KHR_lights_punctual/lights", json!([{"name": "Lamp"}]));
    check(lit, &["lights", "Lamp"]);
}

#[test]
fn each_substitution_is_named() {
    let model = || Model::textured(&png());
    check(model().without("/textures/0/source"), &["baseColorTexture", "material 0"]);
    check(model().without(&format!("{PRIMITIVE}/attributes/TEXCOORD_0")), &["TEXCOORD_0", "Wing"]);
    check(model().set("/materials/0/pbrMetallicRoughness/metallicFactor", 2), &["metallicFactor"]);
    check(model().set("/scenes/0/nodes", json!([])), &["no triangles"]);
    let three_sets = model()
        .attribute("TEXCOORD_1", F32, &UVS)
        .set("/materials/0/occlusionTexture", json!({"index": 0, "texCoord": 1}))
        .set("/materials/0/emissiveTexture", json!({"index": 0, "texCoord": 2}));
    check(three_sets, &["emissiveTexture", "third UV set"]);
}

#[test]
fn many_of_one_kind_share_a_warning() {
    let primitive = |material| json!({"attributes": {"POSITION": 0}, "material": material});
    let model = Model::triangle()
        .set("/materials", vec![json!({"alphaMode": "BLEND"}); 40])
        .set("/meshes/0/primitives", (0..40).map(primitive).collect::<Vec<_>>());
    check(model, &["blending", "material 4 and 35 more"]);
}
