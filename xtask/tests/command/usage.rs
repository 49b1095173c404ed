//! Options, outputs and bad input.

use rstest::rstest;

use crate::Sandbox;

const LOSSLESS: [&str; 2] = ["culling-lossless", "instancing-lossless"];

#[rstest]
#[case("verify shps", "did you mean `ships`?")]
#[case("verify absent.glb", "absent.glb")]
#[case("verify cube --size 0x9", "from 1 to 8192")]
#[case("verify cube --size 8193x9", "from 1 to 8192")]
#[case("verify cube --size big", "such as 1920x1080")]
#[case("verify cube --threads 0", "--threads")]
#[case("verify cube --simd mmx", "this CPU has scalar")]
#[case("verify cube --view 1", "there is no view 1")]
#[case("verify cube --adapter voodoo", "no adapter has `voodoo`")]
#[case("verify cube --shaders nowhere", "a whole copy of gpu/shaders")]
#[case("verify cube --clip walk", "there is no clip `walk`, or any other")]
#[case("verify baked-arm --clip nonesuch", "there is no clip `nonesuch`; there are")]
#[case("verify --fault t-junctoin", "did you mean `t-junction`?")]
#[case("verify cube --fault t-junction", "needs the scene `seam`")]
#[case("verify cube --fault debris-ahead", "needs the scene `shed-wing`")]
#[case("verify shed-wing --tick 18446744073709551615", "past the last, 1000000")]
#[case("verify --fault edge-garbage", "needs a driver")]
#[case("render cube --out here --on pinned", "needs a driver")]
#[case("bench everything", "ships-depth, ships-frame")]
#[case("bench absent.toml", "absent.toml")]
fn bad_usage_is_refused_by_name(#[case] line: &str, #[case] phrase: &str) {
    Sandbox::new().run(line).expect(2, &[phrase]);
}

#[test]
fn a_broken_file_is_named() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("cut.glb"), b"glTF\x02\0\0\0\xff\xff\0\0").unwrap();
    sandbox.run("verify cut.glb").expect(2, &["cut.glb"]);
    sandbox.run("render cube --out cut.glb/folder").expect(2, &["cannot write"]);

    sandbox.copy("gpu/shaders", "shaders");
    sandbox
        .edit("shaders/sky.wgsl", |source| format!("\n\nfn broken() {{ nonsense(); }}\n{source}"));
    sandbox.run("verify cube --shaders shaders").expect(2, &["sky.wgsl:3:15", "nonsense"]);
}

#[test]
fn an_endless_shader_is_stopped() {
    let sandbox = Sandbox::new();
    sandbox.copy("gpu/shaders", "shaders");
    let endless = "var x = linear; while x > -1.0 { x = abs(x); } return x * min(";
    sandbox.edit("shaders/tonemap.wgsl", |source| source.replace("return min(", endless));
    sandbox.run("verify cube --size 4x4 --shaders shaders").expect(2, &["tonemap", "loop"]);
}

#[test]
fn with_no_driver_verify_says_what_it_skipped() {
    let sandbox = Sandbox::new();
    sandbox
        .run("verify Cube --json out/result.json")
        .expect(0, &["skipped pinned and shipped", "mesa-vulkan-drivers"]);
    let result = sandbox.json("out/result.json");
    assert_eq!((&result["version"], &result["ok"]), (&1.into(), &true.into()));

    let scene = &result["scenes"][0];
    assert_eq!(scene["name"], "cube");
    assert_eq!(scene["skipped"][0]["name"], "pinned");
    let depth = &scene["comparisons"][0];
    assert_eq!(
        ["pass", "attachment", "against"].map(|key| &depth[key]),
        ["prepass", "depth", "golden"]
    );
    assert_eq!(["texels", "differing", "unexplained"].map(|key| &depth[key]), [640 * 360, 0, 0]);
    let builtin = &scene["comparisons"][8];
    assert_eq!((&builtin["against"], &builtin["differing"]), (&"builtin".into(), &0.into()));
    let checks = scene["checks"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(checks.iter().map(|it| &it["name"])),
        [&["prepass-agreement", "holes", "finite", "origin-invariance"][..], &LOSSLESS]
            .concat()
            .repeat(2)
    );
    assert!(checks.iter().all(|check| check["value"] == 0 && check["ok"] == true));
}

