//! What lies beyond a stated limit is refused, by a program that is given 2 GiB to do it in.

use rstest::rstest;
use serde_json::{Value, json};

use crate::Sandbox;

/// The CPU time is far more than any needs. It ends one that has set about the work.
const CAPPED: &str = r#"ulimit -v 2097152 -t 30; exec "$@" --threads 2"#;

#[track_caller]
fn refuses(sandbox: &Sandbox, line: &str, phrase: &str) {
    sandbox.run_under(CAPPED, line).expect(2, &[phrase]);
}

fn with_file(name: &str, text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(name), text).unwrap();
    sandbox
}

#[rstest]
#[case("big.glb", "verify big.glb", "limit of 1073741824")]
#[case("big.toml", "verify big.toml", "limit for TOML")]
#[case("big.ship.toml", "verify big.ship.toml", "limit for TOML")]
#[case("big.bake", "verify big.bake", "big.bake")]
#[case("big.light", "verify cube --light big.light", "big.light")]
#[case("big.replay", "replay big.replay", "big.replay")]
#[case("big.cube", "verify cube --lut big.cube", "limit for text")]
#[case("big.csv", "galaxy --catalogue big.csv", "big.csv")]
#[case("big.png", "galaxy --image big.png", "big.png")]
#[case("big.png", "diff big.png big.png", "limit of 2048 MiB")]
#[case("big.html", "merge big.html", "limit of")]
#[case("cube.snap", "verify cube --goldens .", "limit of 16 MiB")]
fn a_file_of_three_gigabytes(#[case] name: &str, #[case] line: &str, #[case] phrase: &str) {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path(name)).unwrap().set_len(3 << 30).unwrap();
    refuses(&sandbox, line, phrase);
}

#[rstest]
#[case("verify cube --size 8193x8", "8192")]
#[case("verify cube --size 4097x8 --shading msaa", "4096")]
#[case("verify dogfight --tick 1000001", "1000000")]
#[case("sim dogfight --ticks 1000001", "1000000")]
#[case("render cube --out film --ticks 0..36001", "36000")]
#[case("render cube --out film --ticks 0..200 --size 8192x8192", "may have 149")]
#[case("bench --flythrough cube --ticks 0..36001", "36000")]
#[case("galaxy --within 1000", "100000")]
fn an_option(#[case] line: &str, #[case] phrase: &str) {
    refuses(&Sandbox::new(), line, phrase);
}

/// A model of one primitive of `count` vertices, all zeros, with each of `edits` at its pointer.
fn model(count: u64, edits: Value) -> String {
    let accessor =
        |kind, component, count| json!({"type": kind, "componentType": component, "count": count});
    let mut model = json!({
        "asset": {"version": "2.0"},
        "accessors": [
            accessor("VEC3", 5126, count),
            accessor("SCALAR", 5121, 3),
            accessor("VEC4", 5121, count),
            accessor("VEC4", 5126, count),
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    });
    for (pointer, value) in edits.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match model.pointer_mut(pointer) {
            Some(old) => *old = value.clone(),
            None => model.pointer_mut(parent).unwrap()[key] = value.clone(),
        }
    }
    model.to_string()
}

fn times(count: usize, value: Value) -> Value {
    vec![value; count].into()
}

fn skinned(sets: usize) -> Value {
    let set = |at| [(format!("JOINTS_{at}"), 2), (format!("WEIGHTS_{at}"), 3)];
    (0..sets).flat_map(set).chain([("POSITION".into(), 0)]).collect()
}

const PRIMITIVES: &str = "/meshes/0/primitives";
const ATTRIBUTES: &str = "/meshes/0/primitives/0/attributes";
const INDICES: &str = "/meshes/0/primitives/0/indices";
const TARGETS: &str = "/meshes/0/primitives/0/targets";

