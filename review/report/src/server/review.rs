//! The changes under review, and what has been decided about each.

use serde::{Deserialize, Serialize};
use serde_json::json;
use twinpass_picture::FileError;
use twinpass_store::{Origin, Project, Run};

use super::http::{Response, Status};

/// A run that is being looked at, in the project whose goldens it may change.
pub struct Review {
    project: Project,
    subject: Subject,
    run: Run,
    /// One for each entry of the run.
    decisions: Vec<Option<Decision>>,
    /// Counts the runs that have been shown, so that an old page can't decide on a new one.
    edition: u32,
}

enum Subject {
    Pending,
    Artifact { name: String },
    Branch { base: String },
}

/// What became of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// It is the golden now.
    Accepted,
    /// The golden stays as it was.
    Rejected,
}

/// What the page sends.
#[derive(Deserialize)]
pub(super) struct Ballot {
    edition: u32,
    decision: Decision,
    entries: Vec<usize>,
}

impl Review {
    /// The changes that tests have left in `project`. They are listed anew whenever the page loads.
    pub fn pending(project: Project) -> Result<Self, FileError> {
        let run = project.review()?;
        Ok(Self::new(project, Subject::Pending, run))
    }

    /// A run from elsewhere. Rejecting one of its changes only leaves it out.
    pub fn artifact(project: Project, name: String, run: Run) -> Self {
        Self::new(project, Subject::Artifact { name }, run)
    }

    /// The goldens that have changed since the revision `base`, which can only be looked at.
    pub fn branch(project: Project, base: &str) -> Result<Self, FileError> {
        let run = project.changes_since(base)?;
        Ok(Self::new(project, Subject::Branch { base: base.into() }, run))
    }

    fn new(project: Project, subject: Subject, run: Run) -> Self {
        Self { project, subject, decisions: vec![None; run.entries.len()], run, edition: 0 }
    }

    /// What the page shows.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Why nothing can be accepted or rejected, if that is so.
    pub fn read_only(&self) -> Option<&'static str> {
        match self.subject {
            Subject::Branch { .. } => Some("these changes are already accepted"),
            _ => twinpass_store::is_ci().then_some("CI is set"),
        }
    }

    pub(super) fn page(&mut self) -> Result<Response, Response> {
        let subject = match &self.subject {
            Subject::Pending => {
                let run = self.project.review().map_err(|error| Status::FAILED.saying(error))?;
                if run != self.run {
                    self.decisions = vec![None; run.entries.len()];
                    (self.run, self.edition) = (run, self.edition + 1);
                }
                self.project.root().display().to_string()
            }
            Subject::Artifact { name } => name.clone(),
            Subject::Branch { base } => format!("changes since {base}"),
        };
        let session = json!({
            "edition": self.edition,
            "subject": subject,
            "read_only": self.read_only(),
            "decisions": self.decisions,
        });
        let mut body = Vec::new();
        crate::html::page(&mut body, &self.run, &session)
            .map_err(|error| Status::FAILED.saying(error))?;
        Ok(Response { status: Status::OK, media_type: "text/html", body })
    }

    /// One change that is refused doesn't stop the rest. `tell` is given each that is done.
    pub(super) fn decide(
        &mut self,
        Ballot { edition, decision, entries }: Ballot,
        tell: &mut dyn FnMut(Decision, &str),
    ) -> Result<Response, Response> {
        if let Some(reason) = self.read_only() {
            return Err(Status::FORBIDDEN.saying(format!("Nothing is written: {reason}.")));
        }
        if edition != self.edition {
            let reason = "The changes are no longer those that this page shows. Reload it.";
            return Err(Status::CONFLICT.saying(reason));
        }
        let mut errors = Vec::new();
        for index in entries {
            match self.decide_one(index, decision) {
                Ok(()) => tell(decision, &self.run.entries[index].name),
                Err(error) => errors.push(error),
            }
        }
        let body = json!({ "decisions": self.decisions, "errors": errors }).to_string().into();
        Ok(Response { status: Status::OK, media_type: "application/json", body })
    }

    fn decide_one(&mut self, index: usize, decision: Decision) -> Result<(), String> {
        let entry = self.run.entries.get(index).ok_or(format!("there is no entry {index}"))?;
        let (Some(proposal), None) = (&entry.proposal, self.decisions[index]) else {
            return Err(format!("{}: it has no change left to decide on", entry.name));
        };
        let done = match (decision, &self.subject) {
            (Decision::Accepted, Subject::Pending) => {
                self.project.accept(proposal, Origin::Pending)
            }
            (Decision::Accepted, _) => self.project.accept(proposal, Origin::Artifact),
            (Decision::Rejected, Subject::Pending) => self.project.reject(proposal),
            (Decision::Rejected, _) => Ok(()),
        };
        done.map_err(|error| error.to_string())?;
        self.decisions[index] = Some(decision);
        Ok(())
    }
}
