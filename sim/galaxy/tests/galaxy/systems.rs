//! What grows at a site.

use std::collections::BTreeSet;

use rstest::rstest;
use twinpass_galaxy::units::{AU_M, EARTH_M};
use twinpass_galaxy::{Body, Class, Ledger, Matter, Nature, Planet, Stage, Star, Tectonics};

use crate::{SYSTEMS, planets};

fn share(of: impl Iterator<Item = bool>) -> f64 {
    let (count, held) = of.fold((0_u32, 0), |(count, held), it| (count + 1, held + u32::from(it)));
    assert!(count >= 50, "only {count} were examined");
    f64::from(held) / f64::from(count)
}

fn primary(system: &twinpass_galaxy::System) -> Star {
    let Nature::Star(star) = system.bodies[0].nature else { panic!("{} has no star", system.id) };
    star
}

#[test]
fn mass_is_conserved() {
    for system in &*SYSTEMS {
        let Ledger {
            cloud_earths,
            disc_earths,
            debris_earths,
            blown_earths,
            ejected_earths,
            shed_earths,
        } = system.ledger;
        let kept: f64 = system.bodies.iter().map(Body::earths).sum();
        let error =
            kept + debris_earths + blown_earths + ejected_earths + shed_earths - cloud_earths;
        // Under a hundredth of the lightest moon, even beside the heaviest star.
        assert!(error.abs() < 1e-14 * cloud_earths, "{error} Earths in {}", system.id);
        assert!(
            [disc_earths, debris_earths, blown_earths, ejected_earths, shed_earths]
                .iter()
                .all(|&it| it >= 0.0)
        );
    }
}

#[test]
fn ice_follows_the_snow_line() {
    // An orbit widens once its star has died, so only the living are examined.
    let living = || {
        planets().filter(|(system, body, _)| {
            primary(system).stage == Stage::MainSequence && body.orbit.unwrap().round == system.id
        })
    };
    let icy = |inner: f64, outer: f64| {
        let is_between = |(system, body, _): &(&twinpass_galaxy::System, &Body, _)| {
            (inner..outer)
                .contains(&(body.orbit.unwrap().semi_major_axis_m / AU_M / system.snow_line_au))
        };
        share(
            living().filter(is_between).map(|(_, _, it)| it.earths.ice > 0.1 * it.earths.solids()),
        )
    };
    assert!(icy(0.0, 0.6) < 0.002, "{}", icy(0.0, 0.6));
    assert!(icy(1.5, 100.0) > 0.995, "{}", icy(1.5, 100.0));
}

#[test]
fn every_number_is_finite_and_every_orbit_has_room() {
    for system in &*SYSTEMS {
        let text = serde_json::to_string(system).unwrap();
        let nulls =
            text.match_indices(":null").map(|(at, _)| text[..at].rsplit('"').nth(1).unwrap());
        assert!(nulls.into_iter().all(|key| ["name", "orbit", "air", "volcanism", "terrain", "rings"].contains(&key)), "{text}");
        for host in &system.bodies {
            let is_satellite = |it: &&Body| {
                matches!(it.nature, Nature::Planet(_)) && it.orbit.unwrap().round == host.id
            };
            let mut clear_m = match &host.nature {
                Nature::Star(star) => star.radius_suns * twinpass_galaxy::units::SUN_M,
                Nature::Planet(it) => it.rings.as_ref().map_or(it.radius_m, |rings| rings.outer_m),
            };
            for orbit in system.bodies.iter().filter(is_satellite).map(|it| it.orbit.unwrap()) {
                assert!(
                    orbit.semi_major_axis_m * (1.0 - orbit.eccentricity) > clear_m,
                    "{}",
                    host.id
                );
                clear_m = orbit.semi_major_axis_m * (1.0 + orbit.eccentricity);
            }
        }
    }
}

#[test]
fn every_kind_of_thing_occurs() {
    let kinds = |of: fn(&Planet) -> String| BTreeSet::from_iter(planets().map(|it| of(it.2))).len();
    assert_eq!(kinds(|it| format!("{:?}", it.class)), 11);
    assert_eq!(kinds(|it| format!("{:?}", it.geology.tectonics)), 5);
    assert_eq!(kinds(|it| format!("{:?}", it.climate.air)), 5);
    assert_eq!(
        BTreeSet::from_iter(SYSTEMS.iter().map(|it| format!("{:?}", primary(it).stage))).len(),
        6
    );
    assert!(planets().any(|(_, _, it)| it.terrain.is_some_and(|it| it.ring_snow > 0.5)));
}

