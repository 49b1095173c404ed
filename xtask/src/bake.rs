//! The `bake` command.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, BakeOptions};

#[derive(Args)]
pub struct Bake {
    /// Animated glTF and GLB files, or the built-in scene `crowd`
    #[arg(value_name = "FILE", required = true)]
    models: Vec<OsString>,
    /// The file to write [default: the first model's stem with .bake, in the current folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The frames to store for each second of a clip
    #[arg(long, value_name = "N", default_value_t = BakeOptions::default().frames_per_second)]
    fps: f64,
    /// Keep only the N bones that matter most [default: all that move a vertex]
    #[arg(long, value_name = "N")]
    bones: Option<usize>,
    /// The most bones that one vertex follows, from 1 to 8
    #[arg(long, value_name = "N", default_value_t = BakeOptions::default().weights)]
    weights: usize,
    /// Show the earlier of two frames, and don't mix them
    #[arg(long)]
    no_interpolation: bool,
    /// Store every vertex of every frame, which keeps morph targets and takes far more memory
    #[arg(long)]
    per_vertex: bool,
}

pub fn run(arguments: Bake) -> Result<Value, Error> {
    let mut options = BakeOptions::default();
    options.out = arguments.out;
    options.frames_per_second = arguments.fps;
    options.bones = arguments.bones;
    options.weights = arguments.weights;
    options.interpolated = !arguments.no_interpolation;
    options.per_vertex = arguments.per_vertex;
    let baked = harness::bake(&arguments.models, &options)?;
    baked.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    say!("{baked}");
    Ok(json!(baked))
}
