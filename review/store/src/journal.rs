//! Replacing all the files of a golden as one act.
//!
//! No file system renames several files at once. So the new ones are written to a staging folder,
//! and then a journal that lists them. The journal's arrival is the one moment at which the golden
//! changes: readers look through it from then on, and any writer first finishes what it lists.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twinpass_picture::{FileError, files};

use crate::names::FileName;
use crate::versioned;

/// It lies beside the goldens, since a rename can't cross file systems. It has a `.gitignore` of
/// its own, and the usual pattern for pending snapshots, `*.snap.new*`, matches it too.
pub(crate) const STAGING: &str = ".snap.new-accept";
const JOURNAL: &str = "journal.json";
const IGNORE: &str = ".gitignore";
const VERSION: u32 = 1;
const MAX_MIB: u64 = 16;

/// A change to one folder.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Journal {
    version: u32,
    /// The files that are replaced. Each is staged under its place in this list.
    pub arrivals: Vec<String>,
    /// The files that are removed.
    pub removals: Vec<String>,
}

/// One operation on the file system. A process may die between any two.
#[derive(Debug)]
pub(crate) enum Step<'a> {
    MakeFolder(PathBuf),
    /// Writes a `.gitignore` of everything, which need not survive a loss of power.
    Ignore(PathBuf),
    Write(PathBuf, Cow<'a, [u8]>),
    Rename(PathBuf, PathBuf),
    Remove(PathBuf),
    RemoveFolder(PathBuf),
    /// Makes a folder's renames and removals survive a loss of power.
    Flush(PathBuf),
}

impl Journal {
    /// The change that has been committed in `folder` and not finished, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>, FileError> {
        let path = folder.join(STAGING).join(JOURNAL);
        if !path.is_file() {
            return Ok(None);
        }
        let journal: Self = versioned::parse(&files::read(&path, MAX_MIB)?, VERSION)
            .map_err(|cause| FileError::new(&path, cause))?;
        let mut names = journal.arrivals.iter().chain(&journal.removals);
        if let Some(name) = names.find(|it| FileName::parse(it).is_none()) {
            return Err(FileError::new(&path, format!("`{name}` is not a snapshot's name")));
        }
        Ok(Some(journal))
    }

    /// Where the new `name` is, if it has yet to be moved into place.
    pub fn staged(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let place = self.arrivals.iter().position(|it| it == name)?;
        Some(staged(folder, place)).filter(|it| it.is_file())
    }

    /// Every step of a change to a folder in which none is under way.
    pub fn steps<'a>(
        folder: &Path,
        arrivals: &[(&str, &'a [u8])],
        removals: Vec<String>,
    ) -> Vec<Step<'a>> {
        let names = arrivals.iter().map(|it| it.0.into()).collect();
        let journal = Self { version: VERSION, arrivals: names, removals };
        let text = serde_json::to_vec(&journal).expect("a journal is plain data");
        let staging = folder.join(STAGING);
        let draft = staging.join("draft");

        let mut steps = vec![Step::MakeFolder(staging.clone()), Step::Ignore(staging.join(IGNORE))];
        for (place, &(_, bytes)) in arrivals.iter().enumerate() {
            steps.push(Step::Write(staged(folder, place), bytes.into()));
        }
        steps.extend([
            Step::Write(draft.clone(), text.into()),
            Step::Flush(staging.clone()),
            Step::Flush(folder.into()),
            Step::Rename(draft, staging.join(JOURNAL)),
            Step::Flush(staging.clone()),
        ]);
        steps.extend(journal.completion(folder, |_| true));
        steps.extend([Step::Remove(staging.join(IGNORE)), Step::RemoveFolder(staging)]);
        steps
    }

    /// Takes `steps`. If one fails, as on a full disk, what was staged is not left to fill it.
    pub fn carry_out(folder: &Path, steps: &[Step]) -> Result<(), FileError> {
        steps.iter().try_for_each(Step::take).inspect_err(|_| _ = Self::finish(folder))
    }

    /// Completes a change that was committed, or clears away one that wasn't.
    pub fn finish(folder: &Path) -> Result<(), FileError> {
        let staging = folder.join(STAGING);
        // What a link leads to is not ours to empty.
        if !staging.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return Ok(());
        }
        if let Some(journal) = Self::read(folder)? {
            journal.completion(folder, Path::is_file).iter().try_for_each(Step::take)?;
        }
        let left = staging.read_dir().map_err(|cause| files::unwritable(&staging, cause))?;
        for file in left.flatten().filter(|it| it.file_name() != IGNORE) {
            Step::Remove(file.path()).take()?;
        }
        [Step::Remove(staging.join(IGNORE)), Step::RemoveFolder(staging)]
            .iter()
            .try_for_each(Step::take)
    }

    /// The steps after the commit. They can be taken again from the start, wherever they stopped.
    fn completion(&self, folder: &Path, is_staged: fn(&Path) -> bool) -> Vec<Step<'static>> {
        let moves = self.arrivals.iter().enumerate().map(|(place, it)| (staged(folder, place), it));
        let moves = moves.filter(|(from, _)| is_staged(from));
        (moves.map(|(from, name)| Step::Rename(from, folder.join(name))))
            .chain(self.removals.iter().map(|name| Step::Remove(folder.join(name))))
            .chain([Step::Flush(folder.into()), Step::Remove(folder.join(STAGING).join(JOURNAL))])
            .collect()
    }
}

fn staged(folder: &Path, place: usize) -> PathBuf {
    folder.join(STAGING).join(place.to_string())
}

impl Step<'_> {
    pub fn take(&self) -> Result<(), FileError> {
        let (path, result) = match self {
            Self::MakeFolder(path) => (path, fs::create_dir(path)),
            Self::Ignore(path) => (path, fs::write(path, "*\n")),
            Self::Write(path, bytes) => (path, write_durably(path, bytes)),
            Self::Rename(from, to) => (to, fs::rename(from, to)),
            Self::Remove(path) => match fs::remove_file(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => (path, Ok(())),
                result => (path, result),
            },
            Self::RemoveFolder(path) => (path, fs::remove_dir(path)),
            Self::Flush(path) => {
                // Windows and some network file systems can't flush a folder.
                _ = File::open(path).and_then(|folder| folder.sync_all());
                (path, Ok(()))
            }
        };
        result.map_err(|cause| files::unwritable(path, cause))
    }
}

fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
