//! `bake-light`, and drawing with the file that it writes.

use serde_json::json;

use crate::Sandbox;

const YARD: &str = r##"version = 1
size = [64, 48]

[materials]
red = { colour = "#d02010" }

[shapes]
ground = { kind = "box", size_m = [6, 0.2, 6] }
wall = { kind = "box", size_m = [0.4, 2, 4], material = "red" }

[[instances]]
of = "ground"

[[instances]]
of = "wall"
position = [1, 1, 0]

[end]
"##;
const FINELY: &str = "texels_per_m = 3\nrays = 4\nprobe_spacing_m = 3\nsun_map_side = 64";

/// A sandbox with `plain.toml`, and `kept.toml` and `instant.toml`, which add baked light to that.
fn with_scenes() -> Sandbox {
    let sandbox = Sandbox::new();
    let baked = |key: &str| YARD.replace("[end]", &format!("[baked_light]\n{key}{FINELY}\n[end]"));
    let scenes = [
        ("plain", YARD.into()),
        ("kept", baked("file = \"bakes/yard.light\"\n")),
        ("instant", baked("")),
    ];
    for (name, text) in scenes {
        std::fs::write(sandbox.path(&format!("{name}.toml")), text).unwrap();
    }
    sandbox
}

#[test]
fn a_file_a_flag_and_a_table_alone_all_give_one_picture() {
    let sandbox = with_scenes();
    sandbox
        .run("verify kept.toml")
        .expect(2, &["yard.light: there is no such file", "bake-light kept.toml"]);
    sandbox.run("bake-light kept.toml --json baked.json").expect(0, &["2 mapped", "yard.light"]);
    let result = sandbox.json("baked.json");
    assert_eq!((&result["rays"], &result["texels_per_m"]), (&json!(4), &json!(3.0)));
    sandbox.run("verify kept.toml").expect(0, &["baked-shadows 0"]);

    let picture = |target: &str| {
        sandbox.run(&format!("render {target} --out pictures")).expect(0, &[]);
        std::fs::read(sandbox.path("pictures/final.png")).unwrap()
    };
    let kept = picture("kept.toml");
    assert!(
        kept == picture("plain.toml --light bakes/yard.light") && kept == picture("instant.toml")
    );
    assert!(kept != picture("plain.toml"));
}

#[test]
fn a_stale_file_is_refused_with_the_command_that_mends_it() {
    let sandbox = with_scenes();
    sandbox
        .run("bake-light instant.toml --rays 1")
        .expect(0, &["1 a texel", "wrote instant.light"]);
    sandbox.edit("instant.toml", |it| it.replace("#d02010", "#10d020"));
    let mend = "bake-light instant.toml --out instant.light";
    sandbox
        .run("verify instant.toml --light instant.light")
        .expect(2, &["stale", "materials", mend]);
    sandbox.run(mend).expect(0, &[]);
    sandbox.run("verify instant.toml --light instant.light").expect(0, &[]);
    sandbox.run("verify instant.light").expect(2, &["this is baked light"]);
}

#[test]
fn what_is_refused_writes_nothing() {
    let sandbox = with_scenes();
    sandbox.run("bake-light kept.toml --out plain.toml").expect(2, &["plain.toml", "is kept"]);
    sandbox.run("bake-light kept.toml --rays 0").expect(2, &["rays is 0; it must be from 1"]);
    sandbox
        .run("verify plain.toml --light kept.toml")
        .expect(2, &["kept.toml: this is not a light file"]);
    sandbox.edit("kept.toml", |it| it.replace("texels_per_m = 3", "texels_per_m = -3"));
    sandbox.run("bake-light kept.toml").expect(2, &["kept.toml: line 20", "from 0.001"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("plain.toml")).unwrap(), YARD);
    assert!(!sandbox.path("bakes").exists());
}
