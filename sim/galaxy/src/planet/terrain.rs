//! How much of each landform a solid planet has.

use serde::Serialize;

use super::{Climate, Geology, Globe, Setting, Tectonics};
use crate::dice::Dice;
use crate::units::EARTH_M_S2;

/// The weights of a planet's landforms. All but the first are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Terrain {
    /// How far its highest peaks stand above its mean radius.
    pub relief_m: f64,
    /// Ocean floors, or plains of lava.
    pub basins: f64,
    /// Hills that weather has worn.
    pub rolling: f64,
    /// Ranges and volcanoes.
    pub mountains: f64,
    /// Rifts and cracks.
    pub fissures: f64,
    /// What neither air nor lava has erased.
    pub craters: f64,
    /// The share of it under ice.
    pub ice: f64,
    /// What falls on it from rings.
    pub ring_snow: f64,
}

impl Terrain {
    /// Every landform at its full weight, and ice over a third.
    pub fn with_everything(relief_m: f64) -> Self {
        let [basins, rolling, mountains, fissures, craters, ring_snow] = [1.0; 6];
        Self { relief_m, basins, rolling, mountains, fissures, craters, ice: 0.3, ring_snow }
    }

    pub(super) fn new(
        globe: &Globe,
        climate: &Climate,
        geology: &Geology,
        setting: &Setting,
        dice: &mut Dice,
    ) -> Self {
        // A mountain is as high as its foot can bear, and ice bears less than rock.
        let strength_m = if globe.is_icy() { 1200.0 } else { 8000.0 };
        let relief_m = (strength_m * EARTH_M_S2 / globe.gravity_m_s2).min(0.008 * globe.radius_m);
        let activity = geology.activity();
        let weather =
            climate.pressure_bar / (climate.pressure_bar + 0.3) * (0.7 + 0.3 * climate.sea_share);
        let (basins, mountains, fissures) = match geology.tectonics {
            Tectonics::None => (0.4, 0.2, 0.1),
            Tectonics::StagnantLid => (0.55, 0.6, 0.55),
            Tectonics::Plates => (1.0, 1.0, 0.3),
            Tectonics::HeatPipes => (0.3, 0.75, 0.7),
            Tectonics::IceShell => (0.2, 0.15, 1.0),
        };
        let bombarded = setting.age_gyr / (setting.age_gyr + 0.3);
        let mut some = |most: f64| most * dice.within(0.65..1.0);
        Self {
            relief_m: some(relief_m),
            basins: some(basins),
            rolling: some(0.25 + 0.75 * weather),
            mountains: some(mountains),
            fissures: some(fissures),
            craters: some(bombarded * (1.0 - activity) * (1.0 - weather)),
            ice: climate.ice_share,
            ring_snow: if climate.mean_k < 273.0 { setting.ring_snow } else { 0.0 },
        }
    }
}
