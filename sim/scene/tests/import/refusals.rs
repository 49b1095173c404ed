//! Malformed and oversized documents.

use image::ImageFormat;
use serde_json::{Value, json};

use crate::geometry::sparse;
use crate::model::*;

#[track_caller]
fn check(model: Model, phrases: &[&str]) {
    assert_refused(&folder(&[("model.glb", &model.glb())]).path().join("model.glb"), phrases);
}

#[test]
fn an_index_out_of_range() {
    let indexed = Model::triangle().indices(U16, &[0u16, 1, 3]);
    check(indexed.clone(), &["mesh 0 \"Wing\", primitive 0, indices", "index 3 is out of range"]);
    check(indexed.primitive("mode", 3), &["index 3 is out of range"]);
    check(sparse(Model::triangle(), 3), &["POSITION", "sparse index 3 is out of range"]);
    check(Model::skinned([1; 4]).set("/skins/0/joints", [1]), &["joint 1 is out of range"]);
}

#[test]
fn a_reference_to_nothing() {
    for (pointer, kind) in [
        ("/scene", "scene"),
        ("/scenes/0/nodes/0", "node"),
        ("/nodes/0/mesh", "mesh"),
        ("/nodes/0/skin", "skin"),
        ("/meshes/0/primitives/0/attributes/NORMAL", "accessor"),
        ("/meshes/0/primitives/0/indices", "accessor"),
        ("/meshes/0/primitives/0/material", "material"),
        ("/materials/0/normalTexture/index", "texture"),
        ("/textures/0/source", "image"),
        ("/textures/0/sampler", "sampler"),
        ("/images/0/bufferView", "buffer view"),
        ("/accessors/0/bufferView", "buffer view"),
        ("/bufferViews/0/buffer", "buffer"),
    ] {
        check(Model::textured(&png()).set(pointer, 9), &[&format!("{kind} 9 is out of range")]);
        check(Model::textured(&png()).set(pointer, -1), &["whole number", "-1"]);
    }
}

#[test]
fn a_number_that_is_not_finite() {
    let with = |number| Model::of(&[[0.0; 3], [1.0; 3], [0.0, number, 0.0]]);
    check(with(f32::NAN), &["\"Wing\"", "POSITION", "element 2 is NaN"]);
    check(with(f32::INFINITY), &["POSITION", "element 2 is inf"]);
    check(with(1e30), &["scale the model down"]);
    check(with(1e10).set("/nodes/0/scale", [1e10; 3]), &["node 0", "scale the model down"]);
    check(with(1.0).attribute("NORMAL", F32, &[[f32::NAN; 3]; 3]), &["NORMAL", "NaN"]);
    check(with(1.0).set("/nodes/0/scale", [1e300; 3]), &["node 0", "scale is 1e300"]);

    let text = with(1.0).set("/nodes/0/scale", [1, 777_777, 1]).embedded();
    for (word, phrase) in [("NaN", "NaN"), ("Infinity", "inf"), ("-Infinity", "inf")] {
        let folder = folder(&[("model", text.replace("777777", word).as_bytes())]);
        assert_refused(&folder.path().join("model"), &["nodes[0].scale[1]", phrase]);
    }
}

#[test]
fn nodes_that_are_not_trees() {
    let with = |nodes| Model::triangle().set("/nodes", nodes);
    check(with(json!([{"name": "Arm", "children": [0]}])), &["node 0 \"Arm\"", "cycle"]);
    check(
        with(json!([{"children": [1]}, {"children": [2]}, {"children": [1]}])),
        &["node 1", "cycle"],
    );
    check(with(json!([{}, {"children": [2]}, {"children": [1]}])), &["node 1", "cycle"]);
    check(with(json!([{"children": [2]}, {"children": [2]}, {}])), &["node 2", "only one parent"]);
    let ring = (1..=50_000).map(|next| json!({"children": [next % 50_000]}));
    check(with(ring.collect()), &["cycle"]);
}

