//! `sim`, its soak and its bench, and `replay`.

use rstest::rstest;
use serde_json::json;

use crate::Sandbox;

/// One ship holds its course, and the other opens fire at tick 30.
const SCENE: &str = r#"
version = 1
seed = 4

[[ships]]
name = "idler"
type = "version-1.ship.toml"
position = [0, 100, 200]
speed_m_s = 50

[[ships]]
name = "gunner"
type = "version-1.ship.toml"
position = [-4, 100, 0]
speed_m_s = 50

[[inputs]]
tick = 30
ship = "gunner"
fire = true

[end]
"#;

/// A sandbox with the folder `game`, which has that scene as `duel.toml`, and its ship.
fn with_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("sim/studio/tests/fixtures", "game");
    std::fs::write(sandbox.path("game/duel.toml"), SCENE).unwrap();
    sandbox
}

#[test]
fn a_replay_holds_wherever_it_moves_with_its_scene() {
    let sandbox = with_game();
    let record = "sim game/duel.toml --ticks 200 --seed 9 --record game/new/../größe/a.replay";
    sandbox.run(&format!("{record} --json sim.json")).expect(0, &["200 ticks from seed 9"]);
    let simulated = sandbox.json("sim.json");
    assert!(simulated["hits"].as_u64() > Some(5), "{simulated}");

    std::fs::rename(sandbox.path("game"), sandbox.path("moved")).unwrap();
    let replay = "replay moved/größe/a.replay --threads 3 --json replay.json";
    sandbox.run(replay).expect(0, &["a.replay: ok"]);
    let replayed = sandbox.json("replay.json");
    assert!(["hash", "seed", "ticks"].iter().all(|key| replayed[key] == simulated[key]));
    assert_eq!((&replayed["ok"], &replayed["changes"]), (&json!(true), &json!([])));

    std::fs::rename(sandbox.path("moved/größe/a.replay"), sandbox.path("moved/a.replay")).unwrap();
    sandbox.run("replay moved/a.replay").expect(2, &["a.replay: ", "duel.toml", "--target"]);
    sandbox.run("replay moved/a.replay --target moved/duel.toml").expect(0, &[]);
}

#[rstest]
#[case("duel.toml", "[-4, 100, 0]", "[-4, 100, 0.01]", 0, "ship 1", "position")]
#[case("version-1.ship.toml", "health = 72", "health = 73", 0, "ship 0", "health")]
#[case("version-1.ship.toml", "reload_ticks = 10", "reload_ticks = 9", 30, "ship 1", "guns")]
#[case("version-1.ship.toml", "[4, -0.2, 3]", "[4, -0.2, 3.1]", 30, "round 0", "position")]
fn a_changed_file_is_traced_to_a_tick_an_entity_and_a_field(
    #[case] file: &str,
    #[case] from: &str,
    #[case] to: &str,
    #[case] tick: u64,
    #[case] entity: &str,
    #[case] field: &str,
) {
    let sandbox = with_game();
    sandbox.run("sim game/duel.toml --ticks 60 --record a.replay").expect(0, &["wrote a.replay"]);
    sandbox.edit(&format!("game/{file}"), |text| text.replace(from, to));
    let phrases = [&format!("first at tick {tick}: {entity}"), field, "has changed since"];
    sandbox.run("replay a.replay --json a.json").expect(1, &phrases);
    let divergence = &sandbox.json("a.json")["divergence"];
    let first = &divergence["differences"][0];
    let found =
        json!([divergence["tick"], first["entity"], first["field"], divergence["complete"]]);
    assert_eq!(found, json!([tick, entity, field, true]));
}

#[test]
fn the_recorded_seed_and_inputs_count() {
    let sandbox = with_game();
    sandbox.run("sim game/duel.toml --ticks 60 --record a.replay").expect(0, &["from seed 4"]);
    sandbox.edit("game/duel.toml", |it| it.replace("= 30", "= 25").replace("= 4", "= 5"));
    sandbox.run("replay a.replay").expect(0, &["from seed 4", "other inputs at tick 25"]);
}

