//! Makes a ship that can come apart from a generator's models, and writes its files.

use std::fmt;
use std::path::{Path, PathBuf};

use glam::DVec3;
use image::codecs::png::CompressionType;
use serde::Serialize;
use twinpass_frame::passes::{FINAL, Formats, PASSES};
use twinpass_passes::Reference;
use twinpass_picture::{Picture, export, files};
use twinpass_raster::Rules;
use twinpass_scene::ship::Ship;
use twinpass_scene::{Planner, Shot};
use twinpass_studio::document::printable;
use twinpass_studio::ship::{self, Bearing, ENDING, Made};

use super::Settings;
use super::bake::lossily;
use crate::Error;

const PICTURE_SIZE: [u32; 2] = [1280, 960];

/// Divides the model `painted` into the parts that the nodes of `split` are, or else into its own
/// nodes. Writes `NAME.ship.toml`, `NAME.ship.glb` and `NAME.parts.png` into `folder`, each whole or
/// not at all. [`Target::open`](super::Target::open) opens the first.
///
/// # Errors
/// If a model isn't valid, if the two don't match, if an option is out of range, or if a file that
/// would be replaced has been edited: nothing is then written. Also if a file can't be written.
pub fn make_ship(
    painted: &Path,
    split: Option<&Path>,
    folder: &Path,
    options: &ShipOptions,
) -> Result<MadeShip, Error> {
    let settings = Settings { size: options.size.or(Some(PICTURE_SIZE)), ..Settings::default() };
    settings.validate()?;
    let stem = painted.file_stem().unwrap_or_default().to_string_lossy();
    let name = printable(options.name.as_deref().unwrap_or(&stem));
    let names = [ENDING, ".ship.glb", ".parts.png"].map(|it| files::component(&name) + it);
    let [file, model, picture] = names.each_ref().map(|name| folder.join(name));
    check_apart(&[&file, &model, &picture], &Vec::from_iter(split.into_iter().chain([painted])))?;
    if !options.force {
        check_untouched(&file, &model)?;
    }

    let [forward, up] = [options.forward, options.up].map(|it| it.map(DVec3::from));
    let bearing = Bearing { length_m: options.length_m, forward, up };
    let Made { ship, length_m, median_share, warnings } =
        ship::make(&name, painted, split, &bearing).map_err(Error::input)?;
    let (written, png) = rayon::join(|| ship::write(&ship, &names[1]), || chart(&ship, &settings));
    let written = written.map_err(|over| Error::file(painted, over))?;
    // The ship file comes last, so that a new one never lacks its model.
    files::write(&model, &written.model)?;
    files::write(&picture, &png)?;
    files::write(&file, written.text.as_bytes())?;

    let parts = Vec::from_iter((0..ship.parts.len()).map(|part| Line::of(&ship, part)));
    let triangles = parts.iter().map(|part| part.triangles[0]).sum();
    Ok(MadeShip { file, model, picture, length_m, median_share, triangles, warnings, parts })
}

/// What a generator can't know about a ship, and how to write it. The default takes the painted
/// model as glTF has it: in metres, facing +Z, with +Y up.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShipOptions {
    /// What the ship and its files are called. By default it is the painted model's stem.
    pub name: Option<String>,
    /// From nose to tail, from 0.1 to 1,000.
    pub length_m: Option<f64>,
    /// Where the painted model's nose points.
    pub forward: Option<[f64; 3]>,
    /// Where its top points.
    pub up: Option<[f64; 3]>,
    /// The picture's width and height. The default is 1280×960.
    pub size: Option<[u32; 2]>,
    /// Whether to replace a ship file or its model even if it has been edited.
    pub force: bool,
}

