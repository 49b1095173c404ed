//! Cutting a suite into shards, and merging their reports.

use std::path::{Path, PathBuf};

use rstest::rstest;
use serde_json::json;
use twinpass_report::{Results, html, merge, parse_shard, share, trim};
use twinpass_store::{Run, Shard};

use crate::runs::{failed, held, pictured, shard, whole};

#[rstest]
fn shards_are_complete_disjoint_and_balanced(#[values(1, 2, 3, 7, 40)] count: u32) {
    // Each item is its own cost. One is given twice.
    let items: Vec<u32> = (1..=30).chain([9]).collect();
    let reversed: Vec<_> = items.iter().rev().copied().collect();
    let (mut seen, mut loads) = (Vec::new(), Vec::new());
    for index in 1..=count {
        let [ours, mut theirs] =
            [&items, &reversed].map(|items| share(Shard { index, count }, items, |&it| it));
        theirs.sort();
        assert_eq!(ours, theirs, "the order of the arguments doesn't matter");
        loads.push(ours.iter().copied().sum::<u32>());
        seen.extend(ours.into_iter().copied());
    }
    seen.sort();
    assert_eq!(seen, Vec::from_iter(1..=30));
    let best = (465u32.div_ceil(count)).max(30);
    assert!(loads.iter().all(|&load| load <= best + best / 20), "{loads:?}");
}

#[rstest]
#[case("0/2", "numbered from 1 to 2")]
#[case("3/2", "there is no shard 3")]
#[case("1/0", "from 1 to 10000 shards")]
#[case("1/4000000000", "from 1 to 10000 shards")]
#[case("half", "such as 2/4")]
fn a_shard_that_cannot_be_is_refused(#[case] text: &str, #[case] phrase: &str) {
    assert!(parse_shard(text).unwrap_err().contains(phrase));
}

/// Writes each run in the form that its name says.
fn written(folder: &Path, runs: &[(&str, &Run)]) -> Vec<PathBuf> {
    let write = |&(name, run): &(&str, &Run)| {
        let mut results = Results::from(run.clone());
        results.scenes.fill(json!({ "triangles": 12 }));
        let text = if name.ends_with("json") { results.json().to_string() } else { html(run) };
        twinpass_picture::files::write(&folder.join(name), text.as_bytes()).unwrap();
        folder.join(name)
    };
    runs.iter().map(write).collect()
}

#[test]
fn each_shard_may_come_in_either_form_or_both() {
    let folder = tempfile::tempdir().unwrap();
    let one = shard(1, 4, [failed("a", "shadow"), held("b")]);
    let [two, three] = [(2, "c"), (3, "d")].map(|(at, name)| shard(at, 4, [failed(name, "sky")]));
    let runs = [
        ("z/one.json", &one),
        ("z/one.html", &one),
        ("y/two.html", &two),
        ("three.json", &three),
        ("empty.json", &shard(4, 4, [])),
    ];
    written(folder.path(), &runs);
    std::fs::write(folder.path().join("package.json"), "[]").unwrap();
    std::fs::write(folder.path().join("coverage.html"), "<p>someone else's").unwrap();

    let merged = merge(&[folder.path().into()]).unwrap();
    assert_eq!(merged.run.entries[..3], [one.entries, two.entries].concat());
    assert_eq!(merged.run.entries[3].group(), Some("sky"));
    assert_eq!(merged.failed(), ["a", "c", "d"]);
    let json = merged.json();
    assert_eq!([&json["ok"], &json["shard"]], [&json!(false), &json!(null)]);
    assert_eq!(json["adapters"], json!(["lavapipe"]));
    let triangles = [0, 1, 2, 3].map(|at| json["scenes"][at]["triangles"].as_u64());
    assert_eq!(triangles, [Some(12), Some(12), None, Some(12)]);
}

#[rstest]
#[case::missing(shard(3, 3, []), "b.html", "shard 2/3 is missing")]
#[case::repeated(shard(1, 3, [held("a")]), "b.json", "shard 1/3 is repeated")]
#[case::from_another_run(shard(1, 3, [failed("a", "sky")]), "b.html", "shard 1/3 is repeated")]
#[case::cut_otherwise(shard(2, 2, []), "b.json", "it is shard 2/2, but")]
#[case::not_cut(whole([]), "b.json", "is a whole run")]
#[case::out_of_range(shard(4, 3, []), "b.json", "there is no shard 4")]
fn shards_that_are_not_one_suite_are_refused(
    #[case] other: Run,
    #[case] name: &str,
    #[case] phrase: &str,
) {
    let folder = tempfile::tempdir().unwrap();
    let paths = written(folder.path(), &[("a.json", &shard(1, 3, [held("a")])), (name, &other)]);
    let error = merge(&paths).unwrap_err().to_string();
    assert!(error.contains(phrase), "{error}");
}

#[test]
fn shards_of_different_lists_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two] = [1, 2].map(|index| shard(index, 2, [held("cube")]));
    let error = merge(&written(folder.path(), &[("a.json", &one), ("b.json", &two)])).unwrap_err();
    assert!(error.to_string().contains("`cube` is repeated"), "{error}");
}

#[rstest]
#[case::cut_short("a.json", "it is not JSON")]
#[case::cut_short("a.html", "a.html")]
fn a_damaged_report_is_never_passed_over(#[case] name: &str, #[case] phrase: &str) {
    let folder = tempfile::tempdir().unwrap();
    let runs = [(name, &whole([failed("needle", "sky")])), ("b.json", &whole([held("b")]))];
    let path = &written(folder.path(), &runs)[0];
    let text = std::fs::read_to_string(path).unwrap();
    std::fs::write(path, &text[..text.find("needle").unwrap()]).unwrap();
    let error = merge(&[folder.path().into()]).unwrap_err().to_string();
    assert!(error.contains(phrase), "{error}");
}

#[rstest]
#[case(r#"{"version": 2, "ok": true, "scenes": []}"#, "upgrade Twinpass")]
#[case(r#"{"version": 1, "ok": true, "scenes": [{"name": 3}]}"#, "damaged")]
#[case(r#"{"version": 1, "files": []}"#, "holds no report")]
fn other_json_is_refused(#[case] text: &str, #[case] phrase: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.json");
    std::fs::write(&path, text).unwrap();
    let error = merge(&[path]).unwrap_err().to_string();
    assert!(error.contains("result.json") && error.contains(phrase), "{error}");
}

/// The file has only the keys of the first release, and is never regenerated.
#[test]
fn the_first_json_is_still_read() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/verify-1.json");
    let merged = merge(&[path]).unwrap();
    assert_eq!(merged.failed(), ["masked-quad"]);
    assert_eq!(merged.run.entries[0].group(), Some("prepass"));
}

#[rstest]
#[case(160, [true, true, true, true])]
#[case(159, [true, false, true, true])]
#[case(100, [false, false, true, true])]
#[case(99, [false, false, true, false])]
#[case(59, [false, false, false, false])]
fn the_first_divergence_is_the_last_to_lose_its_pictures(
    #[case] limit_bytes: usize,
    #[case] kept: [bool; 4],
) {
    let mut entries = [failed("a", "sky")];
    let sizes = [(0, 10), (0, 50), (1, 60), (1, 40)];
    entries[0].attachments = sizes.map(|(wrong, bytes)| pictured("sky", wrong, bytes)).into();
    entries[0].failure.as_mut().unwrap().first = Some(2);
    trim(&mut entries, limit_bytes);
    for (attachment, kept) in entries[0].attachments.iter().zip(kept) {
        assert_eq!((attachment.actual.is_some(), attachment.note.is_none()), (kept, kept));
    }
}
