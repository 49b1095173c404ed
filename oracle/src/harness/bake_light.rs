//! Bakes a target's static light into a file.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use twinpass_picture::files;
use twinpass_studio::light::{self, EXTENSION, LightError, Options};

use super::Target;
use super::bake::{Bytes, lossily};
use crate::Error;

/// How to bake light. What is not given comes from a scene file's `[baked_light]`, or is the default.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LightOptions {
    /// The file to write. By default it is the target's stem with `.light`, in the current folder.
    pub out: Option<PathBuf>,
    /// The lightmap's density. By default, as high as fits the atlas.
    pub texels_per_m: Option<f64>,
    /// The most that the atlas may be each way, from 16 to 4,096 texels. By default, 1,024.
    pub side: Option<u32>,
    /// The paths from each texel, from 1 to 65,536. By default, 64.
    pub rays: Option<u32>,
    /// How many surfaces light may reflect from, up to 64. By default, 8.
    pub bounces: Option<u32>,
    /// The most that probes are apart. By default, there are about 4,000.
    pub probe_spacing_m: Option<f64>,
    /// The side of the map that shades moving things, from 16 to 4,096 texels. By default, 1,024.
    pub sun_map_side: Option<u32>,
}

/// What [`bake_light`] wrote. Its text form is what the command prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LightBaked {
    /// The file.
    #[serde(serialize_with = "lossily")]
    pub file: PathBuf,
    /// Its size.
    pub file_bytes: u64,
    /// The room that its maps take on a device.
    pub device_bytes: u64,
    /// The objects that have a lightmap.
    pub mapped: usize,
    /// Those of them that were unwrapped. The rest have second coordinates of their own.
    pub unwrapped: usize,
    /// The static objects that have none, and are lit by probes.
    pub probed: usize,
    /// Those that paths could meet.
    pub triangles: usize,
    /// The lightmap's width and height.
    pub atlas: [u32; 2],
    /// Those of its texels that a surface reads.
    pub texels: usize,
    /// Its density.
    pub texels_per_m: f64,
    /// The paths from each texel.
    pub rays: u32,
    /// How many surfaces light could reflect from.
    pub bounces: u32,
    /// How many probes there are along x, y and z.
    pub probes: [u32; 3],
    /// The widest gap between them.
    pub probe_spacing_m: f64,
    /// One line for each thing that is not as the options asked.
    pub warnings: Vec<String>,
}

/// Bakes the light of all that stands still in `target`, on the current rayon pool, and writes the
/// file whole or not at all. [`Settings::light`](super::Settings::light) draws with it. `progress`
/// is told, from any thread, about how many texels are done and how many there are.
///
/// # Errors
/// If an option is out of range, if the target is over a limit or has nothing that stands still, or
/// if the file can't be written or is of some other kind.
pub fn bake_light(
    target: &Target,
    options: &LightOptions,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<LightBaked, Error> {
    let recipe = target.terms.light.as_ref();
    let file = options.out.clone().or_else(|| recipe?.file.clone()).unwrap_or_else(|| {
        let mut name = Path::new(&target.name).file_stem().unwrap_or_default().to_owned();
        name.push(format!(".{EXTENSION}"));
        name.into()
    });
    // A bake may take minutes, so what can be refused now is.
    check_replaceable(&file)?;
    let options = options.over(recipe.map_or_else(Options::default, |it| it.options));
    let (baking, summary) =
        light::bake_watched(target.stage(), &options, &progress).map_err(|it| match it {
            LightError::Option { .. } => Error::Usage(it.to_string()),
            _ => target.refusal(it),
        })?;
    let bytes = baking.encode().map_err(|it| Error::file(&file, it))?;
    files::write(&file, &bytes)?;
    Ok(LightBaked {
        file,
        file_bytes: bytes.len() as u64,
        device_bytes: baking.maps().bytes() as u64,
        mapped: summary.mapped,
        unwrapped: summary.unwrapped,
        probed: summary.probed,
        triangles: summary.triangles,
        atlas: baking.maps().lightmap.size,
        texels: summary.texels,
        texels_per_m: summary.texels_per_m,
        rays: options.rays,
        bounces: options.bounces,
        probes: baking.maps().probes.counts,
        probe_spacing_m: summary.probe_spacing_m,
        warnings: summary.warnings,
    })
}

/// Lets only an earlier light file be replaced, and so never the target or a file that it reads.
fn check_replaceable(file: &Path) -> Result<(), Error> {
    // Through a symbolic link, it is the file that would change.
    let real = file.canonicalize().unwrap_or_else(|_| file.into());
    match real.metadata() {
        Ok(it) if it.is_dir() => Err(Error::file(file, "this is a folder; name a file in it")),
        Ok(it) if it.is_file() && it.len() > 0 && !light::is_light(&real) => {
            Err(Error::file(file, "this is not a light file, so it is kept; choose another name"))
        }
        _ => Ok(()),
    }
}

impl LightOptions {
    fn over(&self, under: Options) -> Options {
        Options {
            texels_per_m: self.texels_per_m.or(under.texels_per_m),
            side: self.side.unwrap_or(under.side),
            rays: self.rays.unwrap_or(under.rays),
            bounces: self.bounces.unwrap_or(under.bounces),
            probe_spacing_m: self.probe_spacing_m.or(under.probe_spacing_m),
            sun_map_side: self.sun_map_side.unwrap_or(under.sun_map_side),
        }
    }
}

impl fmt::Display for LightBaked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mapped, unwrapped, probed, triangles, texels, rays, bounces, .. } = self;
        let ([width, height], [x, y, z]) = (self.atlas, self.probes);
        let (density, spacing_m) = (rounded(self.texels_per_m), rounded(self.probe_spacing_m));
        writeln!(f, "objects:  {mapped} mapped ({unwrapped} unwrapped), {probed} lit by probes")?;
        writeln!(f, "paths:    {rays} a texel, {bounces} bounces, among {triangles} triangles")?;
        writeln!(f, "lightmap: {width}x{height}, {texels} texels in use, {density} a metre")?;
        writeln!(f, "probes:   {x}x{y}x{z}, {spacing_m} m apart")?;
        write!(f, "wrote {} ({})", self.file.display(), Bytes(self.file_bytes))
    }
}

/// To three figures.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