#[test]
fn a_count_far_past_the_file() {
    for count in [json!(4), json!(4_000_000_000u32), json!(u64::MAX), json!(1e300)] {
        let with = |pointer| Model::triangle().set(pointer, count.clone());
        check(with("/accessors/0/count"), &["POSITION, accessor 0", "count of", "past the end"]);
        check(with("/accessors/0/byteOffset"), &["accessor 0", "past the end"]);
        check(with("/bufferViews/0/byteOffset"), &["buffer view 0", "past the end"]);
    }
    check(Model::triangle().set("/buffers/0/byteLength", 1e15), &["buffer 0", "truncated"]);
    check(sparse(Model::triangle(), 2).set("/accessors/0/sparse/count", 1e15), &["sparse count"]);
}

#[test]
fn bad_meshopt_data() {
    let encoded = meshopt::encode_vertex_buffer(&TRIANGLE).unwrap();
    let with = |encoded: &[u8]| Model::triangle().compressed(0, "ATTRIBUTES", 12, encoded);
    let how = |key| format!("/bufferViews/0/extensions/EXT_meshopt_compression/{key}");
    check(with(&encoded[..20]), &["buffer view 0", "corrupt or truncated"]);
    check(with(&encoded).set(&how("count"), 1e12), &["far past"]);
    check(with(&encoded).set(&how("count"), 2), &["short of its byteLength"]);
    check(with(&encoded).set(&how("byteStride"), 13), &["byteStride of 13"]);
    check(with(&encoded).set(&how("filter"), "QUATERNION"), &["QUATERNION", "byteStride of 12"]);
}

#[test]
fn a_required_extension_that_is_not_read() {
    const DRACO: &str = "KHR_draco_mesh_compression";
    let draco = Model::triangle()
        .without("/accessors/0/bufferView")
        .primitive(&format!("extensions/{DRACO}"), json!({"bufferView": 0}));
    check(draco.clone().set("/extensionsRequired", [DRACO]), &[DRACO, "export it again"]);
    check(draco, &[DRACO]);
    check(Model::triangle().set("/extensionsRequired", ["KHR_texture_basisu"]), &["basisu"]);
    check(Model::triangle().set("/asset/minVersion", "2.1"), &["glTF 2.1"]);
}

#[test]
fn a_bad_picture() {
    let missing = Model::textured(&[]).set("/images/0", json!({"uri": "skin.png"}));
    check(missing, &["image 0, uri \"skin.png\"", "missing"]);
    check(Model::textured(b"RIFF\0\0\0\0WEBPVP8 "), &["image 0", "WebP", "PNG or JPEG"]);
    check(Model::textured(b"a picture"), &["image 0", "no known format"]);
    for whole in [png(), jpeg()] {
        check(Model::textured(&whole[..whole.len() - 20]), &["image 0", "truncated"]);
    }
    let mut corrupt = png();
    corrupt[45] ^= 0xff;
    check(Model::textured(&corrupt), &["image 0", "can't be decoded"]);
}

#[test]
fn another_broken_rule() {
    let model = Model::triangle;
    check(model().indices(U8, &[0u8, 1, 2, 0]), &["whole number of triangles"]);
    check(model().indices(F32, &[0.0f32, 1.0, 2.0]), &["unsigned integers"]);
    check(model().attribute("NORMAL", F32, &[[1.0f32; 3]; 2]), &["NORMAL has a count of 2"]);
    check(model().set("/accessors/0/type", "VEC2"), &["must be VEC3"]);
    check(model().set("/accessors/0/componentType", 5124), &["5124"]);
    check(model().set("/bufferViews/0/byteStride", 8), &["byteStride of 8"]);
    check(model().primitive("mode", 7), &["7 isn't a mode"]);
    check(model().set("/nodes/0/rotation", [0; 4]), &["node 0", "rotation"]);
    check(model().set("/nodes/0/scale", [1, 1]), &["must have 3 numbers"]);
    check(model().set("/nodes/0/matrix", [1; 16]), &["column by column"]);
    check(model().material(json!({"doubleSided": "yes"})), &["materials[0].doubleSided"]);
    check(
        model().set("/nodes/0", json!({"name": "a\nb\u{1b}", "mesh": 1})),
        &["a\u{fffd}b\u{fffd}"],
    );
}

/// A triangle that slides, by accessors 1 and 2.
fn sliding(times_s: &[f32]) -> Model {
    let model = Model::triangle().animated(0, "translation", "LINEAR", times_s, F32, &TRIANGLE);
    model.set("/animations/0/name", "Slide")
}

