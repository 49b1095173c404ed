//! `ship`, and using the files that it writes.

use serde_json::json;

use crate::Sandbox;

/// A sandbox with `toy.glb`, whose four nodes are parts.
fn with_toy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("sim/studio/tests/fixtures", "fixtures");
    std::fs::rename(sandbox.path("fixtures/version-1.ship.glb"), sandbox.path("toy.glb")).unwrap();
    sandbox
}

#[test]
fn two_models_make_a_ship_that_verifies_and_flies() {
    let sandbox = with_toy();
    let turned = "ship toy.glb --out . --name split --forward -1,2,3 --length 0.5 --size 8x8";
    sandbox.run(turned).expect(0, &["length: 0.50 m"]);
    let run = sandbox.run("ship toy.glb split.ship.glb --out new --size 320x240 --json made.json");
    run.expect(0, &["median surface distance: 0.00", "% of the length", "toy.parts.png"]);
    let made = sandbox.json("made.json");
    assert!(made["median_share"].as_f64().unwrap() < 1e-4, "{made}");
    let gun = json!({
        "name": "gun", "hangs_on": "wing", "colour": "yellow", "triangles": [12], "engines": 0, "guns": 1,
    });
    assert_eq!((&made["parts"][3], &made["triangles"]), (&gun, &json!(324)));

    let file = std::fs::File::open(sandbox.path("new/toy.parts.png")).unwrap();
    let mut picture = png::Decoder::new(std::io::BufReader::new(file)).read_info().unwrap();
    let mut pixels = vec![0; 320 * 240 * 4];
    picture.next_frame(&mut pixels).unwrap();
    // The backdrop is grey, so only a part can be so red, so blue or so yellow.
    for (high, low) in [(0, 1), (2, 1), (1, 2)] {
        let vivid = pixels.chunks(4).filter(|it| it[high] / 3 * 2 > it[low]);
        assert!(vivid.count() > 20, "channel {high} over {low}");
    }

    std::fs::rename(sandbox.path("new"), sandbox.path("moved")).unwrap();
    sandbox.run("verify moved/toy.ship.toml --size 64x48 --view 0").expect(0, &["1 of 1 held"]);
    sandbox.run("sim moved/toy.ship.toml --ticks 60").expect(0, &[]);
    sandbox.edit("moved/toy.ship.toml", |text| text[..text.rfind("[[parts]]").unwrap()].into());
    sandbox.run("verify moved/toy.ship.toml").expect(2, &["toy.ship.toml: line", "cut short"]);
}

#[test]
fn an_edited_ship_is_replaced_only_by_force() {
    let sandbox = with_toy();
    let make = |more: &str| sandbox.run(&format!("ship toy.glb --out . --size 8x8{more}"));
    let read = |name: &str| std::fs::read(sandbox.path(name)).unwrap();
    make(" --length 20").expect(0, &[]);
    make("").expect(0, &["length: 10.12 m"]);
    for name in ["toy.ship.toml", "toy.ship.glb"] {
        let (first, edited) = (read(name), [read(name), b"# mine".into()].concat());
        std::fs::write(sandbox.path(name), &edited).unwrap();
        make("").expect(2, &["toy.ship.toml: it or its model was edited", "--force"]);
        assert_eq!(read(name), edited);
        make(" --force --threads 3").expect(0, &[]);
        assert_eq!(read(name), first);
    }
    std::fs::rename(sandbox.path("toy.ship.toml"), sandbox.path("mine.toml")).unwrap();
    make("").expect(2, &["toy.ship.glb: its ship file is gone or renamed"]);
    let onto_itself = "ship toy.ship.glb --name toy --out . --force";
    sandbox.run(onto_itself).expect(2, &["toy.ship.glb: this is an input"]);
}

#[test]
fn a_refusal_writes_nothing() {
    let sandbox = with_toy();
    let corners: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, -1.0, 0.0, 0.0];
    std::fs::write(sandbox.path("sail.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    let sail = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "sail.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    });
    std::fs::write(sandbox.path("sail.gltf"), sail.to_string()).unwrap();
    let refuse =
        |line: &str, phrase| sandbox.run(&format!("ship {line} --out new")).expect(2, &[phrase]);
    refuse("toy.glb sail.gltf", "toy.glb and sail.gltf: ");
    refuse("toy.glb gone.glb", "gone.glb: the file is missing");
    refuse("toy.glb --length -3", "the length is -3 m");
    refuse("toy.glb --forward left", "give an axis");
    refuse("toy.glb --forward -X --up +x", "along one line");
    assert!(!sandbox.path("new").exists());

    sandbox.run("ship sail.gltf --out new --name ../up --size 8x8").expect(0, &["only one part"]);
    assert!(sandbox.path("new/_.._up.ship.toml").exists());
}
