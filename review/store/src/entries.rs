//! What failed in the latest runs: a file for each entry, so that no two tests write the same one.
//!
//! A file has two lines of JSON: its version with a summary, which is quick to read, and the entry.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twinpass_picture::{FileError, files};

use crate::embedding::{self, Summary, VERSION};
use crate::names::keyed;
use crate::project::Project;
use crate::run::Entry;
use crate::versioned;

const FOLDER: &str = "entries";
const MAX_MIB: u64 = 2048;
const MAX_HEAD_BYTES: u64 = 1 << 20;

/// The first line of an entry's file.
#[derive(Serialize, Deserialize)]
struct Head {
    version: u32,
    summary: Summary,
}

impl Project {
    /// Keeps `entry`, in place of any of the same name.
    pub fn file(&self, entry: &Entry) -> Result<(), FileError> {
        let head = embedding::json(&Head { version: VERSION, summary: entry.into() });
        let text = format!("{head}\n{}\n", embedding::json(entry));
        files::write(&self.own(FOLDER).join(keyed(&entry.name)), text.as_bytes())
    }

    /// Whether there is an entry called `name`.
    pub fn is_filed(&self, name: &str) -> bool {
        self.own(FOLDER).join(keyed(name)).exists()
    }

    /// Forgets the entry called `name`, and says whether there was one.
    pub fn withdraw(&self, name: &str) -> bool {
        std::fs::remove_file(self.own(FOLDER).join(keyed(name))).is_ok()
    }

    /// Every entry as it was filed, by name.
    pub fn entries(&self) -> Result<Vec<Entry>, FileError> {
        let mut entries = Vec::new();
        for (path, _) in self.summaries()? {
            let Some(json) = second_line(&path)? else { continue };
            entries.push(serde_json::from_str(&json).map_err(|it| damaged(&path, it))?);
        }
        Ok(entries)
    }

    /// Forgets the entries that propose a change to `golden`, which is a path from the root.
    pub(crate) fn withdraw_proposals(&self, golden: &str) {
        let summaries = self.summaries().unwrap_or_default();
        for (path, _) in summaries.iter().filter(|(_, it)| it.golden.as_deref() == Some(golden)) {
            _ = std::fs::remove_file(path);
        }
    }

    fn summaries(&self) -> Result<Vec<(PathBuf, Summary)>, FileError> {
        let mut summaries = Vec::new();
        for path in json_files(&self.own(FOLDER)) {
            // Another test may have withdrawn it since the folder was listed.
            let Ok(file) = File::open(&path) else { continue };
            let mut line = Vec::new();
            let read = BufReader::new(file.take(MAX_HEAD_BYTES)).read_until(b'\n', &mut line);
            read.map_err(|cause| damaged(&path, cause))?;
            let head: Head = versioned::parse(&line, VERSION)
                .map_err(|cause| FileError::new(&path, format!("{cause}, or delete it")))?;
            summaries.push((path, head.summary));
        }
        summaries.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
        Ok(summaries)
    }
}

/// The finished files of a folder, which may be absent.
pub(crate) fn json_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    paths.filter(|it| it.extension().is_some_and(|it| it == "json"))
}

/// `None` if the file has been withdrawn.
fn second_line(path: &Path) -> Result<Option<String>, FileError> {
    let bytes = match files::read(path, MAX_MIB) {
        Err(_) if !path.exists() => return Ok(None),
        bytes => bytes?,
    };
    let text = String::from_utf8(bytes).map_err(|cause| damaged(path, cause))?;
    Ok(Some(text.lines().nth(1).ok_or_else(|| damaged(path, "it holds no entry"))?.into()))
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> FileError {
    FileError::new(path, format!("it is damaged, so delete it: {cause}"))
}
