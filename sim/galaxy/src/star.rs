//! A star's life, from its mass at birth and its age.

use serde::Serialize;

use crate::dice::lerp;
use crate::dwarfs::Dwarf;
use crate::units::{SUN_K, SUN_M};

/// A star as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Star {
    /// How far through its life it is.
    pub stage: Stage,
    /// Its mass at birth.
    pub birth_suns: f64,
    /// Its mass now.
    pub mass_suns: f64,
    /// Its radius; for a black hole, that of its horizon.
    pub radius_suns: f64,
    /// Its light at all wavelengths.
    pub luminosity_suns: f64,
    /// Its effective temperature.
    pub temperature_k: f64,
}

/// A part of a star's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// It is still contracting.
    Newborn,
    /// It burns hydrogen in its core.
    MainSequence,
    /// It has swollen.
    Giant,
    /// What is left of a star under 8 suns.
    WhiteDwarf,
    /// What a supernova leaves of one under 22.
    NeutronStar,
    /// What it leaves of any heavier.
    BlackHole,
}

const SUPERNOVA_SUNS: f64 = 8.0;
const COLLAPSE_SUNS: f64 = 22.0;
/// The time as a giant, over that on the main sequence.
pub(crate) const GIANT_SHARE: f64 = 0.12;
/// The temperature at a giant's largest.
const LAST_K: f64 = 3400.0;

impl Star {
    /// A star that was born with this mass.
    pub fn aged(birth_suns: f64, age_gyr: f64) -> Self {
        let lifetime_gyr = lifetime_gyr(birth_suns);
        let spent = age_gyr / lifetime_gyr;
        if spent >= 1.0 + GIANT_SHARE {
            return Self::remnant(birth_suns, age_gyr - (1.0 + GIANT_SHARE) * lifetime_gyr);
        }
        let dwarf = Dwarf::of_mass(birth_suns);
        // The Sun has brightened by two fifths. The lightest stars hardly change.
        let brightening = 1.0 + 0.6 * (spent.min(1.0) - 0.46) * birth_suns.min(1.0);
        let luminosity = libm::exp10(dwarf.log_luminosity) * brightening;
        let temperature_k = libm::exp10(dwarf.log_temperature);
        let contraction_gyr = (0.004 * lifetime_gyr).min(0.5);
        if spent >= 1.0 {
            let progress = (spent - 1.0) / GIANT_SHARE;
            let towards = |from: f64, to: f64, share| from * libm::pow(to / from, share);
            let luminosity = towards(luminosity, last_luminosity(birth_suns), progress * progress);
            let temperature_k = towards(temperature_k, LAST_K, libm::cbrt(progress));
            Self::shining(Stage::Giant, birth_suns, luminosity, temperature_k)
        } else if age_gyr < contraction_gyr {
            // It falls towards the main sequence at nearly one temperature.
            let excess = libm::pow(contraction_gyr / age_gyr.max(1e-3), 2.0 / 3.0).max(1.0);
            Self::shining(Stage::Newborn, birth_suns, luminosity * excess, temperature_k)
        } else {
            Self::shining(Stage::MainSequence, birth_suns, luminosity, temperature_k)
        }
    }

    /// A star whose radius follows from its light and its temperature.
    pub(crate) fn shining(
        stage: Stage,
        birth_suns: f64,
        luminosity_suns: f64,
        temperature_k: f64,
    ) -> Self {
        let mass_suns =
            if stage == Stage::WhiteDwarf { 0.109 * birth_suns + 0.394 } else { birth_suns };
        let radius_suns = radius_suns(luminosity_suns, temperature_k);
        Self { stage, birth_suns, mass_suns, radius_suns, luminosity_suns, temperature_k }
    }

    fn remnant(birth_suns: f64, dead_gyr: f64) -> Self {
        let compact = |stage, mass_suns, radius_m: f64, temperature_k: f64| {
            let radius_suns = radius_m / SUN_M;
            let root = radius_suns * (temperature_k / SUN_K) * (temperature_k / SUN_K);
            Self {
                stage,
                birth_suns,
                mass_suns,
                radius_suns,
                luminosity_suns: root * root,
                temperature_k,
            }
        };
        if birth_suns >= COLLAPSE_SUNS {
            compact(Stage::BlackHole, 0.3 * birth_suns, 2953.0 * 0.3 * birth_suns, 0.0)
        } else if birth_suns >= SUPERNOVA_SUNS {
            compact(Stage::NeutronStar, 1.4, 12_000.0, 1e6 / (1.0 + 1e4 * dead_gyr).sqrt())
        } else {
            // Mestel's law of cooling. The heavier such a star is, the smaller.
            let luminosity = 1e-3 * libm::pow(dead_gyr + 1e-3, -1.4);
            let as_the_sun = Self::shining(Stage::WhiteDwarf, birth_suns, luminosity, SUN_K);
            let radius_suns = 0.0127 * libm::cbrt(0.6 / as_the_sun.mass_suns);
            let temperature_k = SUN_K * (as_the_sun.radius_suns / radius_suns).sqrt();
            Self { radius_suns, temperature_k, ..as_the_sun }
        }
    }

    /// Such as `G2V`, `K3III` or `D5`. What a supernova leaves has none.
    pub fn spectral_type(&self) -> Option<String> {
        let class = |size| Dwarf::of_temperature(self.temperature_k).spectral_type() + size;
        match self.stage {
            Stage::Newborn | Stage::MainSequence => Some(class("V")),
            Stage::Giant if self.birth_suns < SUPERNOVA_SUNS => Some(class("III")),
            Stage::Giant => Some(class("I")),
            Stage::WhiteDwarf => Some(format!("D{:.0}", 50_400.0 / self.temperature_k)),
            Stage::NeutronStar | Stage::BlackHole => None,
        }
    }

    /// The largest that it has ever been.
    pub(crate) fn greatest_radius_suns(&self) -> f64 {
        match self.stage {
            Stage::Newborn | Stage::MainSequence | Stage::Giant => self.radius_suns,
            _ => radius_suns(last_luminosity(self.birth_suns), LAST_K),
        }
    }

    pub(crate) fn has_exploded(&self) -> bool {
        matches!(self.stage, Stage::NeutronStar | Stage::BlackHole)
    }

    /// Its light on the main sequence, under which its planets formed.
    pub(crate) fn early_luminosity_suns(&self) -> f64 {
        libm::exp10(Dwarf::of_mass(self.birth_suns).log_luminosity)
    }
}

/// How long a star stays on the main sequence.
pub(crate) fn lifetime_gyr(birth_suns: f64) -> f64 {
    0.003 + 10.0 / (birth_suns * birth_suns * birth_suns.sqrt())
}

fn last_luminosity(birth_suns: f64) -> f64 {
    let dwarf = libm::exp10(Dwarf::of_mass(birth_suns).log_luminosity);
    lerp(2500.0 * birth_suns, 3.0 * dwarf, 0.5)
}

fn radius_suns(luminosity_suns: f64, temperature_k: f64) -> f64 {
    luminosity_suns.sqrt() * (SUN_K / temperature_k) * (SUN_K / temperature_k)
}
