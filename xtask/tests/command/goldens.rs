//! The life of a golden.

use rstest::rstest;

use crate::Sandbox;

const VERIFY: &str = "verify mirrored-triangle --goldens goldens --json result.json";
const SNAPSHOT: &str = "goldens/mirrored-triangle.snap";
const PENDING: &str = "goldens/mirrored-triangle.snap.new";

fn with_goldens() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("goldens", "goldens");
    sandbox
}

#[test]
fn a_missing_golden_fails_until_it_is_accepted() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("CI=true {VERIFY}")).expect(1, &["is missing"]);
    assert!(!sandbox.path("goldens").exists(), "CI writes nothing");

    sandbox.run(VERIFY).expect(1, &["cargo insta review"]);
    assert!(sandbox.path(PENDING).exists() && !sandbox.path(SNAPSHOT).exists());

    sandbox.run(&format!("INSTA_UPDATE=always {VERIFY}")).expect(1, &["rewritten"]);
    sandbox.run(VERIFY).expect(0, &[]);
    assert!(!sandbox.path(PENDING).exists());
    let committed = with_goldens();
    for file in [SNAPSHOT, "goldens/mirrored-triangle-final.snap"] {
        assert_eq!(
            std::fs::read(sandbox.path(file)).unwrap(),
            std::fs::read(committed.path(file)).unwrap()
        );
    }
}

#[test]
fn a_change_is_shown_against_the_last_passing_run() {
    let seam = VERIFY.replace("mirrored-triangle", "seam --view 0");
    let (sandbox, faulty) = (with_goldens(), format!("{seam} --fault t-junction"));
    let first_pass = "first pass that differs: prepass";
    sandbox.run(&faulty).expect(1, &[first_pass, "aren't cached"]);
    // The final picture needs no cache: it is beside the hashes.
    assert!(
        sandbox.json("result.json")["scenes"][0]["comparisons"][7]["differing"].as_u64()
            < Some(640 * 360)
    );

    sandbox.run(&seam).expect(0, &[]);
    sandbox
        .run(&faulty)
        .expect(1, &[first_pass, "first at (", "expected (0.0", "actual (0.0", "difference.png"]);
    let depth = &sandbox.json("result.json")["scenes"][0]["comparisons"][0];
    assert!(depth["differing"].as_u64() < depth["texels"].as_u64());
    assert!(
        depth["pictures"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| sandbox.path(it.as_str().unwrap()).is_file())
    );

    sandbox.run("verify --fault t-junction --goldens goldens").expect(1, &[first_pass]);
    assert!(!sandbox.path("goldens/seam.snap.new").exists(), "a fault proposes no golden");
}

#[rstest]
#[case::saved_on_windows(|text: String| format!("\u{feff}{}", text.replace('\n', "\r\n")), 0, "ok")]
#[case::a_hash(|text: String| text.replace("lighting.hdr: ", "lighting.hdr: 0"), 1, "differs: lighting")]
#[case::a_check(|text: String| text.replace("finite: 0", "finite: 3"), 1, "finite was 3 and is 0")]
#[case::a_view_too_many(|text: String| text + "view 9 finite: 0\n", 1, "is gone")]
#[case::from_the_future(|text: String| text.replace("arithmetic: 1", "arithmetic: 99"), 2, "upgrade Twinpass")]
#[case::merge_conflict(|text: String| text + "<<<<<<< HEAD\n", 1, "mirrored-triangle.snap has conflict markers")]
#[case::empty(|_| String::new(), 2, "not a golden")]
fn an_edited_golden_is_understood(
    #[case] edit: fn(String) -> String,
    #[case] status: i32,
    #[case] phrase: &str,
) {
    let sandbox = with_goldens();
    sandbox.edit(SNAPSHOT, edit);
    sandbox.run(VERIFY).expect(status, &[phrase]);
}

/// These files were written by the first release, and are never regenerated.
#[test]
fn a_golden_of_format_1_still_holds_and_still_catches_a_change() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/goldens-1", "goldens");
    sandbox.run(&VERIFY.replace("verify", "verify masked-quad")).expect(0, &["2 of 2 held"]);
    assert!(!sandbox.path(PENDING).exists());

    sandbox.edit(SNAPSHOT, |text| text.replace("view 0 finite: 0\n", ""));
    sandbox.run(VERIFY).expect(1, &["finite is new"]);
    sandbox.edit(SNAPSHOT, |text| text.replace("gbuffer.normal: ", "gbuffer.normal: 0"));
    sandbox.run(VERIFY).expect(1, &["differs: gbuffer"]);
}

#[test]
fn a_golden_of_format_2_still_holds() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/goldens-2", "goldens");
    sandbox.run(VERIFY).expect(0, &["1 of 1 held"]);
}

#[test]
fn goldens_alone_catch_a_change_and_propose_none() {
    let (sandbox, alone) = (with_goldens(), format!("INSTA_UPDATE=always {VERIFY} --goldens-only"));
    sandbox.run(&alone).expect(0, &["skipped checks and builtin"]);
    assert_eq!(sandbox.json("result.json")["scenes"][0]["checks"], serde_json::json!([]));
    sandbox.run(&format!("{alone} --size 9x9")).expect(2, &["nothing would be compared"]);

    sandbox.edit(SNAPSHOT, |text| text.replace("gbuffer.normal: ", "gbuffer.normal: 0"));
    for _ in 0..2 {
        sandbox.run(&alone).expect(1, &["differs: gbuffer"]);
    }
    assert!(!sandbox.path(PENDING).exists());
}

#[test]
fn a_wrong_picture_fails_too() {
    let sandbox = with_goldens();
    std::fs::copy(
        sandbox.path("goldens/cube-final.snap.png"),
        sandbox.path("goldens/mirrored-triangle-final.snap.png"),
    )
    .unwrap();
    sandbox.run(VERIFY).expect(1, &["the stored PNG"]);
}

#[test]
fn another_size_skips_the_golden_and_says_so() {
    Sandbox::new().run(&format!("{VERIFY} --size 333x77")).expect(0, &["skipped golden"]);
}
