//! Finding a project's root, and its goldens.

use rstest::rstest;
use twinpass_store::{Golden, Project};

use crate::{Sandbox, lone};

const PACKAGE: &str = "[package]\nname = 'it'\n";

#[rstest]
#[case::a_member(&[("Cargo.toml", "\u{feff}[workspace]\r\n"), ("a/Cargo.toml", PACKAGE)], "")]
#[case::a_lone_package(&[("a/Cargo.toml", PACKAGE)], "a")]
#[case::excluded(&[("Cargo.toml", "workspace.exclude = ['a']"), ("a/Cargo.toml", PACKAGE)], "a")]
#[case::nested(&[("Cargo.toml", "[workspace]"), ("a/Cargo.toml", "[workspace]")], "a")]
#[case::a_checkout(&[("a/.git", "")], "a")]
#[case::a_plain_folder(&[], "a/b")]
fn the_root_is_found_from_a_subfolder(#[case] files: &[(&str, &str)], #[case] root: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("a/b/file", "");
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    assert_eq!(Project::find(&sandbox.path("a/b")).root(), sandbox.path(root));
}

#[test]
fn builds_and_other_projects_are_not_searched() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]");
    sandbox.write("member/Cargo.toml", PACKAGE);
    sandbox.write("example/Cargo.toml", "[workspace]");
    sandbox.write("target/CACHEDIR.TAG", "");
    for folder in ["member", "example", "target/package", ".cache"] {
        Golden::at(sandbox.path(folder).join("a.snap")).propose(&lone("a", 0)).unwrap();
    }
    let found: Vec<_> = sandbox.pending().into_iter().map(|it| it.golden).collect();
    assert_eq!(found, ["member/a.snap"]);
}

#[test]
fn projects_that_share_a_target_folder_keep_their_entries_apart() {
    let sandbox = Sandbox::new();
    let [a, b] = ["a", "b"].map(|it| Project::at(sandbox.path(it)).with_work(sandbox.path("all")));
    a.file(&twinpass_store::Entry::default()).unwrap();
    assert_eq!([a, b].map(|it| it.entries().unwrap().len()), [1, 0]);
}
