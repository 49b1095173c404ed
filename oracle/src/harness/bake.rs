//! Bakes animated models into a file of crowd characters.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use twinpass_picture::files;
use twinpass_studio::{Baking, EXTENSION, Options, Subject};

use super::Target;
use crate::Error;

/// How to bake. The default is 30 frames a second of every bone, interpolated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The file to write. By default it is the first model's stem with `.bake`, in the current folder.
    pub out: Option<PathBuf>,
    /// From 0.1 to 1,000.
    pub frames_per_second: f64,
    /// The most bones to keep, if not all that move a vertex.
    pub bones: Option<usize>,
    /// The most bones that one vertex follows, from 1 to 8.
    pub weights: usize,
    /// Whether a moment between two frames mixes them.
    pub interpolated: bool,
    /// Whether to store every vertex of every frame, rather than every bone.
    pub per_vertex: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        let Options { frames_per_second, bones, weights, interpolated, per_vertex } =
            Options::default();
        Self { out: None, frames_per_second, bones, weights, interpolated, per_vertex }
    }
}

/// What [`bake`] wrote. Its text form is what the command prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Baked {
    /// The file.
    #[serde(serialize_with = "lossily")]
    pub file: PathBuf,
    /// Its size, with its meshes and pictures.
    pub file_bytes: u64,
    /// Whether it holds vertices, and not bones.
    pub per_vertex: bool,
    /// The memory that the frames take as bones, with each shared bake counted once.
    pub bone_baked_bytes: u64,
    /// The memory that they take as vertices, at full detail.
    pub vertex_baked_bytes: u64,
    /// The second over the first.
    pub ratio: f64,
    /// One line for each thing that couldn't be kept.
    pub warnings: Vec<String>,
    characters: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Line {
    name: String,
    vertices: usize,
    /// For each level.
    triangles: Vec<usize>,
    clips: Vec<String>,
    frames: usize,
    bones: usize,
    /// Characters that have the same number share their bones.
    skeleton: usize,
}

/// Bakes each model, or the cast of each built-in scene, and writes them all into one file, whole or
/// not at all. [`Target::open`] opens that as a small crowd.
///
/// # Errors
/// If a model isn't valid, has no animation or is over a limit, if an option is out of range, or if
/// the file can't be written or is one of the models.
pub fn bake(models: &[impl AsRef<OsStr>], options: &BakeOptions) -> Result<Baked, Error> {
    let paths = Vec::from_iter(models.iter().map(Path::new));
    let first = paths.first().ok_or_else(|| Error::Usage("there is nothing to bake".into()))?;
    let file = options.out.clone().unwrap_or_else(|| {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.extend([".", EXTENSION].map(OsStr::new));
        name.into()
    });
    let (mut subjects, mut warnings) = (Vec::new(), Vec::new());
    for path in paths {
        if twinpass_studio::is_bake(path) {
            return Err(Error::file(
                path,
                "this is a bake file already; give the model it came from",
            ));
        }
        // A character gets a light level of its own, once it is known to be within the limits.
        let target = Target::open_with(path, twinpass_scene::import_without_detail)?;
        subjects.extend(cast(&target)?);
        warnings.extend(target.warnings.iter().map(|it| format!("{}: {it}", target.name)));
    }
    check_replaceable(&file)?;

    let &BakeOptions { frames_per_second, bones, weights, interpolated, per_vertex, .. } = options;
    let options = Options { frames_per_second, bones, weights, interpolated, per_vertex };
    let mut baking = twinpass_studio::bake(&subjects, &options).map_err(Error::input)?;
    // Messages give a model's path, but the file is the same wherever the model lay.
    for character in &mut baking.characters {
        let stem = Path::new(&character.name).file_stem().unwrap_or_default().to_string_lossy();
        std::sync::Arc::make_mut(character).name = stem.into_owned();
    }
    let bytes = twinpass_studio::encode(&baking.characters).map_err(|it| Error::file(&file, it))?;
    files::write(&file, &bytes)?;

    warnings.append(&mut baking.warnings);
    let tally = baking.tally();
    Ok(Baked {
        file,
        file_bytes: bytes.len() as u64,
        per_vertex,
        bone_baked_bytes: tally.bone_baked_bytes,
        vertex_baked_bytes: tally.vertex_baked_bytes,
        ratio: tally.ratio(),
        warnings,
        characters: lines(&baking),
    })
}

fn cast(target: &Target) -> Result<Vec<Subject>, Error> {
    let (name, scene) = (&target.name, target.opening()?);
    if !target.is_built_in && !target.is_played {
        return Ok(vec![Subject::model(name.clone(), &scene)]);
    }
    let cast = Some(Subject::cast(&scene)).filter(|cast| !cast.is_empty());
    cast.ok_or_else(|| {
        Error::Usage(format!("the scene `{name}` has no crowd to bake; `crowd` has"))
    })
}

/// Lets only an earlier bake be replaced, and so never a model, nor a buffer or a picture of one.
fn check_replaceable(file: &Path) -> Result<(), Error> {
    let holds_something = file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    // Through a symbolic link, it is the file that would change.
    let real = file.canonicalize().unwrap_or_else(|_| file.into());
    if holds_something && !twinpass_studio::is_bake(&real) {
        return Err(Error::file(
            file,
            "this is not a bake file, so it is kept; choose another name",
        ));
    }
    Ok(())
}

fn lines(Baking { characters, troupes, .. }: &Baking) -> Vec<Line> {
    let troupes = troupes.iter().enumerate();
    let cast =
        troupes.flat_map(|(number, it)| it.characters.iter().map(move |&at| (number, it, at)));
    let lines = cast.map(|(skeleton, troupe, at)| {
        let (character, levels) = (&characters[at], &characters[at].detail.levels);
        Line {
            name: character.name.clone(),
            vertices: levels[0].mesh.positions.len(),
            triangles: levels.iter().map(|level| level.mesh.indices.len() / 3).collect(),
            clips: character.clip_names().map(Into::into).collect(),
            frames: character.reel.frames(),
            bones: troupe.bones,
            skeleton,
        }
    });
    lines.collect()
}

pub(super) fn lossily<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl fmt::Display for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.characters.iter().map(|it| it.name.chars().count()).fold(9, usize::max);
        writeln!(
            f,
            "{:width$}  vertices  triangles  light  clips  frames  bones  skeleton",
            "character"
        )?;
        for Line { name, vertices, triangles, clips, frames, bones, skeleton } in &self.characters {
            let (full, light, clips) = (triangles[0], triangles[triangles.len() - 1], clips.len());
            writeln!(
                f,
                "{name:width$}  {vertices:8}  {full:9}  {light:5}  {clips:5}  {frames:6}  {bones:5}  {skeleton:8}"
            )?;
        }
        writeln!(f, "bone-baked:   {}", Bytes(self.bone_baked_bytes))?;
        writeln!(
            f,
            "vertex-baked: {}, {:.1}× as much",
            Bytes(self.vertex_baked_bytes),
            self.ratio
        )?;
        let kind = if self.per_vertex { "vertex" } else { "bone" };
        write!(f, "wrote {} ({kind}-baked, {})", self.file.display(), Bytes(self.file_bytes))
    }
}

/// A size, in powers of a thousand.
pub(super) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => write!(f, "{} bytes", self.0),
            1000..999_950 => write!(f, "{:.1} kB", self.0 as f64 / 1e3),
            _ => write!(f, "{:.2} MB", self.0 as f64 / 1e6),
        }
    }
}
