//! What was left of the cloud once its stars had formed.

use std::ops::Range;

use super::Family;
use crate::dice::Dice;
use crate::units::SUN_EARTHS;
use crate::{Ledger, Matter};

const ANNULI: usize = 28;
/// Of gas like the Sun's, the shares that condense as iron and rock, and as ice.
const DUST_SHARE: f64 = 0.005;
const ICE_SHARE: f64 = 0.008;
/// Of that dust, the share that is iron; and near the star, where much of the rock is vapour.
const IRON_SHARES: [f64; 2] = [0.32, 0.65];
/// Round a star as bright as the Sun, where water freezes, and where all rock is solid.
const SNOW_LINE_AU: f64 = 2.7;
const ROCK_LINE_AU: f64 = 0.15;

/// Gas and dust in orbit.
pub struct Disc {
    /// From the inside out.
    pub annuli: Vec<Annulus>,
    pub snow_line_au: f64,
    /// The mass that it goes round.
    pub host_earths: f64,
    /// How long the stars' wind takes to thin its gas by a factor of e.
    lifetime_myr: f64,
}

/// A well mixed band of the disc.
pub struct Annulus {
    pub span_au: Range<f64>,
    pub matter: Matter,
}

impl Disc {
    /// Its surface density falls as the radius to the power 3/2.
    pub fn new(family: &Family, metallicity: f64, ledger: &mut Ledger, dice: &mut Dice) -> Self {
        let (host_suns, warmth) = (family.birth_suns(), family.early_luminosity_suns().sqrt());
        let inner_au = (0.05 * warmth).max(0.015) * dice.within(1.0..6.0);
        let outer_au = (45.0 * host_suns.sqrt() * dice.within(0.6..1.4)).max(30.0 * inner_au);
        let (snow_line_au, stable_au) = (SNOW_LINE_AU * warmth, family.stable_au());
        let metals = libm::exp10(metallicity);
        ledger.disc_earths = dice.about(0.025, 0.3) * host_suns * SUN_EARTHS;

        let ratio = libm::pow(outer_au / inner_au, 1.0 / ANNULI as f64);
        let (mut annuli, mut from_au) = (Vec::with_capacity(ANNULI), inner_au);
        for _ in 0..ANNULI {
            let span_au = from_au..from_au * ratio;
            from_au = span_au.end;
            let share =
                (span_au.end.sqrt() - span_au.start.sqrt()) / (outer_au.sqrt() - inner_au.sqrt());
            let earths = ledger.disc_earths * share;
            if span_au.start < stable_au.start || span_au.end > stable_au.end {
                ledger.ejected_earths += earths;
                continue;
            }
            let dust = earths * metals * DUST_SHARE;
            let iron = dust * IRON_SHARES[usize::from(span_au.start < ROCK_LINE_AU * warmth)];
            let ice = if span_au.start > snow_line_au { earths * metals * ICE_SHARE } else { 0.0 };
            let matter = Matter { iron, rock: dust - iron, ice, gas: earths - dust - ice };
            annuli.push(Annulus { span_au, matter });
        }
        let lifetime_myr = dice.about(2.0, 0.25) / (0.9 + 0.1 * warmth);
        Self { annuli, snow_line_au, host_earths: host_suns * SUN_EARTHS, lifetime_myr }
    }

    pub fn earths(&self) -> f64 {
        self.annuli.iter().map(|it| it.matter.earths()).sum()
    }

    /// Whether enough gas is left to keep orbits round.
    pub fn has_gas(&self, age_myr: f64) -> bool {
        age_myr < 3.0 * self.lifetime_myr
    }

    /// The gas that the wind takes in so long.
    pub fn blow(&mut self, time_myr: f64) -> Matter {
        let (share, mut blown) = (-libm::expm1(-time_myr / self.lifetime_myr), Matter::default());
        self.annuli.iter_mut().for_each(|it| blown += it.matter.take_gas(share));
        blown
    }

    /// Each annulus that overlaps a zone, with the share of it that does.
    pub fn within(&mut self, zone_au: Range<f64>) -> impl Iterator<Item = (&mut Matter, f64)> {
        let first = self.annuli.partition_point(|it| it.span_au.end <= zone_au.start);
        self.annuli[first..].iter_mut().map_while(move |Annulus { span_au, matter }| {
            let overlap_au = span_au.end.min(zone_au.end) - span_au.start.max(zone_au.start);
            (overlap_au > 0.0).then(|| (matter, overlap_au / (span_au.end - span_au.start)))
        })
    }
}
