//! A [`Frame`] says what to draw, as plain data that every leg consumes unchanged.
//!
//! Whatever a Rust twin and its WGSL must agree on is defined here, once: the [`uniforms`], the
//! [`constants`] and the list of [`passes`].

#![forbid(unsafe_code)]

mod assets;
mod baked;
pub mod constants;
mod deform;
mod effects;
mod frame;
mod margins;
pub mod passes;
mod pattern;
mod shading;
mod table;
mod terrain;
pub mod uniforms;

pub use assets::{Attributes, Map, Material, Mesh, Slides, Slot, Texture};
pub use baked::{BakedMaps, Halves, Lightmap, Probes, SunMap};
pub use deform::{Bake, Bone, Deform, Rigging, Skin};
pub use effects::Effects;
pub use frame::{Area, Draw, Frame, Lamp, Pane, Sight};
pub use pattern::{Burns, Motif, Pattern};
pub use shading::Shading;
pub use table::Table;
pub use terrain::{Soil, Terrain};
pub use twinpass_maths::format::Format;
pub use twinpass_maths::sampling::{Filter, Sampler, Wrap};
