//! Malformed and oversized documents.

use image::ImageFormat;
use serde_json::json;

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
