//! The store, on real folders and real git repositories.

mod artifacts;
mod comparing;
mod crashes;
mod formats;
mod git;
mod names;
mod projects;
mod reviewing;
mod usage;

use std::collections::BTreeMap;
use std::path::PathBuf;

use tempfile::TempDir;
use twinpass_picture::{FileError, Format, Picture};
use twinpass_store::{Files, Golden, Header, Output, Pass, Project, Proposal, Record};

/// A project with one source file, whatever the environment says of CI and target folders.
struct Sandbox {
    project: Project,
    _folder: TempDir,
}

impl Sandbox {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let project = Project::at(folder.path()).with_ci(false);
        let project = project.with_work(folder.path().join("target/twinpass"));
        let sandbox = Self { project, _folder: folder };
        sandbox.write(&header().source, "");
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.project.root().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        twinpass_picture::files::write(&self.path(name), bytes.as_ref()).unwrap();
    }

    fn edit(&self, name: &str, edit: impl FnOnce(String) -> String) {
        self.write(name, edit(std::fs::read_to_string(self.path(name)).unwrap()));
    }

    fn golden(&self, stem: &str) -> Golden {
        Golden::at(self.path(&format!("tests/snapshots/{stem}.snap")))
    }

    fn proposal(&self, stem: &str, files: &Files) -> Proposal {
        self.project.proposal(&self.golden(stem), files).unwrap()
    }

    /// All that lies beside the goldens, as any other program sees it.
    fn on_disk(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = self.path("tests/snapshots").read_dir().unwrap().map(Result::unwrap);
        let read = |it: &std::fs::DirEntry| std::fs::read(it.path()).unwrap_or_default();
        entries.map(|it| (it.file_name().into_string().unwrap(), read(&it))).collect()
    }

    fn pending(&self) -> Vec<Proposal> {
        self.project.review().unwrap().entries.into_iter().filter_map(|it| it.proposal).collect()
    }
}

/// An insta snapshot that isn't Twinpass's.
const FOREIGN: &str = "---\nsource: tests/frame.rs\nexpression: log\n---\nhello\n";

fn header() -> Header {
    Header { source: "tests/frame.rs".into(), test: "draws::a_frame".into() }
}

/// Depths of one half, with the texel at (3, 1) so many ULP further.
fn picture(ulp: u32) -> Picture {
    let mut words = vec![0.5_f32.to_bits(); 8];
    words[7] += ulp;
    Picture { format: Format::Depth32Float, size: [4, 2], words }
}

fn lone(stem: &str, ulp: u32) -> Files {
    Files::picture(stem, &header(), &picture(ulp))
}

/// A frame in which each pass has one output, which is [`picture`] of its number.
fn capture(stem: &str, passes: &[(&str, u32)]) -> Files {
    edited_capture(stem, passes, |_| ())
}

fn edited_capture(stem: &str, passes: &[(&str, u32)], edit: fn(&mut Record)) -> Files {
    let pictures: Vec<_> = passes.iter().map(|it| picture(it.1)).collect();
    let pass = |(&(label, _), picture): (&(&str, u32), &Picture)| Pass {
        label: label.into(),
        shader: "5".into(),
        state: "6".into(),
        uploads: vec![("camera".into(), "7".into())],
        outputs: vec![Output::new(label, "depth", picture)],
    };
    let mut record = Record { passes: passes.iter().zip(&pictures).map(pass).collect() };
    edit(&mut record);
    Files::capture(stem, &header(), &record, &pictures.iter().collect::<Vec<_>>())
}

/// A scene of one pixel, whose prepass has this hash.
fn scene(stem: &str, source: &str, prepass: &str, colour: u32) -> Files {
    let picture = Picture { format: Format::Rgba8Unorm, size: [1, 1], words: vec![colour] };
    let text = format!(
        "format: 2\narithmetic: 1\nsize: 1x1\nview 0 prepass.depth: {prepass}\n\
         view 0 tonemap.colour: {}\nview 0 holes: 0\n",
        picture.hash()
    );
    let fast = twinpass_picture::export::CompressionType::Fast;
    Files::scene(stem, source, &text, twinpass_picture::export::png(&picture, fast))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, FileError>, phrase: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(phrase), "{error}");
}