#[rstest]
#[case::vertices(model(4_500_000, json!({})), "limit of 4473924")]
#[case::triangles(model(3, json!({INDICES: 1, "/accessors/1/count": 90_000_000})), "limit of 22369621")]
#[case::points(model(745_655, json!({"/meshes/0/primitives/0/mode": 0})), "six vertices")]
#[case::morphed(model(2_400_000, json!({TARGETS: [{}]})), "limit of 2097152")]
#[case::morphs(model(3000, json!({TARGETS: times(1000, json!({}))})), "limit of 2796202")]
#[case::posed(model(3000, json!({TARGETS: [{}], "/nodes": times(2000, json!({"mesh": 0}))})), "limit of 4000000")]
#[case::weights(
    model(3, json!({TARGETS: times(1000, json!({})), "/nodes": times(2000, json!({"mesh": 0}))})),
    "morph weights"
)]
#[case::joints(
    model(3, json!({
        ATTRIBUTES: skinned(1),
        "/skins": [{"joints": times(1000, json!(0))}],
        "/nodes": times(2000, json!({"mesh": 0, "skin": 0})),
    })),
    "limit of 1000000"
)]
#[case::joint_sets(
    model(3, json!({ATTRIBUTES: skinned(17), "/skins": [{"joints": [0]}], "/nodes/0/skin": 0})),
    "limit of 16"
)]
#[case::clips(model(3, json!({"/animations": times(10_001, json!({}))})), "limit of 10000")]
#[case::keys(
    model(3, json!({
        "/accessors/1/count": 1_000_000_000,
        "/accessors/1/componentType": 5126,
        "/animations": [{
            "samplers": [{"input": 1, "output": 0}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
        }],
    })),
    "limit of 50000000"
)]
#[case::lights(
    model(3, json!({
        "/extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "/nodes": times(4097, json!({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})),
    })),
    "limit of 4096"
)]
#[case::objects(
    model(3, json!({
        PRIMITIVES: times(1000, json!({"attributes": {"POSITION": 0}})),
        "/nodes": times(1000, json!({"mesh": 0})),
    })),
    "limit of 250000"
)]
#[case::drawn(model(3_000_000, json!({"/nodes": times(100, json!({"mesh": 0}))})), "limit of 50000000")]
#[case::decoded(
    model(3, json!({
        "/accessors": times(16, json!({"type": "VEC3", "componentType": 5126, "count": 4_200_000})),
        PRIMITIVES: Vec::from_iter((0..16).map(|it| json!({"attributes": {"POSITION": it}}))),
    })),
    "limit of 4294967296"
)]
#[case::scale(model(3, json!({"/nodes/0/scale": [1e19, 1, 1]})), "scale the model down")]
#[case::containers(format!("{{\"extras\": [{}0]}}", "[],".repeat(4_000_000)), "limit of 4000000")]
#[case::values(format!("{{\"extras\": [{}0]}}", "0,".repeat(20_000_001)), "limit of 20000000")]
#[case::nesting(format!("{{\"extensions\": {}", "{\"a\":".repeat(1_000_000)), "model.gltf")]
fn a_model(#[case] text: String, #[case] phrase: &str) {
    refuses(&with_file("model.gltf", text), "verify model.gltf", phrase);
}

