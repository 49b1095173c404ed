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
mod error;
mod hook;
mod interface;
mod pipelines;
mod renderer;
mod shaders;

pub use error::Error;
pub use hook::{Hook, SamplerBinding, Shipped};
pub use renderer::{Options, Renderer};
pub use shaders::Shaders;
use twinpass_frame::Format;

/// wgpu's name for a format.
pub fn texture_format(format: Format) -> wgpu::TextureFormat {
    macro_rules! same_name {
        ($($name:ident)*) => {
            match format { $(Format::$name => wgpu::TextureFormat::$name,)* }
        };
    }
    same_name!(R8Unorm Rg8Unorm Rgba8Unorm Rgba8UnormSrgb R16Float Rg16Float Rgba16Float
        Rg11b10Ufloat R32Uint R32Float Rg32Float Rgba32Float Depth32Float)
}
