//! What waits for review in a project.
//!
//! The pending files are the truth, since insta, git and the user all change them behind our back.
//! An entry that was filed for the same change adds what only the run knew.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use twinpass_picture::FileError;

use crate::compare::compare;
use crate::folder::Folder;
use crate::golden::Golden;
use crate::project::Project;
use crate::run::{Entry, Failure, Proposal, Run};
use crate::shelf::Shelf;
use crate::snapshot::has_conflict_markers;

const REPAIR: &str = "run its test or scene again, accept the result, and `git add` it";

impl Project {
    /// Each pending change, with its proposal; each other failure and each conflict, with none; and
    /// the goldens that nothing uses. Except on CI, it finishes any interrupted `accept` first.
    pub fn review(&self) -> Result<Run, FileError> {
        let (mut filed, mut entries, unmerged) = (self.entries()?, Vec::new(), self.unmerged());
        for path in self.folders() {
            let folder = Folder::open(&path, !self.is_ci)?;
            let pending = folder.stems(&|_, name| name.is_pending);
            for stem in &pending {
                entries.extend(self.change(
                    &folder,
                    &Golden::in_folder(&path, stem),
                    &mut filed,
                )?);
            }
            let conflicts = conflicts(&folder, &path, &unmerged).into_iter();
            entries.extend(conflicts.filter(|it| !pending.contains(&*it.name)));
        }
        // What a run would have proposed, had it been allowed to, can only come from its report.
        filed.retain(|it| !it.proposal.as_ref().is_some_and(|it| self.is_accepted(it)));
        entries.extend(filed.into_iter().map(|it| Entry { proposal: None, ..it }));
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Run { entries, unused: self.unused(), ..Run::default() })
    }

    /// Takes the entries about `golden` out of `filed`.
    fn change(
        &self,
        folder: &Folder,
        golden: &Golden,
        filed: &mut Vec<Entry>,
    ) -> Result<Option<Entry>, FileError> {
        let stem = golden.stem();
        let Some(new) = folder.proposed(stem)? else { return Ok(None) };
        let Some(proposal) = self.proposal(golden, &new) else { return Ok(None) };
        let is_about_it = |entry: &mut Entry| {
            entry.proposal.as_ref().is_some_and(|it| it.golden == proposal.golden)
        };
        let about_it: Vec<_> = filed.extract_if(.., is_about_it).collect();
        let is_current =
            |it: &Entry| it.proposal.as_ref().is_some_and(|it| it.agrees_with(&proposal));
        let mut entry = match about_it.into_iter().find(is_current) {
            Some(entry) => entry,
            None => compare(stem, stem, &folder.stored(stem)?, &new),
        };
        entry.failure.get_or_insert_with(|| failure("its files differ, and its texels don't"));
        Ok(Some(Entry { proposal: Some(proposal), ..entry }))
    }

    /// Whether the golden already is what `proposal` would make it.
    fn is_accepted(&self, proposal: &Proposal) -> bool {
        let stored = self.golden(proposal).and_then(|golden| golden.read());
        stored.is_ok_and(|it| it.holds_the_same_as(&proposal.to_files()))
    }
}

/// An entry for each golden that a merge left in conflict. Git marks text, and leaves one side of
/// a picture with no mark at all.
fn conflicts(folder: &Folder, path: &Path, unmerged: &BTreeSet<PathBuf>) -> Vec<Entry> {
    let describe = |name: &str| {
        if name.ends_with(".snap") && folder.load(name).is_ok_and(|it| has_conflict_markers(&it)) {
            Some(format!("{name} has conflict markers"))
        } else {
            unmerged.contains(&path.join(name)).then(|| format!("{name} is unmerged in git"))
        }
    };
    let entry = |stem: &str| {
        let names = folder.owned(stem).into_iter().filter(|it| !it.is_pending);
        let files: Vec<_> = names.filter_map(|it| describe(&it.accepted())).collect();
        let failure = Some(failure(&format!("{}: {REPAIR}", files.join("; "))));
        Entry { name: stem.into(), failure, ..Entry::default() }
    };
    folder.stems(&|name, _| describe(name).is_some()).into_iter().map(entry).collect()
}

fn failure(cause: &str) -> Failure {
    Failure { headline: cause.into(), details: cause.into(), ..Failure::default() }
}