#[test]
fn a_bad_animation() {
    let with = |pointer: &str, value: Value| {
        sliding(&[0.0, 1.0, 2.0]).set(&format!("/animations/0/{pointer}"), value)
    };
    check(sliding(&[0.0, 2.0, 1.0]), &["\"Slide\", channel 0, sampler 0", "key 2 is earlier"]);
    check(sliding(&[0.0, f32::NAN, 1.0]), &["Slide", "input", "NaN"]);
    check(sliding(&[]), &["no keys"]);
    check(sliding(&[0.0, 1.0]), &["2 keys need", "count of 2", "has 3"]);
    check(with("samplers/0/interpolation", json!("CUBICSPLINE")), &["count of 9"]);
    check(with("samplers/0/interpolation", json!("SMOOTH")), &["SMOOTH", "CUBICSPLINE"]);
    check(with("samplers/0/input", json!(9)), &["input", "accessor 9 is out of range"]);
    check(with("channels/0/sampler", json!(9)), &["channel 0", "sampler 9 is out of range"]);
    check(with("channels/0/target/node", json!(9)), &["channel 0", "node 9 is out of range"]);
    check(with("channels/0/target/path", json!("rotation")), &["output", "must be VEC4"]);
    check(with("channels/0/target/path", json!("colour")), &["\"colour\"", "must be translation"]);
    let still = Model::triangle().animated(0, "rotation", "STEP", &[0.0], F32, &[[0.0f32; 4]]);
    check(still, &["key 0 has no length"]);
    let flat = glam::Mat4::from_scale(glam::Vec3::X).to_cols_array();
    check(sliding(&[0.0, 1.0, 2.0]).set("/nodes/0/matrix", flat), &["node 0", "not a matrix"]);
}

#[test]
fn an_animation_that_could_overflow() {
    let grown =
        |model: Model, node| model.animated(node, "scale", "STEP", &[0.0], F32, &[[1e10f32; 3]]);
    let nested = Model::triangle().set("/nodes", json!([{"children": [1]}, {"mesh": 0}]));
    check(grown(grown(nested, 0), 1), &["node 1", "its animation", "scale the model down"]);
    check(grown(Model::of(&[[1e10; 3]; 3]), 0), &["node 0", "a posed vertex"]);
    let morphed = Model::triangle().target("POSITION", &[[1e10; 3]; 3]);
    check(morphed.set("/meshes/0/weights", [1e10]), &["node 0", "a posed vertex"]);
}

#[test]
fn a_bad_rigging() {
    let morphed = || Model::triangle().target("POSITION", &TRIANGLE);
    check(Model::triangle().target("POSITION", &TRIANGLE[..2]), &["target 0", "count of 2"]);
    check(morphed().primitive("targets/0/POSITION", 9), &["target 0", "9 is out of range"]);
    check(morphed().set("/meshes/0/weights", [1, 1]), &["1 morph targets", "2 weights"]);
    check(morphed().set("/nodes/0/weights", [1e300]), &["node 0", "weight is 1e300"]);
    let skinned = || Model::skinned([1; 4]);
    check(skinned().set("/accessors/1/normalized", true), &["vertex 0", "plain integers"]);
    check(skinned().without(&format!("{PRIMITIVE}/attributes/WEIGHTS_0")), &["no WEIGHTS_0"]);
    check(skinned().set("/skins/0/joints", json!([])), &["Rig", "no joints"]);
}

#[test]
fn a_bad_light() {
    let with = |key: &str, value: Value| {
        let model = Model::triangle().lit(json!({"name": "Lamp", "type": "spot"}));
        model.set(&format!("{LIGHTS}/0/{key}"), value)
    };
    check(with("type", json!("area")), &["light 0 \"Lamp\"", "\"area\"", "point, spot or"]);
    check(with("intensity", json!(-1)), &["Lamp", "negative"]);
    check(with("color", json!([1, 1])), &["color must have 3"]);
    check(with("range", json!(-2)), &["range is -2"]);
    check(with("spot/outerConeAngle", json!(45)), &["45", "in radians"]);
    check(with("spot/innerConeAngle", json!(1)), &["in that order"]);
    check(with("type", json!("point")).set(LIGHTS, json!([])), &["light 0 is out of range"]);
}

