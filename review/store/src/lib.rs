//! Goldens on disk, the changes proposed to them, and accepting those.
//!
//! A [`Golden`] is a few insta snapshots that change together. A [`Project`] finds the changes that
//! wait for review, and describes them as a [`Run`], from which every report is made.

#![forbid(unsafe_code)]

mod artifact;
mod compare;
mod contents;
mod decide;
mod embedding;
mod entries;
mod folder;
mod git;
mod golden;
mod journal;
mod lock;
mod names;
mod project;
mod record;
mod review;
mod run;
mod shelf;
mod snapshot;
mod update;
mod usage;
mod versioned;

pub use artifact::{artifact_files, read_artifact};
pub use compare::compare;
pub use contents::{Contents, Files};
pub use decide::Origin;
pub use embedding::{embed, extract, is_report};
pub use golden::Golden;
pub use lock::{Lock, Locked};
pub use names::safe_name;
pub use project::Project;
pub use record::{Output, Pass, Record, SceneRecord};
pub use run::{
    Attachment, Bytes, Entry, Explained, Failure, Look, Packed, Proposal, ProposedFile, Run, Shard,
    Verdict,
};
pub use snapshot::{Header, description};
pub use update::{Update, is_ci};
pub use usage::{SCENE_FILE_SOURCE, unused_scenes};
