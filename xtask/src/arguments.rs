//! The command line's grammar.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use twinpass::harness::{Adapter, Fault, Leg, Settings, Simd};

/// Proves that a wgpu renderer draws what it should, pass by pass and bit for bit.
///
/// Exit status: 0 if everything held, 1 if a comparison or a check failed, 2 for bad input or usage.
#[derive(Parser)]
#[command(name = "twinpass", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare every attachment of every pass with the goldens and between the legs
    Verify(crate::verify::Verify),
    /// Join the reports of a suite's shards into one
    Merge(crate::merge::Merge),
    /// Write the reports of what failed in this crate's tests, after cargo test or nextest
    Report(crate::merge::Report),
    /// Serve the changed goldens as a page on loopback, to accept or reject each
    Review(crate::review::Review),
    /// Make changed goldens the new ones
    Accept(crate::accept::Choice),
    /// Discard the changes proposed to goldens
    Reject(crate::accept::Choice),
    /// Compare two PNG or OpenEXR files texel by texel, and give their FLIP score
    Diff(crate::diff::Diff),
    /// Check a PNG or OpenEXR file that any renderer wrote
    #[command(subcommand)]
    Check(crate::check::Check),
    /// Write final.png, and each attachment as a lossless EXR; or with --ticks, an animation
    Render(crate::render::Render),
    /// Give one pixel's history: each triangle that touched it, and its values on each leg
    Explain(crate::explain::Explain),
    /// Plan a frame's targets into a fast pool and main memory, and say what reuse saves
    Memory(crate::memory::Memory),
    /// Time the reference and the built-in adapter beside the driver, and the simulation
    Bench {
        /// The cases, workloads, built-in scenes and files to time [default: every case and workload]
        #[arg(value_name = "CASE|TARGET")]
        cases: Vec<OsString>,
        /// Measure this one leg and print it as JSON. `bench` runs itself so, once for each leg.
        #[arg(long, hide = true, requires = "only")]
        child: Option<Leg>,
        /// The one case or target that the child measures
        #[arg(long, hide = true, requires = "child")]
        only: Option<OsString>,
        #[command(flatten)]
        flight: crate::flythrough::Flight,
    },
    /// List assets, uneven scales, odd texel densities and what could merge; check collision locks
    Audit(crate::audit::Audit),
    /// Alter the shaders in one place at a time, and list the changes that verify lets through
    Mutants(crate::mutants::Mutants),
    /// Make a ship that comes apart from a painted model and a copy that is split into parts
    Ship(crate::ship::Ship),
    /// Bake a model's clips for crowds, and print the size by bone and by vertex
    Bake(crate::bake::Bake),
    /// Bake a scene's bounce light and static shadows into lightmaps and probes
    BakeLight(crate::bake_light::BakeLight),
    /// Play a match without drawing it: record it, or soak it with random inputs
    Sim(crate::simulate::Sim),
    /// Play a recorded match again, and name the first tick, entity and field that diverge
    Replay(crate::simulate::Replay),
    /// Print a star system of the procedural galaxy, and draw a map
    Galaxy(crate::galaxy::Galaxy),
    /// List the scenes, bench cases, workloads, adapters and faults
    List,
    /// Show the CPU, the adapters, what the probe finds on each, and how each leg will be held
    Doctor,
}

#[derive(Args)]
pub struct Options {
    /// The driver for the pinned and shipped legs: part of its name, or `none` [default: the best]
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    /// The picture's size, up to 8192 each way [default: 640x360, or a scene file's; for bench, each case's own]
    #[arg(long, global = true, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// One view, counting from 0; with --tick or --ticks, one camera [default: all; for render, 0]
    #[arg(long, global = true, value_name = "N")]
    view: Option<usize>,
    /// The tick to draw, at 60 a second. A simulated scene is played up to it [default: the scene's captures, or 0]
    #[arg(long, global = true, value_name = "N")]
    tick: Option<u64>,
    /// The clip that animated models play [default: their own]
    #[arg(long, global = true, value_name = "NAME")]
    clip: Option<String>,
    /// The threads of the reference and the built-in adapter [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Their instruction set: scalar, sse4, avx2, avx512 or neon [default: the best]
    #[arg(long, global = true, value_name = "SET")]
    simd: Option<Simd>,
    /// Also write the result as JSON
    #[arg(long, global = true, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Read the renderer's WGSL from a copy of gpu/shaders, with no rebuild
    #[arg(long, global = true, value_name = "DIR")]
    shaders: Option<PathBuf>,
    /// Draw with the baked light that bake-light wrote for the target
    #[arg(long, global = true, value_name = "FILE")]
    light: Option<PathBuf>,
    /// Plant a known fault; with no target, in its own scene
    #[arg(long, global = true, value_name = "NAME")]
    pub fault: Option<Fault>,
    #[command(flatten)]
    look: crate::look::Flags,
}

impl Options {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.adapter = match &self.adapter {
            None => Adapter::Best,
            Some(name) if name.eq_ignore_ascii_case("none") => Adapter::None,
            Some(name) => Adapter::Named(name.clone()),
        };
        settings.size = self.size;
        settings.view = self.view;
        settings.tick = self.tick.unwrap_or(0);
        settings.captures = self.tick.is_none();
        settings.clip.clone_from(&self.clip);
        settings.simd = self.simd.unwrap_or(settings.simd);
        settings.shaders.clone_from(&self.shaders);
        settings.fault = self.fault;
        settings.light.clone_from(&self.light);
        settings.look = self.look.look();
        if !settings.has_checkout() {
            settings.carried_goldens = include!(concat!(env!("OUT_DIR"), "/goldens.rs"));
        }
        settings
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .map(|(width, height)| (width.trim().parse(), height.trim().parse()));
    match sides {
        Some((Ok(width), Ok(height))) => Ok([width, height]),
        _ => Err("give a width and a height, such as 1920x1080"),
    }
}
