//! A planet's ground: a cube whose faces are quadtrees of patches, made round and then raised by a
//! noise graph.
//!
//! [`vertex`] is the Rust twin of the terrain pass. It is written once over a
//! [`Precise`](twinpass_maths::precise::Precise) number, and runs in double-floats for drawing and
//! for physics, and in `f64` for the answer that both are held to.

mod cube;
mod graph;
mod landscape;
mod vertex;

pub use cube::{Edge, PatchId};
pub use graph::scramble;
pub use landscape::{Landscape, Sample, sample};
pub use vertex::{Vertex, point, vertex};
