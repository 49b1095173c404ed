//! `accept` and `reject`.

use std::process::{Command, Stdio};

use twinpass_picture::{Format, Picture};
use twinpass_store::{Files, Golden, Header, Output, Pass, Record};

use crate::Sandbox;

const PASSES: [&str; 3] = ["prepass", "lighting", "tonemap"];

/// A frame in which every pass from `first` on has changed.
fn frame(stem: &str, first: usize) -> Files {
    let picture = |pass| Picture {
        format: Format::Rgba8Unorm,
        size: [1, 1],
        words: vec![u32::from(pass >= first)],
    };
    let pictures = [0, 1, 2].map(picture);
    let pass = |(label, picture): (&str, &Picture)| Pass {
        label: label.into(),
        outputs: vec![Output::new(label, "colour", picture)],
        ..Pass::default()
    };
    let record = Record { passes: PASSES.into_iter().zip(&pictures).map(pass).collect() };
    let header = Header { source: "Cargo.toml".into(), test: stem.into() };
    Files::capture(stem, &header, &record, &pictures.each_ref())
}

fn golden(sandbox: &Sandbox, stem: &str) -> Golden {
    Golden::at(sandbox.path(&format!("snapshots/{stem}.snap")))
}

/// A crate in which each golden has a change pending, from the given pass on.
fn with_changes(changes: &[(&str, usize)]) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("Cargo.toml"), "[workspace]").unwrap();
    for &(stem, first) in changes {
        golden(&sandbox, stem).replace(&frame(stem, PASSES.len())).unwrap();
        golden(&sandbox, stem).propose(&frame(stem, first)).unwrap();
    }
    sandbox
}

fn pending(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("accept --dry-run --json list.json").expect(0, &[]);
    let list = sandbox.json("list.json");
    list["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn changes_are_chosen_by_group_glob_name_or_path() {
    let changes = [("city", 0), ("cube-1", 1), ("cube-2", 1), ("roof", 1), ("sea", 2), ("sky", 2)];
    let sandbox = with_changes(&changes);
    sandbox
        .run("accept --dry-run")
        .expect(0, &["first changed pass lighting:\n  cube-1: ", "6 changes"]);
    sandbox.run("accept city cueb*").expect(2, &["no change is called `cueb*`"]);
    sandbox.run("accept --group shadow").expect(2, &["`shadow`"]);
    sandbox.run("CI=true accept").expect(2, &["CI is set"]);
    sandbox.run("CI=true reject").expect(2, &["CI is set"]);
    assert_eq!(pending(&sandbox).len(), 6);

    sandbox.run("accept C* --group lighting").expect(0, &["accepted 2 changes"]);
    assert_eq!(pending(&sandbox), ["city", "roof", "sea", "sky"]);
    sandbox.run("reject --group lighting").expect(0, &["rejected 1 change"]);
    sandbox.run("accept city ./snapshots/sea@tonemap__colour.snap.new.png").expect(0, &[]);
    sandbox.run("reject snapshots").expect(0, &["sky"]);
    sandbox.run("accept").expect(0, &["nothing is pending"]);
    for (stem, first) in changes {
        let first = if ["roof", "sky"].contains(&stem) { PASSES.len() } else { first };
        assert_eq!(golden(&sandbox, stem).read().unwrap(), frame(stem, first), "{stem}");
    }
}

#[test]
fn a_report_from_ci_repairs_a_conflicted_scene() {
    const VERIFY: &str = "verify mirrored-triangle --goldens goldens";
    const SNAPSHOT: &str = "goldens/mirrored-triangle.snap";
    let (ci, home) = (Sandbox::new(), Sandbox::new());
    for sandbox in [&ci, &home] {
        sandbox.copy("goldens", "goldens");
    }
    let committed = std::fs::read(home.path(SNAPSHOT)).unwrap();
    for sandbox in [&ci, &home] {
        sandbox.edit(SNAPSHOT, |it| format!("{it}<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n"));
    }
    let conflict = "mirrored-triangle.snap has conflict markers";
    ci.run(&format!("CI=true {VERIFY}")).expect(1, &[conflict]);
    std::fs::copy(ci.path("target/twinpass/report.html"), home.path("report.html")).unwrap();

    home.run("accept").expect(0, &[conflict]);
    home.run("accept absent.zip").expect(2, &["absent.zip: cannot read it"]);
    home.run("accept report.html").expect(0, &["accepted 1 change"]);
    assert_eq!(std::fs::read(home.path(SNAPSHOT)).unwrap(), committed);
}

#[test]
fn killing_it_leaves_each_golden_wholly_old_or_wholly_new() {
    let stems: Vec<_> = (0..16).map(|it| format!("frame-{it:02}")).collect();
    let sandbox = with_changes(&stems.iter().map(|it| (&**it, 0)).collect::<Vec<_>>());
    let versions: Vec<_> = stems.iter().map(|it| [frame(it, PASSES.len()), frame(it, 0)]).collect();
    // Each run is killed as soon as one file of a later golden has changed, which is mid-way
    // through that golden unless this thread is held up.
    for (stem, [_, new]) in stems.iter().zip(&versions).step_by(2) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twinpass"));
        command.arg("accept").current_dir(sandbox.path("")).env_remove("CI");
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        let name = format!("{stem}.snap");
        let path = sandbox.path("snapshots").join(&name);
        while std::fs::read(&path).ok().as_deref() != new.get(&name) {
            if child.try_wait().unwrap().is_some() {
                break;
            }
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        for (stem, both) in stems.iter().zip(&versions) {
            assert!(both.contains(&golden(&sandbox, stem).read().unwrap()), "{stem}");
        }
    }

    sandbox.run("accept").expect(0, &[]);
    let files: Vec<_> = sandbox.path("snapshots").read_dir().unwrap().map(Result::unwrap).collect();
    assert_eq!(files.len(), stems.len() * (1 + 2 * PASSES.len()));
    for file in files {
        let (name, bytes) = (file.file_name(), std::fs::read(file.path()).unwrap());
        assert!(versions.iter().any(|[_, new]| new.get(name.to_str().unwrap()) == Some(&bytes)));
    }
}
