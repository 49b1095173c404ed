//! The `bake-light` command.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, LightOptions, Target};

use crate::terminal::{Progress, harmless};

/// A scene file's `[baked_light]` table may set other defaults.
#[derive(Args)]
pub struct BakeLight {
    /// A built-in scene, or a scene, glTF or GLB file
    target: OsString,
    /// The file to write [default: the one that a scene file names, or the target's stem with .light]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The lightmap's texels to a metre [default: as many as fit the atlas]
    #[arg(long, value_name = "N")]
    texels_per_m: Option<f64>,
    /// The most that the atlas may be each way, up to 4096 texels [default: 1024]
    #[arg(long, value_name = "N")]
    side: Option<u32>,
    /// The paths from each texel [default: 64]
    #[arg(long, value_name = "N")]
    rays: Option<u32>,
    /// How many surfaces light may reflect from [default: 8]
    #[arg(long, value_name = "N")]
    bounces: Option<u32>,
    /// The most that probes are apart [default: as near as about 4000 allow]
    #[arg(long, value_name = "METRES")]
    probe_spacing_m: Option<f64>,
    /// The side of the map that shades moving things, up to 4096 texels [default: 1024]
    #[arg(long, value_name = "N")]
    sun_map_side: Option<u32>,
}

pub fn run(arguments: BakeLight) -> Result<Value, Error> {
    let mut options = LightOptions::default();
    options.out = arguments.out;
    options.texels_per_m = arguments.texels_per_m;
    options.side = arguments.side;
    options.rays = arguments.rays;
    options.bounces = arguments.bounces;
    options.probe_spacing_m = arguments.probe_spacing_m;
    options.sun_map_side = arguments.sun_map_side;
    let target = Target::open(arguments.target)?;
    let warn = |warning: &String| eprintln!("warning: {}", harmless(warning));
    target.warnings().iter().for_each(warn);

    let progress = Progress::new(1);
    progress.begin("unwrapping, and finding shadows");
    let baked =
        harness::bake_light(&target, &options, |done, all| progress.set(done, all, "texels"))?;
    drop(progress);
    baked.warnings.iter().for_each(warn);
    say!("{}", harmless(&baked.to_string()));
    Ok(json!(baked))
}
