//! Accessors, topologies, and the normals and tangents that a file leaves out.

use serde_json::json;

use crate::model::*;

const UP: [[f32; 3]; 3] = [[0.0, 0.0, 1.0]; 3];

#[track_caller]
fn check(model: &Model, expected: &[[f32; 3]]) {
    assert_eq!(corners(&model.mesh()), expected);
}

#[test]
fn no_indices_means_each_vertex_in_turn() {
    check(&Model::triangle(), &TRIANGLE);
}

#[test]
fn indices_may_be_of_any_width() {
    let expected = [TRIANGLE[1], TRIANGLE[2], TRIANGLE[0]];
    check(&Model::triangle().indices(U8, &[1u8, 2, 0]), &expected);
    check(&Model::triangle().indices(U16, &[1u16, 2, 0]), &expected);
    check(&Model::triangle().indices(U32, &[1u32, 2, 0]), &expected);
}

#[test]
fn positions_may_be_integers() {
    let padded = [[-32768i16, 0, 0, 7], [32767, 0, 0, 7], [0, -32767, 0, 7]];
    let shorts = Model::bare()
        .attribute("POSITION", I16, &padded)
        .set("/accessors/0/type", "VEC3")
        .set("/bufferViews/0/byteStride", 8)
        .set("/extensionsRequired", json!(["KHR_mesh_quantization"]));
    check(&shorts, &[[-32768.0, 0.0, 0.0], [32767.0, 0.0, 0.0], [0.0, -32767.0, 0.0]]);
    check(
        &shorts.clone().set("/accessors/0/componentType", U16),
        &[[32768.0, 0.0, 0.0], [32767.0, 0.0, 0.0], [0.0, 32769.0, 0.0]],
    );
    let signed_units = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]];
    check(&shorts.set("/accessors/0/normalized", true), &signed_units);
    let bytes =
        Model::bare().attribute("POSITION", I8, &[[-128i8, 0, 0], [127, 0, 0], [0, -127, 0]]);
    check(&bytes.set("/accessors/0/normalized", true), &signed_units);
}

#[test]
fn attributes_may_be_interleaved() {
    let mut model = Model::bare();
    let rows = [0, 1, 2].map(|at| [&UVS[at][..], &TRIANGLE[at]].concat()).concat();
    let view = json!(model.view(&rows));
    let accessor = |shape, offset| {
        json!({
            "bufferView": view, "byteOffset": offset,
            "componentType": F32, "type": shape, "count": 3,
        })
    };
    let model = model
        .set("/bufferViews/0/byteStride", 20)
        .set("/accessors", json!([accessor("VEC2", 0), accessor("VEC3", 8)]))
        .primitive("attributes", json!({"TEXCOORD_0": 0, "POSITION": 1}));
    check(&model, &TRIANGLE);
    assert!(model.mesh().attributes.iter().map(|it| it.uv[0]).eq(UVS));
}

/// Replaces two positions of `model`, the second of them at `last`.
pub fn sparse(mut model: Model, last: u16) -> Model {
    let indices = model.view(&[1, last]);
    let values = model.view(&[[5.0f32, 0.0, 0.0], [0.0, 6.0, 0.0]]);
    let indices = json!({"bufferView": indices, "componentType": U16});
    let sparse = json!({"count": 2, "indices": indices, "values": {"bufferView": values}});
    model.set("/accessors/0/sparse", sparse)
}

#[test]
fn a_sparse_accessor_changes_its_base_or_zeros() {
    let model = sparse(Model::of(&[[1.0; 3]; 3]), 2);
    check(&model, &[[1.0; 3], [5.0, 0.0, 0.0], [0.0, 6.0, 0.0]]);
    check(&model.without("/accessors/0/bufferView"), &[[0.0; 3], [5.0, 0.0, 0.0], [0.0, 6.0, 0.0]]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let points = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]);
    let pick = |order: [usize; 9]| order.map(|at| points[at]);
    check(&Model::of(&points).primitive("mode", 5), &pick([0, 1, 2, 1, 3, 2, 2, 3, 4]));
    check(&Model::of(&points).primitive("mode", 6), &pick([1, 2, 0, 2, 3, 0, 3, 4, 0]));
}

#[test]
fn meshopt_data_is_decoded() {
    let vertices = meshopt::encode_vertex_buffer(&TRIANGLE).unwrap();
    let packed = Model::of(&[[9.0; 3]; 3]).indices(U16, &[0u16; 3]);
    let packed = packed.compressed(0, "ATTRIBUTES", 12, &vertices);
    let triangles = meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap();
    check(&packed.clone().compressed(1, "TRIANGLES", 2, &triangles), &TRIANGLE);
    let sequence = meshopt::encode_index_sequence(&[0, 1, 2], 3).unwrap();
    check(&packed.compressed(1, "INDICES", 2, &sequence), &TRIANGLE);
}

