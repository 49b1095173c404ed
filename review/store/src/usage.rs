//! Finding the goldens that nothing uses.
//!
//! A run may be filtered, and under nextest no process sees another, so a golden that wasn't
//! touched proves nothing. Each assertion leaves a mark that names its test program, and that
//! program is asked which tests it still has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use twinpass_picture::files;

use crate::contents::part;
use crate::entries::json_files;
use crate::folder::Folder;
use crate::golden::Golden;
use crate::lock::Lock;
use crate::names::{FileName, PART, keyed};
use crate::project::Project;
use crate::record::Record;
use crate::shelf::Shelf;
use crate::snapshot::{Header, Kind, Snapshot};
use crate::versioned;

const FOLDER: &str = "used";
const VERSION: u32 = 1;
/// The `source` of the golden of a scene file.
pub const SCENE_FILE_SOURCE: &str = "twinpass verify";

/// The latest use of one golden.
#[derive(Serialize, Deserialize)]
struct Mark {
    version: u32,
    golden: String,
    header: Header,
    program: PathBuf,
    /// When `program` was built, which tells one build of it from the next.
    built: Option<SystemTime>,
    /// Whether the process was asked to run all its tests.
    is_unfiltered: bool,
    held: bool,
}

impl Project {
    /// Notes that the running test program has compared something with `golden`.
    pub fn mark_used(&self, golden: &Golden, header: &Header, held: bool) {
        let (Some(golden), Ok(program)) = (self.relative(golden.path()), std::env::current_exe())
        else {
            return;
        };
        let path = self.own(FOLDER).join(keyed(&golden));
        let (header, built, is_unfiltered) = (header.clone(), built(&program), is_unfiltered());
        let mark = Mark { version: VERSION, golden, header, program, built, is_unfiltered, held };
        // No test should fail for want of a mark.
        _ = serde_json::to_vec(&mark).map(|json| files::write(&path, &json));
    }

    /// The `.snap` file of each golden whose test, assertion or scene file is gone, and of each
    /// picture that its capture no longer has, as paths from the root.
    pub fn unused(&self) -> Vec<String> {
        let read = |path: PathBuf| versioned::parse(&files::read(&path, 1).ok()?, VERSION).ok();
        let marks = json_files(&self.own(FOLDER)).filter_map(read).collect();
        let mut evidence = Evidence { root: self.root(), marks, tests: BTreeMap::new() };
        let mut unused = Vec::new();
        for path in self.folders() {
            for (stem, text, is_stray) in records(&path) {
                let Some(golden) = self.relative(Golden::in_folder(&path, &stem).path()) else {
                    continue;
                };
                let is_of_a_file = text.field("source").as_deref() == Some(SCENE_FILE_SOURCE);
                let is_unused = match text.kind() {
                    Kind::Test => is_stray || evidence.is_against(&golden, &text),
                    Kind::Scene => is_of_a_file && !has_scene_file(&path, &stem),
                    Kind::Lock => Lock::subject(&stem, &text)
                        .is_some_and(|(stem, is_beside)| is_beside && !has_scene_file(&path, stem)),
                    Kind::Foreign | Kind::Unknown => false,
                };
                unused.extend(is_unused.then_some(golden));
            }
        }
        unused
    }
}

/// The `.snap` file of each scene's golden in `folder` that is of none of these built-in scenes,
/// nor of a scene file beside it.
pub fn unused_scenes(folder: &Path, names: &[&str]) -> Vec<PathBuf> {
    let is_unused = |(stem, text, _): &(String, Snapshot, bool)| {
        let scene = (text.kind() == Kind::Scene).then_some(&**stem);
        let scene = scene.or_else(|| Some(Lock::subject(stem, text)?.0));
        scene.is_some_and(|it| !names.contains(&it) && !has_scene_file(folder, it))
    };
    (records(folder).into_iter().filter(is_unused))
        .map(|(stem, ..)| Golden::in_folder(folder, &stem).path().into())
        .collect()
}

/// The name of the cargo target that `program` was built from, without the hash that follows it.
pub(crate) fn target_name(program: &Path) -> String {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    name.rsplit_once('-').map_or(&*name, |(name, _)| name).replace(' ', "_")
}

