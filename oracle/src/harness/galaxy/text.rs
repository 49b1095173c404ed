//! A survey in words.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use twinpass_galaxy::units::AU_M;
use twinpass_galaxy::{Body, Ledger, Nature, Planet, Star, System};

use super::Survey;

impl Display for Survey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let System { id, name, position_ly, age_gyr, metallicity, snow_line_au, bodies, .. } =
            &self.system;
        let (name, population) =
            (name.as_deref().unwrap_or("system"), word(self.system.population));
        writeln!(f, "{name} {id}: in the {population}, at {position_ly:.1} light years")?;
        let [age, snow_line] = [1e3 * age_gyr, *snow_line_au].map(figure);
        writeln!(
            f,
            "  {age} million years old, [Fe/H] {metallicity:+.2}, snow line at {snow_line} AU"
        )?;
        for body in bodies {
            let indent = if self.is_moon(body) { "  " } else { "" };
            let kind = match &body.nature {
                Nature::Star(star) => star_line(star),
                Nature::Planet(planet) => planet_line(planet),
            };
            let mark = if body.id == self.body && body.id != *id { '>' } else { ' ' };
            writeln!(f, "{mark} {} {:>12}  {indent}{kind}", body.id, self.distance(body))?;
        }
        let Ledger { disc_earths, debris_earths, blown_earths, ejected_earths, .. } =
            self.system.ledger;
        let kept =
            bodies.iter().filter(|it| matches!(it.nature, Nature::Planet(_))).map(Body::earths);
        let [disc, kept, debris, blown, ejected] =
            [disc_earths, kept.sum(), debris_earths, blown_earths, ejected_earths].map(figure);
        writeln!(
            f,
            "  a disc of {disc} Earths: {kept} in planets, {debris} left, {blown} blown away, {ejected} ejected"
        )?;

        let chosen = &bodies[self.body.body()];
        if let (Nature::Planet(planet), Some(orbit)) = (&chosen.nature, chosen.orbit) {
            let (period, eccentricity) = (figure(orbit.period_days), orbit.eccentricity);
            writeln!(f, "{}: {}", chosen.id, word(planet.class))?;
            writeln!(
                f,
                "  orbit     {period} days round {}, eccentricity {eccentricity:.3}",
                orbit.round
            )?;
            details(f, planet)?;
        }
        if !self.neighbours.is_empty() {
            writeln!(f, "neighbours:")?;
        }
        self.neighbours.iter().try_for_each(|it| {
            let name = it.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            writeln!(f, "  {} {:9.2} ly  {name}{}", it.id, it.distance_ly, star_line(&it.star))
        })
    }
}

impl Survey {
    fn is_moon(&self, body: &Body) -> bool {
        body.orbit.is_some_and(|it| it.round != self.system.id)
    }

    fn distance(&self, body: &Body) -> String {
        match body.orbit.map(|it| it.semi_major_axis_m) {
            Some(metres) if self.is_moon(body) => format!("{} km", figure(metres / 1e3)),
            Some(metres) => format!("{} AU", figure(metres / AU_M)),
            None => String::new(),
        }
    }
}

fn star_line(star: &Star) -> String {
    let class = star.spectral_type().map(|it| it + " ").unwrap_or_default();
    let [mass, light, kelvins] =
        [star.mass_suns, star.luminosity_suns, star.temperature_k].map(figure);
    format!("{class}{}, {mass} Suns, {light} times as bright, {kelvins} K", word(star.stage))
}

fn planet_line(planet: &Planet) -> String {
    let [mass, radius] = [planet.earths.earths(), planet.radius_m / 1e3].map(figure);
    let mut line = format!(
        "{}, {mass} Earths, {radius} km, {:.0} K",
        word(planet.class),
        planet.climate.mean_k
    );
    let air = planet.climate.air.filter(|_| planet.terrain.is_some());
    let notes = [
        air.map(|air| format!("{} bar of {}", figure(planet.climate.pressure_bar), word(air))),
        planet.geology.volcanism.map(|it| format!("erupts {}", word(it))),
        planet.locked.then(|| "locked".into()),
        planet.rings.as_ref().map(|_| "rings".into()),
    ];
    line.extend(notes.into_iter().flatten().map(|note| format!(", {note}")));
    line
}

fn details(f: &mut Formatter<'_>, planet: &Planet) -> fmt::Result {
    let Planet { earths: matter, climate, geology, .. } = planet;
    let [iron, rock, ice, gas] = [matter.iron, matter.rock, matter.ice, matter.gas]
        .map(|it| figure(100.0 * it / matter.earths()));
    let [gravity, day] = [planet.gravity_m_s2, 24.0 * planet.rotation_days].map(figure);
    writeln!(
        f,
        "  body      {iron}% iron, {rock}% rock, {ice}% ice, {gas}% gas; {gravity} m/s²; turns in {day} h"
    )?;
    let [seas, ice] = [climate.sea_share, climate.ice_share].map(|it| 100.0 * it);
    let (coldest, hottest) = (climate.coldest_k, climate.hottest_k);
    writeln!(f, "  climate   {coldest:.0} to {hottest:.0} K; {seas:.0}% sea, {ice:.0}% ice")?;
    let [heat, tidal] = [geology.heat_w_m2, geology.tidal_heat_w_m2].map(figure);
    writeln!(
        f,
        "  geology   {heat} W/m², {tidal} from tides; tectonics: {}",
        word(geology.tectonics)
    )?;
    if let Some(rings) = &planet.rings {
        let [inner, outer] = [rings.inner_m, rings.outer_m].map(|it| figure(it / 1e3));
        writeln!(f, "  rings     from {inner} to {outer} km")?;
    }
    let Some(it) = planet.terrain else {
        return writeln!(f, "  terrain   none: it can't be landed on");
    };
    writeln!(
        f,
        "  terrain   {} m of relief; basins {:.2}, rolling {:.2}, mountains {:.2}, fissures {:.2}, craters {:.2}, ring snow {:.2}",
        figure(it.relief_m),
        it.basins,
        it.rolling,
        it.mountains,
        it.fissures,
        it.craters,
        it.ring_snow
    )
}

/// What JSON calls a variant, with spaces.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().replace('-', " ")
}

/// Three significant digits, or a whole number.
fn figure(value: f64) -> String {
    match value {
        0.0 => "0".into(),
        ..1e-4 => format!("{value:.1e}"),
        _ => format!("{value:.*}", (2.0 - libm::log10(value).floor()).max(0.0) as usize),
    }
}
