//! What a planet or a moon is like, from what it is made of and where it is.

mod climate;
mod geology;
mod terrain;
mod tides;

use serde::Serialize;

pub(crate) use climate::RUNAWAY_SUNLIGHT;
pub use climate::{Air, Climate};
pub use geology::{Geology, Tectonics, Volcanism};
pub use terrain::Terrain;
use tides::Tides;

use crate::dice::Dice;
use crate::units::{EARTH_KG, GRAVITATION};
use crate::{Matter, Orbit};

/// A planet or a moon.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Planet {
    /// Its kind.
    pub class: Class,
    /// What it is made of.
    pub earths: Matter,
    /// Its mean radius; for a giant, where the pressure is one bar.
    pub radius_m: f64,
    /// The gravity there.
    pub gravity_m_s2: f64,
    /// How long it takes to turn once against the stars.
    pub rotation_days: f64,
    /// Whether tides have made it keep one face to what it goes round.
    pub locked: bool,
    /// How many other embryos went into it.
    pub collisions: u32,
    /// Its air, its temperatures and its seas.
    pub climate: Climate,
    /// Its inner heat, and what that does.
    pub geology: Geology,
    /// What shapes its ground. A planet with none can't be landed on.
    pub terrain: Option<Terrain>,
    /// Its rings.
    pub rings: Option<Rings>,
}

/// A kind of planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Airless, and over half iron.
    Metal,
    /// Airless stone.
    Rocky,
    /// Molten where it is hottest, or all over.
    Lava,
    /// With air, and no seas.
    Desert,
    /// Baked under thick cloud.
    Greenhouse,
    /// With seas and land.
    Temperate,
    /// With hardly any land.
    Ocean,
    /// Frozen all over.
    Icy,
    /// Stone under deep hydrogen.
    GasDwarf,
    /// Water under deep hydrogen.
    IceGiant,
    /// Mostly hydrogen.
    GasGiant,
}

/// A planet's rings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rings {
    /// Their inner edge, from the planet's centre.
    pub inner_m: f64,
    /// Their outer edge.
    pub outer_m: f64,
    /// What they are made of.
    pub earths: Matter,
}

/// What a planet's surroundings do to it.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub age_gyr: f64,
    /// Over the Sun's on the Earth.
    pub sunlight: f64,
    /// The mass that it goes round.
    pub host_earths: f64,
    pub is_moon: bool,
    /// From 0 to 1.
    pub ring_snow: f64,
}

/// A planet's mass and size.
struct Globe<'a> {
    matter: &'a Matter,
    radius_m: f64,
    gravity_m_s2: f64,
}

/// A solid body that is this much water has no rock at its surface.
const ICY_SHARE: f64 = 0.1;

impl Planet {
    /// A planet with no rings, and its orbit once tides have rounded it.
    pub(crate) fn new(
        matter: Matter,
        orbit: Orbit,
        setting: Setting,
        dice: &mut Dice,
    ) -> (Self, Orbit) {
        let radius_m = matter.radius_m();
        let gravity_m_s2 = GRAVITATION * EARTH_KG * matter.earths() / (radius_m * radius_m);
        let globe = Globe { matter: &matter, radius_m, gravity_m_s2 };
        let tides = Tides::new(&globe, orbit, &setting, dice);
        let heat_w_m2 = geology::own_heat_w_m2(&globe, setting.age_gyr) + tides.heat_w_m2;
        let faces_star = tides.locked && !setting.is_moon;
        let climate = Climate::new(&globe, setting.sunlight, heat_w_m2, faces_star, dice);
        let geology = Geology::new(&globe, heat_w_m2, tides.heat_w_m2, &climate);
        let planet = Self {
            class: Class::of(&globe, &climate, &geology),
            radius_m,
            gravity_m_s2,
            rotation_days: tides.rotation_days,
            locked: tides.locked,
            collisions: 0,
            terrain: (matter.gas == 0.0)
                .then(|| Terrain::new(&globe, &climate, &geology, &setting, dice)),
            climate,
            geology,
            earths: matter,
            rings: None,
        };
        (planet, Orbit { eccentricity: tides.eccentricity, ..orbit })
    }
}

impl Globe<'_> {
    fn area_m2(&self) -> f64 {
        4.0 * std::f64::consts::PI * self.radius_m * self.radius_m
    }

    fn is_icy(&self) -> bool {
        self.matter.ice > ICY_SHARE * self.matter.solids()
    }
}

impl Class {
    fn of(globe: &Globe, climate: &Climate, geology: &Geology) -> Self {
        let Matter { iron, gas, .. } = *globe.matter;
        let earths = globe.matter.earths();
        match () {
            () if gas > 0.5 * earths => Self::GasGiant,
            () if gas > 0.0 && globe.is_icy() => Self::IceGiant,
            () if gas > 0.0 => Self::GasDwarf,
            () if climate.hottest_k > 1300.0 || geology.tectonics == Tectonics::HeatPipes => {
                Self::Lava
            }
            () if climate.sea_share > 0.95 => Self::Ocean,
            () if climate.sea_share > 0.05 => Self::Temperate,
            () if climate.ice_share > 0.9 => Self::Icy,
            () if climate.pressure_bar > 5.0 && climate.mean_k > 373.0 => Self::Greenhouse,
            () if climate.air.is_some() => Self::Desert,
            () if iron > 0.5 * earths => Self::Metal,
            () => Self::Rocky,
        }
    }
}

impl Rings {
    /// How thickly their ice falls on the planet, or on a moon so far from its centre.
    pub(crate) fn snow_at(&self, distance_m: f64) -> f64 {
        let nearness = self.outer_m / distance_m.max(self.outer_m);
        self.earths.ice / self.earths.earths() * nearness * nearness
    }
}
