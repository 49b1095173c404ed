//! Embryos grow from the disc and from each other, over epochs that each double the system's age.

use super::disc::{Annulus, Disc};
use crate::dice::{Dice, lerp};
use crate::units::{AU_M, SUN_EARTHS};
use crate::{Ledger, Matter};

/// The first epoch ends at this age, and the last at 205 million years.
const FIRST_MYR: f64 = 0.2;
const EPOCHS: u32 = 11;
/// How many Hill radii an embryo sweeps on each side.
const REACH: f64 = 4.0;
/// How many orbits it takes to sweep up half of that.
const SWEEP_ORBITS: f64 = 6e4;
/// How long a body of one Earth mass takes to double itself in gas. It goes as the inverse cube.
const COOLING_MYR: f64 = 1500.0;
/// Of the rubble that planets scatter, the share that lands on one. It brings the inner ones water.
const LANDING_SHARE: f64 = 0.002;
/// An envelope with less of a planet's mass than this doesn't outlast the disc.
const LEAST_ENVELOPE: f64 = 0.004;

/// A planet that is still growing.
pub struct Embryo {
    pub matter: Matter,
    /// What its last great collision left in orbit round it.
    pub orbiting: Matter,
    pub distance_au: f64,
    pub eccentricity: f64,
    pub collisions: u32,
    /// Its Hill radius over its distance.
    hill: f64,
}

/// The planets that `disc` has made by `age_gyr`, from the inside out.
pub fn grow(disc: &mut Disc, age_gyr: f64, ledger: &mut Ledger, dice: &mut Dice) -> Vec<Embryo> {
    let host_earths = disc.host_earths;
    let mut embryos =
        Vec::from_iter(disc.annuli.iter_mut().map(|it| Embryo::seed(it, host_earths, dice)));
    let (mut age_myr, mut had_gas) = (0.0, true);
    for epoch in 0..EPOCHS {
        let time_myr = (FIRST_MYR * f64::from(1 << epoch)).min(1e3 * age_gyr) - age_myr;
        if time_myr <= 0.0 {
            break;
        }
        age_myr += time_myr;
        let has_gas = disc.has_gas(age_myr);
        ledger.blown_earths += disc.blow(time_myr).earths();
        for embryo in &mut embryos {
            if had_gas && !has_gas {
                embryo.eccentricity = dice.within(0.01..0.16);
            }
            embryo.feed(disc, time_myr);
        }
        if !has_gas {
            ledger.ejected_earths += scatter(disc, &mut embryos).earths();
        }
        had_gas = has_gas;
        // The longer that two orbits must last, the farther apart they have to be.
        let spacing = 4.0 + 0.8 * f64::from(epoch);
        embryos = jostle(embryos, spacing, host_earths, ledger, dice);
    }
    embryos
}

impl Embryo {
    fn seed(annulus: &mut Annulus, host_earths: f64, dice: &mut Dice) -> Self {
        let (matter, orbiting) = (annulus.matter.take_solids(0.02), Matter::default());
        let distance_au = dice.within(annulus.span_au.clone());
        let hill = hill(&matter, host_earths);
        Self { matter, orbiting, distance_au, eccentricity: 0.015, collisions: 0, hill }
    }

    fn feed(&mut self, disc: &mut Disc, time_myr: f64) {
        let (distance_au, earths) = (self.distance_au, self.matter.earths());
        let reach_au = distance_au * (REACH * self.hill + self.eccentricity);
        let orbit_years = distance_au * (distance_au * SUN_EARTHS / disc.host_earths).sqrt();
        let swept = time_myr / (time_myr + 1e-6 * SWEEP_ORBITS * orbit_years);
        let mut hunger = earths * earths * earths * earths * time_myr / COOLING_MYR;
        for (matter, overlap) in disc.within(distance_au - reach_au..distance_au + reach_au) {
            let gas = (hunger / matter.gas.max(f64::MIN_POSITIVE)).min(overlap * swept);
            let meal = matter.take([overlap * swept, overlap * swept, overlap * swept, gas]);
            hunger = (hunger - meal.gas).max(0.0);
            self.matter += meal;
        }
        self.hill = hill(&self.matter, disc.host_earths);
    }

