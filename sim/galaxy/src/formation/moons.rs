//! What orbits a planet: moons beyond its Roche limit, and rings within.

use std::mem;

use super::Embryo;
use crate::dice::Dice;
use crate::{Matter, Rings};

/// A moon that the tides haven't yet worked on.
pub struct Moon {
    pub matter: Matter,
    pub distance_m: f64,
}

/// Rubble is torn apart within this many of its planet's radii.
const ROCHE_RADII: f64 = 2.4;
/// Beyond this share of the Hill radius, the star takes a moon away.
const STABLE_HILL: f64 = 0.4;
/// A planet that is this heavy drew in a disc of its own, which made several moons.
const GIANT_EARTHS: f64 = 12.0;
/// The share of a giant's mass that its moons get.
const GIANT_MOON_SHARE: f64 = 1.5e-4;
/// Anything lighter isn't round, and falls in with the rubble.
const LEAST_EARTHS: f64 = 5e-6;

/// Makes them out of `planet`, which gets back whatever can't stay in orbit.
pub fn form(
    planet: &mut Embryo,
    hill_m: f64,
    age_gyr: f64,
    dice: &mut Dice,
) -> (Option<Rings>, Vec<Moon>) {
    let (earths, mut stock) = (planet.matter.earths(), mem::take(&mut planet.orbiting));
    let is_giant = earths > GIANT_EARTHS;
    if is_giant {
        planet.matter += mem::take(&mut stock);
        let wanted = dice.about(GIANT_MOON_SHARE, 0.25) * earths;
        stock = planet.matter.take_solids((wanted / planet.matter.solids()).min(0.1));
    }
    if stock.earths() == 0.0 {
        return (None, Vec::new());
    }
    let radius_m = planet.matter.radius_m();
    let (roche_m, limit_m) = (ROCHE_RADII * radius_m, STABLE_HILL * hill_m);

    // Rings spread and rain down, so an old planet has them only if a moon strayed in lately.
    let likelihood = if is_giant { 0.5 } else { 0.12 + 0.5 / (1.0 + 10.0 * age_gyr) };
    let rings = (dice.happens(likelihood) && roche_m < limit_m).then(|| {
        let share = dice.about(1e-4, 0.6);
        // A moon that breaks up loses its mantle of ice first.
        let earths = stock.take([0.02 * share, 0.1 * share, share, 0.0]);
        let inner_m = radius_m * dice.within(1.15..1.6);
        Rings { inner_m, outer_m: dice.within(1.2 * inner_m..roche_m), earths }
    });

    let (count, mut distance_m) = if is_giant {
        (dice.within(2.0..7.0) as u32, roche_m * dice.within(1.4..3.0))
    } else {
        // Tides drive it out as the 2/13th power of its mass and age. The Moon is at 60 radii.
        let receded = libm::pow(stock.earths() / earths / 0.0123 * age_gyr / 4.5, 2.0 / 13.0);
        (1, (60.0 * radius_m * receded).max(1.2 * roche_m))
    };
    let mut moons = Vec::new();
    for left in (1..=count).rev() {
        let share = if left == 1 { 1.0 } else { dice.within(0.15..1.5) / f64::from(left) };
        let mut matter = stock.take_all(share);
        // A young giant glows, and may bake its nearest moon dry.
        if is_giant && left == count && dice.happens(earths / (earths + 300.0)) {
            planet.matter += matter.take_ice(1.0);
        }
        if distance_m < limit_m && matter.earths() > LEAST_EARTHS {
            moons.push(Moon { matter, distance_m });
        } else {
            planet.matter += matter;
        }
        distance_m *= dice.within(1.55..2.0);
    }
    (rings, moons)
}
