//! `audit`, on scenes whose answers are known.

use serde_json::{Value, json};

use crate::Sandbox;

const YARD: &str = r#"version = 1
materials.stone = { colour = [0.5, 0.5, 0.5] }
materials.glass = { opacity = 0.5 }
shapes.wall = { kind = "box", size_m = [6, 3, 0.5], material = "stone", obstacle = true }
shapes.post = { kind = "box", size_m = [1, 2, 1], material = "stone", obstacle = true }
shapes.ramp = { kind = "wedge", material = "stone" }
shapes.tower = { kind = "cone", material = "stone" }
shapes.marker = { kind = "cylinder", material = "stone" }
shapes.pane = { kind = "box", material = "glass" }
shapes.dome = { kind = "sphere", material = "glass" }
instances = [
    { of = "wall", position = [0, 1.5, 0] },
    { of = "post", position = [4, 1, 0] },
    { of = "post", position = [-4, 1, 0] },
    { of = "ramp", position = [0, 0, 3] },
    { of = "tower", position = [500, 0, 0] },
    { of = "marker", position = [0, 0, 5] },
    { of = "marker", position = [0, 0, 500] },
    { of = "pane" },
    { of = "dome" },
]
[end]
"#;
const LOCK_1: &str = include_str!("../../../tests/fixtures/lock-1/yard-collision.snap");

fn with_yard() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("yard.toml"), YARD).unwrap();
    sandbox
}

fn with_locked_yard() -> Sandbox {
    let sandbox = with_yard();
    std::fs::write(sandbox.path("yard-collision.snap"), LOCK_1).unwrap();
    sandbox
}

/// `quads.gltf`: squares of 1 m, each under the whole of one picture of 64×64, before `nodes` scale
/// them. Each lies at its own depth, so that no two are one mesh.
fn with_quads(nodes: Value) -> Sandbox {
    const NAMES: [&str; 4] = ["tile", "sign", "floor", "badge"];
    const CORNERS: [[f32; 2]; 6] = [[0., 0.], [1., 0.], [1., 1.], [0., 0.], [1., 1.], [0., 1.]];
    let sandbox = Sandbox::new();
    let mut picture =
        png::Encoder::new(std::fs::File::create(sandbox.path("a.png")).unwrap(), 64, 64);
    picture.set_color(png::ColorType::Grayscale);
    picture.write_header().unwrap().write_image_data(&[128; 64 * 64]).unwrap();

    let positions = (0..4_u8).flat_map(|z| CORNERS.map(|[x, y]| [x, y, z.into()])).flatten();
    let floats = CORNERS.into_iter().flatten().chain(positions);
    let bytes = Vec::from_iter(floats.flat_map(f32::to_le_bytes));
    let accessor = |shape, offset| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": shape });
    let accessors = (0..4).map(|it| accessor("VEC3", 48 + 72 * it)).chain([accessor("VEC2", 0)]);
    let meshes = NAMES.iter().zip(0..).map(|(name, it): (_, u32)| {
        let attributes = json!({ "POSITION": it, "TEXCOORD_0": 4 });
        json!({ "name": name, "primitives": [{ "attributes": attributes, "material": 0 }] })
    });
    let document = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "quads.bin", "byteLength": bytes.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": Value::from_iter(accessors),
        "images": [{ "uri": "a.png" }],
        "textures": [{ "source": 0 }],
        "materials": [{ "name": "paint", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "meshes": Value::from_iter(meshes),
        "nodes": nodes,
    });
    std::fs::write(sandbox.path("quads.bin"), bytes).unwrap();
    std::fs::write(sandbox.path("quads.gltf"), document.to_string()).unwrap();
    sandbox
}

