//! A sector keeps its layer's share of the systems that its parent gave it, and passes on the rest.

use glam::{DVec2, DVec3};

use crate::dice::{Dice, Purpose, lerp};
use crate::id::{BodyId, SectorId};
use crate::structure::{Columns, Population};
use crate::{Galaxy, Star, masses};

/// A cube of space, and the systems in it whose primary stars are of its layer's masses.
#[derive(Clone, Debug)]
pub struct Sector<'a> {
    galaxy: &'a Galaxy,
    id: SectorId,
    generated: u64,
    beneath: u64,
    /// How many systems of each population the distribution expects in each octant.
    expected: [Columns; 8],
}

/// Where and when a system was born, and of what. It takes a fiftieth of the work of its system.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// That of its primary star.
    pub id: BodyId,
    /// From the galaxy's centre.
    pub position_ly: DVec3,
    /// Which stars it was born among.
    pub population: Population,
    /// Its age.
    pub age_gyr: f64,
    /// [Fe/H]: the logarithm of its iron over the Sun's.
    pub metallicity: f64,
    /// Its primary star.
    pub star: Star,
}

impl<'a> Sector<'a> {
    /// A sector of the top layer, which takes its count from the galaxy's distribution.
    pub(crate) fn root(galaxy: &'a Galaxy, id: SectorId) -> Self {
        let expected = expected(galaxy, id);
        let total =
            galaxy.dice(Purpose::Census, id.key()).round(expected.as_flattened().iter().sum());
        Self::holding(galaxy, id, total, expected)
    }

    fn holding(galaxy: &'a Galaxy, id: SectorId, total: u64, expected: [Columns; 8]) -> Self {
        let share = total as f64 * masses::share_of(id.layer());
        let generated = galaxy.dice(Purpose::Share, id.key()).round(share).min(total);
        Self { galaxy, id, generated, beneath: total - generated, expected }
    }

    /// Its place in the octree.
    pub fn id(&self) -> SectorId {
        self.id
    }

    /// How many systems it has. They are numbered from 0.
    pub fn systems(&self) -> u64 {
        self.generated.max(self.galaxy.real.numbers_used(self.id))
    }

    /// How many it has but for a catalogue.
    pub(crate) fn generated(&self) -> u64 {
        self.generated
    }

    /// How many generated systems it passes on to the layers below.
    pub fn beneath(&self) -> u64 {
        self.beneath
    }

    /// One of its eight children. Bits 0, 1 and 2 of `octant` choose the upper half of x, y and z.
    ///
    /// # Panics
    /// In layer 0, or if `octant` is above 7.
    pub fn child(&self, octant: usize) -> Self {
        assert!(self.id.layer() > 0 && octant < 8, "there is no such child");
        let mut weights = self.expected.map(|it| it.iter().sum::<f64>());
        // A coarser sample may have seen a speck of a chart that these four miss.
        if weights == [0.0; 8] {
            weights = [1.0; 8];
        }
        // Rounding the running sum, and not each part, loses no system.
        let offset = self.galaxy.dice(Purpose::Split, self.id.key()).unit();
        let before = |octant: usize| {
            let share = weights[..octant].iter().sum::<f64>() / weights.iter().sum::<f64>();
            ((self.beneath as f64 * share + offset) as u64).min(self.beneath)
        };
        let (id, total) = (self.id.child(octant), before(octant + 1) - before(octant));
        let expected = if total == 0 { Default::default() } else { expected(self.galaxy, id) };
        Self::holding(self.galaxy, id, total, expected)
    }

    /// The site of one of its systems.
    pub fn site(&self, number: u64) -> Option<Site> {
        let id = self.id.body(number, 0).filter(|_| number < self.systems())?;
        let mut dice = self.galaxy.dice(Purpose::Site, id.0);
        if let Some(known) = self.galaxy.real.at(id) {
            return Some(known.site(id, &mut dice));
        }
        let (position_ly, population) = self.place(&mut dice);
        let age_gyr = dice.within(population.ages_gyr());
        let metallicity = population.metallicity(position_ly) + 0.17 * dice.normal();
        let star = Star::aged(masses::birth_suns(self.id.layer(), dice.unit()), age_gyr);
        Some(Site { id, position_ly, population, age_gyr, metallicity, star })
    }

    /// Where one of its systems is, without the rest of its site.
    pub(crate) fn position_ly(&self, number: u64) -> DVec3 {
        let id = self.id.body(number, 0).expect("no sector is fuller than its ids allow");
        let generated = || self.place(&mut self.galaxy.dice(Purpose::Site, id.0)).0;
        self.galaxy.real.at(id).map_or_else(generated, |known| known.position_ly)
    }

    fn place(&self, dice: &mut Dice) -> (DVec3, Population) {
        let (choice, kinds) = (dice.pick(self.expected.as_flattened()), Population::ALL.len());
        let (octant, population) = (choice / kinds, Population::ALL[choice % kinds]);
        let half_ly = SectorId::side_ly(self.id.layer()) / 2.0;
        let low = self.id.corner_ly() + offset(octant) * half_ly;
        let [x, z] = [low.x, low.z].map(|it| dice.within(it..it + half_ly));
        // No sector spans the plane, so the density within one only rises or only falls.
        let [below, above] = [low.y, low.y + half_ly].map(|y| population.beyond(y));
        let height_ly = population.height_with_ly(lerp(below, above, dice.unit()));
        (DVec3::new(x, height_ly.copysign(low.y + half_ly / 2.0), z), population)
    }
}

/// Samples the columns at the middle of each quarter, and integrates them exactly in height.
fn expected(galaxy: &Galaxy, id: SectorId) -> [Columns; 8] {
    let (corner, half_ly) = (id.corner_ly(), SectorId::side_ly(id.layer()) / 2.0);
    let columns = [0.5, 1.5].map(|z| {
        [0.5, 1.5]
            .map(|x| galaxy.columns(DVec2::new(corner.x + x * half_ly, corner.z + z * half_ly)))
    });
    let beyond =
        [0.0, 1.0, 2.0].map(|y| Population::ALL.map(|it| it.beyond(corner.y + y * half_ly)));
    std::array::from_fn(|octant| {
        let [x, y, z] = [0, 1, 2].map(|axis| octant >> axis & 1);
        let share = |kind: usize| (beyond[y][kind] - beyond[y + 1][kind]).abs();
        std::array::from_fn(|kind| columns[z][x][kind] * share(kind) * half_ly * half_ly)
    })
}

fn offset(octant: usize) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| (octant >> axis & 1) as f64))
}
