//! Scenes in world space: what they hold, how a glTF file becomes one, and how one becomes a
//! [`Frame`](twinpass_frame::Frame). No pixels, no wgpu, no clock.

#![forbid(unsafe_code)]

pub mod animation;
pub mod baked;
mod bounds;
pub mod convex;
pub mod crowd;
mod detail;
pub mod ground;
mod import;
pub mod light;
mod merge;
mod names;
mod plan;
pub mod post;
mod scene;
mod shadows;
pub mod ship;
mod texture;

pub use bounds::Bounds;
pub use detail::{Detail, Level, Simplified, excerpt, simplify};
pub use import::{
    Defect, ImportError, Imported, Piece, Pieces, beside, framed, import, import_picture,
    import_pieces, import_text, import_without_detail,
};
pub use merge::append;
pub use names::Names;
pub use plan::{Instant, Moment, Optimisations, Past, Planner, Shape, Shot, Source};
pub use scene::{Camera, Daylight, Object, Scene, Wind};
pub use shadows::{Cascade, Fit, Shadows};
pub use texture::mip_mapped;
