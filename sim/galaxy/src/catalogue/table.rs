//! Finds the table in a file, and reads its rows.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord, Trim};
use glam::DVec3;

use super::cells::{self, Angle};
use super::columns::Columns;
use super::sky::Unit;
use super::{Catalogue, CatalogueError, Entry, bare, spectra};
use crate::units::PARSEC_LY;
use crate::{SUN_LY, SectorId};

/// How far down the headings may be. VizieR puts a line about each column before them.
const MOST_PREAMBLE_LINES: usize = 2000;
const MOST_LINE_BYTES: usize = 65_536;
/// What HYG gives as the distance of a star that has none.
const UNKNOWN_PC: f64 = 100_000.0;

type Result<T> = std::result::Result<T, CatalogueError>;

/// A row whose cells have been read, before the unit of its angles is known.
struct Row {
    line: u64,
    place: Option<[Angle; 2]>,
    distance_pc: Option<f64>,
    magnitude: Option<f64>,
    colour: Option<f64>,
    spectrum: String,
    names: Vec<String>,
    family: Option<String>,
}

/// The stars, and a warning for each kind of row that was left out.
pub fn read(text: &str) -> Result<(Vec<Entry>, Vec<String>)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = (1..).zip(text.split_inclusive('\n'));
    if let Some((line, _)) = lines.clone().find(|(_, it)| it.len() > MOST_LINE_BYTES) {
        return Err(CatalogueError::new(
            Some(line),
            format!("it is over the limit of {MOST_LINE_BYTES} bytes"),
        ));
    }
    let (line, table) = (lines.by_ref().take(MOST_PREAMBLE_LINES))
        .find_map(|(line, text)| Some((line, Table::headed_by(text)?)))
        .ok_or_else(|| {
            let problem = "no line has the headings of a right ascension and a declination, such as `RAICRS` and `DEICRS`";
            CatalogueError::new(None, problem)
        })?;
    if let Some(lacking) = table.columns.lacking() {
        return Err(CatalogueError::new(Some(line), format!("no column has {lacking}")));
    }

    let mut rows = Vec::new();
    let mut reader = table.reader();
    for (line, text) in lines.filter(|(_, it)| !it.starts_with('#')) {
        let record = reader(text);
        // VizieR follows the headings with a row of units, and one of dashes.
        let is_data = || record.iter().any(|it| cells::angle(it).is_some());
        if record.iter().all(str::is_empty) || (rows.is_empty() && !is_data()) {
            continue;
        }
        if rows.len() == Catalogue::MOST_ROWS {
            return Err(CatalogueError::new(
                None,
                format!("it has over {} rows, which is the limit", rows.len()),
            ));
        }
        rows.push(
            table.row(line, &record).map_err(|problem| CatalogueError::new(Some(line), problem))?,
        );
    }
    table.entries(rows)
}

struct Table {
    delimiter: u8,
    headings: StringRecord,
    columns: Columns,
}

impl Table {
    fn headed_by(line: &str) -> Option<Self> {
        b",;\t|".iter().filter(|&&it| line.as_bytes().contains(&it)).find_map(|&delimiter| {
            let headings = reader(delimiter)(line);
            let columns = Columns::new(&Vec::from_iter(&headings))?;
            Some(Self { delimiter, headings, columns })
        })
    }

    fn reader(&self) -> impl FnMut(&str) -> StringRecord + use<> {
        reader(self.delimiter)
    }

