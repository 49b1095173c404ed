//! Reads a ship file, and checks it against its model.

mod fittings;
mod lineage;
mod nodes;

use std::ops::RangeInclusive;
use std::path::Path;

use glam::{DVec3, Vec3};
use twinpass_scene::ship::{Part, Ship};
use twinpass_scene::{Bounds, Object, Scene};

use self::nodes::Nodes;
use super::hull::{hull, volume_m3};
use super::model::points;
use super::schema::{self, Number, Triple};
use super::{ENDING, KIND};
use crate::document::{self, Document, DocumentError, printable};
use crate::limits;

type Result<T> = std::result::Result<T, DocumentError>;

/// How far from a ship's origin any of it may lie, along each axis.
pub(super) const REACH_M: f32 = 10_000.0;

/// The ship that the file at `path` describes, with its model.
///
/// # Errors
/// If either is missing, damaged, cut short or over a limit, or if they don't agree.
pub fn read(path: &Path) -> Result<Ship> {
    let (file, document) = document::read::<schema::File>(path, KIND)?;
    limits::PARTS.check(file.parts.len()).map_err(|over| document.error(over))?;
    let most_fittings = file.engines.len().max(file.guns.len());
    limits::FITTINGS.check(most_fittings).map_err(|over| document.error(over))?;
    let lineage = lineage::sorted(&file.parts, &document)?;
    let names = Vec::from_iter(lineage.iter().map(|(part, _)| part.name.get_ref().as_str()));

    // All that the text alone can refuse comes before the model is read, which is slow.
    let engine = |engine| fittings::engine(engine, &names, &document);
    let gun = |gun| fittings::gun(gun, &names, &document);
    let part = |&(part, parent)| bare_part(part, parent, &document);
    let mut ship = Ship {
        name: file.name.as_deref().map_or_else(|| stem(path), printable),
        handling: fittings::handling(&file.handling, &document)?,
        engines: file.engines.iter().map(engine).collect::<Result<_>>()?,
        guns: file.guns.iter().map(gun).collect::<Result<_>>()?,
        parts: lineage.iter().map(part).collect::<Result<_>>()?,
    };
    let mut nodes = Nodes::import(&file.model, &document)?;
    for (part, (written, _)) in ship.parts.iter_mut().zip(&lineage) {
        part.objects = nodes.take_part(written)?;
        fit_hull(part, written, &document)?;
    }
    nodes.check_all_taken(&file.model)?;
    ship.parts.iter_mut().for_each(|part| add_detail(&mut part.objects));
    Ok(ship)
}

fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    printable(name.trim_end_matches(ENDING).trim_end_matches(".toml"))
}

/// A part with no objects yet, and with a hull only if the file gives one.
fn bare_part(part: &schema::Part, parent: Option<usize>, document: &Document) -> Result<Part> {
    let mut corners = Vec::new();
    if let Some(written) = &part.hull {
        let refuse = |problem: String| document.error_at(written.span(), problem);
        limits::CORNERS.check(written.get_ref().len()).map_err(|over| refuse(over.to_string()))?;
        let corner = |corner| position(corner, "hull", document);
        corners = written.get_ref().iter().map(corner).collect::<Result<_>>()?;
        let size_m = 2.0 * bounds(&corners).half_size().max_element();
        if corners.len() < 4 || volume_m3(&corners) <= 1e-6 * size_m * size_m * size_m {
            let mend = "give it four corners that aren't in one plane, or leave it out";
            return Err(refuse(format!("this `hull` has no volume; {mend}")));
        }
    }
    Ok(Part {
        name: part.name.get_ref().clone(),
        parent,
        objects: Vec::new(),
        hull: corners,
        mass_kg: within(&part.mass_kg, "mass_kg", 0.001..=1e9, document)?,
        health: within(&part.health, "health", 0.001..=1e9, document)?,
    })
}

/// Makes the hull if the file has none, and otherwise sees that it is this part's.
fn fit_hull(part: &mut Part, written: &schema::Part, document: &Document) -> Result<()> {
    let drawn = Bounds::of(points(&part.objects));
    if drawn.low.abs().max(drawn.high.abs()).max_element() > REACH_M.into() {
        let problem = format!("this part reaches over {REACH_M} m from the origin; scale it down");
        return Err(document.error_at(written.name.span(), problem));
    }
    let Some(given) = &written.hull else {
        part.hull = hull(points(&part.objects).map(|point| point.as_vec3()));
        return Ok(());
    };
    let solid = bounds(&part.hull);
    if (Bounds { low: drawn.low.max(solid.low), high: drawn.high.min(solid.high) }).is_empty() {
        let problem = "this `hull` lies clear of its part, so it was made for another model; \
                       leave it out, to have one made";
        return Err(document.error_at(given.span(), problem));
    }
    Ok(())
}

/// Makes levels of detail for those of `objects` that the file gave none.
pub(super) fn add_detail(objects: &mut Vec<Object>) {
    let mut scene = Scene { objects: std::mem::take(objects), ..Scene::default() };
    scene.add_detail();
    *objects = scene.objects;
}

fn bounds(corners: &[Vec3]) -> Bounds {
    Bounds::of(corners.iter().copied().map(DVec3::from))
}

fn within(
    number: &Number,
    key: &str,
    range: RangeInclusive<f32>,
    document: &Document,
) -> Result<f32> {
    let (value, least, most) = (*number.get_ref(), range.start(), range.end());
    let problem = || format!("`{key}` has {value}, and must be from {least} to {most}");
    range
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| document.error_at(number.span(), problem()))
}

fn each_within(
    triple: &Triple,
    key: &str,
    range: RangeInclusive<f32>,
    document: &Document,
) -> Result<[f32; 3]> {
    for value in triple.get_ref().0 {
        within(&Number::new(triple.span(), value), key, range.clone(), document)?;
    }
    Ok(triple.get_ref().0)
}

fn position(triple: &Triple, key: &str, document: &Document) -> Result<Vec3> {
    each_within(triple, key, -REACH_M..=REACH_M, document).map(Vec3::from)
}