    /// What its stars' light strips from it over its life: gas, and water if it is too hot for seas.
    pub fn weather(&mut self, luminosity_suns: f64) -> Matter {
        let sunlight = luminosity_suns / (self.distance_au * self.distance_au);
        let Matter { gas, ice, .. } = self.matter;
        let earths = self.matter.earths();
        let stripped = 0.012 * libm::pow(sunlight, 0.7) / earths;
        let gas_share = if gas - stripped < LEAST_ENVELOPE * earths { 1.0 } else { stripped / gas };
        let boiled = 0.004 * (sunlight - crate::planet::RUNAWAY_SUNLIGHT).max(0.0);
        self.matter.take([0.0, 0.0, boiled / ice.max(f64::MIN_POSITIVE), gas_share])
    }

    fn crowds(&self, outer: &Self, spacing: f64) -> bool {
        let gap_au = outer.distance_au * (1.0 - outer.eccentricity)
            - self.distance_au * (1.0 + self.eccentricity);
        let hill = self.hill.max(outer.hill) + 0.26 * self.hill.min(outer.hill);
        // Giants make do with fewer Hill radii than small planets.
        gap_au
            < (spacing * hill).min(0.12 + 3.5 * hill) * (self.distance_au + outer.distance_au) / 2.0
    }

    /// Whether its pull flings a neighbour out before they can meet: Safronov's number is large.
    fn flings(&self, host_earths: f64) -> bool {
        let is_heavy = self.matter.earths() > 30.0;
        is_heavy
            && self.matter.earths() / host_earths * self.distance_au * AU_M
                > 5.0 * self.matter.radius_m()
    }

    /// Takes in a lighter one. Their angular momentum is kept.
    fn absorb(&mut self, mut other: Self, host_earths: f64, dice: &mut Dice) {
        let share = other.matter.earths() / (self.matter.earths() + other.matter.earths());
        let root = lerp(self.distance_au.sqrt(), other.distance_au.sqrt(), share);
        self.distance_au = root * root;
        self.eccentricity = lerp(self.eccentricity, other.eccentricity, share) * (1.0 - share);
        self.collisions += other.collisions + 1;
        if share > 0.08 {
            // A great blow brings down any moon, and if it is glancing throws up mantle for another.
            self.matter += std::mem::take(&mut self.orbiting);
            if dice.happens(0.3) {
                let thrown = dice.within(0.01..0.12);
                self.orbiting = other.matter.take([0.1 * thrown, thrown, thrown, 0.0]);
            }
        }
        self.matter += other.matter;
        self.matter += other.orbiting;
        self.hill = hill(&self.matter, host_earths);
    }
}

fn hill(matter: &Matter, host_earths: f64) -> f64 {
    libm::cbrt(matter.earths() / (3.0 * host_earths))
}

/// Settles each pair that is too close, by a collision or an ejection, until none is.
fn jostle(
    embryos: Vec<Embryo>,
    spacing: f64,
    host_earths: f64,
    ledger: &mut Ledger,
    dice: &mut Dice,
) -> Vec<Embryo> {
    let mut settled: Vec<Embryo> = Vec::with_capacity(embryos.len());
    for mut embryo in embryos {
        while let Some(mut lighter) = settled.pop_if(|inner| inner.crowds(&embryo, spacing)) {
            if lighter.matter.earths() > embryo.matter.earths() {
                std::mem::swap(&mut lighter, &mut embryo);
            }
            if embryo.flings(host_earths) {
                ledger.ejected_earths += lighter.matter.earths() + lighter.orbiting.earths();
            } else {
                embryo.absorb(lighter, host_earths, dice);
            }
        }
        settled.push(embryo);
    }
    settled
}

/// Stirs the rubble, the more for a heavy planet. Gives what leaves the system.
fn scatter(disc: &mut Disc, embryos: &mut [Embryo]) -> Matter {
    let heaviest = embryos.iter().map(|it| it.matter.earths()).fold(0.0, f64::max);
    let mut loose = Matter::default();
    for annulus in &mut disc.annuli {
        loose += annulus.matter.take_solids(0.03 + 0.3 * heaviest / (heaviest + 100.0));
    }
    // Each is hit as often as its cross-section says.
    let area: f64 = embryos.iter().map(|it| it.hill * it.hill).sum();
    for embryo in embryos {
        embryo.matter += loose.take_all(LANDING_SHARE * embryo.hill * embryo.hill / area);
    }
    loose
}
