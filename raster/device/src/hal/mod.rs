//! The only code that names wgpu-hal.
//!
//! `glue/` implements its traits, and is compiled once for each version of wgpu. The version's own
//! file names the crates, and supplies the little that differs.

#![allow(unsafe_code, reason = "wgpu-hal's traits are made of unsafe functions")]

pub(crate) mod v30;
#[cfg(feature = "wgpu-31")]
pub(crate) mod v31;
