//! Accepting and rejecting a proposal, which may have come from a stranger's CI run.

use std::path::Path;

use twinpass_picture::FileError;

use crate::contents::{Contents, Files, refuse_to_replace};
use crate::folder::Folder;
use crate::golden::Golden;
use crate::journal::Journal;
use crate::names::{FileName, PART};
use crate::project::{Project, resolved};
use crate::run::Proposal;
use crate::shelf::Shelf;
use crate::snapshot::{Kind, Snapshot};

/// Where a proposal was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Beside its golden, by [`Project::review`].
    Pending,
    /// In a report.
    Artifact,
}

impl Project {
    /// Makes `proposal` the golden, as [`Golden::replace`] does.
    ///
    /// # Errors
    /// On CI; if [`check`](Self::check) fails; or if it was pending, and a run has changed it since.
    pub fn accept(&self, proposal: &Proposal, origin: Origin) -> Result<(), FileError> {
        self.refuse_on_ci(proposal)?;
        let (golden, new) = (self.check(proposal)?, proposal.to_files());
        golden.make_folder()?;
        let folder = golden.open(true)?;
        if origin == Origin::Pending {
            refuse_if_stale(&folder, &golden, &new)?;
        }
        let new = new.keeping(&folder.stored(golden.stem())?);
        Journal::carry_out(golden.folder(), &golden.replacement(&folder, &new))?;
        self.withdraw_proposals(&proposal.golden);
        Ok(())
    }

    /// Removes the pending files that `proposal` was made from.
    ///
    /// # Errors
    /// On CI, or if a run has changed them since.
    pub fn reject(&self, proposal: &Proposal) -> Result<(), FileError> {
        self.refuse_on_ci(proposal)?;
        let golden = self.golden(proposal)?;
        let folder = golden.open(true)?;
        refuse_if_stale(&folder, &golden, &proposal.to_files())?;
        golden.remove_pending(&folder)?;
        self.withdraw_proposals(&proposal.golden);
        Ok(())
    }

    /// The golden that `proposal` would replace. Nothing is written.
    ///
    /// # Errors
    /// Unless it is one whole golden, inside the project, that would replace nothing but a golden.
    pub fn check(&self, proposal: &Proposal) -> Result<Golden, FileError> {
        let (golden, new) = (self.golden(proposal)?, proposal.to_files());
        let (stem, refuse) = (golden.stem(), |cause| FileError::new(golden.path(), cause));
        new.check_whole(stem).map_err(|it| refuse(format!("cannot accept it, as {it}")))?;
        let main = FileName::text(stem).accepted();
        if stem.contains(PART)
            && new.get(&main).map(|it| Snapshot::new(it).kind()) == Some(Kind::Test)
        {
            return Err(refuse("it is one picture of a capture, and not a golden".into()));
        }
        // A first golden makes `snapshots`, but what that lies in shows whose project it is.
        if !golden.folder().parent().is_none_or(Path::is_dir) {
            return Err(refuse("its folder isn't there: is this the right project?".into()));
        }
        let folder = golden.open(false)?;
        if let Some(text) = folder.text(&main) {
            refuse_to_replace(&golden.path().to_string_lossy(), &text)?;
        }
        if let (Ok(Contents::Scene(old)), Ok(Contents::Scene(new))) =
            (folder.stored(stem)?.contents(stem), new.contents(stem))
            && let Some(key) = old.newer_than(&new)
        {
            return Err(refuse(format!(
                "its {key} is newer than the proposal's: upgrade Twinpass"
            )));
        }
        let owned = folder.owned(stem);
        for name in new.0.keys().filter(|it| golden.folder().join(it).exists()) {
            let is_file = golden.folder().join(name).is_file();
            if !is_file
                || !owned.iter().any(|it| it.accepted() == *name) && !is_orphan(&folder, name)
            {
                return Err(refuse(format!("it would replace {name}, which is not this golden's")));
            }
        }
        Ok(golden)
    }

    /// The place that `proposal` names, if a golden of this project may lie there.
    pub(crate) fn golden(
        &self,
        Proposal { golden: path, .. }: &Proposal,
    ) -> Result<Golden, FileError> {
        let parts: Vec<_> = path.split('/').collect();
        let (name, folders) = parts.split_last().expect("a split yields something");
        // Windows ignores a trailing dot or space, reads `\` and `:`, and knows `.git` as `git~1`.
        let is_odd = |part: &&str| {
            part.is_empty()
                || part.starts_with('.')
                || part.ends_with(['.', ' '])
                || part.eq_ignore_ascii_case("git~1")
        };
        let is_snapshot =
            FileName::parse(name).is_some_and(|it| !it.is_pending && it.extension.is_none());
        let golden =
            Golden::at(parts.iter().fold(self.root().to_owned(), |path, it| path.join(it)));
        let is_inside = !folders.iter().any(is_odd)
            && !path.contains(|it| it == '\\' || it == '\0' || cfg!(windows) && it == ':')
            && resolved(golden.folder()).starts_with(self.root());
        if is_snapshot && is_inside {
            Ok(golden)
        } else {
            Err(FileError::new(Path::new(path), "it is not the path of a golden in this project"))
        }
    }

    fn refuse_on_ci(&self, proposal: &Proposal) -> Result<(), FileError> {
        if !self.is_ci {
            return Ok(());
        }
        let cause = "nothing is written when CI is set: accept the report on your own machine";
        Err(FileError::new(Path::new(&proposal.golden), cause))
    }
}

/// Whether `name` is what is left of a golden whose record was deleted.
fn is_orphan(folder: &Folder, name: &str) -> bool {
    let text =
        FileName::parse(name).and_then(|it| folder.text(&FileName::text(it.snapshot).accepted()));
    text.is_none_or(|text| match text.kind() {
        Kind::Unknown => true,
        // A scene's picture is written with no expression, and insta's macros write one.
        Kind::Foreign => text.field("extension").is_some() && text.field("expression").is_none(),
        Kind::Test | Kind::Scene | Kind::Lock => false,
    })
}

/// What is decided must be what was looked at.
fn refuse_if_stale(folder: &Folder, golden: &Golden, seen: &Files) -> Result<(), FileError> {
    match folder.proposed(golden.stem())? {
        Some(pending) if pending == *seen => Ok(()),
        Some(_) => {
            Err(FileError::new(golden.path(), "a run has proposed another since: look again"))
        }
        None => Err(FileError::new(golden.path(), "it is no longer pending")),
    }
}
