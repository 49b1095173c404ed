//! Reads `.cube` files, in the Iridas dialect and in Resolve's.

use std::path::Path;

use glam::DVec3;

use super::error::{ImportError, Result, Within, printable, refuse};
use super::{container, plain};
use crate::post::{Lut, Part};

/// The format's own limit.
const MOST_SHAPER_SIZE: u32 = 65_536;
/// The largest half float. No HDR table needs more, and sums of these stay finite.
const MOST_MAGNITUDE: f64 = 65_504.0;
/// A narrower domain would have a cell for less than an `f32` can tell apart.
const LEAST_DOMAIN: f64 = 1e-3;
/// Video's black, and its distance from video's white, among ten-bit codes.
const VIDEO_BLACK: f64 = 64.0 / 1023.0;
const VIDEO_SPAN: f64 = 876.0 / 1023.0;

impl Lut {
    /// Reads a `.cube` file that has a 1D table, a 3D table, or a 1D shaper and then a 3D table.
    ///
    /// # Errors
    /// If the file is missing, malformed or over a limit.
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        read(path).map_err(|refusal| refusal.of_file(path))
    }
}

fn read(path: &Path) -> Result<Lut> {
    let text = plain::text(path)?;
    let text = text.trim_end_matches(container::is_padding);
    let mut cube = Cube::default();
    for (number, line) in (1_u32..).zip(text.lines().flat_map(|it| it.split('\r'))) {
        cube.read_line(line).within(|| format!("line {number}"))?;
    }
    cube.finish()
}

/// What has been read so far. In each pair, the 1D table's comes first.
#[derive(Default)]
struct Cube {
    sizes: [Option<u32>; 2],
    /// Resolve's domains, which are the same for each channel.
    ranges: [Option<[f64; 2]>; 2],
    /// Iridas's `DOMAIN_MIN` and `DOMAIN_MAX`.
    domain: [Option<[f64; 3]>; 2],
    takes_video: bool,
    gives_video: bool,
    rows: Vec<[f32; 3]>,
}

