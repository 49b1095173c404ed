//! What a CI job gets from the command: reports, shards and plain lines.

use serde_json::json;
use twinpass_picture::{Format, export};
use twinpass_store::{Attachment, Entry, Packed, Verdict};

use crate::Sandbox;

const REPORT: &str = "target/twinpass/report.html";
const SMALL: &str = "--size 64x36";

impl Sandbox {
    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn reported(&self, name: &str) -> Vec<Entry> {
        twinpass_store::extract(self.text(name).as_bytes()).unwrap().entries
    }

    /// Writes a scene file of 12 triangles, with a budget for them.
    fn write_crate(&self, name: &str, budget: u32) {
        let scene = format!(
            "version = 1\nsize = [16, 9]\nshadows.enabled = false\nshapes.crate.kind = 'box'\n\
            budgets.triangles = {budget}\n[[instances]]\nof = 'crate'\n[end]\n"
        );
        std::fs::write(self.path(name), scene).unwrap();
    }
}

/// The words of a picture that has one for each texel.
fn words(packed: &Option<Packed>) -> Vec<u32> {
    let Packed { size, png, .. } = packed.as_ref().unwrap();
    export::from_png(&png.0, Format::R32Uint, *size).unwrap().words
}

fn marked(attachment: &Attachment, verdict: Verdict) -> u64 {
    words(&attachment.verdicts).iter().filter(|&&it| it == verdict as u32).count() as u64
}