    fn row(&self, line: u64, record: &StringRecord) -> std::result::Result<Row, String> {
        let (columns, expected) = (&self.columns, self.headings.len());
        if record.len() < expected || record.iter().skip(expected).any(|it| !it.is_empty()) {
            let cause = if record.len() < expected {
                "is the file cut short?"
            } else {
                "do some need quotes?"
            };
            return Err(format!(
                "it has {} cells under {expected} headings; {cause}",
                record.len()
            ));
        }
        let text = |at: Option<usize>| at.map(|at| &record[at]).filter(|it| !cells::is_blank(it));
        let refuse = |at: usize, cell: &str, kind| {
            format!("`{cell}` under `{}` isn't {kind}", &self.headings[at])
        };
        let number = |at: Option<usize>| {
            let read = |(cell, at)| cells::number(cell).ok_or_else(|| refuse(at, cell, "a number"));
            text(at).zip(at).map(read).transpose()
        };
        let angle = |parts: &[usize]| {
            let cell = Vec::from_iter(parts.iter().map(|&at| &record[at])).join(" ");
            let read = || cells::angle(&cell).ok_or_else(|| refuse(parts[0], &cell, "an angle"));
            (!cells::is_blank(&cell)).then(read).transpose()
        };

        let mut names = Vec::from_iter(columns.names.iter().filter_map(|&(at, prefix)| {
            let name = Vec::from_iter(text(Some(at))?.split_whitespace()).join(" ");
            let is_bare = name.starts_with(|it: char| it.is_ascii_digit());
            Some(if is_bare { format!("{prefix}{name}") } else { name })
        }));
        if let Some((name, component)) = names.first().zip(text(columns.component)) {
            names.insert(0, format!("{name} {component}"));
        }
        let is_the_sun = names.iter().any(|it| ["sun", "sol"].contains(&&*bare(it)));
        if names.is_empty() {
            names.push(format!("line {line}"));
        }

        let by_parallax =
            number(columns.parallax_mas)?.filter(|&it| it > 0.0).map(|it| 1000.0 / it);
        let distance_pc =
            by_parallax.or(number(columns.distance_pc)?).filter(|&it| it > 0.0 && it < UNKNOWN_PC);
        let seen = number(columns.magnitude)?.zip(distance_pc);
        let magnitude =
            seen.map(|(magnitude, distance_pc)| magnitude - 5.0 * libm::log10(distance_pc / 10.0));
        let place =
            angle(&columns.ascension)?.zip(angle(&columns.declination)?).map(<[_; 2]>::from);
        Ok(Row {
            line,
            place: if is_the_sun { Some([Angle::Plain(0.0); 2]) } else { place },
            distance_pc: if is_the_sun { Some(0.0) } else { distance_pc },
            magnitude: number(columns.absolute_magnitude)?.or(magnitude),
            colour: number(columns.colour)?,
            spectrum: text(columns.spectrum).unwrap_or_default().into(),
            family: text(columns.family).map(|it| String::from_iter(it.split_whitespace())),
            names,
        })
    }

    fn entries(&self, rows: Vec<Row>) -> Result<(Vec<Entry>, Vec<String>)> {
        let unit = self.columns.unit.settled([0, 1].map(|axis| {
            let plain = |row: &Row| match row.place?[axis] {
                Angle::Plain(it) => Some(it.abs()),
                Angle::Sexagesimal(_) => None,
            };
            rows.iter().filter_map(plain).fold(0.0, f64::max)
        }));
        // For each reason, the first line that is left out for it, and how many are.
        let (mut entries, mut left_out) = (Vec::new(), BTreeMap::<_, (u64, usize)>::new());
        for row in rows {
            let position_ly = self.position_ly(&row, unit)?;
            match position_ly.and_then(|it| Ok((it, row.magnitude.ok_or("no magnitude")?))) {
                Ok((position_ly, magnitude)) => {
                    let star = spectra::star(magnitude, row.colour, &row.spectrum);
                    entries.push(Entry { position_ly, star, names: row.names, family: row.family });
                }
                Err(reason) => left_out.entry(reason).or_insert((row.line, 0)).1 += 1,
            }
        }
        let warnings = Vec::from_iter(left_out.iter().map(|(reason, (line, count))| match count {
            1 => format!("line {line} has {reason}, and is left out"),
            _ => format!("{count} rows have {reason}, and are left out; the first is line {line}"),
        }));
        if entries.is_empty() {
            let cause = warnings.first().map_or("it has no rows", |it| it);
            return Err(CatalogueError::new(
                None,
                format!("it has no star that can be used: {cause}"),
            ));
        }
        Ok((entries, warnings))
    }

    /// Where a star is, or what it has instead.
    fn position_ly(
        &self,
        row: &Row,
        unit: Unit,
    ) -> Result<std::result::Result<DVec3, &'static str>> {
        let Some(place) = row.place else { return Ok(Err("no position")) };
        let place_deg = unit.degrees(place).ok_or_else(|| {
            CatalogueError::new(
                Some(row.line),
                "its right ascension or declination is out of range",
            )
        })?;
        let Some(distance_pc) = row.distance_pc else {
            return Ok(Err("no distance or positive parallax"));
        };
        let position_ly =
            SUN_LY + self.columns.equinox.direction(place_deg) * distance_pc * PARSEC_LY;
        Ok(SectorId::holding(0, position_ly)
            .map(|_| position_ly)
            .ok_or("a place beyond the galaxy"))
    }
}

/// Splits one line at a time, so that a stray quote can't swallow the rest of the file.
fn reader(delimiter: u8) -> impl FnMut(&str) -> StringRecord {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let mut reader = builder.from_reader(std::io::Cursor::new(Vec::new()));
    move |line| {
        let (buffer, mut record) = (reader.get_mut().get_mut(), StringRecord::new());
        buffer.clear();
        buffer.extend(line.trim_end_matches('\n').bytes());
        let read = reader.seek_raw(std::io::SeekFrom::Start(0), csv::Position::new());
        read.and_then(|()| reader.read_record(&mut record)).expect("it is UTF-8, and in memory");
        record
    }
}
