//! Pictures of any texture format: their files, their differences and their checks.
//!
//! It knows no graphics API, so the tools that review a run need no adapter.

#![forbid(unsafe_code)]

pub mod checks;
pub mod diff;
pub mod dump;
pub mod export;
pub mod files;
pub mod holes;
pub mod lossless;
mod picture;
mod reading;

pub use files::FileError;
pub use picture::{Picture, Texel};
pub use twinpass_maths::format::Format;
