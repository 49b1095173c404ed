//! `bench --flythrough`. Nothing here depends on how fast the machine is.

use serde_json::{Value, json};

use crate::Sandbox;

/// A box that the camera turns away from, with a budget of a microsecond.
fn with_path() -> Sandbox {
    let scene = "version = 1
        size = [32, 18]
        budgets = { frame_ms = 0.001, frame_percentile = 50 }
        shapes.box = { kind = 'box' }
        instances = [{ of = 'box' }]
        [[cameras]]
        keys = [
            { tick = 0, position = [0, 0, 5], target = [0, 0, 0] },
            { tick = 4, position = [0, 0, 5], target = [9, 0, 9] },
        ]
        [end]";
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("path.toml"), scene).unwrap();
    sandbox
}

/// The events of this name in a trace.
fn events(trace: &Value, name: &str) -> Vec<Value> {
    let events = trace["traceEvents"].as_array().unwrap().iter();
    events.filter(|it| it["name"] == name).cloned().collect()
}

#[test]
fn a_scenes_own_path_is_flown_to_its_last_key_and_held_to_its_budget() {
    let sandbox = with_path();
    let outcome = sandbox.run("bench --flythrough path.toml --json out.json --trace trace.json");
    outcome.expect(1, &["5 frames at 32x18", "no timestamps", "p50 is", "over 0.001 ms"]);
    let flown = &sandbox.json("out.json")["flythrough"];
    assert_eq!((&flown["leg"], &flown["clock"]), (&json!("builtin"), &json!("host")));
    assert_eq!(flown["budget"]["frames_over"], 5);

    let counts = events(&sandbox.json("trace.json"), "triangles");
    assert_eq!([0, 4].map(|tick| counts[tick]["args"]["triangles"].clone()), [12, 0]);
    let generous = "bench --flythrough path.toml --budget-ms 1e9 --percentile 100 --on reference";
    sandbox.run(generous).expect(0, &["p100 is", "within 1000000000 ms"]);
}

#[test]
fn a_still_scene_is_toured_and_its_trace_agrees_with_its_table() {
    let sandbox = Sandbox::new();
    let line = "bench --flythrough closed-shapes --size 32x18 --every 45 --json out.json";
    sandbox.run(line).expect(0, &["5 frames", "a tour of 4 viewpoints", "budget: none"]);
    let report = sandbox.json("out.json");
    let trace = sandbox.json(report["trace"].as_str().unwrap());
    let rows = report["flythrough"]["passes"].as_array().unwrap();
    assert!(rows.iter().any(|row| row["name"] == "gbuffer"));
    for row in rows {
        let spans = events(&trace, row["name"].as_str().unwrap());
        let ticks = Value::from_iter(spans.iter().map(|it| it["args"]["tick"].clone()));
        assert_eq!(ticks, json!([0, 45, 90, 135, 180]));
        let longest_us = spans.iter().map(|it| it["dur"].as_f64().unwrap()).fold(0.0, f64::max);
        assert!((longest_us - 1e3 * row["max_ms"].as_f64().unwrap()).abs() < 1e-3);
    }
}

#[test]
fn lavapipe_is_timed_by_its_timestamps() {
    let sandbox = with_path();
    let line = "bench --flythrough path.toml --adapter lavapipe --json out.json --trace trace.json";
    let outcome = sandbox.run(line);
    if outcome.text.contains("no adapter has `lavapipe`") {
        return eprintln!("skipped: there is no lavapipe");
    }
    outcome.expect(1, &["timed by timestamp queries"]);
    // The host waits for each frame, so the device's times must fit between two of the host's.
    let trace = sandbox.json("trace.json");
    for (frame, next) in events(&trace, "frame").iter().zip(&events(&trace, "plan")[1..]) {
        let [start, length, next] = [&frame["ts"], &frame["dur"], &next["ts"]].map(Value::as_f64);
        assert!(start.unwrap() + length.unwrap() <= next.unwrap(), "{frame}");
    }
}

#[test]
fn what_cannot_be_flown_is_refused() {
    let sandbox = with_path();
    for (options, phrase) in [
        ("", "takes one"),
        (" cube pole", "takes one"),
        (" cube --tick 3", "--ticks"),
        (" cube --ticks 5..5", "there is no tick"),
        (" cube --ticks 0..99999999999", "may have 36000"),
        (" cube --budget-ms NaN", "must be above 0"),
        (" cube --percentile 99", "needs a budget"),
        (" path.toml --percentile 101", "from 1 to 100"),
        (" cube --on shipped", "needs a driver"),
        (" cube --view 9", "no view 9"),
    ] {
        sandbox.run(&format!("bench --flythrough{options}")).expect(2, &[phrase]);
    }
    sandbox.edit("path.toml", |text| text.replace("0.001", "0"));
    sandbox.run("bench --flythrough path.toml").expect(2, &["path.toml: line 3", "milliseconds"]);
}
