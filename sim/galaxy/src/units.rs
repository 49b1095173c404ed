//! Constants of nature and of the solar system.

/// Newton's constant, in m³/(kg·s²).
pub const GRAVITATION: f64 = 6.674_3e-11;
/// Stefan and Boltzmann's constant, in W/(m²·K⁴).
pub const RADIATION: f64 = 5.670_374e-8;
/// The astronomical unit.
pub const AU_M: f64 = 1.495_978_707e11;
/// A parsec.
pub const PARSEC_LY: f64 = 3.261_563_8;
/// A thousand million Julian years.
pub const GYR_S: f64 = 3.155_76e16;
/// A day.
pub const DAY_S: f64 = 86_400.0;
/// The Earth's mass.
pub const EARTH_KG: f64 = 5.972_2e24;
/// The Earth's mean radius.
pub const EARTH_M: f64 = 6.371e6;
/// The gravity at the Earth's surface.
pub const EARTH_M_S2: f64 = 9.82;
/// The Sun's mass.
pub const SUN_EARTHS: f64 = 332_946.0;
/// The Sun's radius.
pub const SUN_M: f64 = 6.957e8;
/// The Sun's effective temperature.
pub const SUN_K: f64 = 5772.0;
/// The Sun's light at the Earth's distance.
pub const SUNLIGHT_W_M2: f64 = 1361.0;
