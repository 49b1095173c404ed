//! Goldens that nothing uses. This program stands in for the user's tests.

use std::process::Command;

use twinpass_store::{Files, Golden, Header, Project, SCENE_FILE_SOURCE, unused_scenes};

use crate::{FOREIGN, Sandbox, capture, header, picture, scene};

const RUN: &str = "usage::uses_its_golden";
const NOT_RUN: &str = "names::a_plain_name_is_kept";

fn of(test: &str) -> Header {
    Header { test: test.into(), ..header() }
}

#[test]
#[ignore = "the tests below run it in a process of its own"]
fn uses_its_golden() {
    let Some(root) = std::env::var_os("SANDBOX") else { return };
    let project = Project::at(root);
    let golden = Golden::at(project.root().join("tests/snapshots/used.snap"));
    assert!(!golden.read().unwrap().is_empty());
    project.mark_used(&golden, &of(RUN), std::env::var_os("FAILS").is_none());
}

fn with_goldens(goldens: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (stem, test) in [("used", RUN), ("not_run", NOT_RUN)].iter().chain(goldens) {
        sandbox.golden(stem).replace(&Files::picture(stem, &of(test), &picture(0))).unwrap();
    }
    sandbox.write("tests/snapshots/log.snap", FOREIGN.replace("frame.rs", "deleted.rs"));
    sandbox
}

/// As nextest would run it.
fn run_one_test(sandbox: &Sandbox, variables: &[(&str, &str)]) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env("SANDBOX", sandbox.project.root()).env("CARGO_TARGET_DIR", sandbox.path("target"));
    let output = command.envs(variables.to_vec()).args(["--exact", RUN, "--ignored"]).output();
    assert!(output.unwrap().status.success());
}

#[test]
fn a_deleted_test_is_noticed_and_one_that_was_filtered_out_is_not() {
    let sandbox = with_goldens(&[("deleted", "no::such_test")]);
    assert_eq!(sandbox.project.unused(), [""; 0], "no test has run");
    run_one_test(&sandbox, &[]);
    assert_eq!(sandbox.project.unused(), ["tests/snapshots/deleted.snap"]);
}

#[test]
fn a_deleted_assertion_is_noticed_unless_its_test_stopped_early() {
    let sandbox = with_goldens(&[("second", RUN)]);
    run_one_test(&sandbox, &[("FAILS", "1")]);
    assert_eq!(sandbox.project.unused(), [""; 0]);
    run_one_test(&sandbox, &[]);
    assert_eq!(sandbox.project.unused(), ["tests/snapshots/second.snap"]);
}

#[test]
fn an_unfiltered_run_speaks_for_every_test_that_is_not_ignored() {
    let sandbox = with_goldens(&[]);
    run_one_test(&sandbox, &[]);
    let mark = sandbox.path("target/twinpass/used").read_dir().unwrap().next().unwrap().unwrap();
    let unfiltered = |it: String| it.replace("\"is_unfiltered\":false", "\"is_unfiltered\":true");
    sandbox.edit(mark.path().to_str().unwrap(), unfiltered);
    assert_eq!(sandbox.project.unused(), ["tests/snapshots/not_run.snap"]);
}

#[test]
fn a_deleted_source_file_needs_no_run() {
    let sandbox = with_goldens(&[]);
    std::fs::remove_file(sandbox.path(&header().source)).unwrap();
    let expected = ["tests/snapshots/not_run.snap", "tests/snapshots/used.snap"];
    assert_eq!(sandbox.project.unused(), expected);
}

#[test]
fn a_picture_that_its_capture_has_dropped_is_unused() {
    let sandbox = Sandbox::new();
    sandbox.golden("a").replace(&capture("a", &[("x", 0), ("y", 0)])).unwrap();
    assert_eq!(sandbox.project.unused(), [""; 0]);
    // `cargo insta accept` replaces the record, and removes nothing.
    sandbox.write("tests/snapshots/a.snap", capture("a", &[("x", 0)]).get("a.snap").unwrap());
    assert_eq!(sandbox.project.unused(), ["tests/snapshots/a@y__depth.snap"]);
}

#[test]
fn a_deleted_scene_is_noticed() {
    let sandbox = Sandbox::new();
    for (stem, source) in [("kept", SCENE_FILE_SOURCE), ("gone", SCENE_FILE_SOURCE), ("cube", "x")]
    {
        sandbox.golden(stem).replace(&scene(stem, source, "1", 1)).unwrap();
    }
    sandbox.write("tests/snapshots/kept.TOML", "");
    assert_eq!(sandbox.project.unused(), ["tests/snapshots/gone.snap"]);
    let unused = unused_scenes(&sandbox.path("tests/snapshots"), &["gone"]);
    assert_eq!(unused, [sandbox.golden("cube").path()]);
}
