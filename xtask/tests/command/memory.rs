//! `memory`: its table, its JSON and its pictures.

use serde_json::Value;

use super::Sandbox;

fn pages(runs: &Value) -> u64 {
    let length = |run: &Value| run[1].as_u64().unwrap() - run[0].as_u64().unwrap();
    runs.as_array().unwrap().iter().map(length).sum()
}

#[test]
fn a_full_pool_splits_a_target_and_the_plan_is_drawn() {
    let sandbox = Sandbox::new();
    sandbox
        .run("memory post --size 1920x1080 --json plan.json --timeline plans/Ünï.PNG")
        .expect(0, &["passes at 1920x1080", "pool: 32.0 of 32.0 MiB", "gbuffer.normal", "% less"]);
    let plan = sandbox.json("plan.json");
    let planes = plan["planes"].as_array().unwrap();
    let split = |plane: &Value| [pages(&plane["pool_pages"]), pages(&plane["main_pages"])];
    for plane in planes {
        let [pool, main] = split(plane);
        assert_eq!(pool + main, plane["bytes"].as_u64().unwrap().div_ceil(64 << 10), "{plane}");
    }
    assert!(planes.iter().any(|plane| !split(plane).contains(&0)));
    assert_eq!(planes.last().unwrap()["last_pass"], Value::Null);
    assert!(std::fs::read(sandbox.path("plans/Ünï.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_pool_can_be_any_size_in_any_unit() {
    let sandbox = Sandbox::new();
    for (pool, bytes) in [("0", 0), ("1.5", 3 << 19), ("200kb", 3 << 16), ("2GiB", 2_u64 << 30)] {
        sandbox.run(&format!("memory cube --size 1x1 --pool {pool} --json a.json")).expect(0, &[]);
        assert_eq!(sandbox.json("a.json")["pool_bytes"], bytes);
    }
    sandbox.run("memory cube --pool 0 --timeline a.svg").expect(0, &["for 0.0% of"]);
    assert!(std::fs::read_to_string(sandbox.path("a.svg")).unwrap().contains(">lighting.hdr<"));
    for pool in ["-1", "NaN", "inf", "32MiBs", "2000GiB", "MiB"] {
        sandbox.run(&format!("memory cube --pool {pool}")).expect(2, &["such as 32, 10MiB"]);
    }
    sandbox.run("memory cube --timeline a.jpg").expect(2, &["a.jpg", "must end in .png or .svg"]);
    sandbox.run("memory cube --size 9000x1").expect(2, &["8192"]);
}
