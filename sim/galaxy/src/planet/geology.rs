//! A planet's inner heat, and how it gets out.

use serde::Serialize;

use super::{Climate, Globe};
use crate::units::EARTH_M;

/// The heat that leaves the Earth.
const EARTH_W_M2: f64 = 0.087;

/// A planet's inner workings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Geology {
    /// All the heat that flows out of it.
    pub heat_w_m2: f64,
    /// The part of that which tides make.
    pub tidal_heat_w_m2: f64,
    /// How its crust moves.
    pub tectonics: Tectonics,
    /// What erupts from it.
    pub volcanism: Option<Volcanism>,
}

/// How a crust lets heat out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tectonics {
    /// It doesn't move, or there is none.
    None,
    /// It is one piece, with plumes beneath.
    StagnantLid,
    /// It is in plates, which seas soften enough to sink.
    Plates,
    /// Lava floods it faster than it can move.
    HeatPipes,
    /// It is ice, cracked and afloat.
    IceShell,
}

/// What erupts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Volcanism {
    /// Molten rock.
    Lava,
    /// Geysers and slush.
    Water,
}

/// The heat of decay, which halves every three thousand million years; and that of a giant's contraction.
pub(super) fn own_heat_w_m2(globe: &Globe, age_gyr: f64) -> f64 {
    let area = (globe.radius_m / EARTH_M) * (globe.radius_m / EARTH_M);
    let decay = EARTH_W_M2 * globe.matter.rock / 0.68 * libm::exp2((4.5 - age_gyr) / 3.0);
    // Jupiter's 300 Earth masses of gas give 6 W/m².
    let contraction = 0.036 * globe.matter.gas * globe.matter.gas / (age_gyr + 0.01);
    (decay + contraction) / area
}

impl Geology {
    pub(super) fn new(
        globe: &Globe,
        heat_w_m2: f64,
        tidal_heat_w_m2: f64,
        climate: &Climate,
    ) -> Self {
        let tectonics = match heat_w_m2 {
            _ if globe.matter.gas > 0.0 => Tectonics::None,
            0.02.. if globe.is_icy() => Tectonics::IceShell,
            1.0.. => Tectonics::HeatPipes,
            0.04.. if climate.sea_share > 0.1 => Tectonics::Plates,
            0.025.. => Tectonics::StagnantLid,
            _ => Tectonics::None,
        };
        let volcanism = match tectonics {
            Tectonics::None => None,
            Tectonics::IceShell => Some(Volcanism::Water),
            _ => Some(Volcanism::Lava),
        };
        Self { heat_w_m2, tidal_heat_w_m2, tectonics, volcanism }
    }

    /// How fast the surface is renewed: from 0, through about a half on the Earth, to 1.
    pub(super) fn activity(&self) -> f64 {
        self.volcanism.map_or(0.0, |_| self.heat_w_m2 / (self.heat_w_m2 + EARTH_W_M2))
    }
}
