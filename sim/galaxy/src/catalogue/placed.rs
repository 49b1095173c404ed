//! Each real system takes the number of a generated one near it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Catalogue, CatalogueError, Known};
use crate::{BodyId, Galaxy, LAYERS, SectorId, masses};

/// How many of a sector's generated systems are searched for the nearest.
const CANDIDATES: usize = 256;

/// Real systems by id.
#[derive(Clone, Debug, Default)]
pub struct Placed {
    systems: BTreeMap<BodyId, Known>,
    /// The sectors that have any, in them or beneath them.
    sectors: BTreeSet<SectorId>,
}

impl Placed {
    /// `galaxy` must have no real stars yet.
    pub fn new(galaxy: &Galaxy, catalogue: Catalogue) -> Result<Self, CatalogueError> {
        let mut by_sector = BTreeMap::<_, Vec<_>>::new();
        for known in catalogue.systems {
            let id =
                SectorId::holding(masses::layer_of(known.stars[0].birth_suns), known.position_ly);
            by_sector
                .entry(id.expect("rows beyond the grid are left out"))
                .or_default()
                .push(known);
        }
        let mut placed = Self::default();
        for (id, systems) in by_sector {
            placed.sectors.extend((id.layer()..LAYERS).map(|layer| id.ancestor(layer)));
            let sector = galaxy.sector(id);
            let mut generated =
                (0..sector.generated()).map(|number| (number, sector.position_ly(number)));
            let (mut candidates, mut unused) = (Vec::new(), sector.generated()..);
            for known in systems {
                candidates.extend(generated.by_ref().take(CANDIDATES - candidates.len()));
                let distance = |&at: &usize| known.position_ly.distance_squared(candidates[at].1);
                let nearest =
                    (0..candidates.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                let number =
                    nearest.map(|at| candidates.swap_remove(at).0).or_else(|| unused.next());
                let Some(body) = number.and_then(|it| id.body(it, 0)) else {
                    let (most, side_ly) = (id.capacity(), SectorId::side_ly(id.layer()));
                    let problem = format!(
                        "over {most} stars like `{}` lie within {side_ly} light years of it",
                        known.name()
                    );
                    return Err(CatalogueError::new(None, problem));
                };
                placed.systems.insert(body, known);
            }
        }
        Ok(placed)
    }

    pub fn at(&self, id: BodyId) -> Option<&Known> {
        self.systems.get(&id)
    }

    /// One more than the highest number that a real system has in this sector.
    pub fn numbers_used(&self, id: SectorId) -> u64 {
        let last = id.body(id.capacity() - 1, 0).expect("that is its last");
        let highest = self.systems.range(BodyId(id.key())..=last).next_back();
        highest.map_or(0, |(id, _)| id.system() + 1)
    }

    pub fn is_under(&self, id: SectorId) -> bool {
        self.sectors.contains(&id)
    }

    pub fn find(&self, name: &str) -> Option<BodyId> {
        let wanted = key(name);
        self.systems.iter().find_map(|(id, known)| {
            let body =
                known.names.iter().position(|names| names.iter().any(|it| key(it) == wanted));
            body.map(|body| id.sibling(body))
        })
    }
}

/// `Gl 551`, `GJ551` and `gliese 551` are one star, but `Gl 55.1` is another.
fn key(name: &str) -> String {
    let name = String::from_iter(name.split_whitespace()).to_lowercase();
    let number = ["gliese", "gl"].iter().find_map(|prefix| name.strip_prefix(prefix));
    number
        .filter(|it| it.starts_with(|it: char| it.is_ascii_digit()))
        .map_or(name.clone(), |it| format!("gj{it}"))
}
