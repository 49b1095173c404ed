//! A bit-exact test oracle for wgpu renderers.
//!
//! [`instance`] runs any wgpu code on the CPU, with no driver and with the same bits on every
//! machine. Put it where a test makes its `wgpu::Instance`:
//!
//! ```
//! let adapter = pollster::block_on(twinpass::instance().request_adapter(&Default::default()))?;
//! let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `testing`, which is on by default, adds the rest of a renderer's tests:
//!
//! | To | Start from |
//! |---|---|
//! | Open an adapter, and read back a texture or a buffer | `Gpu`, `Texels` |
//! | Hold texels or a whole frame to a golden | `assert_golden!` |
//! | Find holes, NaNs and crawling shadows, with no golden | `check` |
//! | Record every pass of a frame, explain a pixel, or replay it on a driver | `Capture` |
//!
//! | Other feature | Adds |
//! |---|---|
//! | `wgpu-31` | `instance_31`, for wgpu 31 |
//! | `renderer` | `harness`, which verifies Twinpass's own renderer as the `twinpass` command does |

#![forbid(unsafe_code)]

pub use twinpass_device::instance;
#[cfg(feature = "wgpu-31")]
pub use twinpass_device::instance_31;

/// Options for the built-in adapter, and the diagnostics that it can give.
pub mod builtin {
    pub use twinpass_device::{
        Call, Check, Diagnostic, Diagnostics, Line, Options, Place, Problem, Simd,
    };
}

#[cfg(feature = "testing")]
mod capture;
#[cfg(feature = "testing")]
pub mod check;
#[cfg(feature = "testing")]
mod driver;
#[cfg(feature = "testing")]
mod error;
#[cfg(feature = "testing")]
pub mod explain;
#[cfg(feature = "testing")]
mod filing;
#[cfg(feature = "testing")]
mod golden;
#[cfg(feature = "testing")]
mod gpu;
#[cfg(feature = "renderer")]
pub mod harness;
#[cfg(feature = "renderer")]
mod judge;
#[cfg(feature = "testing")]
mod replay;
#[cfg(feature = "testing")]
mod texels;
#[cfg(feature = "testing")]
pub mod twin;

#[cfg(feature = "testing")]
pub use capture::{Capture, Pass, Pinned, Recorder, pin};
#[cfg(feature = "testing")]
pub use replay::{Bound, Counts, Judged, Replay, Replayed};
#[cfg(feature = "testing")]
pub use {driver::Part, error::Error, gpu::Gpu, texels::Texels};

/// What [`assert_golden!`] expands to. It is no part of the API.
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod __private {
    pub use insta;

    pub use crate::golden::{AsSubject, Site, Snapshot, assert_golden};
}
