//! `bake`, and drawing the file that it writes.

use serde_json::json;

use crate::Sandbox;

/// A sandbox with `still.gltf`, one triangle, and `lift.v2.gltf`, which raises that for a second.
fn with_models() -> Sandbox {
    let sandbox = Sandbox::new();
    let numbers: [f32; 11] = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0];
    std::fs::write(sandbox.path("data.bin"), numbers.map(f32::to_le_bytes).concat()).unwrap();
    let accessor = |kind: &str, count: u32, offset: u32| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count });
    let mut model = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "data.bin", "byteLength": 44 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 44 }],
        "accessors": [accessor("VEC3", 3, 0), accessor("SCALAR", 2, 36), accessor("VEC3", 2, 0)],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
    });
    std::fs::write(sandbox.path("still.gltf"), model.to_string()).unwrap();
    model["animations"] = json!([{
        "name": "rise",
        "samplers": [{ "input": 1, "output": 2 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
    }]);
    std::fs::write(sandbox.path("lift.v2.gltf"), model.to_string()).unwrap();
    sandbox
}

#[test]
fn a_bake_gives_both_sizes_and_verifies_without_its_model() {
    let sandbox = with_models();
    let sizes = ["bone-baked:   480 bytes", "vertex-baked: 360 bytes, 0.8×"];
    sandbox.run("bake lift.v2.gltf --fps 9 --json bones.json").expect(0, &sizes);
    sandbox.run("bake lift.v2.gltf --fps 9 --per-vertex --out new/vertices.bake").expect(0, &sizes);
    let result = sandbox.json("bones.json");
    assert_eq!((&result["file"], &result["ratio"]), (&json!("lift.v2.bake"), &json!(0.75)));
    assert_eq!(result["characters"][0]["clips"], json!(["rise"]));

    std::fs::remove_file(sandbox.path("data.bin")).unwrap();
    let verify = "verify lift.v2.bake new/vertices.bake --size 64x48 --view 0 --clip rise --tick 7";
    sandbox.run(verify).expect(0, &["skinning-truth", "ok: 2 of 2 held"]);
}

#[test]
fn only_an_earlier_bake_is_replaced() {
    let sandbox = with_models();
    for name in ["lift.v2.gltf", "data.bin"] {
        let before = std::fs::read(sandbox.path(name)).unwrap();
        sandbox.run(&format!("bake lift.v2.gltf --out {name}")).expect(2, &[name, "is kept"]);
        assert_eq!(std::fs::read(sandbox.path(name)).unwrap(), before);
    }
    sandbox.run("bake lift.v2.gltf").expect(0, &[]);
    sandbox.run("bake lift.v2.gltf --no-interpolation").expect(0, &["wrote lift.v2.bake"]);
    sandbox.run("bake lift.v2.bake").expect(2, &["lift.v2.bake: this is a bake file already"]);
}

#[test]
fn what_cannot_be_baked_writes_nothing() {
    let sandbox = with_models();
    sandbox.run("bake lift.v2.gltf still.gltf").expect(2, &["still.gltf: it has no animation"]);
    sandbox.run("bake lift.v2.gltf --fps 0").expect(2, &["the frame rate is 0"]);
    sandbox.run("bake cube").expect(2, &["`cube` has no crowd"]);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 3);
}