/// These keys of each of `items`, with numbers to six places.
fn columns(items: &Value, keys: &[&str]) -> Value {
    let rounded = |value: &Value| match value.as_f64() {
        Some(number) if value.is_f64() => json!((number * 1e6).round() / 1e6),
        _ => value.clone(),
    };
    let row = |item: &Value| Value::from_iter(keys.iter().map(|key| rounded(&item[key])));
    items.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_stretch_and_a_shear_are_found_and_a_turn_and_a_mirror_are_not() {
    let (sine, cosine) = (0.382_683_432_365_089_8, 0.923_879_532_511_286_7);
    let sandbox = with_quads(json!([
        { "mesh": 0, "scale": [-3, 3, 3], "rotation": [0.1, 0.5, 0.5, 0.7] },
        { "mesh": 1, "scale": [1, 1, 1.5] },
        { "mesh": 1, "scale": [4, 1, 2], "translation": [7, 0, 0] },
        { "mesh": 1 },
        // Turned by 45° under a stretch, so that all its axes are of one length.
        { "scale": [2, 1, 2.5_f64.sqrt()], "children": [5] },
        { "mesh": 2, "rotation": [0, 0, sine, cosine] },
    ]));
    let outcome = sandbox.run("audit quads.gltf --json out.json");
    outcome.expect(0, &["mesh sign: 4:1, scaled 4 x 1 x 2, at (7, 0, 0), the worst of 2"]);
    let found = &sandbox.json("out.json")["scenes"][0]["non_uniform_scales"];
    let expected = json!([["sign", 2, 4.0, false], ["floor", 1, 2.0, true]]);
    assert_eq!(columns(found, &["mesh", "instances", "ratio", "sheared"]), expected);
}

#[test]
fn texel_density_is_the_pictures_side_over_the_surfaces() {
    let sandbox = with_quads(json!([
        { "mesh": 0 },
        // Depth adds no area to a flat square.
        { "mesh": 1, "scale": [2, 0.5, 9] },
        { "mesh": 2, "scale": [32, 8, 1] },
        { "mesh": 3, "scale": [0.125, 0.125, 0.125] },
    ]));
    sandbox.run("audit quads.gltf --json out.json").expect(0, &["4 a metre, 16 times coarser"]);
    let density = &sandbox.json("out.json")["scenes"][0]["texel_density"];
    assert_eq!((&density["surfaces"], &density["median_texels_per_m"]), (&json!(4), &json!(64.0)));
    let expected = json!([["floor", "a.png", 4.0], ["badge", "a.png", 512.0]]);
    assert_eq!(columns(&density["outliers"], &["mesh", "texture", "texels_per_m"]), expected);
    sandbox.run("audit quads.gltf --density-factor 10").expect(0, &["; 1 outlier\n"]);
}

#[test]
fn an_asset_is_known_by_its_contents_in_every_scene_and_under_every_name() {
    let sandbox = with_quads(json!([{ "mesh": 0 }]));
    let twice = "version = 1
        models = { a = { file = 'quads.gltf' }, b = { file = 'quads.gltf' } }
        instances = [{ of = 'a', position = { grid = [3, 1, 1], spacing_m = 2 } }, { of = 'b' }]
        [end]";
    std::fs::write(sandbox.path("twice.toml"), twice).unwrap();
    let outcome = sandbox.run("audit quads.gltf twice.toml cube --json out.json");
    outcome.expect(0, &["quads.gltf x1, twice.toml x4 in 2 copies"]);
    let report = sandbox.json("out.json");
    let mut assets = report["assets"].as_array().unwrap().iter();
    let texture = assets.find(|it| it["kind"] == "texture").unwrap();
    assert_eq!(texture["names"], json!(["a.png", "quads.gltf#a.png"]));
    // Four bytes for each of 64² + 32² + … + 1 texels.
    assert_eq!(texture["bytes"], 21_844);
    let users = columns(&texture["scenes"], &["name", "instances", "copies"]);
    assert_eq!(users, json!([["quads.gltf", 1, 1], ["twice.toml", 4, 2]]));
}

#[test]
fn only_what_is_near_opaque_and_not_instanced_afar_is_offered_for_merging() {
    let sandbox = with_yard();
    sandbox.run("audit yard.toml --json out.json").expect(0, &["to save 2 draws"]);
    let found = &sandbox.json("out.json")["scenes"][0]["merge_candidates"];
    let expected = json!([["stone", ["wall", "post", "ramp"], 4]]);
    assert_eq!(columns(found, &["material", "meshes", "instances"]), expected);
    sandbox.run("audit yard.toml --merge-within 1000").expect(0, &["to save 4 draws"]);
    sandbox.run("audit yard.toml --merge-within 2").expect(0, &["no candidates"]);
}

#[test]
fn a_lock_is_accepted_as_any_golden_is_and_then_names_each_change() {
    let sandbox = with_yard();
    sandbox.run("audit yard.toml").expect(0, &["3 shapes", "not locked", "accept yard-collision"]);
    sandbox.run("accept yard-collision").expect(0, &["accepted 1 change"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("yard-collision.snap")).unwrap(), LOCK_1);

    sandbox.edit("yard.toml", |text| text.replace("[4, 1, 0]", "[4.001, 1, 0]"));
    sandbox.edit("yard.toml", |text| text.replace("[0, 1.5, 0]", "[0, 1.5, 0], obstacle = false"));
    sandbox.edit("yard.toml", |text| text.replace("[0, 0, 3]", "[0, 0, 3], obstacle = true"));
    let moved = "obstacle `post` was 8 corners, 1 x 2 x 1 m at (4, 1, 0); \
        and is 8 corners, 1 x 2 x 1 m at (4.001, 1, 0)";
    let changes = [moved, "obstacle `ramp` is new", "obstacle `wall` is gone"];
    sandbox.run("CI=1 audit yard.toml").expect(1, &changes);
    assert!(!sandbox.path("yard-collision.snap.new").exists());
    sandbox.run("audit yard.toml").expect(1, &changes);
    sandbox.run("accept").expect(0, &[moved]);
    sandbox.run("audit yard.toml").expect(0, &["as locked"]);

    std::fs::remove_file(sandbox.path("yard.toml")).unwrap();
    sandbox.run("accept --dry-run").expect(0, &["nothing uses yard-collision.snap"]);
}

#[test]
fn a_lock_of_version_1_holds_through_new_names_paint_order_and_line_ends() {
    let sandbox = with_locked_yard();
    sandbox.edit("yard-collision.snap", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    sandbox.edit("yard.toml", |text| {
        let swapped =
            text.replace("[4, 1", "[+4, 1").replace("[-4, 1", "[4, 1").replace("+4", "-4");
        swapped.replace("post", "pillar").replace("[0.5, 0.5, 0.5]", "[1, 0, 0]")
    });
    sandbox.run("audit yard.toml").expect(0, &["as locked"]);
    sandbox.edit("yard.toml", |text| text.replace("obstacle = true", "obstacle = false"));
    sandbox.run("audit yard.toml").expect(1, &["0 shapes", "`wall` is gone"]);
}

#[test]
fn a_lock_that_is_cut_short_newer_or_wanted_and_missing_does_not_pass() {
    let sandbox = with_locked_yard();
    sandbox.edit("yard-collision.snap", |text| text.trim_end().rsplit_once('\n').unwrap().0.into());
    sandbox.run("audit yard.toml").expect(1, &["yard-collision.snap is damaged", "cut short"]);
    sandbox.edit("yard-collision.snap", |text| text.replace("lock 1", "lock 2"));
    sandbox.run("audit yard.toml").expect(2, &["yard-collision.snap", "upgrade Twinpass"]);
    std::fs::remove_file(sandbox.path("yard-collision.snap")).unwrap();
    sandbox.edit("yard.toml", |text| text.replace("version = 1", "version = 1\ngolden = true"));
    sandbox.run("audit yard.toml").expect(1, &["yard-collision.snap is missing"]);
    sandbox.run("audit yard.toml --density-factor 1").expect(2, &["must be above 1"]);
}

#[test]
fn a_ship_file_locks_its_hulls_and_its_parts_stay_apart() {
    let sandbox = Sandbox::new();
    sandbox.copy("sim/studio/tests/fixtures", "ships");
    let line = "audit ships/version-1.ship.toml";
    sandbox.run(&format!("INSTA_UPDATE=always {line}")).expect(0, &["4 shapes", "no candidates"]);
    sandbox.run(line).expect(0, &["as locked"]);
    sandbox.edit("ships/version-1.ship.toml", |text| {
        text.replacen("hull = [", "hull = [[0, 9, 0],", 1)
    });
    sandbox.run(line).expect(1, &["hull `", "` was "]);
}

#[test]
fn the_simulated_built_in_scenes_match_their_locks() {
    let sandbox = Sandbox::new();
    sandbox.run("CI=1 audit dogfight patrol shed-wing --json out.json").expect(0, &[]);
    let scenes = &sandbox.json("out.json")["scenes"];
    assert!(scenes.as_array().unwrap().iter().all(|it| it["collision"]["state"] == "locked"));
}
