//! From a place in the Earth's sky to a direction in the galaxy.

use glam::DVec3;

use super::cells::Angle;

/// The year whose equator a catalogue measures from.
#[derive(Clone, Copy)]
pub enum Equinox {
    J2000,
    B1950,
}

/// What a plain number is in. Some headings are also used for degrees, so the values decide.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Degrees,
    /// As in HYG. The declination is in degrees.
    HoursIfSmall,
    /// VizieR keeps the heading `RArad` when it gives degrees.
    RadiansIfSmall,
}

impl Unit {
    /// What it is, given the table's greatest plain right ascension and declination.
    pub fn settled(self, [ascension, declination]: [f64; 2]) -> Self {
        match self {
            Self::HoursIfSmall if ascension <= 24.0 => self,
            Self::RadiansIfSmall if ascension < 6.284 && declination < 1.571 => self,
            _ => Self::Degrees,
        }
    }

    /// A right ascension and a declination in degrees, if they are in range.
    pub fn degrees(self, [ascension, declination]: [Angle; 2]) -> Option<[f64; 2]> {
        let degrees = |angle, hour: f64| match (angle, self) {
            (Angle::Sexagesimal(it), _) | (Angle::Plain(it), Self::HoursIfSmall) => it * hour,
            (Angle::Plain(it), Self::RadiansIfSmall) => it.to_degrees(),
            (Angle::Plain(it), Self::Degrees) => it,
        };
        let [ascension, declination] = [degrees(ascension, 15.0), degrees(declination, 1.0)];
        (ascension.abs() <= 360.1 && declination.abs() <= 90.1).then_some([ascension, declination])
    }
}

impl Equinox {
    /// The direction of a right ascension and a declination, on the galaxy's axes.
    pub fn direction(self, place_deg: [f64; 2]) -> DVec3 {
        let (north, centre) = match self {
            Self::J2000 => ([192.859_48, 27.128_25], [266.404_99, -28.936_17]),
            Self::B1950 => ([192.25, 27.4], [265.610_84, -28.916_79]),
        };
        let [y, x, star] = [north, centre, place_deg].map(|place_deg| {
            let [ascension, declination] = place_deg.map(|it| libm::sincos(it.to_radians()));
            DVec3::new(declination.1 * ascension.1, declination.1 * ascension.0, declination.0)
        });
        DVec3::new(star.dot(x), star.dot(y), star.dot(x.cross(y)))
    }
}
