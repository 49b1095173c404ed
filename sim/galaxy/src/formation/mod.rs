//! How a site becomes a system: companions, a disc, planets from that, and moons from those.

mod accretion;
mod companions;
mod disc;
mod moons;

use accretion::Embryo;
use companions::Family;
use disc::Disc;

use crate::catalogue::Known;
use crate::dice::{Dice, Purpose};
use crate::planet::{Planet, Setting};
use crate::units::{AU_M, SUN_EARTHS, SUN_M};
use crate::{Body, Ledger, Nature, Orbit, Site, System};

/// The system at `site`. A real one has only the companions that its catalogue lists.
pub fn form(seed: u64, site: &Site, known: Option<&Known>) -> System {
    let dice = |purpose| Dice::new(seed, purpose, site.id.0);
    let family = Family::new(site, known.map(Known::companions), &mut dice(Purpose::Companions));

    let mut ledger = Ledger::default();
    let mut chance = dice(Purpose::Disc);
    let mut disc = Disc::new(&family, site.metallicity, &mut ledger, &mut chance);
    let embryos = accretion::grow(&mut disc, site.age_gyr, &mut ledger, &mut chance);
    ledger.debris_earths = disc.earths();
    ledger.cloud_earths = ledger.disc_earths;
    for star in family.stars() {
        ledger.cloud_earths += star.birth_suns * SUN_EARTHS;
        ledger.shed_earths += (star.birth_suns - star.mass_suns) * SUN_EARTHS;
    }

    let mut system = System {
        id: site.id,
        name: known.map(|it| it.name().into()),
        position_ly: site.position_ly,
        population: site.population,
        age_gyr: site.age_gyr,
        metallicity: site.metallicity,
        snow_line_au: disc.snow_line_au,
        bodies: family.bodies(site.id),
        ledger,
    };
    let mut chance = dice(Purpose::Planets);
    for embryo in embryos {
        settle(&mut system, &family, embryo, &mut chance);
    }
    system
}

/// Adds a planet and its moons, unless its stars' deaths have taken it.
fn settle(system: &mut System, family: &Family, mut embryo: Embryo, dice: &mut Dice) {
    let earths = embryo.matter.earths() + embryo.orbiting.earths();
    let nearest_m = embryo.distance_au * AU_M * (1.0 - embryo.eccentricity);
    if family.central().any(|star| nearest_m < star.greatest_radius_suns() * SUN_M) {
        system.ledger.shed_earths += earths;
        return;
    }
    if family.central().any(|star| star.has_exploded()) {
        system.ledger.ejected_earths += earths;
        return;
    }
    system.ledger.blown_earths += embryo.weather(family.early_luminosity_suns()).earths();

    // As stars shed mass slowly, an orbit widens to keep its angular momentum.
    let host_earths = family.central().map(|star| star.mass_suns).sum::<f64>() * SUN_EARTHS;
    let distance_au = embryo.distance_au * family.birth_suns() * SUN_EARTHS / host_earths;
    let orbit =
        Orbit::new(system.id, host_earths + earths, distance_au * AU_M, embryo.eccentricity);
    let sunlight = family.sunlight(distance_au);
    let setting =
        Setting { age_gyr: system.age_gyr, sunlight, host_earths, is_moon: false, ring_snow: 0.0 };

    let hill_m = orbit.semi_major_axis_m * libm::cbrt(earths / (3.0 * host_earths));
    let (rings, moons) = moons::form(&mut embryo, hill_m, system.age_gyr, dice);
    let snow_at = |distance_m| rings.as_ref().map_or(0.0, |rings| rings.snow_at(distance_m));
    let snow_on_moons = Vec::from_iter(moons.iter().map(|moon| snow_at(moon.distance_m)));
    let (ring_snow, planet_earths) = (snow_at(0.0), embryo.matter.earths());

    let planet_id = system.id.sibling(system.bodies.len());
    let mut add = |planet: Planet, orbit: Orbit| {
        let id = system.id.sibling(system.bodies.len());
        system.bodies.push(Body { id, orbit: Some(orbit), nature: Nature::Planet(planet.into()) });
    };
    let (planet, orbit) = Planet::new(embryo.matter, orbit, Setting { ring_snow, ..setting }, dice);
    add(Planet { rings, collisions: embryo.collisions, ..planet }, orbit);
    for (moon, ring_snow) in moons.into_iter().zip(snow_on_moons) {
        let together = planet_earths + moon.matter.earths();
        let orbit = Orbit::new(planet_id, together, moon.distance_m, dice.within(0.0..0.05));
        let setting = Setting { host_earths: planet_earths, is_moon: true, ring_snow, ..setting };
        let (moon, orbit) = Planet::new(moon.matter, orbit, setting, dice);
        add(moon, orbit);
    }
}
