//! The `.light` file. `docs/baking.md` gives the layout.

use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use glam::DVec3;
use twinpass_frame::{Area, BakedMaps, Halves, Lightmap, Probes, SunMap};
use twinpass_scene::baked::{ProbeGrid, Role, SunFrame};

use super::baking::{Baking, Placing, Unwrapping};
use super::fingerprint::Fingerprint;
use super::limits;
use crate::file::cursor::{Cursor, Result};
use crate::file::envelope::Envelope;
use crate::{FileError, Flaw, OverLimit};

/// How a light file's name ends.
pub const EXTENSION: &str = "light";

const ENVELOPE: Envelope = Envelope {
    magic: *b"\x89LITE\r\n\x1a",
    version: 1,
    extension: EXTENSION,
    foreign: || Flaw::NotLight,
};

/// The least and the most that a spacing or a width may be, so that its inverse is an ordinary `f32`.
const LENGTHS_M: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// Whether `path` is named as a light file is, or starts as one does.
pub fn is_light(path: &Path) -> bool {
    ENVELOPE.is_of(path)
}

/// The bake in the light file at `path`.
///
/// # Errors
/// If it can't be read, is damaged, is over a limit, or is from a later release.
pub fn read(path: &Path) -> std::result::Result<Baking, FileError> {
    let baking = ENVELOPE.read(path).and_then(|bytes| Baking::decode(&bytes));
    baking.map_err(|flaw| FileError { path: path.into(), flaw })
}

impl Baking {
    /// The bytes of its file.
    ///
    /// # Errors
    /// If the file would be too large to open.
    pub fn encode(&self) -> std::result::Result<Vec<u8>, OverLimit> {
        ENVELOPE.seal(|write| self.write(&mut Writer(write)))
    }

    /// The bake in the bytes of a light file.
    ///
    /// # Errors
    /// As [`read`].
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let body = &mut Cursor { rest: ENVELOPE.open(bytes)?, element: "its start".into() };
        let hashes = body.take::<[[u32; 2]; 4]>()?;
        let fingerprint =
            Fingerprint(hashes.map(|[low, high]| u64::from(high) << 32 | u64::from(low)));
        let penumbra_m = length(body)?;
        let lightmap = lightmap(body)?;
        let (grid, probes) = probes(body)?;
        let (sun, sun_map) = sun_map(body)?;
        let unwrappings = (0..body.count()?).map(|at| unwrapping(body, at));
        let unwrappings: Vec<_> = unwrappings.collect::<Result<_>>()?;
        body.element = "the list of objects".into();
        let placings =
            body.list()?.into_iter().map(|it| placing(it, lightmap.size, unwrappings.len()));
        let placings: Option<Vec<_>> = placings.collect();
        body.require(placings.is_some(), "refers to something that isn't there")?;
        body.require(body.rest.is_empty(), "is followed by more")?;
        let (placings, maps) =
            (placings.unwrap_or_default(), BakedMaps { lightmap, probes, sun_map });
        Ok(Self { fingerprint, placings, unwrappings, maps: Arc::new(maps), grid, sun, penumbra_m })
    }

    fn write(&self, out: &mut Writer) {
        let Self { fingerprint, placings, unwrappings, maps, grid, sun, penumbra_m } = self;
        out.wide(fingerprint.0).doubles([*penumbra_m]);
        out.words(&maps.lightmap.size).list(&maps.lightmap.texels);
        out.doubles(grid.first.to_array()).doubles(grid.spacing_m.to_array());
        out.words(&grid.counts).list(&maps.probes.texels);
        out.doubles(sun.towards_sun.to_array())
            .doubles(sun.centre.to_array())
            .doubles([sun.texel_m]);
        out.words(&[sun.side]).list(&maps.sun_map.heights_m);
        out.words(&[unwrappings.len() as u32]);
        for Unwrapping { sources, uv, indices } in unwrappings {
            out.list(sources).list(uv).list(indices);
        }
        out.list(&Vec::from_iter(placings.iter().map(|&Placing { role, unwrapping }| {
            let (kind, Area { origin: [x, y], size: [width, height] }) = match role {
                Role::Moving => (0, Area::default()),
                Role::Probed => (1, Area::default()),
                Role::Mapped(area) => (2, area),
            };
            [kind, unwrapping.map_or(0, |it| it as u32 + 1), x, y, width, height]
        })));
    }
}

/// Writes what a [`Cursor`] takes.
struct Writer<'a>(&'a mut dyn FnMut(&[u8]));

