//! Which column is which, by its heading.

use super::bare;
use super::sky::{Equinox, Unit};

/// Headings of right ascension and of declination, the most trusted first.
const PLACES: [(&[&str], &[&str], Equinox); 5] = [
    (
        &["raicrs", "radeg", "raj2000", "ra2000"],
        &["deicrs", "dedeg", "decdeg", "dej2000", "decj2000", "dec2000"],
        Equinox::J2000,
    ),
    (&["rarad"], &["derad", "decrad"], Equinox::J2000),
    (&["rahms"], &["dedms", "decdms"], Equinox::J2000),
    (&["rab1950", "ra1950"], &["deb1950", "de1950", "dec1950"], Equinox::B1950),
    (&["ra", "rightascension"], &["de", "dec", "declination"], Equinox::J2000),
];

/// Headings of names, the best first, each with what goes before a bare number.
const NAMES: [(&[&str], &str); 7] = [
    (&["proper", "propername"], ""),
    (&["name", "star", "mainid"], ""),
    (&["bf", "bayerflamsteed"], ""),
    (&["gl", "gj", "gliese"], "GJ "),
    (&["hip", "hipnumber", "hipparcos"], "HIP "),
    (&["hd"], "HD "),
    (&["hr"], "HR "),
];

/// Where each thing is in a row.
pub struct Columns {
    /// Each is one column, or else its sign, whole part, minutes and seconds, as far as it has them.
    pub ascension: Vec<usize>,
    pub declination: Vec<usize>,
    pub unit: Unit,
    pub equinox: Equinox,
    pub parallax_mas: Option<usize>,
    pub distance_pc: Option<usize>,
    pub magnitude: Option<usize>,
    pub absolute_magnitude: Option<usize>,
    pub colour: Option<usize>,
    pub spectrum: Option<usize>,
    pub names: Vec<(usize, &'static str)>,
    /// Gliese's letter for a star of a system.
    pub component: Option<usize>,
    /// What the stars of one system share.
    pub family: Option<usize>,
}

impl Columns {
    /// None, unless they include a right ascension and a declination.
    pub fn new(headings: &[&str]) -> Option<Self> {
        // A unit may follow in brackets, as in `Plx (mas)`; but the brackets of `RA(ICRS)` count.
        let wholes = Vec::from_iter(headings.iter().map(|it| bare(it)));
        let stems = Vec::from_iter(
            headings.iter().map(|it| bare(it.split(['(', '[']).next().unwrap_or(it))),
        );
        let among = |headings: &[String], names: &[&str]| {
            names.iter().find_map(|name| headings.iter().position(|it| it == name))
        };
        let find = |names: &[&str]| among(&wholes, names).or_else(|| among(&stems, names));
        let each = |names: &[&str]| Vec::from_iter(names.iter().filter_map(|it| find(&[it])));

        let single = PLACES.iter().find_map(|&(ascension, declination, equinox)| {
            Some((vec![find(ascension)?], vec![find(declination)?], equinox))
        });
        // The catalogue's own file has its hours and minutes apart. Only Gliese's is for 1950.
        let apart = || {
            find(&["ram"]).and(find(&["dem"]))?;
            let equinox = if find(&["comp"]).is_some() { Equinox::B1950 } else { Equinox::J2000 };
            Some((each(&["rah", "ram", "ras"]), each(&["de", "ded", "dem", "des"]), equinox))
        };
        let (ascension, declination, equinox) = single.or_else(apart)?;
        let distance_pc = find(&["dist", "distance"]);
        let unit = match &*wholes[ascension[0]] {
            "rarad" => Unit::RadiansIfSmall,
            "ra" if distance_pc.is_some() => Unit::HoursIfSmall,
            "rah" | "rahours" => Unit::HoursIfSmall,
            _ => Unit::Degrees,
        };
        let (primary, component) = (find(&["compprimary"]), find(&["comp"]));
        Some(Self {
            ascension,
            declination,
            unit,
            equinox,
            parallax_mas: find(&["plx", "parallax", "plxvalue"]),
            distance_pc,
            magnitude: find(&["vmag", "mag", "v", "hpmag", "magnitude"]),
            absolute_magnitude: find(&["absmag", "mv"]),
            colour: find(&["bv", "ci", "bvcolor", "colorindex"]),
            spectrum: find(&["sptype", "sp", "spect", "specttype", "spectrum", "spectraltype"]),
            names: NAMES
                .iter()
                .filter_map(|&(names, prefix)| Some((find(names)?, prefix)))
                .collect(),
            component: component.filter(|_| primary.is_none()),
            family: primary.or_else(|| component.and(find(&["name"]))),
        })
    }

    /// What a star can't be made without.
    pub fn lacking(&self) -> Option<&'static str> {
        if self.parallax_mas.or(self.distance_pc).is_none() {
            Some("a parallax, `Plx`, or a distance in parsecs, `dist`")
        } else if self.magnitude.or(self.absolute_magnitude).is_none() {
            Some("a magnitude, such as `Vmag` or `Mv`")
        } else {
            None
        }
    }
}
