//! The galaxy, through its public face.

mod catalogues;
mod ids;
mod sectors;
mod systems;
mod terrain;

use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use twinpass_galaxy::{Body, Galaxy, Nature, Planet, SUN_LY, System};

static GALAXY: LazyLock<Galaxy> = LazyLock::new(Galaxy::default);

/// Some thousands of systems: the Sun's neighbours, and those of a young arm and of the bulge.
static SYSTEMS: LazyLock<Vec<System>> = LazyLock::new(|| {
    let places = [
        (SUN_LY, 75.0),
        (glam::dvec3(9800.0, 20.0, 5000.0), 25.0),
        (glam::DVec3::splat(900.0), 10.0),
    ];
    let sites = places
        .into_iter()
        .flat_map(|(centre, radius_ly)| GALAXY.within(centre, radius_ly, usize::MAX).unwrap());
    sites.map(|site| GALAXY.form(&site)).collect()
});

/// Each planet and moon of those.
fn planets() -> impl Iterator<Item = (&'static System, &'static Body, &'static Planet)> {
    SYSTEMS.iter().flat_map(|system| {
        system.bodies.iter().filter_map(move |body| match &body.nature {
            Nature::Planet(planet) => Some((system, body, &**planet)),
            Nature::Star(_) => None,
        })
    })
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}
