//! Ships: making one from a generator's models, and the ship file that holds it.
//!
//! `docs/ships.md` describes the file.

mod chart;
mod glb;
mod hull;
mod levels;
mod make;
mod model;
mod read;
mod schema;
mod write;

use std::path::Path;

use twinpass_scene::ship::Ship;
use twinpass_scene::{Scene, framed};

pub use self::chart::{chart, colour_name};
pub use self::glb::glb;
pub use self::hull::hull;
pub use self::levels::triangles_by_level;
pub use self::make::{Bearing, Made, MakeError, make};
pub use self::read::read;
pub use self::write::{Files, is_as_written, write};
use crate::document::{self, Kind};

/// How the name of a ship file ends, as the studio writes it.
pub const ENDING: &str = ".ship.toml";

const KIND: Kind = Kind::new("ship file", 1);

/// Whether `path` is named as a ship file is, or is TOML with a table that only a ship file has.
pub fn is_ship(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let heads_a_ships_table = |line: &str| {
        let line = line.replace([' ', '\t'], "");
        ["[[parts]]", "[handling]"].iter().any(|header| line.starts_with(header))
    };
    let holds_one = || document::peek(path).is_some_and(|it| it.lines().any(heads_a_ships_table));
    name.ends_with(ENDING) || (name.ends_with(".toml") && holds_one())
}

/// The whole ship, at rest under the sun, with four cameras round it.
pub fn stage(ship: &Ship) -> Scene {
    let objects = ship.parts.iter().flat_map(|part| part.objects.clone()).collect();
    framed(Scene { objects, ..Scene::default() })
}
