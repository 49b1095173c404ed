//! The way in: from an id or a place to what is there.

use glam::{DVec2, DVec3};

use crate::catalogue::Placed;
use crate::dice::{Dice, Purpose};
use crate::id::{BodyId, LAYERS, SectorId};
use crate::{Body, Catalogue, CatalogueError, Chart, Sector, Site, System, formation, structure};

/// A galaxy. It holds nothing that it generates, so it can be shared between threads.
#[derive(Clone, Debug, Default)]
pub struct Galaxy {
    seed: u64,
    chart: Option<Chart>,
    pub(crate) real: Placed,
}

/// Why an id names nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Absent {
    /// Its sector has too few systems.
    #[error("there is no body {id}: it would be in system {} of a sector that has {systems}", id.system())]
    System {
        /// The id.
        id: BodyId,
        /// How many there are.
        systems: u64,
    },
    /// Its system has too few bodies.
    #[error("there is no body {id}: the last of its system is {last}")]
    Body {
        /// The id.
        id: BodyId,
        /// The highest that there is.
        last: BodyId,
    },
}

impl Galaxy {
    /// The built-in spiral, or the galaxy that a chart shows.
    pub fn new(seed: u64, chart: Option<Chart>) -> Self {
        Self { seed, chart, real: Placed::default() }
    }

    /// The same, with real stars in place of some generated ones. No other system changes.
    ///
    /// # Errors
    /// If more of them crowd into a sector than its ids have room for.
    pub fn with_catalogue(mut self, catalogue: Catalogue) -> Result<Self, CatalogueError> {
        self.real = Placed::default();
        self.real = Placed::new(&self, catalogue)?;
        Ok(self)
    }

    /// How many systems of each [population](crate::Population::ALL) lie over a square light year
    /// at `[x, z]`.
    pub fn columns(&self, at_ly: DVec2) -> [f64; 4] {
        self.chart
            .as_ref()
            .map_or_else(|| structure::columns(self.seed, at_ly), |it| it.columns(at_ly))
    }

    /// One sector, made by way of its ancestors.
    pub fn sector(&self, id: SectorId) -> Sector<'_> {
        let root = Sector::root(self, id.ancestor(LAYERS - 1));
        (id.layer()..LAYERS - 1).rev().fold(root, |it, layer| it.child(id.ancestor(layer).octant()))
    }

    /// The system that holds a body.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn system(&self, id: BodyId) -> Result<System, Absent> {
        let sector = self.sector(id.sector());
        let site = sector.site(id.system());
        let system = self.form(&site.ok_or(Absent::System { id, systems: sector.systems() })?);
        match system.bodies.len() {
            count if id.body() < count => Ok(system),
            count => Err(Absent::Body { id, last: id.sibling(count - 1) }),
        }
    }

    /// One body.
    ///
    /// # Errors
    /// If there is none.
    pub fn body(&self, id: BodyId) -> Result<Body, Absent> {
        Ok(self.system(id)?.bodies.swap_remove(id.body()))
    }

    /// The system that grew at one of this galaxy's sites.
    pub fn form(&self, site: &Site) -> System {
        formation::form(self.seed, site, self.real.at(site.id))
    }

    /// The real star of this name or number, in any letter case and with any spacing.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.real.find(name)
    }

    /// The name of a real system.
    pub fn name(&self, id: BodyId) -> Option<&str> {
        self.real.at(id.sibling(0)).map(|known| known.name())
    }

    /// The sites within a sphere, the nearest first; or none, if there are more than `most`.
    pub fn within(&self, centre_ly: DVec3, radius_ly: f64, most: usize) -> Option<Vec<Site>> {
        let mut sites = Vec::new();
        self.visit([centre_ly - radius_ly, centre_ly + radius_ly], &mut |sector| {
            let inside = |&it: &u64| sector.position_ly(it).distance(centre_ly) <= radius_ly;
            let room = most.saturating_add(1) - sites.len();
            sites.extend(
                (0..sector.systems()).filter(inside).take(room).filter_map(|it| sector.site(it)),
            );
            sites.len() <= most
        });
        let distance = |site: &Site| site.position_ly.distance_squared(centre_ly);
        sites.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        (sites.len() <= most).then_some(sites)
    }

    /// Shows `visitor` each sector that touches a box and isn't empty, parents first. It answers
    /// whether it wants that sector's children.
    pub fn visit(&self, bounds_ly: [DVec3; 2], visitor: &mut dyn FnMut(&Sector) -> bool) {
        let side_ly = SectorId::side_ly(LAYERS - 1);
        let [first, last] = bounds_ly
            .map(|it| ((it.min(SectorId::REACH_LY) + SectorId::REACH_LY) / side_ly).as_uvec3());
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                for id in (first.x..=last.x).filter_map(|x| SectorId::new(LAYERS - 1, [x, y, z])) {
                    self.descend(&Sector::root(self, id), bounds_ly, visitor);
                }
            }
        }
    }

    fn descend(
        &self,
        sector: &Sector,
        [low, high]: [DVec3; 2],
        visitor: &mut dyn FnMut(&Sector) -> bool,
    ) {
        let id = sector.id();
        let is_empty = sector.systems() + sector.beneath() == 0 && !self.real.is_under(id);
        if is_empty || !visitor(sector) || id.layer() == 0 {
            return;
        }
        for octant in 0..8 {
            let corner = id.child(octant).corner_ly();
            if corner.cmple(high).all()
                && (corner + SectorId::side_ly(id.layer() - 1)).cmpgt(low).all()
            {
                self.descend(&sector.child(octant), [low, high], visitor);
            }
        }
    }

    pub(crate) fn dice(&self, purpose: Purpose, subject: u64) -> Dice {
        Dice::new(self.seed, purpose, subject)
    }
}
