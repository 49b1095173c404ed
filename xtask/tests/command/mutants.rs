//! `mutants`: what it draws, what it says of each, and that `verify` says the same.

use std::collections::BTreeSet;

use rstest::rstest;
use serde_json::Value;

use crate::Sandbox;

fn listed(sandbox: &Sandbox, options: &str) -> Vec<Value> {
    sandbox.run(&format!("mutants --list --json list.json {options}")).expect(0, &[]);
    sandbox.json("list.json")["mutants"].as_array().unwrap().clone()
}

fn ids(sandbox: &Sandbox, options: &str) -> BTreeSet<String> {
    listed(sandbox, options).iter().map(|it| it["id"].as_str().unwrap().into()).collect()
}

/// The id of a change to the `site` that is first in the first `context` of a shader in the sandbox.
fn id(sandbox: &Sandbox, stem: &str, context: &str, site: &str, change: usize) -> String {
    let source = std::fs::read_to_string(sandbox.path(&format!("shaders/{stem}.wgsl"))).unwrap();
    let (number, line) = (1..).zip(source.lines()).find(|(_, it)| it.contains(context)).unwrap();
    let column = line.find(context).unwrap() + context.find(site).unwrap() + 1;
    format!("{stem}:{number}:{column}:{change}")
}

fn with_shaders() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("gpu/shaders", "shaders");
    sandbox
}

#[test]
fn a_seed_settles_the_sample_and_shards_divide_it() {
    let sandbox = Sandbox::new();
    let drawn = |options| ids(&sandbox, &format!("--only tonemap --count {options}"));
    let (all, first, second) = (drawn("9"), drawn("9 --shard 1/2"), drawn("9 --shard 2/2"));
    assert_eq!([all.len(), first.len(), second.len()], [9, 5, 4]);
    assert_eq!(&first | &second, all);
    assert!(drawn("4").is_subset(&all));
    assert_ne!(drawn("9 --seed 1"), all);
}

