//! Offline asset steps: baking animated models into the characters of a crowd, and the file that
//! holds them. No pixels, no wgpu, no clock.

#![forbid(unsafe_code)]

mod bake;
mod file;
mod limits;
mod stage;

pub use bake::{BakeError, Baking, Defect, Options, Subject, Tally, Troupe, bake};
pub use file::{EXTENSION, FileError, Flaw, decode, encode, is_bake, read};
pub use limits::OverLimit;
pub use stage::{open, stage};
