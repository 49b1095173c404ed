//! Goldens on disk, the changes proposed to them, and accepting those.

#![forbid(unsafe_code)]

mod run;

pub use run::{
    Attachment, Bytes, Entry, Explained, Failure, Look, Packed, Proposal, ProposedFile, Run, Shard,
    Verdict,
};
