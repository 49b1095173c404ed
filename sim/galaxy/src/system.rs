//! A star system, as plain data.

use std::f64::consts::TAU;

use glam::DVec3;
use serde::Serialize;

use crate::units::{DAY_S, EARTH_KG, GRAVITATION};
use crate::{BodyId, Planet, Population, Star};

/// Stars, planets and moons that were born together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct System {
    /// That of its primary star.
    pub id: BodyId,
    /// What a catalogue calls it.
    pub name: Option<String>,
    /// From the galaxy's centre.
    pub position_ly: DVec3,
    /// Which stars it was born among.
    pub population: Population,
    /// Its age.
    pub age_gyr: f64,
    /// [Fe/H]: the logarithm of its iron over the Sun's.
    pub metallicity: f64,
    /// Beyond this, its disc held ice.
    pub snow_line_au: f64,
    /// By number: the stars, and then each planet from the inside out, followed by its moons.
    pub bodies: Vec<Body>,
    /// What became of the rest of its cloud.
    pub ledger: Ledger,
}

/// A star, a planet or a moon.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Body {
    /// Its id.
    pub id: BodyId,
    /// All but the primary star have one.
    pub orbit: Option<Orbit>,
    /// What it is.
    #[serde(flatten)]
    pub nature: Nature,
}

/// What a body is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    /// A star, or what is left of one.
    Star(Star),
    /// A planet or a moon.
    Planet(Box<Planet>),
}

/// An ellipse.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Orbit {
    /// What is at its focus. A planet of a close pair of stars names the primary.
    pub round: BodyId,
    /// Half of its length.
    pub semi_major_axis_m: f64,
    /// From 0, a circle, to under 1.
    pub eccentricity: f64,
    /// How long one turn takes.
    pub period_days: f64,
}

/// The mass that a system began with, and that which is in none of its bodies now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Ledger {
    /// Its stars at birth, and the disc that was left over.
    pub cloud_earths: f64,
    /// That disc alone.
    pub disc_earths: f64,
    /// What is still in orbit as rubble, dust and gas.
    pub debris_earths: f64,
    /// What the stars' wind and light drove off, from the disc or from a planet.
    pub blown_earths: f64,
    /// What was flung out by a companion, a planet or a supernova.
    pub ejected_earths: f64,
    /// What the dying stars have shed, with the planets that they swallowed first.
    pub shed_earths: f64,
}

impl Body {
    /// Its mass, with that of its rings.
    pub fn earths(&self) -> f64 {
        match &self.nature {
            Nature::Star(star) => star.mass_suns * crate::units::SUN_EARTHS,
            Nature::Planet(it) => {
                it.earths.earths() + it.rings.as_ref().map_or(0.0, |it| it.earths.earths())
            }
        }
    }
}

impl Orbit {
    /// The orbit of two bodies that have so many Earth masses between them.
    pub(crate) fn new(
        round: BodyId,
        earths: f64,
        semi_major_axis_m: f64,
        eccentricity: f64,
    ) -> Self {
        let cubed = semi_major_axis_m * semi_major_axis_m * semi_major_axis_m;
        let period_days = TAU * (cubed / (GRAVITATION * EARTH_KG * earths)).sqrt() / DAY_S;
        Self { round, semi_major_axis_m, eccentricity, period_days }
    }
}
