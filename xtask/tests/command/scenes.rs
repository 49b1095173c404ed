//! Scene files, as the target of a command.

use crate::Sandbox;

/// A sandbox with the examples in `scenes`.
fn with_examples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("examples/scenes", "scenes");
    sandbox
}

/// A sandbox with the manual's first example, made small, in `walls.toml`.
fn with_walls() -> Sandbox {
    let manual = include_str!("../../../docs/scenes.md");
    let example = manual.split("```").nth(1).and_then(|it| it.strip_prefix("toml")).unwrap();
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("walls.toml"), format!("size = [64, 36]{example}")).unwrap();
    sandbox
}

#[test]
fn the_temple_matches_the_golden_beside_it() {
    let sandbox = with_examples();
    sandbox.run("CI=1 verify scenes/temple.toml --json out.json").expect(0, &[]);
    let report = &sandbox.json("out.json")["scenes"][0];
    let comparisons = report["comparisons"].as_array().unwrap();
    for view in [0, 1] {
        assert!(comparisons.iter().any(|it| it["against"] == "golden" && it["view"] == view));
    }
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn the_duel_conserves_its_parts() {
    let outcome = with_examples().run("verify scenes/duel.toml --size 96x54 --view 1");
    outcome.expect(0, &["part-conservation"]);
}

#[test]
fn the_manuals_example_holds_until_it_is_over_budget() {
    let sandbox = with_walls();
    sandbox.run("verify walls.toml").expect(0, &["36 triangles at 64x36"]);
    sandbox.edit("walls.toml", |text| text.replace("[end]", "[budgets]\ntriangles = 35\n[end]"));
    sandbox.run("verify walls.toml").expect(1, &["triangle-budget"]);
}

#[test]
fn every_command_refuses_a_slip_with_its_line() {
    let sandbox = with_walls();
    sandbox.edit("walls.toml", |text| text.replace("position", "positon"));
    for command in ["verify walls.toml", "render walls.toml --out out", "sim walls.toml"] {
        sandbox.run(command).expect(2, &["walls.toml: line 8", "`positon`", "`position`"]);
    }
    assert!(!sandbox.path("out").exists());
}