#[test]
fn their_shares_are_plausible() {
    let of_suns = || SYSTEMS.iter().filter(|it| (0.7..1.3).contains(&primary(it).birth_suns));
    let multiple = share(
        of_suns().map(|it| matches!(it.bodies.get(1).map(|it| &it.nature), Some(Nature::Star(_)))),
    );
    assert!((0.35..0.55).contains(&multiple), "{multiple}");
    let is_giant =
        |body: &Body| matches!(&body.nature, Nature::Planet(it) if it.class == Class::GasGiant);
    let with_giants = share(of_suns().map(|it| it.bodies.iter().any(is_giant)));
    assert!((0.1..0.35).contains(&with_giants), "{with_giants}");

    let moons = || {
        planets().filter(|(system, body, _)| body.orbit.unwrap().round != system.id).map(|it| it.2)
    };
    assert!(share(moons().map(|it| it.locked)) > 0.95);
    let molten = moons().filter(|it| it.geology.tectonics == Tectonics::HeatPipes);
    assert!(share(molten.map(|it| it.geology.tidal_heat_w_m2 > 0.5 * it.geology.heat_w_m2)) > 0.95);
    assert!(
        share(planets().filter(|it| it.2.class == Class::Temperate).map(|it| it.2.collisions > 0))
            > 0.5
    );
}

#[test]
fn air_and_lava_erase_craters_and_giants_have_no_ground() {
    for (_, body, planet) in planets() {
        let is_giant = matches!(planet.class, Class::GasGiant | Class::IceGiant | Class::GasDwarf);
        assert_eq!(planet.terrain.is_none(), is_giant, "{}", body.id);
        let Some(it) = planet.terrain else { continue };
        let weights =
            [it.basins, it.rolling, it.mountains, it.fissures, it.craters, it.ice, it.ring_snow];
        assert!(
            weights.iter().all(|it| (0.0..=1.0).contains(it)) && it.relief_m > 0.0,
            "{}",
            body.id
        );
        assert!(
            it.craters < 0.3
                || planet.climate.pressure_bar < 1.0 && planet.geology.heat_w_m2 < 0.3
                || planet.climate.air.is_some() && it.craters < 0.5,
            "{}",
            body.id
        );
    }
}

#[rstest]
#[case::sun(1.0, 4.6, "G2V", 1.0, 1.0)]
#[case::sirius(2.06, 0.24, "A2V", 25.0, 1.7)]
#[case::barnard(0.16, 10.0, "M5V", 0.0034, 0.19)]
#[case::sirius_b(5.0, 0.33, "D2", 0.024, 0.0084)]
fn a_star_is_like_its_model(
    #[case] suns: f64,
    #[case] age_gyr: f64,
    #[case] class: &str,
    #[case] light: f64,
    #[case] radius: f64,
) {
    let star = Star::aged(suns, age_gyr);
    assert_eq!(star.spectral_type().unwrap(), class);
    let ratios = [star.luminosity_suns / light, star.radius_suns / radius];
    assert!(ratios.iter().all(|it| (0.7..1.4).contains(it)), "{star:?}");
}

#[rstest]
#[case::earth([0.32, 0.68, 0.0, 0.0], 1.0)]
#[case::moon([0.0002, 0.0121, 0.0, 0.0], 0.273)]
#[case::ganymede([0.003, 0.0105, 0.0113, 0.0], 0.413)]
#[case::neptune([1.5, 3.5, 10.0, 2.1], 3.87)]
#[case::uranus([1.2, 2.8, 8.7, 1.8], 3.98)]
#[case::saturn([3.0, 7.0, 12.0, 73.0], 9.14)]
#[case::jupiter([4.0, 9.0, 15.0, 290.0], 10.97)]
fn a_planet_is_as_large_as_its_model(#[case] earths: [f64; 4], #[case] radius_earths: f64) {
    let [iron, rock, ice, gas] = earths;
    let ratio = Matter { iron, rock, ice, gas }.radius_m() / EARTH_M / radius_earths;
    assert!((ratio - 1.0).abs() < 0.125, "{ratio}");
}
