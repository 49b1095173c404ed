//! A bit-exact test oracle for wgpu renderers.
//!
//! With the `renderer` feature, [`harness`] verifies Twinpass's own renderer against its CPU
//! reference, as the `twinpass` command does.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "renderer"), allow(dead_code, reason = "only the harness is public"))]

mod checks;
mod driver;
mod error;
mod export;
mod files;
#[cfg(feature = "renderer")]
pub mod harness;
mod judge;
mod picture;

pub use error::Error;
