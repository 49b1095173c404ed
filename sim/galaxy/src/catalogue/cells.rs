//! Numbers and angles, as tables spell them.

/// What tools write for a value that isn't known.
const BLANKS: [&str; 8] = ["", "-", "--", "~", "nan", "null", "na", "n/a"];

pub fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| cell.trim().eq_ignore_ascii_case(blank))
}

/// A finite number, with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite())
}

/// An angle as it was written.
#[derive(Clone, Copy, Debug)]
pub enum Angle {
    /// One number, in its column's unit.
    Plain(f64),
    /// In hours or degrees, that came with minutes and perhaps seconds.
    Sexagesimal(f64),
}

/// Reads `101.287`, `06 45 08.9`, `06:45:08.9`, `6h45m08.9s` or `-16° 42′ 58″`.
pub fn angle(cell: &str) -> Option<Angle> {
    if let Some(value) = number(cell) {
        return Some(Angle::Plain(value));
    }
    // The sign is read apart, since -00 has none.
    let cell = cell.trim();
    let sign = if cell.starts_with(['-', '−']) { -1.0 } else { 1.0 };
    let is_mark = |it: char| it.is_whitespace() || ":hdmsHDMS°'\"′″".contains(it);
    let parts = cell.trim_start_matches(['+', '-', '−']).split(is_mark).filter(|it| !it.is_empty());
    let (whole, minutes, seconds) = match parts.take(4).map(number).collect::<Option<Vec<_>>>()?[..]
    {
        [whole, minutes] => (whole, minutes, 0.0),
        [whole, minutes, seconds] => (whole, minutes, seconds),
        _ => return None,
    };
    let fits = [minutes, seconds].iter().all(|it| (0.0..=60.0).contains(it));
    fits.then(|| Angle::Sexagesimal(sign * (whole + minutes / 60.0 + seconds / 3600.0)))
}
