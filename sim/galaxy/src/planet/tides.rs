//! Tides slow a spin until it is locked, round an orbit, and turn what is left of both into heat.

use std::f64::consts::TAU;

use super::{Globe, Setting};
use crate::Orbit;
use crate::dice::{Dice, lerp};
use crate::units::{DAY_S, EARTH_KG, GRAVITATION, GYR_S};

/// The Love number over the quality factor: how much of a tide's energy is lost.
const SOLID_LOSS: f64 = 0.01;
const GAS_LOSS: f64 = 1e-5;

pub struct Tides {
    pub rotation_days: f64,
    pub locked: bool,
    pub eccentricity: f64,
    pub heat_w_m2: f64,
}

impl Tides {
    pub fn new(globe: &Globe, orbit: Orbit, setting: &Setting, dice: &mut Dice) -> Self {
        let spin_rad_s = TAU / (3600.0 * dice.within(8.0..24.0));
        // Neighbours keep nudging an orbit, so it never gets quite round.
        let forced = dice.within(0.0005..0.006).min(orbit.eccentricity);
        Self::after(setting.age_gyr, globe, orbit, setting.host_earths, spin_rad_s, forced)
    }

    fn after(
        age_gyr: f64,
        globe: &Globe,
        orbit: Orbit,
        host_earths: f64,
        spin_rad_s: f64,
        forced: f64,
    ) -> Self {
        let loss = if globe.matter.gas > 0.0 { GAS_LOSS } else { SOLID_LOSS };
        let (kg, host_kg) = (globe.matter.earths() * EARTH_KG, host_earths * EARTH_KG);
        let motion_rad_s = TAU / (orbit.period_days * DAY_S);
        let size = globe.radius_m / orbit.semi_major_axis_m;
        // k₂/Q · G·M²·R⁵/a⁶, which each of the three effects is a multiple of.
        let torque = loss * GRAVITATION * host_kg * host_kg * (size * size * size * size * size)
            / orbit.semi_major_axis_m;

        let inertia = 0.35 * kg * globe.radius_m * globe.radius_m;
        let slowing_rad_s = 1.5 * torque / inertia * age_gyr * GYR_S;
        let excess_rad_s = spin_rad_s - motion_rad_s;
        let locked = slowing_rad_s >= excess_rad_s.abs();
        let turning_rad_s = spin_rad_s - slowing_rad_s.copysign(excess_rad_s);
        let rotation_days = if locked { orbit.period_days } else { TAU / turning_rad_s / DAY_S };

        let binding_j = GRAVITATION * host_kg * kg / orbit.semi_major_axis_m;
        let rounding = 10.5 * torque * motion_rad_s / binding_j * age_gyr * GYR_S;
        let eccentricity = lerp(forced, orbit.eccentricity, libm::exp(-rounding));
        let heat_w_m2 =
            10.5 * torque * motion_rad_s * eccentricity * eccentricity / globe.area_m2();
        Self { rotation_days, locked, eccentricity, heat_w_m2 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::{AU_M, SUN_EARTHS};
    use crate::{BodyId, Matter};

    fn today(earths: f64, radius_m: f64, host_earths: f64, distance_m: f64, forced: f64) -> Tides {
        let matter = Matter { rock: earths, ..Matter::default() };
        let globe = Globe { matter: &matter, radius_m, gravity_m_s2: 0.0 };
        let orbit = Orbit::new(BodyId(0), earths + host_earths, distance_m, 0.05);
        Tides::after(4.5, &globe, orbit, host_earths, TAU / DAY_S, forced)
    }

    #[test]
    fn the_moon_is_locked_and_the_earth_is_not() {
        let moon = today(0.0123, 1.737e6, 1.0, 3.844e8, 0.0);
        assert!(moon.locked && (moon.rotation_days - 27.3).abs() < 0.1);
        let earth = today(1.0, 6.371e6, SUN_EARTHS, AU_M, 0.0);
        assert!(!earth.locked && (1.0..1.2).contains(&earth.rotation_days));
        assert!(earth.heat_w_m2 < 1e-6 && earth.eccentricity > 0.0499);
    }

    #[test]
    fn io_is_heated_to_within_a_factor_of_two() {
        let io = today(0.015, 1.822e6, 317.8, 4.217e8, 0.0041);
        assert_eq!(io.eccentricity, 0.0041);
        assert!((1.2..4.8).contains(&io.heat_w_m2), "{}", io.heat_w_m2);
    }
}
