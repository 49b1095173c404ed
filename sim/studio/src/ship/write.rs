//! Writes a ship as a model and a ship file, laid out and commented for people to edit.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use twinpass_scene::Object;
use twinpass_scene::ship::{Engine, Gun, Handling, Part, Ship};
use xxhash_rust::xxh3::xxh3_64;

use super::levels::Levels;
use super::make::tidy;
use super::model::{triangles, unique};
use super::{KIND, colour_name, glb};
use crate::{OverLimit, document, limits};

/// Starts the first line, and is followed by a hash of the other lines and of the model.
const STAMP: &str = "# Made by `twinpass ship`, which tells an edited ship by this stamp: ";

/// The contents of a ship's two files.
#[derive(Clone, Debug)]
pub struct Files {
    /// A GLB with a node for each part, and one outside its scene for each lighter level.
    pub model: Vec<u8>,
    /// The ship file.
    pub text: String,
}

/// The files that hold `ship`, if the model is put beside the ship file as `model_name`.
///
/// # Errors
/// If the model would be too large to open.
pub fn write(ship: &Ship, model_name: &str) -> Result<Files, OverLimit> {
    let levels = Vec::from_iter(ship.parts.iter().map(|part| Levels::of(&part.objects)));
    let full = ship.parts.iter().map(|part| (part.name.clone(), part.objects.clone()));
    let lighter = ship.parts.iter().zip(&levels).flat_map(|(part, levels)| {
        let numbered = (1..).zip(&levels.lighter);
        numbered.map(|(number, it)| (format!("{}.lod{number}", part.name), it.objects.clone()))
    });
    let (names, objects): (Vec<String>, Vec<Vec<Object>>) = full.chain(lighter).unzip();
    let nodes = Vec::from_iter(unique(names).into_iter().zip(objects));
    let (shown, spare) = nodes.split_at(ship.parts.len());
    let model = glb::with_spares(shown, spare);
    limits::MODEL_BYTES.check(model.len())?;
    let body = Text { ship, model_name, levels: &levels, spare }.to_string();
    Ok(Files { text: format!("{}\n{body}", stamp(&body, &model)), model })
}

/// Whether the ship file at `path` and its `model` are still as [`write()`] gave them, so that no
/// one's work is lost if they are replaced. Line ends don't count, and the model may be gone.
pub fn is_as_written(path: &Path, model: &Path) -> bool {
    let Some(text) = document::peek(path) else { return false };
    let Some((first, body)) = text.split_once('\n') else { return false };
    match model.metadata() {
        Err(_) => first.starts_with(&format!("{STAMP}{} ", hash(body.as_bytes()))),
        Ok(found) if !found.is_file() || found.len() > limits::MODEL_BYTES.most => false,
        Ok(_) => std::fs::read(model).is_ok_and(|model| first == stamp(body, &model)),
    }
}

fn stamp(body: &str, model: &[u8]) -> String {
    format!("{STAMP}{} {}", hash(body.as_bytes()), hash(model))
}

fn hash(bytes: &[u8]) -> String {
    format!("{:012x}", xxh3_64(bytes) >> 16)
}

/// A ship file, but for its stamp.
struct Text<'a> {
    ship: &'a Ship,
    model_name: &'a str,
    /// Each part's.
    levels: &'a [Levels],
    /// The nodes of all those, in order.
    spare: &'a [(String, Vec<Object>)],
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ship = self.ship;
        writeln!(f, "# Edit it freely. Positions are in metres: +Z is ahead, +Y up and +X left.")?;
        writeln!(f, "version = {}", KIND.version)?;
        writeln!(f, "name = {}\nmodel = {}", quoted(&ship.name), quoted(self.model_name))?;
        handling(f, &ship.handling)?;
        writeln!(f, "\n# Engines share the thrust, and each goes out with its part.")?;
        ship.engines.iter().try_for_each(|it| engine(f, it, &ship.parts[it.part]))?;
        writeln!(f, "# Guns fire straight ahead, and each is lost with its part.")?;
        ship.guns.iter().try_for_each(|it| gun(f, it, &ship.parts[it.part]))?;
        writeln!(
            f,
            "# A part comes off at no health, with all that hangs on it. It is drawn as the"
        )?;
        writeln!(
            f,
            "# model's node of its name, or as the `nodes` that it lists. Take out a `hull` or"
        )?;
        writeln!(f, "# `levels` to have them made afresh from the model.")?;
        let mut names = self.spare.iter().map(|(name, _)| name.as_str());
        for (number, levels) in self.levels.iter().enumerate() {
            part(f, ship, number)?;
            lighter(f, levels, &mut names)?;
            hull(f, &ship.parts[number])?;
        }
        writeln!(f, "# Keep this last: it shows that the file is whole.\n[end]")
    }
}

