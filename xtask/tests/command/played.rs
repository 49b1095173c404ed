//! Scenes that are played: their views, and the checks, budgets and goldens of a scene file.

use rstest::rstest;
use serde_json::{Value, json};

use crate::Sandbox;

const VERIFY: &str = "verify é/My.Scene.toml --json result.json";
const SCENE: &str = "é/My.Scene.toml";
const SNAPSHOT: &str = "é/My.Scene.snap";

/// One draw of 36 triangles in each of two passes.
const CRATES: &str = r#"
shadows.enabled = false
shapes.crate = { kind = "box" }
instances = [{ of = "crate", position = { grid = [3, 1, 1], spacing_m = 2 } }]
"#;

/// The wing comes off at tick 3, in view of the first camera and behind the second.
const BREAKING: &str = r#"
shadows.enabled = false
ships = [{ type = "gunship", speed_m_s = 30 }]
inputs = [{ tick = 3, ship = "gunship", damage = { part = "left-wing" } }]
cameras = [
    { follows = "gunship", position = [14, 12, 14], target = [0, 0, 0], ticks = [2, 3] },
    { follows = "gunship", position = [0, 0, 40], target = [0, 0, 80], ticks = [3] },
]
"#;

fn with_scene(keys: &str, things: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("é")).unwrap();
    let text = format!("version = 1\nsize = [64, 36]\n{keys}\n{things}\n[end]\n");
    std::fs::write(sandbox.path(SCENE), text).unwrap();
    sandbox
}

