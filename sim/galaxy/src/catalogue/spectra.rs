//! What a star is, from how bright it is and what colour.

use crate::dwarfs::{CLASSES, Dwarf, SUN_MAGNITUDE};
use crate::{Stage, Star};

/// The birth mass of the commonest white dwarfs.
const WHITE_DWARF_SUNS: f64 = 2.0;

/// The star that has this absolute visual magnitude, and perhaps a B − V and a spectral type.
pub fn star(magnitude: f64, colour: Option<f64>, spectrum: &str) -> Star {
    let is_degenerate =
        spectrum.starts_with('D') && !spectrum[1..].starts_with(['F', 'G', 'K', 'M']);
    let by_colour = colour.map(|colour| Dwarf::with(|it| it.colour, colour));
    let like = match step(spectrum) {
        _ if is_degenerate => by_colour.unwrap_or_else(|| Dwarf::of_temperature(10_000.0)),
        Some((step, is_exact)) if is_exact || by_colour.is_none() => {
            Dwarf::with(|it| it.step, step)
        }
        _ => by_colour.unwrap_or_else(|| Dwarf::with(Dwarf::magnitude, magnitude)),
    };
    let log_luminosity = (0.4 * (SUN_MAGNITUDE - magnitude - like.correction)).clamp(-6.0, 7.0);
    let as_bright_suns = libm::exp10(Dwarf::with(|it| it.log_luminosity, log_luminosity).log_mass);
    let excess = log_luminosity - like.log_luminosity;
    let (stage, birth_suns) = if is_degenerate || (excess < -2.2 && log_luminosity < -1.0) {
        (Stage::WhiteDwarf, WHITE_DWARF_SUNS)
    } else if excess > 1.0 && log_luminosity > 0.7 {
        (Stage::Giant, (0.6 * as_bright_suns).max(1.0))
    } else {
        (Stage::MainSequence, as_bright_suns)
    };
    Star::shining(stage, birth_suns, libm::exp10(log_luminosity), libm::exp10(like.log_temperature))
}

/// The step of `G2V`, `dM5.5e` or Gliese's rough `k-m`, and whether it has a digit.
fn step(spectrum: &str) -> Option<(f64, bool)> {
    let is_class = |it: char| CLASSES.contains(it);
    // A class that is only a colour is in lower case, and so is a prefix such as `sd` or `g`.
    let spectrum =
        if spectrum.contains(is_class) { spectrum.into() } else { spectrum.to_ascii_uppercase() };
    let from_class = spectrum.get(spectrum.find(is_class).filter(|&at| at <= 2)?..)?;
    let (class, rest) = from_class.split_at(1);
    let digits = rest.split(|it: char| !it.is_ascii_digit() && it != '.').next();
    let within = digits.and_then(|it| it.parse::<f64>().ok()).filter(|&it| it < 10.0);
    Some((10.0 * CLASSES.find(class)? as f64 + within.unwrap_or(4.0), within.is_some()))
}