/// The name and text of each snapshot in a folder, and whether it is a stray picture of a capture.
/// The pictures that a capture has are left out.
fn records(path: &Path) -> Vec<(String, Snapshot, bool)> {
    let Ok(folder) = Folder::read(path) else { return Vec::new() };
    let names = folder.names().iter().filter_map(|it| FileName::parse(it));
    let texts = names.filter(|it| !it.is_pending && it.extension.is_none());
    let record = |name: FileName| {
        let text = folder.text(&name.accepted())?;
        let capture = name.snapshot.split_once(PART).filter(|_| text.kind() == Kind::Test);
        let Some((stem, _)) = capture else { return Some((name.snapshot.into(), text, false)) };
        // A record that can't be read may well have it.
        let has_it = |it: Record| it.outputs().any(|(_, it)| part(stem, it) == name.snapshot);
        let main = folder.text(&FileName::text(stem).accepted());
        let is_stray = main.is_none_or(|it| Record::parse(&it).is_ok_and(|it| !has_it(it)));
        is_stray.then(|| (name.snapshot.into(), text, true))
    };
    texts.filter_map(record).collect()
}

fn has_scene_file(folder: &Path, stem: &str) -> bool {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    paths
        .filter(|it| it.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem)))
        .any(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")))
}

/// What is known of the project's tests.
struct Evidence<'a> {
    root: &'a Path,
    marks: Vec<Mark>,
    /// What each program has answered.
    tests: BTreeMap<PathBuf, Option<Tests>>,
}

struct Tests {
    all: BTreeSet<String>,
    ignored: BTreeSet<String>,
}

impl Evidence<'_> {
    /// Whether it shows that no test uses `golden`. Where it is silent, the golden is in use.
    fn is_against(&mut self, golden: &str, text: &Snapshot) -> bool {
        let own = self.marks.iter().find(|it| it.golden == golden);
        // A golden that holds is not rewritten when its test moves, so a mark knows better.
        let (source, target, test) = match (own, text.field("source"), text.signature()) {
            (Some(Mark { header, program, .. }), ..) => {
                (header.source.clone(), target_name(program), header.test.clone())
            }
            (None, Some(source), Some((_, target, test))) => (source, target, test),
            _ => return false,
        };
        if !self.root.join(&source).exists() {
            return true;
        }

        let is_akin = |mark: &&Mark| {
            Path::new(&mark.header.source) == Path::new(&source)
                && target_name(&mark.program) == target
        };
        let programs = self.marks.iter().filter(is_akin).map(|it| &it.program);
        let Some((Some(latest), program)) = programs.map(|it| (built(it), it)).max() else {
            return false;
        };
        let is_current = |mark: &&Mark| mark.program == *program && mark.built == Some(latest);
        // Without libtest, the thread has no test's name and the program can't list any.
        if own.as_ref().is_some_and(is_current) || ["", "main"].contains(&&*test) {
            return false;
        }
        let tests = self.tests.entry(program.clone()).or_insert_with(|| Tests::of(program));
        let Some(Tests { all, ignored }) = tests else { return false };
        let current = || self.marks.iter().filter(is_current);
        let of_its_test = || current().filter(|it| it.header.test == test);
        let has_run = of_its_test().next().is_some()
            || current().any(|it| it.is_unfiltered) && !ignored.contains(&test);
        // A failed assertion ends its test before the later ones.
        !all.contains(&test) || has_run && of_its_test().all(|it| it.held)
    }
}

impl Tests {
    fn of(program: &Path) -> Option<Self> {
        let list = |more: &[&str]| {
            let mut command = Command::new(program);
            command.args(["--list", "--format", "terse"]).args(more).stdin(Stdio::null());
            let output = command.output().ok().filter(|it| it.status.success())?;
            let text = String::from_utf8_lossy(&output.stdout);
            Some(text.lines().filter_map(|it| it.strip_suffix(": test")).map(Into::into).collect())
        };
        Some(Self { all: list(&[])?, ignored: list(&["--ignored"])? })
    }
}

fn built(program: &Path) -> Option<SystemTime> {
    program.metadata().and_then(|it| it.modified()).ok()
}

/// Any argument that isn't known to choose nothing is taken for a filter.
fn is_unfiltered() -> bool {
    const HARMLESS: [&str; 7] = [
        "--nocapture",
        "--no-capture",
        "--show-output",
        "--quiet",
        "-q",
        "--test-threads=",
        "--color=",
    ];
    let mut arguments = std::env::args_os().skip(1);
    arguments.all(|argument| HARMLESS.iter().any(|it| argument.to_string_lossy().starts_with(it)))
}
