//! The path tracer: what light arrives at a point of the static world.

mod emitters;
mod four;
mod lamps;
mod paint;
mod path;
mod sequence;
mod split;
mod tree;
mod world;

pub use self::lamps::mean_colour;
pub use self::path::{Estimate, Tracer};
pub use self::sequence::Run;
pub use self::tree::Ray;
pub use self::world::{Site, World};