/// The `key` of each entry of one of the report's lists.
fn each(sandbox: &Sandbox, list: &str, key: &str) -> Value {
    let result = sandbox.json("result.json");
    result["scenes"][0][list].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[rstest]
#[case("", json!([12, 28]), "pinned")]
#[case(" --view 1", json!([28]), "pinned")]
#[case(" --tick 0", json!([0]), "golden")]
#[case(" --tick 13", json!([13]), "golden")]
fn views_are_the_captures_unless_a_tick_is_chosen(
    #[case] options: &str,
    #[case] ticks: Value,
    #[case] first_skipped: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("verify shed-wing --json result.json{options}")).expect(0, &[]);
    assert_eq!(each(&sandbox, "views", "tick"), ticks);
    assert_eq!(each(&sandbox, "skipped", "name")[0], first_skipped);
}

#[test]
fn a_failure_gives_its_tick() {
    let verify =
        |options| Sandbox::new().run(&format!("verify --fault debris-ahead --size 64x36{options}"));
    let failed = "check part-conservation failed on the reference leg, view 0 at tick 12";
    verify("").expect(1, &["ticks    12, 28", failed, "shed-wing --view 0 --size"]);
    verify(" --tick 12").expect(1, &[failed, "shed-wing --view 0 --tick 12"]);
}

#[test]
fn a_scene_file_keeps_its_golden_beside_it() {
    let sandbox = with_scene("", CRATES);
    sandbox.run(VERIFY).expect(0, &["at 64x36", "skipped golden", "`golden = true`"]);

    sandbox.edit(SCENE, |text| text.replacen("size", "golden = true\nsize", 1));
    sandbox.run(&format!("CI=true {VERIFY}")).expect(1, &["My.Scene.snap is missing"]);
    assert_eq!(sandbox.path("é").read_dir().unwrap().count(), 1, "CI writes nothing");
    sandbox.run(VERIFY).expect(1, &["is missing", "INSTA_UPDATE=always"]);
    assert!(sandbox.path("é/My.Scene-final.snap.new.png").exists());
    sandbox.run(&format!("INSTA_UPDATE=always {VERIFY}")).expect(1, &["rewritten"]);
    sandbox.run(VERIFY).expect(0, &["golden   0 of"]);
    assert_eq!(sandbox.path("é").read_dir().unwrap().count(), 4);
    sandbox.run(&format!("{VERIFY} --size 640x360")).expect(0, &["kept at 64x36 only"]);

    // A golden that is there is compared, whether or not the file asks for it.
    let change = |text: String| text.replace("golden = true", "").replace("_m = 2", "_m = 3");
    sandbox.edit(SCENE, change);
    sandbox.run(VERIFY).expect(1, &["first pass that differs: prepass", "difference.png"]);
}

#[test]
fn another_state_is_blamed_on_the_simulation_and_another_picture_on_a_pass() {
    let sandbox = with_scene("golden = true", BREAKING);
    sandbox.run(&format!("INSTA_UPDATE=always {VERIFY}")).expect(1, &["rewritten"]);

    sandbox.edit(SCENE, |text| text.replace("left-wing", "right-wing"));
    let outcome = sandbox.run(VERIFY);
    outcome.expect(1, &["the simulation differs from the golden's, by view 1 at tick 3"]);
    assert!(!outcome.text.contains("first pass"), "{}", outcome.text);
    assert_eq!(each(&sandbox, "views", "state_changed"), json!([false, true, true]));

    sandbox.edit(SCENE, |text| text.replace("right-wing", "left-wing").replace("12, 14", "9, 14"));
    let outcome = sandbox.run(VERIFY);
    outcome.expect(1, &["differs: prepass (attachment depth, against golden, view 0 at tick 2)"]);
    assert!(!outcome.text.contains("simulation"), "{}", outcome.text);

    sandbox.edit(SNAPSHOT, |text| text.replace("rules: ", "rules: 99"));
    sandbox.run(VERIFY).expect(2, &["My.Scene.snap", "upgrade Twinpass"]);
}

#[test]
fn parts_are_conserved_only_where_the_break_is_seen() {
    let sandbox = with_scene("checks.only = ['part-conservation']", BREAKING);
    sandbox.run(VERIFY).expect(0, &["checks   part-conservation 0\n"]);
    assert_eq!(each(&sandbox, "checks", "view"), json!([1, 1]));
    assert_eq!(each(&sandbox, "checks", "leg"), json!(["reference", "builtin"]));

    sandbox.edit(SCENE, |text| text.replace("[2, 3]", "[2, 4]"));
    sandbox.run(VERIFY).expect(1, &["check part-conservation failed", "applies to no view"]);
    sandbox.run(&format!("{VERIFY} --view 0")).expect(0, &["checks   none"]);
}

#[test]
fn a_skipped_check_does_not_run() {
    let sandbox = with_scene("checks.skip = ['holes', 'origin-invariance']", CRATES);
    sandbox.run(VERIFY).expect(0, &[]);
    let rest = ["prepass-agreement", "finite", "culling-lossless", "instancing-lossless"];
    assert_eq!(each(&sandbox, "checks", "name"), json!(rest.repeat(2)));
}

#[rstest]
#[case("triangles = 36", 0, "triangle-budget 36 of 36")]
#[case("triangles = 35", 1, "triangle-budget failed in view 0: 36 is above 35")]
#[case("draws = 2", 0, "draw-budget 2 of 2")]
#[case("draws = 1", 1, "draw-budget failed in view 0: 2 is above 1")]
#[case("memory_mib = 0.1", 0, "memory-budget")]
#[case("memory_mib = 0.08", 1, "memory-budget failed in view 0")]
fn a_budget_is_a_check(#[case] budget: &str, #[case] status: i32, #[case] phrase: &str) {
    with_scene(&format!("budgets.{budget}"), CRATES).run(VERIFY).expect(status, &[phrase]);
}

#[test]
fn memory_counts_each_attachment_and_a_shared_mesh_once() {
    let sandbox = with_scene("budgets.memory_mib = 1\nchecks.only = ['finite']", CRATES);
    let bytes = |options: &str| {
        sandbox.run(&format!("{VERIFY}{options}")).expect(0, &[]);
        each(&sandbox, "checks", "value")[1].as_u64().unwrap()
    };
    // Depth, id, base colour, normal, material, emission, radiance and the final colour.
    let (usual, pixel_bytes) = (bytes(""), 4 + 4 + 4 + 8 + 2 + 8 + 4 + 4);
    assert_eq!(bytes(" --size 128x36") - usual, 64 * 36 * pixel_bytes);

    let mesh_bytes = 24 * (12 + 60) + 36 * 4;
    sandbox.edit(SCENE, |text| text.replace("[3, 1, 1]", "[1, 1, 1]"));
    let instance_bytes = bytes("") - 64 * 36 * pixel_bytes - mesh_bytes;
    assert_eq!(usual - bytes(""), 2 * instance_bytes);
}