/// A model with one clip, whose keys are at 0, 1 and `seconds`, and then these `edits`.
fn animated(vertices: u64, seconds: f32, edits: Value) -> Sandbox {
    let mut clip = json!({
        "/meshes/0/primitives/0/attributes/NORMAL": 0,
        "/buffers": [{"uri": "keys.bin", "byteLength": 12}],
        "/bufferViews": [{"buffer": 0, "byteLength": 12}],
        "/accessors/1/bufferView": 0,
        "/accessors/1/componentType": 5126,
        "/accessors/3": {"type": "VEC3", "componentType": 5126, "count": 3},
        "/animations": [{
            "samplers": [{"input": 1, "output": 3}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    });
    clip.as_object_mut().unwrap().extend(edits.as_object().unwrap().clone());
    let sandbox = with_file("model.gltf", model(vertices, clip));
    std::fs::write(sandbox.path("keys.bin"), [0.0, 1.0, seconds].map(f32::to_le_bytes).concat())
        .unwrap();
    sandbox
}

/// `count` primitives, each with its own material.
fn painted(count: usize) -> Value {
    let primitive = |at| json!({"attributes": {"POSITION": 0}, "material": at});
    let material = |at| json!({"emissiveFactor": [at as f64 / count as f64, 0, 0]});
    json!({
        PRIMITIVES: Vec::from_iter((0..count).map(primitive)),
        "/materials": Vec::from_iter((0..count).map(material)),
    })
}

/// `count` nodes with a mesh, each moved by its own channel.
fn moving(count: usize) -> Value {
    let channel = |at| json!({"sampler": 0, "target": {"node": at, "path": "translation"}});
    json!({
        "/animations/0/channels": Vec::from_iter((0..count).map(channel)),
        "/nodes": times(count, json!({"mesh": 0})),
    })
}

#[rstest]
#[case::frames(animated(3, 86_400.0, json!({})), "", "the count of frames is 2592001, and the limit is 65536")]
#[case::characters(animated(3, 2.0, json!({})), &" model.gltf".repeat(64), "limit is 64")]
#[case::bytes(animated(3000, 2000.0, json!({})), " --per-vertex", "baked frames in bytes")]
#[case::vertices(animated(4_194_306, 2.0, json!({})), "", "limit is 4194304")]
#[case::triangles(
    animated(3, 2.0, json!({
        "/accessors/2": {"type": "SCALAR", "componentType": 5121, "count": 12_000_003},
        INDICES: 2,
    })),
    "",
    "limit is 4000000"
)]
#[case::materials(animated(3, 2.0, painted(1025)), "", "the count of materials")]
#[case::parts(animated(3, 2.0, moving(1024)), "", "joints and moving parts")]
#[case::placings(animated(3, 2000.0, json!({"/nodes": times(5000, json!({"mesh": 0}))})), "", "limit is 268435456")]
#[case::reach(animated(3, 2.0, json!({"/nodes/0/translation": [2e9, 0, 0]})), "", "passes 1e9")]
fn a_bake(#[case] sandbox: Sandbox, #[case] options: &str, #[case] phrase: &str) {
    refuses(&sandbox, &format!("bake model.gltf{options}"), phrase);
}

#[rstest]
#[case("--texels-per-m 2001", "2000")]
#[case("--side 4097", "4096")]
#[case("--rays 65537", "65536")]
#[case("--bounces 65", "64")]
#[case("--sun-map-side 4097", "4096")]
fn a_light_bake(#[case] option: &str, #[case] phrase: &str) {
    refuses(&Sandbox::new(), &format!("bake-light cube {option}"), phrase);
}

/// A bake or a light file whose checksum suits these words.
fn sealed(kind: &[u8; 4], words: &[u32]) -> Vec<u8> {
    let body = Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let [version, length] = [1, body.len() as u32].map(u32::to_le_bytes);
    let hash = xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes();
    [b"\x89", &kind[..], b"\r\n\x1a", &version, &length, &hash, &body].concat()
}

/// 1.0, as the words of an `f64`.
const ONE: [u32; 2] = [0, 0x3ff0_0000];

#[rstest]
#[case::characters(&[0, 0, 65], "characters is too long")]
#[case::picture(&[1, 8193, 1], "limit is 8192")]
#[case::texels(&[1, 8192, 8192, u32::MAX], "texture 0")]
#[case::frames(&[0, 0, 1, 0, 1, 1, 0, ONE[0], ONE[1], 65_537], "limit is 65536")]
fn a_bake_file(#[case] words: &[u32], #[case] phrase: &str) {
    refuses(&with_file("a.bake", sealed(b"BAKE", words)), "verify a.bake", phrase);
}

#[rstest]
#[case::lightmap(vec![8193, 1], "limit is 8192")]
#[case::texels(vec![8192, 8192, u32::MAX], "the lightmap")]
#[case::probes([&[1, 1, 1, 0, 0], &ONE.repeat(6)[..], &[65, 64, 64]].concat(), "limit is 262144")]
fn a_light_file(#[case] words: Vec<u32>, #[case] phrase: &str) {
    let file = sealed(b"LITE", &[&[0; 8], &ONE[..], &words].concat());
    refuses(&with_file("a.light", file), "verify cube --light a.light", phrase);
}

#[test]
fn a_picture() {
    let mut bytes = Vec::new();
    let mut png = png::Encoder::new(&mut bytes, 60_000, 60_000).write_header().unwrap();
    png.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(png);
    let sandbox = with_file("wide.png", bytes);
    let edits = json!({
        "/images": [{"uri": "wide.png"}],
        "/textures": [{"source": 0}],
        "/materials": [{"emissiveTexture": {"index": 0}}],
        "/meshes/0/primitives/0/material": 0,
    });
    std::fs::write(sandbox.path("model.gltf"), model(3, edits)).unwrap();
    for line in ["verify model.gltf", "diff wide.png wide.png", "galaxy --image wide.png"] {
        refuses(&sandbox, line, "8192");
    }
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn grid(table: &str, [x, z]: [u32; 2], rest: &str) -> String {
    format!("[[{table}]]\n{rest}\nposition = {{ grid = [{x}, 1, {z}], spacing_m = 9 }}")
}

#[rstest]
#[case::primitives(grid("instances", [250_000; 2], "of = 'box'"), "limit of 250000")]
#[case::triangles(grid("instances", [400; 2], "of = 'ball'"), "limit of 50000000")]
#[case::obstacles(grid("instances", [257; 2], "of = 'box'\nobstacle = true"), "limit of 65536")]
#[case::corners(grid("instances", [99; 2], "of = 'ball'\nobstacle = true"), "limit of 2097152")]
#[case::lights(grid("lights", [65; 2], ""), "limit of 4096")]
#[case::ships(grid("ships", [33; 2], "type = 'gunship'"), "limit of 1024")]
#[case::waypoints(
    grid("ships", [32; 2], &format!("type = 'gunship'\npilot = 'patrol'\nwaypoints = [{}]", "[0, 0, 0],".repeat(999))),
    "limit of 1000000"
)]
#[case::shapes(numbered(4096, |at| format!("s{at} = {{ kind = 'box' }}\n")), "limit of 4096")]
#[case::hull(format!("s = {{ kind = 'hull', points = [{}] }}", numbered(4097, |at| format!("[{at}, 0, 0],"))), "4096")]
#[case::cameras("[[cameras]]\n".repeat(257), "limit of 256")]
#[case::captures(format!("[capture]\nticks = [{}]", numbered(257, |at| format!("{at},"))), "limit of 256")]
#[case::tick("[capture]\nticks = [1000001]".into(), "1000000")]
#[case::coordinate("[[lights]]\nposition = [1000001, 0, 0]".into(), "1000000")]
#[case::baked(grid("instances", [140; 2], "of = 'ball'") + "\n[baked_light]", "limit is 16000000")]
#[case::nesting(format!("deep = {}", "[".repeat(1_000_000)), "scene.toml")]
fn a_scene(#[case] text: String, #[case] phrase: &str) {
    let shapes = "[shapes]\nbox = { kind = 'box' }\nball = { kind = 'sphere' }";
    let text = format!("version = 1\n{shapes}\n{text}\n[end]\n");
    refuses(&with_file("scene.toml", text), "verify scene.toml", phrase);
}