#[test]
fn a_failed_run_leaves_a_report_and_a_passing_one_takes_it_away() {
    let sandbox = Sandbox::new();
    let verify = format!("GITHUB_STEP_SUMMARY=step.md verify masked-quad {SMALL} --junit j.xml");
    sandbox.run(&format!("{verify} --fault prepass-no-discard")).expect(1, &["report.html"]);

    let [entry] = &sandbox.reported(REPORT)[..] else { panic!("one scene ran") };
    let rows = entry.attachments.iter().filter(|it| it.against == "builtin");
    let mut passes: Vec<_> = rows.map(|it| (&*it.pass, it.actual.is_some())).collect();
    passes.dedup();
    assert_eq!(passes, ["prepass", "gbuffer", "lighting", "tonemap"].map(|pass| (pass, true)));

    let first = &entry.attachments[entry.failure.as_ref().unwrap().first.unwrap()];
    let (expected, actual) = (words(&first.expected), words(&first.actual));
    let wrong: Vec<_> = (0..64 * 36).filter(|&it| expected[it] != actual[it]).collect();
    assert_eq!((&*first.pass, first.unexplained), ("prepass", wrong.len() as u64));
    assert_eq!(first.first, Some([wrong[0] as u32 % 64, wrong[0] as u32 / 64]));

    let check = entry.attachments.iter().find(|it| it.against == "prepass-agreement").unwrap();
    assert!(check.unexplained > 0 && check.unexplained == marked(check, Verdict::Unexplained));
    assert!(sandbox.text("j.xml").contains(r#"type="prepass">masked-quad: FAILED"#));
    sandbox.run("report").expect(1, &["masked-quad: FAILED: prepass.depth differs"]);

    sandbox.run(&verify).expect(0, &["1 of 1 held"]);
    assert!(!sandbox.path(REPORT).exists());
    assert!(sandbox.text("j.xml").contains(r#"tests="1" failures="0""#));
    let summary = sandbox.text("step.md");
    assert!(summary.contains("1 failed") && summary.contains("1 of 1 held"), "{summary}");
    sandbox.run("report").expect(0, &["nothing failed"]);
}

#[test]
fn a_drivers_differences_carry_their_verdicts() {
    let sandbox = Sandbox::new();
    let line = format!("verify --fault edge-garbage --view 0 {SMALL} --adapter lavapipe");
    let outcome = sandbox.run(&line);
    if outcome.text.contains("no adapter has") {
        return println!("skipped: there is no lavapipe");
    }
    outcome.expect(1, &["against shipped"]);
    let entries = sandbox.reported(REPORT);
    let judged: Vec<_> = entries[0].attachments.iter().filter(|it| it.verdicts.is_some()).collect();
    assert!(judged.iter().any(|it| it.unexplained > 0));
    assert!(judged.iter().any(|it| it.explained.bound > 0));
    for attachment in judged {
        let counts = [Verdict::Unexplained, Verdict::Edge, Verdict::Bound];
        assert_eq!(
            counts.map(|verdict| marked(attachment, verdict)),
            [attachment.unexplained, attachment.explained.edge, attachment.explained.bound]
        );
    }
}

#[test]
fn on_ci_the_new_golden_is_in_the_report_alone() {
    let sandbox = Sandbox::new();
    sandbox.write_crate("box.toml", 12);
    sandbox.edit("box.toml", |text| text.replace("version = 1", "version = 1\ngolden = true"));
    sandbox.run("CI=true verify box.toml --report out/r.html").expect(1, &["is missing"]);
    assert!(!sandbox.path("box.snap.new").exists() && !sandbox.path(REPORT).exists());

    sandbox.run("accept out/r.html").expect(0, &[]);
    sandbox.run("CI=true verify box.toml").expect(0, &["golden   0 of"]);
}

#[test]
fn shards_merge_into_what_a_whole_run_gives() {
    let sandbox = Sandbox::new();
    sandbox.write_crate("a.toml", 12);
    sandbox.write_crate("b.toml", 11);
    let verify = "verify a.toml b.toml";
    sandbox.run(&format!("{verify} --json whole.json")).expect(1, &["FAILED: b.toml"]);
    for (index, status, phrase) in [(1, 0, "1 of 1 held"), (2, 1, "FAILED"), (3, 0, "0 of 2")] {
        let files = format!("--json shards/{index}.json --report shards/{index}.html");
        sandbox.run(&format!("{verify} --shard {index}/3 {files}")).expect(status, &[phrase]);
    }

    sandbox
        .run("merge shards --json merged.json --junit merged.xml --report merged.html")
        .expect(1, &["b.toml: FAILED: check triangle-budget failed"]);
    assert_eq!(sandbox.json("merged.json"), sandbox.json("whole.json"));
    assert_eq!(sandbox.reported("merged.html").len(), 2);
    assert!(sandbox.text("merged.xml").contains(r#"tests="2" failures="1""#));

    sandbox.run("merge shards/1.json shards/3.html").expect(2, &["shard 2/3 is missing"]);
    sandbox.run("merge shards shards/2.json").expect(2, &["shard 2/3 is repeated"]);
    sandbox.run("merge absent").expect(2, &["absent"]);
}

#[test]
fn two_scenes_at_a_time_give_what_one_at_a_time_does() {
    let sandbox = Sandbox::new();
    // This shard has only small scenes.
    let [alone, abreast] = [1, 2].map(|threads| {
        let options = format!("--threads {threads} --json {threads}.json");
        let outcome = sandbox.run(&format!("verify --goldens-only --shard 16/16 {options}"));
        outcome.expect(0, &["held"]);
        (outcome.text, sandbox.json(&format!("{threads}.json")))
    });
    assert!(alone.1["scenes"].as_array().unwrap().len() > 3, "{}", alone.0);
    assert_eq!(abreast, alone);
}

#[test]
fn a_golden_that_no_scene_uses_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.copy("goldens", "goldens");
    std::fs::copy(sandbox.path("goldens/cube.snap"), sandbox.path("goldens/gone.snap")).unwrap();
    // The last of so many shards has no scene to run.
    sandbox
        .run("verify --goldens goldens --shard 999/999 --json result.json")
        .expect(0, &["nothing uses the golden goldens/gone.snap"]);
    assert_eq!(sandbox.json("result.json")["unused"], json!(["goldens/gone.snap"]));
}

#[test]
fn doctor_says_how_each_leg_will_be_held() {
    let sandbox = Sandbox::new();
    let held = || [0, 1, 2, 3].map(|at| sandbox.json("d.json")["legs"][at]["held"].clone());
    sandbox.run("doctor --json d.json").expect(0, &[env!("CARGO_PKG_VERSION"), "no driver"]);
    assert_eq!(held(), ["exact", "exact", "skipped", "skipped"]);

    let adapters = sandbox.json("d.json")["adapters"].take();
    let mut adapters = adapters.as_array().unwrap().iter();
    let Some(lavapipe) = adapters.find(|it| it["name"].to_string().contains("lavapipe")) else {
        assert!(sandbox.text("d.json").contains("mesa-vulkan-drivers"));
        return println!("skipped: there is no lavapipe");
    };
    assert_eq!(lavapipe["probe"]["subpixel_bits"], 8);
    sandbox.run("doctor --adapter lavapipe --json d.json").expect(0, &["8 sub-pixel bits"]);
    assert_eq!(held(), ["exact", "exact", "exact", "bounded"]);
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_gets_a_bar_and_colour() {
    const GREEN: &str = "\u{1b}[32mok";
    let sandbox = Sandbox::new();
    sandbox.write_crate("a.toml", 12);
    sandbox.write_crate("\u{1b}[2J.toml", 12);
    let piped = sandbox.run("TERM=xterm verify \u{1b}[2J.toml");
    piped.expect(0, &[r"\u{1b}[2J.toml: ok"]);
    assert!(!piped.text.contains(['\u{1b}', '\r']), "{}", piped.text);

    let on_a_terminal = |variables: &[(&str, &str)]| {
        let mut script = std::process::Command::new("script");
        script.args(["-qec", "\"$TWINPASS\" verify a.toml --adapter none", "/dev/null"]);
        script.current_dir(sandbox.path("")).env_clear().env("TERM", "xterm");
        script.env("TWINPASS", env!("CARGO_BIN_EXE_twinpass")).envs(variables.iter().copied());
        script.output().map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let Ok(coloured) = on_a_terminal(&[]) else { return println!("skipped: there is no `script`") };
    assert!(coloured.contains("] 0/1") && coloured.contains(GREEN), "{coloured:?}");

    let plain = on_a_terminal(&[("NO_COLOR", "1"), ("CLICOLOR_FORCE", "1")]).unwrap();
    let sets_a_style = |rest: &str| rest.trim_start_matches(char::is_numeric).starts_with('m');
    assert!(plain.contains("] 0/1") && plain.contains("a.toml: ok"), "{plain:?}");
    assert!(!plain.split("\u{1b}[").skip(1).any(sets_a_style), "{plain:?}");
}