#[test]
fn a_fault_exits_with_one() {
    Sandbox::new()
        .run("verify --fault f32-world")
        .expect(1, &["check origin-invariance failed", "rerun: "]);
}

#[test]
fn render_writes_each_attachment() {
    let sandbox = Sandbox::new();
    sandbox.run("render cube --size 33X7 --tick 5 --out é/new").expect(0, &[]);
    for file in [
        "final.png",
        "prepass.depth.exr",
        "gbuffer.normal.exr",
        "lighting.hdr.exr",
        "tonemap.colour.exr",
    ] {
        assert!(sandbox.path("é/new").join(file).is_file(), "{file}");
    }
}

#[rstest]
#[case("puppet", false)]
#[case("cube", true)]
fn a_tick_changes_only_what_moves(#[case] scene: &str, #[case] stands_still: bool) {
    let sandbox = Sandbox::new();
    let [first, later] = [0, 20].map(|tick| {
        sandbox.run(&format!("render {scene} --size 96x54 --tick {tick} --out .")).expect(0, &[]);
        std::fs::read(sandbox.path("final.png")).unwrap()
    });
    assert_eq!(first == later, stands_still);

    sandbox.run(&format!("verify {scene} --view 0 --tick 20 --json result.json")).expect(0, &[]);
    let skipped = &sandbox.json("result.json")["scenes"][0]["skipped"];
    assert_eq!(skipped[0]["name"] != "golden", stands_still, "{skipped}");
}

#[test]
fn savings_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.run("verify lamp-room --view 0 --json result.json").expect(0, &["pixels by scissors"]);
    let savings = sandbox.json("result.json")["scenes"][0]["savings"].take();
    let scissors = savings.as_array().unwrap().iter().find(|it| it["name"] == "scissors").unwrap();
    assert!(scissors["pixels"].as_i64() > Some(0) && scissors["triangles"] == 0, "{scissors}");
}

#[test]
fn bench_gives_a_time_for_each_pass() {
    let sandbox = Sandbox::new();
    sandbox
        .run("bench ships-frame --size 160x90 --json bench.json")
        .expect(0, &["gbuffer", "skipped"]);
    let case = &sandbox.json("bench.json")["cases"][0];
    assert!(
        case["triangles"].as_u64() >= Some(1_800_000)
            && case["coverage"].as_f64() >= Some(1.0 / 3.0)
    );
    assert!(
        case["reference_ms"].is_f64()
            && case["builtin_ms"].is_f64()
            && case["adapter_ms"].is_null()
    );
    assert_eq!(case["passes"].as_array().unwrap().len(), 4);
}

#[test]
fn bench_times_a_scene_file() {
    let sandbox = Sandbox::new();
    let scene = "version = 1\nsize = [64, 48]\nshadows.enabled = false\n\
                 shapes.crate.kind = 'box'\n[[instances]]\nof = 'crate'\n[end]\n";
    std::fs::write(sandbox.path("crate.toml"), scene).unwrap();
    sandbox.run("bench crate.toml --json bench.json").expect(0, &["crate.toml: 12 triangles"]);
    let case = &sandbox.json("bench.json")["cases"][0];
    assert!(case["name"] == "crate.toml" && case["size"][1] == 48, "{case}");
    assert!(case["reference_ms"].as_f64() > Some(0.0) && case["builtin_ms"].as_f64() > Some(0.0));
}

#[test]
fn list_names_everything() {
    Sandbox::new()
        .run("list")
        .expect(0, &["closed-shapes", "ships-depth", "adapters:", "prepass-reordered"]);
}
