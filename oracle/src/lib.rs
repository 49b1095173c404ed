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
//! | Feature | Adds |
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
mod driver;
#[cfg(feature = "testing")]
mod error;
#[cfg(feature = "renderer")]
pub mod harness;
#[cfg(feature = "renderer")]
mod judge;

#[cfg(feature = "testing")]
pub use error::Error;
