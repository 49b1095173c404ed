//! Branches and merges.

use std::process::Command;

use twinpass_store::{Files, Origin, Project};

use crate::{FOREIGN, Sandbox, assert_refused, capture, lone, scene};

impl Sandbox {
    fn in_git() -> Self {
        let sandbox = Self::new();
        sandbox.git("init --initial-branch main");
        sandbox
    }

    /// What it prints. It ignores the user's configuration.
    fn git(&self, line: &str) -> String {
        let mut command = Command::new("git");
        command.env("GIT_CONFIG_GLOBAL", self.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output =
            command.args(line.split(' ')).current_dir(self.project.root()).output().unwrap();
        assert!(output.status.success() || line.starts_with("merge"), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn commit(&self, goldens: &[(&str, Files)]) {
        goldens.iter().for_each(|(stem, files)| self.golden(stem).replace(files).unwrap());
        self.git("add --all");
        self.git("commit --message change");
    }
}

fn headlines(run: twinpass_store::Run) -> Vec<String> {
    let entries = run.entries.into_iter();
    entries.map(|it| format!("{}: {}", it.name, it.failure.unwrap().headline)).collect()
}

#[test]
fn a_merge_conflicts_only_in_goldens_that_both_changed_and_accepting_repairs_it() {
    let version = |ulp| [("a", capture("a", &[("x", ulp)])), ("b", lone("b", ulp))];
    let sandbox = Sandbox::in_git();
    sandbox.commit(&version(0));
    sandbox.git("checkout -b theirs");
    sandbox.commit(&version(1));
    sandbox.commit(&[("c", lone("c", 0))]);
    sandbox.git("checkout main");
    sandbox.commit(&version(2));
    sandbox.commit(&[("d", lone("d", 0))]);
    sandbox.git("merge theirs");

    let found = headlines(sandbox.project.review().unwrap());
    let [a, b] = &found[..] else { panic!("{found:?}") };
    assert!(
        a.starts_with("a: a.snap has conflict markers; a@x__depth.snap.exr is unmerged"),
        "{a}"
    );
    assert!(b.starts_with("b: b.snap.exr is unmerged in git"), "{b}");

    version(3).iter().for_each(|(stem, files)| sandbox.golden(stem).propose(files).unwrap());
    assert_eq!(headlines(sandbox.project.review().unwrap())[0], "a: a.snap has conflict markers");
    sandbox.pending().iter().for_each(|it| sandbox.project.accept(it, Origin::Pending).unwrap());
    sandbox.commit(&[]);
    assert_eq!(sandbox.project.review().unwrap().entries, []);
    assert!(version(3).iter().all(|(stem, files)| sandbox.golden(stem).read().unwrap() == *files));
}

#[test]
fn a_branch_shows_its_own_changes_since_the_merge_base() {
    let sandbox = Sandbox::in_git();
    sandbox.commit(&[
        ("changed é", scene("changed é", "x", "1", 1)),
        ("edited", capture("edited", &[("x", 0)])),
        ("removed", lone("removed", 0)),
        ("theirs", lone("theirs", 0)),
    ]);
    sandbox.git("branch ours");
    sandbox.commit(&[("theirs", lone("theirs", 1))]);
    sandbox.git("checkout ours");
    sandbox.write("tests/snapshots/log.snap", FOREIGN);
    sandbox
        .commit(&[("changed é", scene("changed é", "x", "1", 2)), ("removed", Files::default())]);
    sandbox.golden("edited").replace(&capture("edited", &[("x", 1)])).unwrap();
    sandbox.golden("untracked").replace(&lone("untracked", 0)).unwrap();

    // The project need not be the whole repository.
    let run = Project::at(sandbox.path("tests")).changes_since("main").unwrap();
    let expected = [
        "changed é.snap: tonemap.colour, view 0: 1 of 1 texels differ, the first at (0, 0)",
        "edited.snap: x.depth: 1 of 8 texels differ, the first at (3, 1)",
        "removed.snap: the golden was removed",
        "untracked.snap: it is a new golden",
    ];
    assert_eq!(headlines(run), expected.map(|it| format!("snapshots/{it}")));
}

#[test]
fn a_base_that_cannot_be_found_says_why() {
    assert_refused(Sandbox::new().project.changes_since("main"), "git says");
    let sandbox = Sandbox::in_git();
    sandbox.commit(&[("a", lone("a", 0))]);
    sandbox.git("branch base");
    sandbox.commit(&[("a", lone("a", 1))]);
    assert_refused(sandbox.project.changes_since("mian"), "no revision `mian`");
    assert_refused(sandbox.project.changes_since("--all"), "no revision `--all`");

    sandbox.git("clone --no-local --depth 1 --no-single-branch . clone");
    let clone = Project::at(sandbox.path("clone"));
    assert_refused(clone.changes_since("origin/base"), "git fetch --unshallow");
}

#[test]
fn git_sees_nothing_that_an_interrupted_accept_staged() {
    let sandbox = Sandbox::in_git();
    sandbox.commit(&[("a", lone("a", 0))]);
    assert!(!sandbox.golden("a").replace_in_part(&lone("a", 1), 4).unwrap());
    assert_eq!(sandbox.on_disk().len(), 3);
    assert_eq!(sandbox.git("status --porcelain"), "");
}
