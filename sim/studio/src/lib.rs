//! Offline asset steps: making ships that come apart, baking animated models into the characters of
//! a crowd, baking light, and the files that hold them. No pixels, no wgpu, no clock.

#![forbid(unsafe_code)]

mod bake;
pub mod divide;
pub mod document;
mod file;
pub mod light;
mod limits;
pub mod ship;
mod stage;

pub use bake::{BakeError, Baking, Defect, Options, Subject, Tally, Troupe, bake};
pub use file::{EXTENSION, FileError, Flaw, decode, encode, is_bake, read};
pub use limits::OverLimit;
pub use stage::{open, stage};
