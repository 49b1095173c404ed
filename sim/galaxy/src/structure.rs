//! Where stars are, and how old: a barred spiral with the Milky Way's proportions.
//!
//! Places are light years from the centre. +Y is galactic north, and the Sun lies towards −X.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, DVec3};
use serde::Serialize;

use crate::dice::{Dice, Purpose, lerp};

/// Where the Sun is.
pub const SUN_LY: DVec3 = DVec3::new(-26_670.0, 68.0, 0.0);

/// How many systems of each population lie over a square light year of the plane.
pub type Columns = [f64; Population::ALL.len()];

/// Stars that share a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Population {
    /// Too young to have left the arms that made them.
    Arms,
    /// Most of the disc.
    ThinDisc,
    /// Old and poor in metals, and far from the plane.
    ThickDisc,
    /// The bar at the centre.
    Bulge,
}

impl Population {
    /// Each, in the order of [`Galaxy::columns`](crate::Galaxy::columns).
    pub const ALL: [Self; 4] = [Self::Arms, Self::ThinDisc, Self::ThickDisc, Self::Bulge];

    /// How far from the plane its density falls by a factor of e.
    fn height_ly(self) -> f64 {
        [200.0, 980.0, 2900.0, 1300.0][self as usize]
    }

    pub(crate) fn ages_gyr(self) -> Range<f64> {
        [0.001..0.2, 0.2..9.0, 9.0..12.0, 8.0..12.5][self as usize].clone()
    }

    /// The mean of [Fe/H]. Discs were built from the inside out, so the thin one is richer there.
    pub(crate) fn metallicity(self, position_ly: DVec3) -> f64 {
        let radius_ly = position_ly.with_y(0.0).length();
        let gradient = (-1.8e-5 * (radius_ly + SUN_LY.x)).clamp(-0.6, 0.3);
        [0.05 + gradient, gradient, -0.55, -0.05][self as usize]
    }

    /// The share of a column that is beyond `y_ly`, on that side of the plane.
    pub(crate) fn beyond(self, y_ly: f64) -> f64 {
        0.5 * libm::exp(-y_ly.abs() / self.height_ly())
    }

    /// The distance from the plane that has this share beyond it.
    pub(crate) fn height_with_ly(self, beyond: f64) -> f64 {
        -self.height_ly() * libm::log(2.0 * beyond)
    }
}

const BAR_RAD: f64 = 0.47;
/// The bar's standard deviations, along it and across.
const BAR_LY: DVec2 = DVec2::new(4200.0, 2100.0);
const BULGE_SYSTEMS: f64 = 2.2e10;
/// Where the arms leave the bar.
const ARM_ROOT_LY: f64 = 11_000.0;
/// The tangent of the angle between an arm and a circle.
const ARM_PITCH: f64 = 0.25;
/// The discs fade out between these radii.
const RIM_LY: Range<f64> = 42_000.0..58_000.0;

/// The columns over `[x, z]`. The seed only roughens the arms.
pub fn columns(seed: u64, at_ly: DVec2) -> Columns {
    let radius_ly = at_ly.length();
    let rim = 1.0 - ramp(RIM_LY, radius_ly);
    if rim == 0.0 {
        return [0.0; 4];
    }
    let disc =
        |at_sun: f64, length_ly: f64| rim * at_sun * libm::exp((-SUN_LY.x - radius_ly) / length_ly);
    let [broad, fine] = [5200.0, 1500.0].map(|size_ly| clumps(seed, at_ly / size_ly));
    let formed = ramp(0.55 * ARM_ROOT_LY..1.2 * ARM_ROOT_LY, radius_ly);
    let ridge = formed * ridge(at_ly, 0.3 * (broad - 0.5) + 0.1 * (fine - 0.5));

    let bar = DVec2::from_angle(-BAR_RAD).rotate(at_ly) / BAR_LY;
    let bulge =
        BULGE_SYSTEMS / (TAU * BAR_LY.element_product()) * libm::exp(-0.5 * bar.length_squared());
    [
        disc(0.12, 14_000.0) * (0.03 * formed + ridge * ridge) * (0.3 + 2.2 * fine * fine),
        disc(4.1, 8500.0) * (0.85 + 0.45 * ridge),
        disc(0.87, 6500.0),
        bulge,
    ]
}

/// From 0 between arms to 1 on a major one. Two major arms trail from the bar's ends as logarithmic
/// spirals, with a minor one between each pair.
fn ridge(at_ly: DVec2, bend_rad: f64) -> f64 {
    let winding_rad = libm::log(at_ly.length().max(1.0) / ARM_ROOT_LY) / ARM_PITCH;
    let phase_rad = libm::atan2(at_ly.y, at_ly.x) - BAR_RAD + winding_rad + bend_rad;
    let twice = libm::cos(2.0 * phase_rad);
    let crest = twice * twice;
    crest * crest * (0.8 + 0.2 * twice)
}

/// Value noise from 0 to 1, on a lattice of unit squares.
fn clumps(seed: u64, at: DVec2) -> f64 {
    let [left, top] = at.floor().to_array().map(|it| it as i64);
    let corner =
        |x, y| Dice::new(seed, Purpose::Clumps, ((left + x) << 32 ^ (top + y)) as u64).unit();
    let [across, down] = (at - at.floor()).to_array().map(|it| ramp(0.0..1.0, it));
    let [near, far] = [0, 1].map(|y| lerp(corner(0, y), corner(1, y), across));
    lerp(near, far, down)
}

/// Rises smoothly from 0 to 1 over `range`.
pub fn ramp(range: Range<f64>, value: f64) -> f64 {
    let share = ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
