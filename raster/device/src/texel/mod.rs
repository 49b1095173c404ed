//! Textures: their formats, memory, views, copies and samplers, and the unit that shaders call.
//!
//! No lock outlives a call, so nothing here can deadlock or needs a lifetime. A reader holds a
//! snapshot, and a write copies a texture's memory only if some snapshot of it is still held.

mod blocks;
mod copy;
mod format;
mod part;
mod plane;
mod sampler;
#[cfg(test)]
mod tests;
mod texture;
mod unit;
mod view;

pub use copy::Corner;
pub use format::{Aspect, FEATURES, capabilities, texel_format};
pub use part::Part;
pub use plane::{Snapshot, Target};
pub use sampler::{Sampler, compare};
pub use texture::{Texture, TextureDescriptor};
pub use unit::Bound;
pub use view::View;
