//! The air that a planet keeps, how warm that makes it, and where its water is.

use serde::Serialize;

use super::Globe;
use crate::dice::Dice;
use crate::structure::ramp;
use crate::units::{EARTH_KG, EARTH_M_S2, RADIATION, SUNLIGHT_W_M2};

/// With more sunlight than this, seas boil away and no rain takes carbon dioxide from the air.
pub const RUNAWAY_SUNLIGHT: f64 = 1.4;
/// The escape speed at which a planet under the Earth's sunlight just keeps its air. It goes as the
/// fourth root of the light.
const SHORELINE_M_S: f64 = 6000.0;
const FREEZING_K: f64 = 273.0;
/// Water's triple point. At less, it is never liquid; and so thin an air counts as none.
const LEAST_BAR: f64 = 0.006;

/// A planet's air, temperatures and water.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Climate {
    /// The light that falls on it, over the Sun's on the Earth.
    pub sunlight: f64,
    /// The share of that which it reflects.
    pub albedo: f64,
    /// What most of its air is.
    pub air: Option<Air>,
    /// The pressure at its surface; for a giant, 1.
    pub pressure_bar: f64,
    /// Its mean temperature.
    pub mean_k: f64,
    /// That at the poles, or on the night side.
    pub coldest_k: f64,
    /// That under its star.
    pub hottest_k: f64,
    /// The share of its surface that is open water.
    pub sea_share: f64,
    /// The share that is ice.
    pub ice_share: f64,
}

/// The chief gas of an atmosphere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Air {
    /// From the disc.
    Hydrogen,
    /// What is left where water has taken the rest.
    Nitrogen,
    /// From volcanoes.
    CarbonDioxide,
    /// From seas that have boiled.
    Steam,
}

impl Climate {
    pub(super) fn new(
        globe: &Globe,
        sunlight: f64,
        heat_w_m2: f64,
        faces_star: bool,
        dice: &mut Dice,
    ) -> Self {
        Self::with(globe, sunlight, heat_w_m2, faces_star, dice.about(1.0, 0.45))
    }

    /// `volatiles` is how much it has outgassed for its mass, over what the Earth has.
    fn with(
        globe: &Globe,
        sunlight: f64,
        heat_w_m2: f64,
        faces_star: bool,
        volatiles: f64,
    ) -> Self {
        let weight = globe.gravity_m_s2 / EARTH_M_S2;
        // The Earth's 2.7 km of water covers seven tenths of it. A lighter world has deeper basins.
        let water_m = globe.matter.ice * EARTH_KG / 1000.0 / globe.area_m2();
        let wet_share = if globe.is_icy() { 1.0 } else { -libm::expm1(-water_m * weight / 2250.0) };
        let (air, pressure_bar) = atmosphere(globe, sunlight, wet_share, volatiles);

        let albedo = match air {
            Some(Air::Hydrogen) => 0.35,
            Some(_) if sunlight > RUNAWAY_SUNLIGHT && pressure_bar > 5.0 => 0.75,
            _ if sunlight < 0.3 && wet_share > 0.5 => 0.55,
            Some(_) => 0.3,
            None => 0.12,
        };
        // A grey atmosphere, whose depth is fitted to the Earth's and Venus's.
        let depth = if air.is_some() { 0.84 * libm::pow(pressure_bar, 1.12) } else { 0.0 };
        let absorbed_w_m2 = SUNLIGHT_W_M2 * sunlight * (1.0 - albedo) / 4.0 + heat_w_m2;
        let mean_k = (absorbed_w_m2 * (1.0 + 0.75 * depth) / RADIATION).sqrt().sqrt();

        // Air carries heat round. With none, the ground under the star has √2 of the mean.
        let contrast = if air == Some(Air::Hydrogen) { 0.1 } else { 0.5 / (0.5 + pressure_bar) };
        let hottest_k = mean_k * (1.0 + 0.41 * contrast);
        let coldest_k = mean_k * (1.0 - contrast * if faces_star { 0.9 } else { 0.5 });

        // The coldest places are small, and ice that has spread far reflects enough light to spread on.
        let frozen = ramp(0.3..0.9, (FREEZING_K - coldest_k) / (hottest_k - coldest_k));
        let has_ground = globe.matter.gas == 0.0;
        let has_seas = has_ground && air.is_some() && mean_k < boiling_k(pressure_bar);
        let sea_share = if has_seas { wet_share * (1.0 - frozen) } else { 0.0 };
        let ice_share = if has_ground { wet_share * frozen } else { 0.0 };
        Self {
            sunlight,
            albedo,
            air,
            pressure_bar,
            mean_k,
            coldest_k,
            hottest_k,
            sea_share,
            ice_share,
        }
    }
}