#[test]
fn comments_types_and_attributes_are_not_sites() {
    let sandbox = with_shaders();
    let added = "\u{feff}/* 1 + /* é */ 2 */ struct Extra { @align(16) a: array<vec2<f32>, 2> }\r\n\
        fn extra(é: f32) -> bool { return -é < 1e-2 && é > PI; } // 3 * 4\r\n";
    sandbox.edit("shaders/screen.wgsl", |text| added.to_owned() + &text);
    let mutants = listed(&sandbox, "--shaders shaders --only shaders/SCREEN.wgsl");
    let places =
        mutants.iter().map(|it| format!("{}:{} {}", it["line"], it["column"], it["before"]));
    let expected = [r#"2:35 "-""#, r#"2:38 "<""#, r#"2:40 "1e-2""#, r#"2:45 "&&""#, r#"2:50 ">""#];
    assert_eq!(Vec::from_iter(places), [&expected[..], &[r#"2:52 "PI""#]].concat());
}

#[test]
fn invalid_wgsl_is_not_a_mutant() {
    let sandbox = with_shaders();
    let product = id(&sandbox, "sunlight", "ray_from_pixel * vec3", "*", 1);
    let only = format!("{product},tonemap --count 999");
    assert!(!ids(&sandbox, &format!("--only {only}")).contains(&product));
    assert!(sandbox.json("list.json")["invalid"].as_u64() >= Some(1));
    sandbox.run(&format!("mutants --only {product}")).expect(2, &["aren't valid WGSL: 1"]);
}

#[test]
fn a_survivor_is_listed_and_can_fail_the_run() {
    let sandbox = with_shaders();
    let survivor = id(&sandbox, "brdf", "radiance > vec3(most)", ">", 1);
    let victim = id(&sandbox, "tonemap", "2.51", "2", 3);
    let run = |least| {
        sandbox.run(&format!("mutants cube --size 64x36 --only {survivor},{victim} --min {least}"))
    };
    let rerun = format!("mutants cube --only {survivor} --on builtin --size 64x36");
    run("50").expect(0, &["brdf.wgsl:", "`>` to `>=`", &rerun, "builtin: 1 of 2 killed (50.0%)"]);
    run("50.1%").expect(1, &["skipped shipped", "FAILED: builtin killed less than 50.1%"]);
}

#[test]
fn an_endless_loop_is_stopped_and_the_hunt_goes_on() {
    let sandbox = with_shaders();
    let delay = "var turns = view.passes.x; while turns > 1u { turns /= 2u; } let exposed";
    sandbox.edit("shaders/tonemap.wgsl", |text| text.replace("let exposed", delay));
    let endless = id(&sandbox, "tonemap", "turns /= 2u", "2", 2);
    let (victim, survivor) =
        (id(&sandbox, "sky", "0.307", "0", 3), id(&sandbox, "tonemap", "turns > 1u", "1", 1));
    let only = format!("--only {endless},{victim},{survivor} --shaders shaders --json out.json");
    let outcome = sandbox.run(&format!("mutants cube --size 2x2 {only}"));
    outcome.expect(0, &["2 of 3 killed (66.6%), 1 of them by stopping an adapter"]);
    assert!(sandbox.json("out.json").to_string().contains("a loop was still running"));
}

#[test]
fn what_a_mutant_fails_to_write_is_not_left_right() {
    let sandbox = with_shaders();
    let idle = id(&sandbox, "skinning", "vertex >= job.vertices", ">", 2);
    let outcome = sandbox.run(&format!("mutants bent-quad --size 16x9 --only {idle}"));
    outcome.expect(0, &["`>=` to `<=`", "skinning.position is wrong at (0, 0)"]);
}

#[test]
fn shaders_that_are_wrong_already_are_refused() {
    let sandbox = with_shaders();
    sandbox.edit("shaders/tonemap.wgsl", |text| text.replace("2.51", "2.6"));
    let outcome = sandbox.run("mutants cube --size 64x36 --count 1 --only sky --shaders shaders");
    outcome.expect(2, &["cube: the builtin leg fails with no mutant", "tonemap.colour is wrong"]);
}

#[rstest]
#[case("--only brfd", "did you mean `brdf`?")]
#[case("--only brdf:1", "there is no mutant at `brdf:1`")]
#[case("--count 1 --shard 3/2", "there is no shard 3")]
#[case("--min 101", "from 0 to 100")]
#[case("--count 1 --on pinned", "builtin and shipped")]
#[case("--count 1 --on shipped", "the shipped leg needs a driver")]
#[case("--fault t-junction", "leave out `--fault`")]
#[case("--only sky --count 2 --write out", "takes one mutant")]
#[case("--only sky --count 1 --shaders shaders --write shaders", "holds the unaltered shaders")]
fn bad_options_are_refused(#[case] options: &str, #[case] message: &str) {
    with_shaders().run(&format!("mutants {options}")).expect(2, &[message]);
}

/// One hunt takes them all, so each must also leave the renderer fit for the next.
#[test]
fn each_verdict_is_that_of_verify() {
    let sandbox = with_shaders();
    let has_driver = twinpass::harness::adapters().iter().any(|it| it.contains("lavapipe"));
    if !has_driver {
        eprintln!("skipped: the shipped leg's part of this test needs lavapipe");
    }
    let options = format!(
        "baked-arm --size 96x54 --adapter {}",
        if has_driver { "lavapipe" } else { "none" }
    );
    let mutants = [
        // Changes depth, and so every pass after it.
        id(&sandbox, "deform", "vec4(position, 1.0)", "1", 1),
        // Only `skinning-truth` runs the skinning pass here.
        id(&sandbox, "skinning", "vec4(point.position, 1.0)", "1", 3),
        id(&sandbox, "skinning", "positions[p + 1u]", "1", 1),
        // Runs, and changes nothing.
        id(&sandbox, "brdf", "radiance > vec3(most)", ">", 1),
        id(&sandbox, "tonemap", "0.59", "0", 2),
    ];
    sandbox
        .run(&format!("mutants {options} --only {} --json hunt.json", mutants.join(",")))
        .expect(0, &[]);
    let (hunt, mut verdicts) = (sandbox.json("hunt.json"), BTreeSet::new());
    for fate in hunt["mutants"].as_array().unwrap() {
        sandbox
            .run(&format!("mutants --only {} --write altered", fate["id"].as_str().unwrap()))
            .expect(0, &[]);
        sandbox.run(&format!("verify {options} --shaders altered --json verify.json"));
        let report = &sandbox.json("verify.json")["scenes"][0];
        for leg in hunt["legs"].as_array().unwrap().iter().map(|it| &it["leg"]) {
            let all = |key: &str| report[key].as_array().unwrap().iter();
            let fails = all("comparisons")
                .any(|it| it["against"] == *leg && it["unexplained"] != 0)
                || all("checks").any(|it| it["leg"] == *leg && it["ok"] == false);
            assert_eq!(fails, !fate["survives"].as_array().unwrap().contains(leg), "{leg}: {fate}");
            verdicts.insert(fails);
        }
    }
    assert_eq!(verdicts.len(), 2, "some must die and some survive");
    assert!(hunt.to_string().contains("skinning-truth"), "{hunt}");
}
