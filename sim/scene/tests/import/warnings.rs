//! What isn't drawn is named, once.

use serde_json::{Value, json};

use crate::model::*;

/// Asserts one warning, which holds each of `phrases`.
#[track_caller]
fn check(model: Model, phrases: &[&str]) {
    let warnings = model.import().warnings;
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(phrases.iter().all(|phrase| warning.contains(phrase)), "{warning}");
}

/// A material that lets light through.
fn glass() -> Value {
    json!({"name": "Glass", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})
}

#[test]
fn what_is_drawn_in_full_gets_no_warning() {
    let used = ["KHR_texture_transform", "KHR_materials_unlit", "KHR_mesh_quantization"];
    assert_eq!(Model::textured(&png()).set("/extensionsUsed", used).import().warnings, [""; 0]);
    let lively = Model::skinned([255, 0, 0, 0])
        .primitive("mode", 2)
        .material(json!({"alphaMode": "BLEND"}))
        .target("POSITION", &TRIANGLE)
        .animated(1, "scale", "STEP", &[0.0], F32, &[[2.0f32; 3]])
        .lit(json!({"type": "point"}))
        .set("/extensionsRequired", ["KHR_lights_punctual"]);
    assert_eq!(lively.import().warnings, [""; 0]);
}

#[test]
fn each_feature_that_is_not_drawn_is_named() {
    let model = Model::triangle;
    check(model().material(glass()), &["transmission", "blending", "Glass"]);
    check(model().target("COLOR_0", &TRIANGLE), &["morph targets change only", "Wing"]);
    let flap = model().animated(0, "weights", "STEP", &[0.0], F32, &[[1.0f32]]);
    let flap = flap.set("/animations/0/name", "Flap");
    check(flap.clone(), &["channel", "left out", "Flap"]);
    check(flap.without("/animations/0/channels/0/target/node"), &["channel", "left out", "Flap"]);
    check(model().set("/extensionsUsed", ["KHR_materials_sheen"; 2]), &["KHR_materials_sheen"]);
    check(model().set("/scenes", json!([{"nodes": [0]}, {"name": "Night"}])), &["scene", "Night"]);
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
        .set("/materials", vec![glass(); 40])
        .set("/meshes/0/primitives", (0..40).map(primitive).collect::<Vec<_>>());
    check(model, &["blending", "material 4 \"Glass\" and 35 more"]);
}