#[test]
fn meshopt_filters_are_undone() {
    let filtered = |model: Model, view: usize, stride, filter: &str, encoded: Vec<u8>| {
        let pointer = format!("/bufferViews/{view}/extensions/EXT_meshopt_compression/filter");
        model.compressed(view, "ATTRIBUTES", stride, &encoded).set(&pointer, filter)
    };
    // An exponent of -2 in the top byte, over a mantissa of 4.
    let exponential = TRIANGLE.map(|corner| corner.map(|it| 0xfe00_0000 | (4 * it as u32)));
    let encoded = meshopt::encode_vertex_buffer(&exponential).unwrap();
    check(&filtered(Model::of(&[[9.0; 3]; 3]), 0, 12, "EXPONENTIAL", encoded), &TRIANGLE);

    // A corner of the octahedron's square is -Z.
    let encoded = meshopt::encode_vertex_buffer(&[[127i8, 127, 127, 0]; 3]).unwrap();
    let model = Model::triangle().attribute("NORMAL", I8, &[[0i8; 4]; 3]);
    let model = filtered(model, 1, 4, "OCTAHEDRAL", encoded)
        .set("/accessors/1/type", "VEC3")
        .set("/accessors/1/normalized", true)
        .set("/bufferViews/1/byteStride", 4);
    assert_eq!(model.mesh().attributes[0].normal, [0.0, 0.0, -1.0]);
}

#[test]
fn colours_may_be_of_any_type() {
    let colour =
        |model: Model| model.set("/accessors/1/normalized", true).mesh().attributes[0].colour;
    let (base, expected) = (Model::triangle, [1.0, 0.2, 0.0, 1.0]);
    assert_eq!(colour(base().attribute("COLOR_0", F32, &[[1.0f32, 0.2, 0.0]; 3])), expected);
    assert_eq!(colour(base().attribute("COLOR_0", U8, &[[255u8, 51, 0, 255]; 3])), expected);
    assert_eq!(colour(base().attribute("COLOR_0", U16, &[[65535u16, 13107, 0]; 3])), expected);
    assert_eq!(base().mesh().attributes[0].colour, [1.0; 4]);
}

#[test]
fn no_normals_means_flat_shading() {
    let corner = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mesh = Model::of(&corner).indices(U8, &[0u8, 1, 2, 0, 2, 3]).mesh();
    let normals: Vec<_> =
        mesh.indices.iter().map(|&at| mesh.attributes[at as usize].normal).collect();
    assert_eq!(normals, [UP, [[1.0, 0.0, 0.0]; 3]].concat());
}

#[test]
fn normals_come_out_of_unit_length() {
    let given = [[0.0f32, 3.0, 4.0], [0.0; 3], [1e-30, 0.0, 0.0]];
    let mesh = Model::triangle().attribute("NORMAL", F32, &given).mesh();
    let normals: Vec<_> = mesh.attributes.iter().map(|it| it.normal).collect();
    assert_eq!(normals, [[0.0, 0.6, 0.8], UP[0], [1.0, 0.0, 0.0]]);
}

pub fn normal_mapped(model: Model) -> Model {
    model
        .set("/images", json!([{"uri": data_uri(&png())}]))
        .set("/textures", json!([{"source": 0}]))
        .material(json!({"normalTexture": {"index": 0}}))
}

#[test]
fn tangents_follow_u_and_bitangents_point_up_the_picture() {
    let mapped =
        |uvs: [[f32; 2]; 3]| normal_mapped(Model::triangle().attribute("TEXCOORD_0", F32, &uvs));
    let check = |model: Model, expected: [f32; 4]| {
        model.mesh().attributes.iter().for_each(|it| assert_near(&it.tangent, &expected));
    };
    check(mapped(UVS), [1.0, 0.0, 0.0, 1.0]);
    check(mapped(UVS).attribute("NORMAL", F32, &UP), [1.0, 0.0, 0.0, 1.0]);
    check(mapped(UVS.map(|[u, v]| [-u, v])), [-1.0, 0.0, 0.0, -1.0]);
    check(mapped(UVS.map(|[u, v]| [-v, u])), [0.0, 1.0, 0.0, 1.0]);

    // The file's tangents are used only beside its normals.
    let given = mapped(UVS).attribute("TANGENT", F32, &[[0.0f32, -1.0, 0.0, -1.0]; 3]);
    check(given.clone(), [1.0, 0.0, 0.0, 1.0]);
    check(given.attribute("NORMAL", F32, &UP), [0.0, -1.0, 0.0, -1.0]);
}

#[test]
fn a_fine_fan_gets_tangents_all_round_its_hub() {
    let rim = (0..20_000).map(|step| libm::sincosf(step as f32 * 3e-4));
    let rim = rim.map(|(sine, cosine)| [cosine, sine, 0.0]);
    let points: Vec<_> = [[0.0; 3]].into_iter().chain(rim).collect();
    let uvs: Vec<_> = points.iter().map(|&[x, y, _]| [x, -y]).collect();
    let fan = Model::of(&points).attribute("TEXCOORD_0", F32, &uvs).primitive("mode", 6);
    assert!(normal_mapped(fan).mesh().attributes.iter().all(|it| it.tangent[0] > 0.999));
}