impl Writer<'_> {
    fn words<T: Pod>(&mut self, items: &[T]) -> &mut Self {
        cast_slice::<T, u32>(items).iter().for_each(|word| self.0(&word.to_le_bytes()));
        self
    }

    fn list<T: Pod>(&mut self, items: &[T]) -> &mut Self {
        self.words(&[items.len() as u32]).words(items)
    }

    fn wide<const N: usize>(&mut self, values: [u64; N]) -> &mut Self {
        values.iter().for_each(|value| self.0(&value.to_le_bytes()));
        self
    }

    fn doubles<const N: usize>(&mut self, values: [f64; N]) -> &mut Self {
        self.wide(values.map(f64::to_bits))
    }
}

fn lightmap(body: &mut Cursor) -> Result<Lightmap> {
    body.element = "the lightmap".into();
    let size = body.take::<[u32; 2]>()?;
    Ok(Lightmap { size, texels: halves(body, area(size)?)? })
}

fn probes(body: &mut Cursor) -> Result<(ProbeGrid, Probes)> {
    body.element = "the grid of probes".into();
    let first = point(body)?;
    let spacing_m = DVec3::new(length(body)?, length(body)?, length(body)?);
    let mut probes = Probes { counts: body.take()?, texels: Vec::new() };
    let count = area(probes.size())?;
    limits::PROBES.check(count)?;
    probes.texels = halves(body, count * Probes::LAYERS as usize)?;
    Ok((ProbeGrid { first, spacing_m, counts: probes.counts }, probes))
}

fn sun_map(body: &mut Cursor) -> Result<(SunFrame, SunMap)> {
    body.element = "the sun map".into();
    let (towards_sun, centre, texel_m) = (point(body)?, point(body)?, length(body)?);
    body.require(towards_sun.is_normalized(), "has no direction")?;
    let (side, heights_m) = (body.take()?, body.list()?);
    let fits = heights_m.len() == area([side; 2])? && side >= SunFrame::LEAST_SIDE;
    body.require(fits, "is not of its stated size")?;
    body.within(-SunMap::NOTHING, &heights_m)?;
    Ok((SunFrame { towards_sun, centre, texel_m, side }, SunMap { side, heights_m }))
}

fn unwrapping(body: &mut Cursor, number: usize) -> Result<Unwrapping> {
    body.element = format!("mesh {number}");
    let it = Unwrapping { sources: body.list()?, uv: body.list()?, indices: body.list()? };
    let is_whole = it.uv.len() == it.sources.len()
        && !it.indices.is_empty()
        && it.indices.len().is_multiple_of(3)
        && it.indices.iter().all(|&index| (index as usize) < it.sources.len());
    body.require(is_whole, "has triangles that don't match its vertices")?;
    body.within(1.0, &it.uv)?;
    Ok(it)
}

fn placing(words: [u32; 6], atlas: [u32; 2], unwrappings: usize) -> Option<Placing> {
    let [kind, unwrapping, x, y, width, height] = words;
    let fits = |start: u32, size: u32, side| size > 0 && start.saturating_add(size) <= side;
    let role = match kind {
        0 => Role::Moving,
        1 => Role::Probed,
        2 if fits(x, width, atlas[0]) && fits(y, height, atlas[1]) => {
            Role::Mapped(Area { origin: [x, y], size: [width, height] })
        }
        _ => return None,
    };
    let unwrapping = unwrapping as usize;
    (unwrapping <= unwrappings).then(|| Placing { role, unwrapping: unwrapping.checked_sub(1) })
}

/// The texels of a picture of this size, if a device could hold it.
fn area([width, height]: [u32; 2]) -> Result<usize> {
    limits::SIDE.check(width.max(height))?;
    Ok(width as usize * height as usize)
}

fn halves(body: &mut Cursor, count: usize) -> Result<Vec<Halves>> {
    let texels: Vec<Halves> = body.list()?;
    body.require(count > 0 && texels.len() == count, "is not of its stated size")?;
    let is_ordinary = |&bits: &u16| bits == 0 || (1..31).contains(&((bits >> 10) & 31));
    let holds = cast_slice(&texels).iter().all(is_ordinary);
    body.require(holds, "has a number that is too large, too small or no number")?;
    Ok(texels)
}

fn point(body: &mut Cursor) -> Result<DVec3> {
    let point = DVec3::new(body.double()?, body.double()?, body.double()?);
    body.require(point.length() <= *LENGTHS_M.end(), "has a place that is too far, or no number")?;
    Ok(point)
}

fn length(body: &mut Cursor) -> Result<f64> {
    let length_m = body.double()?;
    body.require(LENGTHS_M.contains(&length_m), "has a length that is out of range")?;
    Ok(length_m)
}
