//! Scene files: the TOML in which users describe their own scenes. `docs/scenes.md` is the manual.
//!
//! Each module holds one kind of table: its keys, its defaults, and what it adds to the scenario.

#![forbid(unsafe_code)]

mod baked_light;
mod cameras;
mod catalogue;
mod checks;
mod crowds;
mod draft;
mod forms;
mod inputs;
mod instances;
mod lighting;
mod limits;
mod materials;
mod models;
mod places;
mod post;
mod shapes;
mod ships;
mod values;

use std::path::Path;

use twinpass_studio::document::{self, Kind};
use twinpass_world::Scenario;

pub use baked_light::Recipe;
pub use checks::Budgets;
pub use twinpass_studio::document::DocumentError as Error;

type Result<T, E = Error> = std::result::Result<T, E>;

const SCENE_FILE: Kind = Kind::new("scene file", 1);

/// A scene file, read.
#[derive(Clone, Debug)]
pub struct Script {
    /// What happens, and how it is filmed. It has at least one camera and one capture.
    pub scenario: Scenario,
    /// The width and height of its pictures, if it says.
    pub size: Option<[u32; 2]>,
    /// Whether there must be a golden beside it.
    pub golden: bool,
    /// The checks to run, if not all.
    pub checks: Option<Vec<String>>,
    /// Those of them that it asks for by name, and which must find something to examine.
    pub required_checks: Vec<String>,
    /// What each view may cost.
    pub budgets: Budgets,
    /// How its light is baked, if it is. The scenario doesn't hold that light yet.
    pub light: Option<Recipe>,
    /// One line for each thing that has no effect, or isn't drawn as its model says.
    pub warnings: Vec<String>,
}

/// Whether `path` is named as a scene file is. So is a ship file, so ask about that first.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

/// Reads the scene file at `path`, and the models and ships that it names. It may choose among
/// `known_checks`.
///
/// # Errors
/// If it or one of those files is missing, cut short, not valid or over a limit.
pub fn read(path: &Path, known_checks: &[&str]) -> Result<Script> {
    let (file, document) = document::read::<draft::File>(path, SCENE_FILE)?;
    file.script(&document, known_checks)
}
