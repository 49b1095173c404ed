//! A system's stars, and the room that they leave for planets.

use std::iter;
use std::ops::Range;

use crate::dice::Dice;
use crate::masses::BORDERS_SUNS;
use crate::units::{AU_M, SUN_EARTHS, SUN_M};
use crate::{Body, BodyId, Nature, Orbit, Site, Star};

/// A pair nearer than this has its planets round both. Otherwise they go round the primary alone.
const CLOSE_AU: f64 = 0.5;
/// An orbit is stable beside a star's if their nearest distances from the centre differ by this.
const CLEARANCE: f64 = 3.3;
const MOST_GENERATED: usize = 3;

/// The primary star and its companions.
pub struct Family {
    primary: Star,
    /// From the inside out.
    companions: Vec<Companion>,
}

struct Companion {
    star: Star,
    distance_au: f64,
    eccentricity: f64,
}

impl Family {
    pub fn new(site: &Site, listed: Option<&[Star]>, dice: &mut Dice) -> Self {
        let primary = site.star;
        let stars = listed.map_or_else(|| generate(site, dice), <[Star]>::to_vec);
        let mut reach_au = 0.0;
        let place = |star: Star| {
            // Stars that would have touched are kept apart, so that no mass passes between them.
            let touching_au =
                (primary.greatest_radius_suns() + star.greatest_radius_suns()) * SUN_M / AU_M;
            let nearest_au = dice.about(30.0 * primary.birth_suns.min(1.0), 1.3).min(10_000.0);
            let nearest_au = nearest_au.max(CLEARANCE * touching_au.max(2.0 * reach_au));
            // Tides round the closest orbits.
            let eccentricity = dice.within(0.0..0.7) * nearest_au / (nearest_au + 0.3);
            let distance_au = nearest_au / (1.0 - eccentricity);
            reach_au = distance_au * (1.0 + eccentricity);
            Companion { star, distance_au, eccentricity }
        };
        Self { primary, companions: stars.into_iter().map(place).collect() }
    }

    pub fn stars(&self) -> impl Iterator<Item = &Star> {
        iter::once(&self.primary).chain(self.companions.iter().map(|it| &it.star))
    }

    /// The stars that the planets go round.
    pub fn central(&self) -> impl Iterator<Item = &Star> {
        self.stars().take(1 + self.split().0.len())
    }

    /// Their mass at birth.
    pub fn birth_suns(&self) -> f64 {
        self.central().map(|star| star.birth_suns).sum()
    }

    /// Their light while the planets formed.
    pub fn early_luminosity_suns(&self) -> f64 {
        self.central().map(Star::early_luminosity_suns).sum()
    }

    /// Where an orbit can last.
    pub fn stable_au(&self) -> Range<f64> {
        let (close, wide) = self.split();
        let inner = close.last().map(|it| it.distance_au * (1.0 + it.eccentricity) * CLEARANCE);
        let outer = wide.first().map(|it| it.distance_au * (1.0 - it.eccentricity) / CLEARANCE);
        inner.unwrap_or(0.0)..outer.unwrap_or(f64::INFINITY)
    }

    /// The light of all the stars on a planet, over the Sun's on the Earth.
    pub fn sunlight(&self, distance_au: f64) -> f64 {
        let light =
            |star: &Star, distance_au: f64| star.luminosity_suns / (distance_au * distance_au);
        let wide = self.split().1.iter().map(|it| light(&it.star, it.distance_au));
        self.central().map(|star| light(star, distance_au)).chain(wide).sum()
    }

    pub fn bodies(&self, id: BodyId) -> Vec<Body> {
        let mut bodies = vec![Body { id, orbit: None, nature: Nature::Star(self.primary) }];
        let mut inside_suns = self.primary.mass_suns;
        for &Companion { star, distance_au, eccentricity } in &self.companions {
            inside_suns += star.mass_suns;
            let orbit = Orbit::new(id, inside_suns * SUN_EARTHS, distance_au * AU_M, eccentricity);
            bodies.push(Body {
                id: id.sibling(bodies.len()),
                orbit: Some(orbit),
                nature: Nature::Star(star),
            });
        }
        bodies
    }

    /// The companions inside the planets' orbits, and those outside.
    fn split(&self) -> (&[Companion], &[Companion]) {
        self.companions.split_at(self.companions.partition_point(|it| it.distance_au < CLOSE_AU))
    }
}

/// A quarter of red dwarfs have a companion, under half of suns, and most heavy stars.
fn generate(site: &Site, dice: &mut Dice) -> Vec<Star> {
    let primary_suns = site.star.birth_suns;
    let mut likelihood = 0.15 + 0.75 * primary_suns / (primary_suns + 1.6);
    let next = || {
        let has_another = dice.happens(likelihood);
        likelihood *= 0.6;
        has_another.then(|| Star::aged(dice.within(BORDERS_SUNS[0]..primary_suns), site.age_gyr))
    };
    iter::from_fn(next).take(MOST_GENERATED).collect()
}