fn atmosphere(globe: &Globe, sunlight: f64, wet_share: f64, volatiles: f64) -> (Option<Air>, f64) {
    if globe.matter.gas > 0.0 {
        return (Some(Air::Hydrogen), 1.0);
    }
    let grip = 2.0 * globe.gravity_m_s2 * globe.radius_m / (SHORELINE_M_S * SHORELINE_M_S);
    let kept = (1.0 - sunlight / (grip * grip)).max(0.0);
    // Beyond where Neptune is, even nitrogen is frost.
    let unfrozen = (sunlight / 0.002).min(1.0);
    let weight = globe.gravity_m_s2 / EARTH_M_S2;
    let pressure_bar = volatiles * weight * weight * (kept * unfrozen) * (kept * unfrozen);
    let (air, pressure_bar) = match (sunlight > RUNAWAY_SUNLIGHT, wet_share > 0.1) {
        (true, true) => (Air::Steam, 100.0 * pressure_bar),
        (true, false) => (Air::CarbonDioxide, 100.0 * pressure_bar),
        (false, true) => (Air::Nitrogen, pressure_bar),
        (false, false) => (Air::CarbonDioxide, pressure_bar),
    };
    if pressure_bar < LEAST_BAR { (None, 0.0) } else { (Some(air), pressure_bar) }
}

/// By Clausius and Clapeyron's relation, up to the critical point.
fn boiling_k(pressure_bar: f64) -> f64 {
    1.0 / (1.0 / 373.0 - libm::log(pressure_bar) / 4900.0).max(1.0 / 647.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Matter;

    fn of(earths: f64, ice: f64, radius_m: f64, sunlight: f64) -> Climate {
        let matter = Matter { rock: earths - ice, ice, ..Matter::default() };
        let gravity_m_s2 = crate::units::GRAVITATION * EARTH_KG * earths / (radius_m * radius_m);
        Climate::with(&Globe { matter: &matter, radius_m, gravity_m_s2 }, sunlight, 0.0, false, 1.0)
    }

    #[test]
    fn the_solar_system_comes_out_about_right() {
        let earth = of(1.0, 2.3e-4, 6.371e6, 1.0);
        assert_eq!(earth.air, Some(Air::Nitrogen));
        assert!(
            (earth.mean_k - 288.0).abs() < 8.0 && (earth.sea_share - 0.65).abs() < 0.1,
            "{earth:?}"
        );
        let venus = of(0.815, 0.0, 6.052e6, 1.91);
        assert_eq!(venus.air, Some(Air::CarbonDioxide));
        assert!((venus.mean_k - 737.0).abs() < 120.0 && venus.sea_share == 0.0, "{venus:?}");
        let mars = of(0.107, 0.0, 3.39e6, 0.43);
        assert!((mars.mean_k - 210.0).abs() < 15.0 && mars.pressure_bar < 0.02, "{mars:?}");
        let moon = of(0.0123, 0.0, 1.737e6, 1.0);
        assert!(moon.air.is_none() && (moon.hottest_k - 390.0).abs() < 15.0, "{moon:?}");
        let titan = of(0.0225, 0.01, 2.575e6, 0.011);
        assert!(titan.air == Some(Air::Nitrogen) && titan.ice_share > 0.99, "{titan:?}");
    }
}
