//! A folder of snapshots on disk, seen as it will be once any interrupted change is finished.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use twinpass_picture::{FileError, files};

use crate::journal::Journal;
use crate::names::{EXTENSIONS, FINAL, FileName};
use crate::shelf::Shelf;

/// A record of a thousand passes is a hundredth of this.
const MAX_TEXT_MIB: u64 = 16;
/// `Rgba32Float` at 8192x8192, which doesn't compress.
const MAX_PICTURE_MIB: u64 = 1040;

/// While this lives, no other thread or process of Twinpass reads or writes the folder.
pub(crate) struct Folder {
    path: PathBuf,
    names: BTreeSet<String>,
    journal: Option<Journal>,
    _lock: Option<File>,
}

impl Folder {
    /// Opens it without writing. One that isn't there is empty.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::open(path, false)
    }

    /// With `may_write`, it first finishes or clears away what a killed process left.
    pub fn open(path: &Path, may_write: bool) -> Result<Self, FileError> {
        let lock = lock(path);
        if may_write {
            Journal::finish(path)?;
        }
        Self::list(path, lock)
    }

    /// Also finds the files of `stem` if the file system ignores case and lists them in another.
    pub fn spelling(mut self, stem: &str) -> Self {
        for snapshot in [stem.into(), format!("{stem}{FINAL}")] {
            let pictures = EXTENSIONS.map(|it| FileName::picture(&snapshot, it));
            let names = pictures.into_iter().chain([FileName::text(&snapshot)]);
            let removed = self.journal.as_ref().map_or(&[][..], |it| &it.removals);
            let names = names.flat_map(|it| [it.accepted(), it.pending()]);
            self.names
                .extend(names.filter(|it| self.path.join(it).exists() && !removed.contains(it)));
        }
        self
    }

    fn list(path: &Path, lock: Option<File>) -> Result<Self, FileError> {
        let entries = match path.read_dir() {
            Ok(entries) => Some(entries),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(FileError::new(path, format!("cannot read it: {cause}"))),
        };
        let names = entries.into_iter().flatten().flatten();
        let names = names.filter_map(|it| it.file_name().into_string().ok());
        let mut names: BTreeSet<_> = names.filter(|it| FileName::parse(it).is_some()).collect();
        let journal = Journal::read(path)?;
        if let Some(Journal { arrivals, removals, .. }) = &journal {
            names.extend(arrivals.iter().cloned());
            names.retain(|it| !removals.contains(it));
        }
        Ok(Self { path: path.into(), names, journal, _lock: lock })
    }
}

impl Shelf for Folder {
    fn names(&self) -> &BTreeSet<String> {
        &self.names
    }

    fn load(&self, name: &str) -> Result<Vec<u8>, FileError> {
        let staged = self.journal.as_ref().and_then(|it| it.staged(&self.path, name));
        files::read(&staged.unwrap_or_else(|| self.path.join(name)), limit_mib(name))
    }
}

/// The most that a snapshot's file of this name may hold.
pub(crate) fn limit_mib(name: &str) -> u64 {
    let is_picture = FileName::parse(name).is_some_and(|it| it.extension.is_some());
    if is_picture { MAX_PICTURE_MIB } else { MAX_TEXT_MIB }
}

/// The system lets go when the process dies. Where it has no locks, the work goes on without.
fn lock(folder: &Path) -> Option<File> {
    let file = if cfg!(unix) {
        File::open(folder)
    } else {
        // Windows can't lock a folder, and a file beside the goldens would end up committed.
        let key = crate::names::keyed(&folder.canonicalize().ok()?.to_string_lossy());
        let path = std::env::temp_dir().join(format!("twinpass-{key}.lock"));
        File::options().create(true).truncate(false).write(true).open(path)
    };
    file.ok().filter(|it| it.lock().is_ok())
}
