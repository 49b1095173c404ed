//! Listing, accepting and rejecting what is pending.

use twinpass_store::{Entry, Origin};

use crate::{FOREIGN, Sandbox, assert_refused, capture, lone, scene};

const OLD: [(&str, u32); 2] = [("prepass", 0), ("lighting", 0)];
const NEW: [(&str, u32); 2] = [("prepass", 0), ("lighting", 1)];

fn with_a_change() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.golden("a").replace(&capture("a", &OLD)).unwrap();
    sandbox.golden("a").propose(&capture("a", &NEW)).unwrap();
    sandbox
}

#[test]
fn only_what_differs_is_pending_and_that_alone_is_enough_to_accept() {
    let sandbox = with_a_change();
    let pending: Vec<_> = sandbox.on_disk().into_keys().filter(|it| it.contains(".new")).collect();
    let part = "a@lighting__depth.snap.new";
    assert_eq!(pending, ["a.snap.new", part, &format!("{part}.exr")]);

    let [entry] = &sandbox.project.review().unwrap().entries[..] else { panic!() };
    assert_eq!((&*entry.name, entry.group()), ("a", Some("lighting")));
    sandbox.project.accept(entry.proposal.as_ref().unwrap(), Origin::Pending).unwrap();
    assert_eq!(sandbox.golden("a").read().unwrap(), capture("a", &NEW));
    assert_eq!(sandbox.pending(), []);
}

#[test]
fn rejecting_leaves_the_golden_as_it_was() {
    let sandbox = with_a_change();
    sandbox.project.reject(&sandbox.pending()[0]).unwrap();
    assert_eq!(sandbox.golden("a").read().unwrap(), capture("a", &OLD));
    assert!(sandbox.on_disk().keys().all(|it| !it.contains(".new")));
}

#[test]
fn an_entry_speaks_for_a_change_only_while_it_is_the_same_one() {
    let sandbox = with_a_change();
    let proposal = Some(sandbox.proposal("a", &capture("a", &NEW)));
    sandbox.project.file(&Entry { name: "filed".into(), proposal, ..Entry::default() }).unwrap();
    let names = || sandbox.project.review().unwrap().entries.into_iter().map(|it| it.name);
    assert!(names().eq(["filed"]));

    sandbox.golden("a").propose(&capture("a", &[("prepass", 5)])).unwrap();
    assert!(names().eq(["a"]));
    sandbox.golden("a").withdraw();
    assert!(names().eq(["filed"]) && sandbox.pending().is_empty());

    sandbox.golden("a").propose(&capture("a", &NEW)).unwrap();
    sandbox.project.accept(&sandbox.pending()[0], Origin::Pending).unwrap();
    assert_eq!(sandbox.project.entries().unwrap(), []);
}

#[test]
fn what_was_not_looked_at_is_not_decided() {
    let sandbox = with_a_change();
    let seen = sandbox.pending().remove(0);
    sandbox.golden("a").propose(&capture("a", &[("prepass", 5)])).unwrap();
    assert_refused(sandbox.project.accept(&seen, Origin::Pending), "look again");
    assert_refused(sandbox.project.reject(&seen), "look again");
    sandbox.golden("a").withdraw();
    assert_refused(sandbox.project.accept(&seen, Origin::Pending), "no longer pending");
}

#[test]
fn nothing_is_written_on_ci() {
    let sandbox = with_a_change();
    let (before, proposal) = (sandbox.on_disk(), sandbox.pending().remove(0));
    let project = sandbox.project.clone().with_ci(true);
    assert_refused(project.accept(&proposal, Origin::Pending), "CI is set");
    assert_refused(project.reject(&proposal), "CI is set");
    assert_eq!(sandbox.on_disk(), before);
}

#[test]
fn half_a_proposal_can_be_rejected_and_not_accepted() {
    let sandbox = with_a_change();
    std::fs::remove_file(sandbox.path("tests/snapshots/a@lighting__depth.snap.new.exr")).unwrap();
    let half = sandbox.pending().remove(0);
    assert_refused(sandbox.project.accept(&half, Origin::Pending), "is not the picture");
    sandbox.project.reject(&half).unwrap();
    assert_eq!(sandbox.pending(), []);
}

#[test]
fn neighbours_with_like_names_are_left_alone() {
    let sandbox = with_a_change();
    for name in ["a@log.snap", "a@log.snap.new", "a-final.snap", "b.snap.new"] {
        sandbox.write(&format!("tests/snapshots/{name}"), FOREIGN);
    }
    sandbox.golden("a@2").replace(&scene("a@2", "x", "1", 1)).unwrap();
    sandbox.golden("ab").replace(&lone("ab", 0)).unwrap();
    let others = || {
        let mut files = sandbox.on_disk();
        files.retain(|name, _| !name.starts_with("a.") && !name.contains("__depth"));
        files
    };
    let before = others();
    let [proposal] = &sandbox.pending()[..] else { panic!() };
    sandbox.project.accept(proposal, Origin::Pending).unwrap();
    assert_eq!((others().len(), others()), (9, before));
}

#[test]
fn a_picture_that_insta_proposed_is_accepted_as_insta_would() {
    let sandbox = Sandbox::new();
    sandbox.golden("a").replace(&scene("a", "x", "1", 1)).unwrap();
    sandbox.golden("a").propose(&scene("a", "x", "1", 2)).unwrap();
    for name in ["a.snap.new", "a-final.snap.new"] {
        let numbered = |it: String| it.replace("source: x\n", "source: x\nassertion_line: 15\n");
        sandbox.edit(&format!("tests/snapshots/{name}"), numbered);
    }
    sandbox.project.accept(&sandbox.pending()[0], Origin::Pending).unwrap();
    assert_eq!(sandbox.golden("a").read().unwrap(), scene("a", "x", "1", 2));
}
