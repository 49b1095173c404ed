//! Real stars, from a table with the columns of Hipparcos, Gliese or HYG.

mod cells;
mod columns;
mod placed;
mod sky;
mod spectra;
mod table;

use std::collections::BTreeMap;

use glam::DVec3;
pub(crate) use placed::Placed;

use crate::dice::Dice;
use crate::star::{GIANT_SHARE, lifetime_gyr};
use crate::{BodyId, Population, Site, Stage, Star};

/// The most stars that one system may have.
const MOST_COMPONENTS: usize = 16;

/// Real star systems.
#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue {
    /// In an order that doesn't depend on the rows'.
    systems: Vec<Known>,
    warnings: Vec<String>,
}

/// Why a catalogue can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", line.map(|it| format!("line {it}: ")).unwrap_or_default())]
pub struct CatalogueError {
    line: Option<u64>,
    problem: String,
}

/// One real system.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Known {
    pub position_ly: DVec3,
    /// The brightest first, each with its names, of which there is at least one.
    stars: Vec<Star>,
    names: Vec<Vec<String>>,
}

/// One row.
struct Entry {
    position_ly: DVec3,
    star: Star,
    names: Vec<String>,
    /// What the stars of one system have in common.
    family: Option<String>,
}

impl Catalogue {
    /// The most rows that one may have.
    pub const MOST_ROWS: usize = 1_000_000;

    /// Reads CSV, or the same with semicolons, tabs or bars.
    ///
    /// # Errors
    /// If a column that is needed is missing, a row is malformed, or no row can be used.
    pub fn parse(text: &str) -> Result<Self, CatalogueError> {
        let (mut entries, warnings) = table::read(text)?;
        entries.sort_by(|a, b| {
            b.star
                .luminosity_suns
                .total_cmp(&a.star.luminosity_suns)
                .then_with(|| a.names.cmp(&b.names))
        });
        let (mut systems, mut families) = (Vec::<Known>::new(), BTreeMap::new());
        for Entry { position_ly, star, names, family } in entries {
            let at =
                family.map_or(systems.len(), |it| *families.entry(it).or_insert(systems.len()));
            if at == systems.len() {
                systems.push(Known { position_ly, stars: Vec::new(), names: Vec::new() });
            }
            let system = &mut systems[at];
            system.stars.push(star);
            system.names.push(names);
            if system.stars.len() > MOST_COMPONENTS {
                let problem = format!(
                    "`{}` has over {MOST_COMPONENTS} stars, which is the limit",
                    system.name()
                );
                return Err(CatalogueError::new(None, problem));
            }
        }
        Ok(Self { systems, warnings })
    }

    /// How many systems it has.
    pub fn systems(&self) -> usize {
        self.systems.len()
    }

    /// Which rows were left out, and why.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl CatalogueError {
    fn new(line: Option<u64>, problem: impl Into<String>) -> Self {
        Self { line, problem: problem.into() }
    }
}

impl Known {
    pub fn name(&self) -> &str {
        &self.names[0][0]
    }

    pub fn companions(&self) -> &[Star] {
        &self.stars[1..]
    }

    /// A catalogue has no ages, so it gets one that suits its primary's stage.
    pub fn site(&self, id: BodyId, dice: &mut Dice) -> Site {
        let (star, position_ly) = (self.stars[0], self.position_ly);
        let lifetime_gyr = lifetime_gyr(star.birth_suns);
        let age_gyr = match star.stage {
            Stage::Giant => lifetime_gyr * (1.0 + dice.within(0.0..GIANT_SHARE)),
            Stage::WhiteDwarf => lifetime_gyr * (1.0 + GIANT_SHARE) + dice.within(0.1..5.0),
            _ => lifetime_gyr.min(10.0) * dice.within(0.1..0.9),
        };
        let fits = |it: &Population| it.ages_gyr().end > age_gyr;
        let population = Population::ALL.into_iter().find(fits).unwrap_or(Population::ThickDisc);
        let metallicity = population.metallicity(position_ly) + 0.17 * dice.normal();
        Site { id, position_ly, population, age_gyr, metallicity, star }
    }
}

/// A name or a heading without its case, spaces and punctuation.
fn bare(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
