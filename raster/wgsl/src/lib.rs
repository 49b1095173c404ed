//! Pins the arithmetic of WGSL shaders, as a rewrite of naga IR, and [runs](exec) them on the CPU.
//!
//! Drivers reorder, fuse and approximate float arithmetic, each in its own way. [`pin`] leaves
//! them nothing to choose: a pinned shader computes what [`twinpass_maths`] computes, bit for bit.
//!
//! ```
//! let source = "@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return exp2(x); }";
//! let module = naga::front::wgsl::parse_str(source)?;
//! let pinned = twinpass_wgsl::pin(&module, &twinpass_wgsl::PinOptions::default())?;
//! assert!(pinned.entry_points.iter().any(|entry| entry.name == twinpass_wgsl::CULL_ENTRY_POINT));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod exec;
pub mod filtering;
mod lowering;
mod pin;

pub use pin::{
    CULL_CONSTANT, CULL_ENTRY_POINT, Construct, Cull, PinError, PinOptions, pin, pin_with_depth16,
    sampler_words,
};
