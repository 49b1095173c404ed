//! Runs inside reports, and goldens from those.

use std::io::Write;

use rstest::rstest;
use twinpass_store::{
    Bytes, Entry, Origin, Proposal, ProposedFile, Run, compare, embed, extract, read_artifact,
};

use crate::{FOREIGN, Sandbox, assert_refused, capture, lone, scene};

const HOSTILE: &str = "</script><!--<script>&\n\u{2028}";

fn run(sandbox: &Sandbox) -> Run {
    let proposal = Some(sandbox.proposal("a", &lone("a", 1)));
    let entry = Entry { proposal, ..compare(HOSTILE, "a", &lone("a", 0), &lone("a", 1)) };
    Run { entries: vec![entry, Entry::default()], unused: vec![HOSTILE.into()], ..Run::default() }
}

fn html(run: &Run) -> String {
    let mut html = b"<!doctype html><body>".to_vec();
    embed(run, &mut html).unwrap();
    String::from_utf8(html).unwrap() + "</body>"
}

#[test]
fn a_run_comes_back_from_its_page_and_no_name_is_markup() {
    let run = run(&Sandbox::new());
    let html = html(&run);
    assert_eq!((html.matches("<script").count(), html.matches("</script>").count()), (3, 3));
    assert!(!html.contains("<!--"));
    assert_eq!(extract(html.replace('\n', "\r\n").as_bytes()), Ok(run));
    assert!(extract(&html.as_bytes()[..html.len() / 2]).unwrap_err().contains("cut short"));
}

#[test]
fn an_entry_is_filed_and_withdrawn_by_any_name() {
    let sandbox = Sandbox::new();
    let (project, mut entries) = (&sandbox.project, run(&sandbox).entries);
    entries.iter().for_each(|it| project.file(it).unwrap());
    assert!(project.withdraw(&entries.pop().unwrap().name));
    assert_eq!((project.is_filed(HOSTILE), project.is_filed("")), (true, false));
    assert_eq!(project.entries().unwrap(), entries);
}

#[test]
fn an_artifact_is_a_page_a_folder_or_a_zip() {
    let sandbox = Sandbox::new();
    let (run, mut zip) = (run(&sandbox), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
    for (name, text) in [("../1/REPORT.HTML", &*html(&run)), ("coverage.html", "<p>")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let zip = zip.finish().unwrap().into_inner();
    sandbox.write("download/shard 1.zip", &zip);
    sandbox.write("download/2/report.html", html(&run));
    for (name, count) in
        [("download/shard 1.zip", 1), ("download/2/report.html", 1), ("download", 2)]
    {
        let found = read_artifact(&sandbox.path(name)).unwrap().into_iter().map(|it| it.1);
        assert!(found.eq(vec![run.clone(); count]), "{name}");
    }

    sandbox.write("half.zip", &zip[..zip.len() / 2]);
    assert_refused(read_artifact(&sandbox.path("half.zip")), "half.zip: cannot read it");
    assert_refused(read_artifact(&sandbox.path("tests")), "holds no report");
    std::fs::File::create(sandbox.path("download/huge.html")).unwrap().set_len(2049 << 20).unwrap();
    assert_refused(read_artifact(&sandbox.path("download")), "limit of 2048 MiB");
}

#[rstest]
#[case::up("../a.snap")]
#[case::up_and_down("tests/../../a.snap")]
#[case::absolute("/a.snap")]
#[case::backslashes("tests\\..\\..\\a.snap")]
#[case::in_git(".git/a.snap")]
#[case::no_snapshot("tests/frame.rs")]
#[case::a_picture("tests/a.snap.exr")]
#[case::nothing("")]
fn a_proposal_names_only_a_golden_inside_the_project(#[case] path: &str) {
    let sandbox = Sandbox::new();
    let proposal = Proposal { golden: path.into(), ..sandbox.proposal("a", &lone("a", 1)) };
    assert_refused(sandbox.project.accept(&proposal, Origin::Artifact), "not the path of a golden");
}

#[rstest]
#[case::source("../frame.rs")]
#[case::beside_it("build.rs")]
#[case::another_golden("b.snap")]
#[case::a_part_that_it_lacks("a@z.snap")]
fn a_proposal_holds_only_its_golden(#[case] name: &str) {
    let sandbox = Sandbox::new();
    let mut proposal = sandbox.proposal("a", &capture("a", &[("x", 0)]));
    proposal.files.push(ProposedFile { name: name.into(), bytes: Bytes(FOREIGN.into()) });
    assert_refused(sandbox.project.accept(&proposal, Origin::Artifact), "is no part of a.snap");
    assert!(!sandbox.path("tests/snapshots").exists());
}

#[test]
fn a_proposal_replaces_no_other_snapshot() {
    let sandbox = Sandbox::new();
    for name in ["a", "b@x__depth", "c-final"] {
        sandbox.write(&format!("tests/snapshots/{name}.snap"), FOREIGN);
    }
    let accept =
        |it, files| sandbox.project.accept(&sandbox.proposal(it, &files), Origin::Artifact);
    assert_refused(accept("a", lone("a", 0)), "Twinpass didn't write");
    assert_refused(accept("b", capture("b", &[("x", 0)])), "would replace b@x__depth.snap");
    assert_refused(accept("c", scene("c", "x", "1", 1)), "would replace c-final.snap");
    assert_eq!(sandbox.on_disk().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_project() {
    let (sandbox, outside) = (Sandbox::new(), tempfile::tempdir().unwrap());
    let proposal = sandbox.proposal("a", &lone("a", 1));
    std::os::unix::fs::symlink(outside.path(), sandbox.path("tests/snapshots")).unwrap();
    assert_refused(sandbox.project.accept(&proposal, Origin::Artifact), "not the path of a golden");
}