/// What [`make_ship`] wrote. Its text form is what the command prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MadeShip {
    /// The ship file.
    #[serde(serialize_with = "lossily")]
    pub file: PathBuf,
    /// The model that it names.
    #[serde(serialize_with = "lossily")]
    pub model: PathBuf,
    /// The picture, coloured by part.
    #[serde(serialize_with = "lossily")]
    pub picture: PathBuf,
    /// From nose to tail.
    pub length_m: f64,
    /// With a split model, the median distance between the two surfaces, as a share of the length.
    pub median_share: Option<f64>,
    /// The ship's, at full detail.
    pub triangles: usize,
    /// One line for each thing that was left out, or that looks wrong.
    pub warnings: Vec<String>,
    parts: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Line {
    name: String,
    hangs_on: Option<String>,
    colour: String,
    /// For each level.
    triangles: Vec<usize>,
    engines: usize,
    guns: usize,
}

impl Line {
    fn of(ship: &Ship, number: usize) -> Self {
        let part = &ship.parts[number];
        Self {
            name: part.name.clone(),
            hangs_on: part.parent.map(|parent| ship.parts[parent].name.clone()),
            colour: ship::colour_name(number),
            triangles: ship::triangles_by_level(part),
            engines: ship.engines.iter().filter(|it| it.part == number).count(),
            guns: ship.guns.iter().filter(|it| it.part == number).count(),
        }
    }
}

/// A model with no ship file beside it may belong to one that has been renamed.
fn check_untouched(file: &Path, model: &Path) -> Result<(), Error> {
    let (path, problem) = match (file.exists(), model.exists()) {
        (true, _) if !ship::is_as_written(file, model) => (file, "it or its model was edited"),
        (false, true) => (model, "its ship file is gone or renamed"),
        _ => return Ok(()),
    };
    let mend = "choose another `--out` or `--name`, or replace it with `--force`";
    Err(Error::file(path, format!("{problem}, so it is kept; {mend}")))
}

/// Not even `--force` replaces a model that the ship is made from.
fn check_apart(outputs: &[&PathBuf], inputs: &[&Path]) -> Result<(), Error> {
    let inputs = Vec::from_iter(inputs.iter().filter_map(|path| path.canonicalize().ok()));
    match outputs.iter().find(|path| path.canonicalize().is_ok_and(|it| inputs.contains(&it))) {
        Some(path) => {
            Err(Error::file(path, "this is an input, so it is kept; choose another `--out`"))
        }
        None => Ok(()),
    }
}

/// A PNG of `ship` coloured by part, drawn by the reference.
fn chart(ship: &Ship, settings: &Settings) -> Vec<u8> {
    let scene = ship::chart(ship);
    let frame = Planner::new(&scene).frame(&Shot::new(&scene.splits[0], settings.size()));
    let mut reference = Reference::new(settings.simd, Rules::default(), Formats::Listed);
    PASSES.iter().filter(|pass| frame.runs(pass)).for_each(|pass| reference.run(pass, &frame));
    export::png(&Picture::from(reference.image(FINAL)), CompressionType::Default)
}

impl fmt::Display for MadeShip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.parts.iter().map(|it| it.name.chars().count()).fold(8, usize::max);
        let (part, parent) = ("part", "hangs on");
        writeln!(
            f,
            "{part:width$}  {parent:width$}  colour        triangles  lightest  engines  guns"
        )?;
        for Line { name, hangs_on, colour, triangles, engines, guns } in &self.parts {
            let (full, lightest) = (triangles[0], triangles[triangles.len() - 1]);
            let parent = hangs_on.as_deref().unwrap_or("-");
            write!(f, "{name:width$}  {parent:width$}  {colour:12}  {full:9}  {lightest:8}")?;
            writeln!(f, "  {engines:7}  {guns:4}")?;
        }
        writeln!(f, "length: {:.2} m", self.length_m)?;
        if let Some(share) = self.median_share {
            writeln!(f, "median surface distance: {:.4}% of the length", share * 100.0)?;
        }
        let [file, model, picture] =
            [&self.file, &self.model, &self.picture].map(|it| it.display());
        write!(f, "wrote {file}, {model} and {picture}")
    }
}
