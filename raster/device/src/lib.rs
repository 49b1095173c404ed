//! A wgpu adapter that runs on the CPU and gives the same bits on every machine.
//!
//! Put [`instance`] where a test makes its `wgpu::Instance`, and leave the rest as it is. wgpu's
//! own validation stays on top, and no driver is needed.
//!
//! ```
//! let instance = twinpass_device::instance();
//! let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
//! let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
//! assert_eq!(adapter.get_info().name, "Twinpass");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `Queue::submit` does all the work before it returns, on the current rayon pool. [`Options`]
//! turns on checks that no driver makes.

mod bindings;
mod buffer;
mod command;
mod diagnostic;
mod draw;
mod hal;
pub mod history;
mod lease;
mod options;
pub mod pinned;
mod pipeline;
mod queue;
mod reach;
mod recorder;
mod reshade;
mod shader;
pub mod tape;
mod texel;
pub mod trace;

pub use diagnostic::{Call, Diagnostic, Diagnostics, Line, Place, Problem};
pub use options::{Check, Options};
pub use twinpass_maths::lanes::Simd;
use wgpu::wgt;
/// What [`instance_31`] gives.
#[cfg(feature = "wgpu-31")]
pub use wgpu31::Instance as Instance31;

/// An instance whose one adapter is the built-in one, with the default [`Options`].
///
/// The adapter is called `Twinpass`. It gives `Backend::Noop` as its backend, since wgpu has no
/// name for one from outside, and it can't present to a window.
pub fn instance() -> wgpu::Instance {
    Options::new().instance()
}

/// [`instance`] for wgpu 31, which draws the same bits.
#[cfg(feature = "wgpu-31")]
pub fn instance_31() -> wgpu31::Instance {
    Options::new().instance_31()
}
