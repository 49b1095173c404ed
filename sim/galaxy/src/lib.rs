//! A galaxy that is generated from the top down, and only where it is looked at.
//!
//! Each level is a pure function of its parent: the galaxy gives its largest sectors, a sector its
//! eight children and its [sites](Site), and a site its [system](System). So a [`BodyId`] is enough
//! to make a body again, with the same bits on any machine and in any order of visit.

#![forbid(unsafe_code)]

mod catalogue;
mod chart;
pub mod dice;
mod dwarfs;
mod formation;
mod galaxy;
mod id;
mod masses;
mod matter;
mod planet;
mod sector;
mod star;
mod structure;
mod system;
pub mod terrain;
pub mod units;

pub use catalogue::{Catalogue, CatalogueError};
pub use chart::Chart;
pub use galaxy::{Absent, Galaxy};
pub use id::{BodyId, LAYERS, NotAnId, SectorId};
pub use matter::Matter;
pub use planet::{Air, Class, Climate, Geology, Planet, Rings, Tectonics, Terrain, Volcanism};
pub use sector::{Sector, Site};
pub use star::{Stage, Star};
pub use structure::{Population, SUN_LY};
pub use system::{Body, Ledger, Nature, Orbit, System};

/// The version of the rules that turn an id into a body.
pub const GENERATOR: u32 = 1;
