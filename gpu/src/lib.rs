//! A deferred renderer on wgpu: the thing that Twinpass verifies.
//!
//! It draws a [`Frame`](twinpass_frame::Frame) with an application's own device, into that
//! application's own view, and knows nothing of the reference or of being tested.
//!
//! ```no_run
//! # fn draw(device: &wgpu::Device, queue: &wgpu::Queue, frame: &twinpass_frame::Frame,
//! #     view: &wgpu::TextureView) -> Result<(), twinpass_gpu::Error> {
//! use twinpass_gpu::{Options, Renderer};
//!
//! let options = Options { target_format: wgpu::TextureFormat::Bgra8Unorm, ..Options::default() };
//! let mut renderer = Renderer::new(device, queue, options)?;
//! renderer.render(frame, view)
//! # }
//! ```

#![forbid(unsafe_code)]

mod assets;
mod attachments;
mod baked;
mod cache;
mod carry;
mod chains;
mod context;
mod dispatches;
mod draws;
mod error;
mod hook;
mod interface;
mod kernels;
mod patches;
mod pipelines;
mod renderer;
mod shaders;
mod textures;
mod threads;

pub use attachments::{Memory, attachment_bytes};
pub use error::Error;
pub use hook::{Hook, SamplerBinding, Shipped};
pub use renderer::{Compiled, Options, Renderer};
pub use shaders::Shaders;
use twinpass_frame::Format;
pub use twinpass_memory::{Lifetime, Lifetimes};

/// wgpu's name for a format.
pub fn texture_format(format: Format) -> wgpu::TextureFormat {
    macro_rules! same_name {
        ($($name:ident)*) => {
            match format { $(Format::$name => wgpu::TextureFormat::$name,)* }
        };
    }
    same_name!(
        R8Unorm R8Snorm R8Uint R8Sint Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint Rgba8Unorm
        Rgba8UnormSrgb Rgba8Snorm Rgba8Uint Rgba8Sint Bgra8Unorm Bgra8UnormSrgb R16Unorm
        R16Snorm R16Uint R16Sint R16Float Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float R32Uint R32Sint R32Float
        Rg32Uint Rg32Sint Rg32Float Rgba32Uint Rgba32Sint Rgba32Float Rgb10a2Unorm Rgb10a2Uint
        Rg11b10Ufloat Rgb9e5Ufloat Stencil8 Depth16Unorm Depth32Float
    )
}