impl Cube {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let line = line.split_once('#').map_or(line, |(before, _)| before).trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if word.is_empty() {
            return Ok(());
        }
        if word.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it))
            || word.parse::<f64>().is_ok()
        {
            return self.read_row(line);
        }
        let keyword = word.to_ascii_uppercase();
        match &*keyword {
            title if title == "TITLE" || title.starts_with("TITLE\"") => return Ok(()),
            "LUT_1D_SIZE" => once(&mut self.sizes[0], size(rest, MOST_SHAPER_SIZE)?)?,
            "LUT_3D_SIZE" => once(&mut self.sizes[1], size(rest, Lut::MOST_CUBE_SIZE)?)?,
            "LUT_1D_INPUT_RANGE" => once(&mut self.ranges[0], numbers(rest)?)?,
            "LUT_3D_INPUT_RANGE" => once(&mut self.ranges[1], numbers(rest)?)?,
            "DOMAIN_MIN" => once(&mut self.domain[0], numbers(rest)?)?,
            "DOMAIN_MAX" => once(&mut self.domain[1], numbers(rest)?)?,
            "LUT_IN_VIDEO_RANGE" => self.takes_video = flag(rest)?,
            "LUT_OUT_VIDEO_RANGE" => self.gives_video = flag(rest)?,
            _ => refuse!(
                "`{}` is neither a number nor a keyword of a .cube file; \
                 if it is a comment, start it with #",
                printable(word)
            ),
        }
        if !self.rows.is_empty() {
            refuse!("{keyword} comes after the table has begun; move it to the top");
        }
        Ok(())
    }

    fn read_row(&mut self, line: &str) -> Result<()> {
        match self.counts().iter().sum() {
            0 => refuse!("the table begins before any LUT_3D_SIZE or LUT_1D_SIZE"),
            all if all == self.rows.len() => refuse!("the size calls for {all} rows; this is more"),
            _ => self.rows.push(numbers(line)?.map(|it| it as f32)),
        }
        Ok(())
    }

    /// How many rows each table has.
    fn counts(&self) -> [usize; 2] {
        let [shaper, cube] = self.sizes.map(|it| it.unwrap_or(0) as usize);
        [shaper, cube.pow(3)]
    }

    fn finish(mut self) -> Result<Lut> {
        let ([shaper_rows, cube_rows], found) = (self.counts(), self.rows.len());
        match shaper_rows + cube_rows {
            0 => refuse!("it has no LUT_3D_SIZE or LUT_1D_SIZE, so it isn't a .cube file"),
            all if found < all => refuse!("the size calls for {all} rows; it ends after {found}"),
            _ => {}
        }
        let (first, last) = (usize::from(shaper_rows == 0), usize::from(cube_rows > 0));
        let cube = self.rows.split_off(shaper_rows);
        let mut outputs = [std::mem::take(&mut self.rows), cube];
        if self.gives_video {
            let full = |code: f32| from_video(code.into()) as f32;
            outputs[last].iter_mut().for_each(|row| *row = row.map(full));
        }
        let mut parts = [None, None];
        for (table, outputs) in outputs.into_iter().enumerate() {
            let name = ["LUT_1D", "LUT_3D"][table];
            match (self.sizes[table], self.ranges[table]) {
                (None, None) => {}
                (None, Some(_)) => refuse!("it has {name}_INPUT_RANGE, but no {name}_SIZE"),
                (Some(size), range) => {
                    let domain = self.domain(range, table == first).within(|| name)?;
                    parts[table] = Some(Part { size, domain, outputs });
                }
            }
        }
        let [shaper, cube] = parts;
        Ok(Lut::new(shaper, cube))
    }

    /// A table's domain. The keywords that name no table are about the one that is applied first.
    fn domain(&self, range: Option<[f64; 2]>, is_first: bool) -> Result<[DVec3; 2]> {
        let mut domain = range.unwrap_or([0.0, 1.0]).map(DVec3::splat);
        for (end, given) in domain.iter_mut().zip(self.domain).filter(|_| is_first) {
            let Some(given) = given.map(DVec3::from) else { continue };
            if range.is_some() && given != *end {
                refuse!("its INPUT_RANGE disagrees with DOMAIN_MIN or DOMAIN_MAX; keep one");
            }
            *end = given;
        }
        let [low, high] = domain;
        if (high - low).min_element() < LEAST_DOMAIN {
            refuse!("its domain is from {low} to {high}; each must rise by {LEAST_DOMAIN} or more");
        }
        Ok(if is_first && self.takes_video { domain.map(|it| it.map(from_video)) } else { domain })
    }
}

fn from_video(code: f64) -> f64 {
    (code - VIDEO_BLACK) / VIDEO_SPAN
}

fn once<T: PartialEq>(slot: &mut Option<T>, value: T) -> Result<()> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        refuse!("an earlier line gave this keyword another value; keep one");
    }
    *slot = Some(value);
    Ok(())
}

fn flag(rest: &str) -> Result<bool> {
    if !rest.is_empty() {
        refuse!("this keyword takes no value, but has `{}`", printable(rest.trim()));
    }
    Ok(true)
}

fn size(text: &str, most: u32) -> Result<u32> {
    let [size] = numbers(text)?;
    if size.fract() != 0.0 || !(2.0..=f64::from(most)).contains(&size) {
        refuse!("the size is {size}; it must be a whole number from 2 to {most}");
    }
    Ok(size as u32)
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N]> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for word in text.split_whitespace() {
        let Ok(number) = word.parse::<f64>() else {
            let mend = "write decimals with a point, and part numbers with spaces";
            refuse!("`{}` isn't a number; {mend}", printable(word));
        };
        // A size is checked against a limit of its own.
        if N > 1 && !(-MOST_MAGNITUDE..=MOST_MAGNITUDE).contains(&number) {
            refuse!("`{}` isn't a number within ±{MOST_MAGNITUDE}", printable(word));
        }
        numbers.get_mut(count).into_iter().for_each(|slot| *slot = number);
        count += 1;
    }
    if count != N {
        refuse!("it has {count} numbers, and should have {N}");
    }
    Ok(numbers)
}