#[test]
fn a_small_file_that_asks_for_too_much_motion() {
    let zeros = |model: Model, count: u32| {
        model.without("/accessors/0/bufferView").set("/accessors/0/count", count)
    };
    let morphed = |count, targets| {
        zeros(Model::triangle(), count).primitive("targets", vec![json!({}); targets])
    };
    check(morphed(2_400_000, 1), &["vertices to skin or morph", "limit of 2097152"]);
    check(morphed(3000, 1000), &["morph targets", "limit of 2796202"]);
    let repeated = |model: Model, node: Value, count| {
        model.set("/nodes", vec![node; count]).without("/scene").without("/scenes")
    };
    check(repeated(morphed(3000, 1), json!({"mesh": 0}), 2000), &["morphed vertices", "4000000"]);
    check(repeated(morphed(3, 1000), json!({"mesh": 0}), 2000), &["morph weights", "1000000"]);
    let crowded = Model::skinned([1; 4]).set("/skins/0/joints", vec![0; 1000]);
    check(repeated(crowded, json!({"mesh": 0, "skin": 0}), 2000), &["joints", "limit of 1000000"]);
    check(zeros(Model::triangle(), 1_000_000).primitive("mode", 0), &["six vertices"]);

    let lit = Model::triangle().lit(json!({"type": "point"}));
    check(repeated(lit.clone(), lit.json["nodes"][1].clone(), 5000), &["lights", "limit of 4096"]);
    check(Model::triangle().set("/animations", vec![json!({}); 10_001]), &["limit of 10000"]);
    let endless =
        sliding(&[0.0]).without("/accessors/1/bufferView").set("/accessors/1/count", 1e15);
    check(endless, &["numbers in the animations", "limit of 50000000"]);
}

/// The start and end of a JPEG that claims this size.
fn jpeg_claiming(side: u16) -> Vec<u8> {
    let mut file = jpeg();
    let frame = file.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    file[frame + 5..][..4].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    file
}

#[test]
fn a_small_file_that_asks_for_too_much() {
    let zeros = |count: u32| {
        Model::triangle().without("/accessors/0/bufferView").set("/accessors/0/count", count)
    };
    check(zeros(4_500_000), &["the vertex count", "limit of 4473924"]);
    let indexed = |count: u32| {
        let indices = json!({"componentType": U8, "type": "SCALAR", "count": count});
        zeros(3).indices(U8, &[0u8]).set("/accessors/1", indices)
    };
    check(indexed(90_000_000), &["the triangle count", "limit of 22369621"]);
    check(indexed(9_000_000), &["export normals"]);

    let repeated = |model: Model, nodes: usize, primitives: usize| {
        let primitive = model.json.pointer(PRIMITIVE).unwrap().clone();
        let model = model.set("/meshes/0/primitives", vec![primitive; primitives]);
        model.set("/nodes", vec![json!({"mesh": 0}); nodes]).without("/scene").without("/scenes")
    };
    check(repeated(zeros(3), 1000, 1000), &["drawn primitives", "limit of 250000"]);
    check(repeated(zeros(3_000_000), 100, 1), &["drawn triangles", "limit of 50000000"]);

    let wide = picture(ImageFormat::Png, [8193, 1], [0; 3]);
    check(Model::textured(&wide), &["image 0", "8193", "limit of 8192"]);
    check(Model::textured(&jpeg_claiming(60_000)), &["image 0", "60000", "limit of 8192"]);

    let mut gallery = Model::textured(&jpeg_claiming(8192));
    for index in 1..20 {
        gallery.push("images", gallery.json["images"][0].clone());
        gallery.push("textures", json!({"source": index}));
        gallery.push("materials", json!({"emissiveTexture": {"index": index}}));
    }
    let primitive = |material| json!({"attributes": {"POSITION": 0}, "material": material});
    let gallery = gallery.set("/meshes/0/primitives", (0..20).map(primitive).collect::<Vec<_>>());
    check(gallery, &["decoded size", "limit of 4294967296"]);
}