#[rstest]
#[case::parts(numbered(257, |at| format!("[[parts]]\nname = 'p{at}'\nmass_kg = 1\nhealth = 1\n")), "limit is 256")]
#[case::engines(
    "[[parts]]\nname = 'a'\nmass_kg = 1\nhealth = 1\n".to_owned()
        + &"[[engines]]\npart = 'a'\nposition = [0, 0, 0]\nradius_m = 1\n".repeat(65),
    "limit is 64"
)]
fn a_ship(#[case] text: String, #[case] phrase: &str) {
    let text = format!("version = 1\nname = 'a'\nmodel = 'a.glb'\n{text}[end]\n");
    refuses(&with_file("a.ship.toml", text), "verify a.ship.toml", phrase);
}

#[rstest]
#[case::rows("a,0,0,9,9\n".repeat(1_000_001), "1000000")]
#[case::line("a".repeat(65_537), "65536")]
fn a_catalogue(#[case] rows: String, #[case] phrase: &str) {
    let sandbox = with_file("stars.csv", format!("name,ra,dec,plx,vmag\n{rows}"));
    refuses(&sandbox, "galaxy --catalogue stars.csv", phrase);
}

#[test]
fn a_lut() {
    refuses(&with_file("a.cube", "LUT_3D_SIZE 100000\n"), "verify cube --lut a.cube", "100000");
}

#[rstest]
#[case::inlined(
    numbered(40, |at| format!("fn g{at}(x: f32) -> f32 {{ return g{0}(g{0}(x)); }}\n", at + 1))
        + "fn g40(x: f32) -> f32 { return x * x; }",
    "more than 4194304"
)]
#[case::deep_calls(
    numbered(20_000, |at| format!("fn g{at}(x: f32) -> f32 {{ return g{}(x); }}\n", at + 1))
        + "fn g20000(x: f32) -> f32 { return x; }",
    "more than 128 calls"
)]
#[case::private_array(
    "var<private> all: array<f32, 99999999>; fn g0(x: f32) -> f32 { all[u32(x)] = x; return all[1]; }".into(),
    "more than"
)]
#[case::whole_value(
    "fn g0(x: f32) -> f32 { let all = array<array<f32, 9999>, 9999>(); return all[u32(x)][1]; }".into(),
    "more than"
)]
#[case::nesting(format!("fn g0(x: f32) -> f32 {{ return {}x; }}", "(".repeat(500_000)), "tonemap")]
#[case::operators(format!("fn g0(x: f32) -> f32 {{ return x{}; }}", " + x".repeat(99_999)), "shaders/tonemap.wgsl:1:")]
#[case::branches(
    format!("fn g0(x: f32) -> f32 {{ if true {{}}{} return x; }}", " else if true {}".repeat(50_000)),
    "limit of 8192 operators"
)]
#[case::declarations(
    numbered(40_000, |at| format!("const c{at}=c{};", at + 1)) + "const c40000 = 1 / 0; fn g0(x: f32) -> f32 { return c0; }",
    "Division by zero"
)]
#[case::file(" ".repeat(1 << 20), "1 MiB")]
fn a_shader(#[case] declarations: String, #[case] phrase: &str) {
    let sandbox = Sandbox::new();
    sandbox.copy("gpu/shaders", "shaders");
    sandbox.edit("shaders/tonemap.wgsl", |source| {
        let (head, rest) = source.split_once("@fragment").unwrap();
        format!("{declarations}\n{head}@fragment{}", rest.replacen('{', "{ _ = g0(1.5);", 1))
    });
    refuses(&sandbox, "verify mirrored-triangle --shaders shaders", phrase);
}
