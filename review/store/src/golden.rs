//! One golden on disk: reading it, proposing another, and replacing it.

use std::path::{Path, PathBuf};

use twinpass_picture::{FileError, files};

use crate::contents::Files;
use crate::folder::Folder;
use crate::journal::{Journal, Step};
use crate::names::FileName;
use crate::shelf::Shelf;
use crate::update::is_ci;

/// Where a golden is kept, whether or not it is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Golden {
    path: PathBuf,
    stem: String,
}

impl Golden {
    /// The golden whose `.snap` file is at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { stem: path.file_stem().unwrap_or_default().to_string_lossy().into(), path }
    }

    pub(crate) fn in_folder(folder: &Path, stem: &str) -> Self {
        Self::at(folder.join(FileName::text(stem).accepted()))
    }

    /// Its `.snap` file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How the names of its files begin.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// Its files: all old or all new, even if the process that replaced them was killed.
    pub fn read(&self) -> Result<Files, FileError> {
        self.open(false)?.stored(&self.stem)
    }

    /// Leaves the snapshots of `new` that differ beside it, in place of any that were pending.
    pub fn propose(&self, new: &Files) -> Result<(), FileError> {
        self.make_folder()?;
        let folder = self.open(true)?;
        self.remove_pending(&folder)?;
        let old = folder.stored(&self.stem)?;
        let names = || new.0.keys().filter_map(|it| FileName::parse(it));
        let differs = |name: &FileName| old.get(&name.accepted()) != new.get(&name.accepted());
        // insta takes a picture and the text beside it together.
        let changed: Vec<_> = names().filter(differs).map(|it| it.snapshot).collect();
        let written = names().filter(|it| changed.contains(&it.snapshot)).try_for_each(|name| {
            files::write(&self.folder().join(name.pending()), &new.0[&name.accepted()])
        });
        // Half a proposal must not be there to accept.
        drop(folder);
        written.inspect_err(|_| _ = self.open(true).and_then(|it| self.remove_pending(&it)))
    }

    /// Removes what is pending, as a run does in which the golden holds.
    pub fn withdraw(&self) {
        // In a checkout that can't be written there is nothing to tidy.
        _ = self.open(!is_ci()).and_then(|folder| self.remove_pending(&folder));
    }

    /// Makes `new` the golden, and removes what is pending. Killed at any moment, it leaves the
    /// old golden whole or the new one.
    pub fn replace(&self, new: &Files) -> Result<(), FileError> {
        self.replace_in_part(new, usize::MAX).map(drop)
    }

    /// Stops after `steps` operations, as if killed, and says whether those were all.
    #[doc(hidden)]
    pub fn replace_in_part(&self, new: &Files, steps: usize) -> Result<bool, FileError> {
        self.make_folder()?;
        let folder = self.open(true)?;
        let all = self.replacement(&folder, new);
        Journal::carry_out(self.folder(), &all[..steps.min(all.len())])?;
        Ok(steps >= all.len())
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub(crate) fn open(&self, may_write: bool) -> Result<Folder, FileError> {
        Ok(Folder::open(self.folder(), may_write)?.spelling(&self.stem))
    }

    pub(crate) fn make_folder(&self) -> Result<(), FileError> {
        std::fs::create_dir_all(self.folder()).map_err(|it| files::unwritable(&self.path, it))
    }

    pub(crate) fn replacement<'a>(&self, folder: &Folder, new: &'a Files) -> Vec<Step<'a>> {
        let differs =
            |(name, bytes): &(&str, &[u8])| !folder.load(name).is_ok_and(|it| it == *bytes);
        let arrivals: Vec<_> = new.0.iter().map(|it| (&**it.0, &**it.1)).filter(differs).collect();
        let removals = folder.owned(&self.stem).into_iter().filter_map(|name| match name {
            FileName { is_pending: true, .. } => Some(name.pending()),
            _ => Some(name.accepted()).filter(|it| new.get(it).is_none()),
        });
        Journal::steps(self.folder(), &arrivals, removals.collect())
    }

    pub(crate) fn remove_pending(&self, folder: &Folder) -> Result<(), FileError> {
        let mut pending = folder.owned(&self.stem);
        pending.retain(|it| it.is_pending);
        // The others are known to be ours by the record, so that goes last.
        pending.sort_by_key(|it| (it.snapshot == self.stem, it.extension.is_none()));
        pending.iter().try_for_each(|it| Step::Remove(self.folder().join(it.pending())).take())
    }
}