#[test]
fn a_bad_replay_is_refused_by_name() {
    let sandbox = with_game();
    sandbox.run("sim cube --ticks 9 --record whole").expect(0, &["no ships or walkers"]);
    sandbox.run("replay whole").expect(0, &["ok (cube, 9 ticks"]);
    let whole = std::fs::read(sandbox.path("whole")).unwrap();
    let flipped = [&whole[..99], &[!whole[99]], &whole[100..]].concat();
    for (bytes, phrase) in [(&whole[..99], "truncated"), (&flipped, "damaged"), (&[], "0 bytes")] {
        std::fs::write(sandbox.path("bad.replay"), bytes).unwrap();
        sandbox.run("replay bad.replay").expect(2, &["bad.replay: ", phrase]);
    }
    sandbox.run("replay game/duel.toml").expect(2, &["duel.toml: ", "other kind of file"]);
    sandbox.run("replay game").expect(2, &["game: cannot read it"]);
    sandbox.run("replay absent").expect(2, &["absent: cannot read it"]);
}

#[test]
fn only_an_earlier_replay_is_replaced() {
    let sandbox = with_game();
    sandbox.run("sim cube --record game/duel.toml").expect(2, &["duel.toml: ", "is kept"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("game/duel.toml")).unwrap(), SCENE);
    sandbox.run("sim cube --record game").expect(2, &["game: this is a folder"]);
    (0..2).for_each(|_| sandbox.run("sim cube --record again").expect(0, &["wrote again"]));
}

#[rstest]
#[case("sim", "TARGET")]
#[case("sim cube --ticks 1000001", "the most is 1000000")]
#[case("sim cube --tick 5", "`sim --ticks`")]
#[case("sim cube --canary", "--soak")]
#[case("sim cube --soak 1", "no ships or walkers")]
#[case("sim --soak 0", "at least one match")]
#[case("sim --soak 1 --record a.replay", "cannot be used with")]
#[case("bench sim-combta", "did you mean `sim-combat`?")]
fn bad_usage_is_refused(#[case] line: &str, #[case] phrase: &str) {
    Sandbox::new().run(line).expect(2, &[phrase]);
}

#[test]
fn a_soak_of_the_built_in_ships_holds() {
    let sandbox = Sandbox::new();
    sandbox.run("sim --soak 3 --ticks 900 --json soak.json").expect(0, &["ok: 3 of 3 matches"]);
    let soaked = sandbox.json("soak.json");
    assert!(soaked["hits"].as_u64() > Some(10) && soaked["parts_lost"].as_u64() > Some(10));
}

#[test]
fn a_soak_that_fails_gives_the_command_that_repeats_it() {
    let sandbox = with_game();
    let soak = "sim game/version-1.ship.toml --soak 70 --seed 17 --ticks 30";
    sandbox.run(soak).expect(0, &["ok: 70 of 70 matches"]);
    let failing = sandbox.run(&format!("{soak} --canary --json all.json"));
    failing.expect(1, &["seed 17: at tick 18", "seed 19: at tick 20", "FAILED: 0 of 64"]);

    let failure = &sandbox.json("all.json")["failures"][2];
    let rerun = failure["rerun"].as_str().unwrap();
    let rerun = &rerun[rerun.find("sim ").unwrap()..];
    sandbox.run(&format!("{rerun} --json one.json")).expect(1, &["FAILED: 0 of 1"]);
    assert_eq!(sandbox.json("one.json")["failures"], json!([failure]));
}

#[test]
fn the_combat_bench_times_a_real_fight() {
    let sandbox = Sandbox::new();
    sandbox.run("bench sim-combat --json bench.json").expect(0, &["64 ships", "x real time"]);
    let result = sandbox.json("bench.json");
    let figure = |key: &str| result["workloads"][0][key].as_f64().unwrap();
    assert!((figure("median_ms") * figure("times_real_time") - 60e3).abs() < 1.0, "{result}");
    assert!(!result["workloads"][0]["work"].as_str().unwrap().contains(" 0 "), "{result}");
    assert_eq!(result["cases"], json!([]));
}
