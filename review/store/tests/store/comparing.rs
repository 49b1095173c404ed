//! What two versions of a golden say of each other.

use rstest::rstest;
use twinpass_store::{Contents, Entry, Files, compare};

use crate::{FOREIGN, Sandbox, assert_refused, capture, edited_capture, lone, picture, scene};

const FRAME: [(&str, u32); 3] = [("shadow", 0), ("prepass", 0), ("lighting", 0)];

fn compared(old: &Files, new: &Files) -> Entry {
    compare("name", "a", old, new)
}

fn headline(entry: &Entry) -> &str {
    &entry.failure.as_ref().unwrap().headline
}

#[test]
fn one_ulp_is_located() {
    let entry = compared(&lone("a", 0), &lone("a", 1));
    assert_eq!(headline(&entry), "1 of 8 texels differ, the first at (3, 1)");
    assert_eq!(entry.attachments[0].expected, Some((&picture(0)).into()));
    assert_eq!(entry.attachments[0].actual, Some((&picture(1)).into()));
    assert_eq!(compared(&lone("a", 1), &lone("a", 1)).failure, None);
}

#[test]
fn the_first_changed_pass_is_blamed_with_its_causes() {
    let changed = [("shadow", 0), ("prepass", 1), ("lighting", 2)];
    let new = edited_capture("a", &changed, |it| it.passes[1].uploads[0].1 = "8".into());
    let entry = compared(&capture("a", &FRAME), &new);
    assert_eq!(entry.group(), Some("prepass"));
    assert!(headline(&entry).ends_with("(3, 1); its upload `camera` changed"), "{entry:?}");
    let differing: Vec<_> = entry.attachments.iter().map(|it| it.differing).collect();
    assert_eq!(differing, [0, 1, 1]);
}

#[test]
fn a_changed_shader_with_the_same_texels_holds() {
    let new = edited_capture("a", &FRAME, |it| it.passes[0].shader = "8".into());
    assert_eq!(compared(&capture("a", &FRAME), &new).failure, None);
}

#[test]
fn a_pass_that_comes_or_goes_is_blamed_in_its_place() {
    let (all, fewer) = (capture("a", &FRAME), capture("a", &[("shadow", 0), ("lighting", 1)]));
    assert_eq!(headline(&compared(&all, &fewer)), "prepass.depth: it is gone");
    assert_eq!(headline(&compared(&fewer, &all)), "prepass.depth: it is new");
}

#[test]
fn a_scene_is_blamed_by_its_hashes_and_shown_by_its_picture() {
    let entry = compared(&scene("a", "x", "1", 1), &scene("a", "x", "2", 2));
    assert_eq!(entry.group(), Some("prepass"));
    assert!(entry.attachments[1].expected.is_some() && entry.attachments[1].actual.is_some());
}

#[test]
fn any_label_survives_the_record() {
    let passes = [("<script>: \"é\"\n---\n<<<<<<< x", 1), ("", 2)];
    let files = capture("a", &passes);
    let Contents::Capture(record) = files.contents("a").unwrap() else { panic!("{files:?}") };
    let read = record.outputs().map(|(pass, it)| (&*pass.label, files.output("a", it).unwrap()));
    assert!(read.eq(passes.map(|(label, ulp)| (label, picture(ulp)))));
}

#[rstest]
#[case::conflict("a.snap", "<<<<<<< HEAD\n", "a.snap has conflict markers")]
#[case::empty("a.snap", "", "a.snap is damaged")]
#[case::lfs("a@shadow__depth.snap.exr", "version https://git-lfs.github.com/spec/v1", "LFS")]
#[case::cut_short("a@shadow__depth.snap.exr", "v/1", "a@shadow__depth.snap.exr is damaged")]
fn damage_is_named_and_replacing_repairs_it(
    #[case] name: &str,
    #[case] bytes: &str,
    #[case] phrase: &str,
) {
    let (sandbox, files) = (Sandbox::new(), capture("a", &FRAME));
    let golden = sandbox.golden("a");
    golden.replace(&files).unwrap();
    sandbox.write(&format!("tests/snapshots/{name}"), bytes);
    let entry = compared(&golden.read().unwrap(), &files);
    assert!(headline(&entry).contains(phrase), "{}", headline(&entry));

    golden.propose(&files).unwrap();
    sandbox.project.accept(&sandbox.pending()[0], twinpass_store::Origin::Pending).unwrap();
    assert_eq!(golden.read().unwrap(), files);
}

#[test]
fn a_checkout_on_windows_changes_nothing() {
    let (sandbox, files) = (Sandbox::new(), capture("a", &FRAME));
    sandbox.golden("a").replace(&files).unwrap();
    sandbox.edit("tests/snapshots/a.snap", |it| format!("\u{feff}{}", it.replace('\n', "\r\n")));
    let stored = sandbox.golden("a").read().unwrap();
    assert_eq!(compared(&stored, &files).failure, None);
    assert_eq!(files.keeping(&stored), stored);
}

#[test]
fn a_snapshot_of_the_same_name_is_not_taken_for_a_golden() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/snapshots/a.snap", FOREIGN);
    assert_refused(sandbox.golden("a").read().unwrap().contents("a"), "another name");
}
