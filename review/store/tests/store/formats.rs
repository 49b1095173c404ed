//! Files of version 1 of each format, which are never regenerated, and files from the future.

use twinpass_store::{Contents, Origin, compare, extract};

use crate::{Sandbox, assert_refused, capture, lone, picture, scene};

/// It proposes a lone picture, `a`, and a capture, `b`.
const REPORT: &str = include_str!("../fixtures/report-1.html");
const ENTRY: &str = include_str!("../fixtures/entry-1.json");
const JOURNAL: &str = include_str!("../fixtures/journal-1.json");
const MARK: &str = include_str!("../fixtures/mark-1.json");

fn newer(text: &str) -> String {
    text.replace("\"version\":1", "\"version\":2")
}

#[test]
fn a_report_and_its_goldens() {
    let sandbox = Sandbox::new();
    for entry in extract(REPORT.as_bytes()).unwrap().entries {
        sandbox.project.accept(&entry.proposal.unwrap(), Origin::Artifact).unwrap();
    }
    let [a, b] = ["a", "b"].map(|it| sandbox.golden(it).read().unwrap());
    assert_eq!(a.contents("a").unwrap(), Contents::Picture(picture(1)));
    let today = capture("b", &[("Pass é", 1)]);
    assert_eq!(b.contents("b").unwrap(), today.contents("b").unwrap());
    assert_eq!(compare("b", "b", &b, &today).failure, None);

    assert!(extract(newer(REPORT).as_bytes()).unwrap_err().contains("upgrade Twinpass"));
    sandbox.edit("tests/snapshots/a.snap", |it| it.replace("golden 1", "golden 2"));
    assert_refused(sandbox.golden("a").read().unwrap().contents("a"), "upgrade Twinpass");
    let older = sandbox.proposal("a", &lone("a", 2));
    assert_refused(sandbox.project.accept(&older, Origin::Artifact), "upgrade Twinpass");
}

#[test]
fn an_older_release_does_not_replace_a_scene_of_a_newer() {
    let sandbox = Sandbox::new();
    sandbox.golden("a").replace(&scene("a", "x", "1", 1)).unwrap();
    sandbox.edit("tests/snapshots/a.snap", |it| it.replace("arithmetic: 1", "arithmetic: 2"));
    let older = sandbox.proposal("a", &scene("a", "x", "2", 2));
    assert_refused(sandbox.project.accept(&older, Origin::Artifact), "its arithmetic is newer");
}

#[test]
fn an_entry() {
    let sandbox = Sandbox::new();
    sandbox.write("target/twinpass/entries/it.json", ENTRY);
    assert_eq!(sandbox.project.entries().unwrap()[0].attachments[0].first, Some([3, 1]));
    sandbox.write("target/twinpass/entries/it.json", newer(ENTRY));
    assert_refused(sandbox.project.entries(), "upgrade Twinpass");
}

#[test]
fn a_journal() {
    let sandbox = Sandbox::new();
    let path = "tests/snapshots/.snap.new-accept/journal.json";
    sandbox.golden("a").replace(&lone("a", 0)).unwrap();
    sandbox.write("tests/snapshots/.snap.new-accept/0", lone("a", 1).get("a.snap.exr").unwrap());
    sandbox.write(path, newer(JOURNAL));
    assert_refused(sandbox.project.review(), "upgrade Twinpass");
    sandbox.write(path, JOURNAL.replace("a.snap.exr", "../a.snap.exr"));
    assert_refused(sandbox.project.review(), "not a snapshot's name");
    sandbox.write(path, JOURNAL);
    sandbox.project.review().unwrap();
    assert_eq!((sandbox.golden("a").read().unwrap(), sandbox.on_disk().len()), (lone("a", 1), 2));
}

#[test]
fn a_mark() {
    let sandbox = Sandbox::new();
    sandbox.golden("a").replace(&lone("a", 0)).unwrap();
    // It says that the test had moved to a file which has since been deleted.
    sandbox.write("target/twinpass/used/it.json", MARK);
    assert_eq!(sandbox.project.unused(), ["tests/snapshots/a.snap"]);
    sandbox.write("target/twinpass/used/it.json", newer(MARK));
    assert_eq!(sandbox.project.unused(), [""; 0]);
}