fn handling(f: &mut Formatter<'_>, handling: &Handling) -> fmt::Result {
    let [pitch, yaw, roll] = handling.turn_deg_s;
    let lines = [
        ("top_speed_m_s", handling.top_speed_m_s, "where drag cancels full thrust"),
        ("acceleration_m_s2", handling.acceleration_m_s2, "from rest, with every engine"),
        ("pitch_deg_s", pitch, "the fastest that the nose rises"),
        ("yaw_deg_s", yaw, "the fastest that it swings aside"),
        ("roll_deg_s", roll, "the fastest that the ship banks"),
        ("response_s", handling.response_s, "how long it takes to settle into a turn"),
        ("grip_per_s", handling.grip_per_s, "how quickly a sideways drift dies away"),
        ("friction", handling.friction, "at 0 it slides off a wall with no loss"),
    ];
    writeln!(f, "\n[handling]")?;
    lines.into_iter().try_for_each(|(key, value, meaning)| {
        writeln!(f, "{:24} # {meaning}", format!("{key} = {value}"))
    })
}

fn engine(f: &mut Formatter<'_>, engine: &Engine, part: &Part) -> fmt::Result {
    let Engine { position, radius_m, colour, .. } = engine;
    writeln!(f, "[[engines]]\npart = {}\nposition = {position}", quoted(&part.name))?;
    writeln!(f, "radius_m = {radius_m}\ncolour = {colour:?}\n")
}

fn gun(f: &mut Formatter<'_>, gun: &Gun, part: &Part) -> fmt::Result {
    let Gun { position, reload_ticks, speed_m_s, damage, range_m, .. } = gun;
    writeln!(f, "[[guns]]\npart = {}\nposition = {position}", quoted(&part.name))?;
    writeln!(f, "reload_ticks = {reload_ticks}\nspeed_m_s = {speed_m_s}")?;
    writeln!(f, "damage = {damage}\nrange_m = {range_m}\n")
}

fn part(f: &mut Formatter<'_>, ship: &Ship, number: usize) -> fmt::Result {
    let Part { name, parent, objects, mass_kg, health, .. } = &ship.parts[number];
    let (colour, count) = (colour_name(number), triangles(objects));
    writeln!(f, "[[parts]] # {colour} in the picture; {count} triangles")?;
    writeln!(f, "name = {}", quoted(name))?;
    if let Some(parent) = parent {
        writeln!(f, "hangs_on = {}", quoted(&ship.parts[*parent].name))?;
    }
    writeln!(f, "mass_kg = {mass_kg}\nhealth = {health}")
}

fn lighter<'a>(
    f: &mut Formatter<'_>,
    levels: &Levels,
    names: impl Iterator<Item = &'a str>,
) -> fmt::Result {
    if levels.lighter.is_empty() {
        return Ok(());
    }
    writeln!(f, "shadow_level = {}\nlevels = [", levels.shadow_level)?;
    for (level, name) in levels.lighter.iter().zip(names) {
        // Raised by more than rounding can take off, so that it is still a bound.
        let error_m = tidy(f64::from(level.error_m) * 1.006);
        let (node, count) = (quoted(name), triangles(&level.objects));
        writeln!(f, "    {{ nodes = [{node}], error_m = {error_m} }}, # {count} triangles")?;
    }
    writeln!(f, "]")
}

fn hull(f: &mut Formatter<'_>, part: &Part) -> fmt::Result {
    writeln!(f, "hull = [")?;
    for row in part.hull.chunks(4) {
        writeln!(f, "   {}", String::from_iter(row.iter().map(|corner| format!(" {corner},"))))?;
    }
    writeln!(f, "]\n")
}

fn quoted(text: &str) -> toml::Value {
    text.into()
}
