//! Makes a ship from a painted model, and from a copy that is split into parts.

mod bearing;
mod contact;
mod cut;
mod fittings;
mod survey;

use std::path::{Path, PathBuf};

use glam::Vec3;
use rayon::prelude::*;
use twinpass_scene::ship::{Handling, Part, Ship};
use twinpass_scene::{Bounds, ImportError};

pub use self::bearing::Bearing;
use self::cut::{Section, Source};
pub(super) use self::fittings::{ENGINE_COLOUR, GUN};
use self::survey::Survey;
use super::read::add_detail;
use crate::divide::{Mismatch, divide};

/// A fighter's mass over the room that its hulls take.
const DENSITY_KG_M3: f64 = 150.0;
/// The health of the part that all others hang on. Theirs is less, by their size.
const BODY_HEALTH: f64 = 400.0;

/// Divides `painted` into the parts that the nodes of `split` are, or else into its own nodes, and
/// guesses the rest of what a ship needs from their shapes and names.
///
/// # Errors
/// If a model can't be read or is over a limit, if the two don't match, or if `bearing` is unsound.
pub fn make(
    name: &str,
    painted: &Path,
    split: Option<&Path>,
    bearing: &Bearing,
) -> Result<Made, MakeError> {
    bearing.check().map_err(MakeError::Bearing)?;
    let (model, guide) = rayon::join(|| Source::open(painted), || split.map(Source::open));
    let (mut model, guide) = (model?, guide.transpose()?);
    let mut warnings = std::mem::take(&mut model.warnings);
    let ship_from_model = bearing.ship_from_model(&model, &mut warnings)?;
    let objects = model.placed(ship_from_model);

    let (layout, labels, median_share) = match guide {
        None => (model.layout()?, model.labels(), None),
        Some(guide) => {
            let guide = guide.with_several_pieces();
            let layout = guide.layout()?;
            let division = divide(&cut::soup(&objects), &guide.soup(), &guide.labels());
            let division = division.map_err(|cause| MakeError::Mismatch {
                models: [&model.path, &guide.path].map(PathBuf::clone),
                cause,
            })?;
            (layout, division.parts, Some(division.median_share))
        }
    };
    let sections = cut::sections(&objects, &labels, layout, &mut warnings);
    if sections.len() == 1 {
        let mend = "give a copy of the model that has a node for each part";
        warnings.push(format!("the ship has only one part, so nothing can be shot off it; {mend}"));
    }
    let (ship, length_m) = assemble(name, sections, &mut warnings);
    Ok(Made { ship, length_m, median_share, warnings })
}

/// What [`make`] gives.
#[derive(Clone, Debug)]
pub struct Made {
    /// Its numbers are short, as the ship file has them.
    pub ship: Ship,
    /// From nose to tail.
    pub length_m: f64,
    /// With a split model, the median distance between the two, as a share of the length.
    pub median_share: Option<f64>,
    /// One line for each thing that was left out, or that looks wrong.
    pub warnings: Vec<String>,
}

/// Why no ship can be made.
#[derive(Debug, thiserror::Error)]
pub enum MakeError {
    /// A model can't be read.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// A model is valid, but not as a ship.
    #[error("{}: {problem}", path.display())]
    Unfit {
        /// The model.
        path: PathBuf,
        /// What is wrong, and the mend.
        problem: String,
    },
    /// The two models aren't of one ship.
    #[error("{} and {}: {cause}", models[0].display(), models[1].display())]
    Mismatch {
        /// The painted one, then the split one.
        models: [PathBuf; 2],
        /// How they differ.
        cause: Mismatch,
    },
    /// The length or a direction makes no sense.
    #[error("{0}")]
    Bearing(String),
}

/// The ship that `sections` make, and its length.
fn assemble(name: &str, mut sections: Vec<Section>, warnings: &mut Vec<String>) -> (Ship, f64) {
    let whole = sections.iter().map(Section::bounds).fold(Bounds::EMPTY, Bounds::union);
    let grid = Grid::for_ship(whole);
    let surveyed = |section: &mut Section| {
        add_detail(&mut section.objects);
        Survey::of(section, whole, grid)
    };
    let surveys: Vec<_> = sections.par_iter_mut().map(surveyed).collect();
    let tree = contact::tree(&sections, &surveys, whole);

    let body_m3 = surveys[tree[0].0].volume_m3;
    let part = |&(number, parent): &(usize, Option<usize>)| {
        let (section, Survey { hull, volume_m3, .. }) = (&sections[number], &surveys[number]);
        let share = parent.map_or(1.0, |_| ((volume_m3 / body_m3).sqrt() / 2.0).clamp(0.075, 0.5));
        Part {
            name: section.name.clone(),
            parent,
            objects: section.objects.clone(),
            hull: hull.clone(),
            mass_kg: tidy((volume_m3 * DENSITY_KG_M3).clamp(0.01, 1e8)),
            health: (BODY_HEALTH * share).round() as f32,
        }
    };
    let parts = Vec::from_iter(tree.iter().map(part));
    let surveys = Vec::from_iter(tree.iter().map(|&(number, _)| &surveys[number]));
    let (engines, guns) = fittings::guess(&parts, &surveys, whole, grid);
    if engines.iter().all(|engine| f64::from(engine.position.z) > whole.centre().z) {
        warnings.push("its engines are in its front half; does it need `--forward`?".into());
    }
    let ship = Ship { name: name.into(), parts, engines, guns, handling: Handling::default() };
    (ship, whole.high.z - whole.low.z)
}

/// The steps that positions are written in: millimetres, for a ship of 3 to 30 m.
#[derive(Clone, Copy)]
struct Grid {
    steps_per_m: f32,
}

impl Grid {
    fn for_ship(whole: Bounds) -> Self {
        let digits = 4.0 - libm::log10(2.0 * whole.half_size().max_element()).round();
        Self { steps_per_m: libm::exp10(digits).round() as f32 }
    }

    /// Adding zero turns −0 into 0.
    fn nearest(self, point: Vec3) -> Vec3 {
        (point * self.steps_per_m).round() / self.steps_per_m + 0.0
    }

    /// A step near `point` that is no nearer to `middle` along any axis.
    fn outwards(self, point: Vec3, middle: Vec3) -> Vec3 {
        let steps = point * self.steps_per_m;
        Vec3::select(point.cmplt(middle), steps.floor(), steps.ceil()) / self.steps_per_m + 0.0
    }
}

/// `value` to three figures.
pub(super) fn tidy(value: f64) -> f32 {
    format!("{value:.2e}").parse().expect("a float's text is a float")
}
