//! Scenes in world space: what they hold, how a glTF file becomes one, and how one becomes a
//! [`Frame`](twinpass_frame::Frame). No pixels, no wgpu, no clock.

#![forbid(unsafe_code)]

mod import;
mod plan;
mod scene;
mod texture;

pub use import::{Defect, ImportError, Imported, import};
pub use scene::{Camera, Daylight, Object, Scene};
pub use texture::mip_mapped;
