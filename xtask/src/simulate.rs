//! The `sim` and `replay` commands.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, Settings, SimOptions, SoakOptions, Target};

#[derive(Args)]
pub struct Sim {
    /// A built-in scene's name, or a scene or ship file [default for --soak: random skirmishes]
    #[arg(required_unless_present = "soak")]
    target: Option<OsString>,
    /// How long to play, at 60 ticks a second [default: 600; for --soak, 1800 each]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The seed [default: the target's own; for --soak, 0 for the first match]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a replay: the seed, the inputs and a state hash for each tick
    #[arg(long, value_name = "FILE", conflicts_with = "soak")]
    record: Option<PathBuf>,
    /// Play N seeded matches with random inputs, under invariants
    #[arg(long, value_name = "N")]
    soak: Option<u64>,
    /// Plant a fault in each match of a soak, to show that it can fail
    #[arg(long, requires = "soak")]
    canary: bool,
}

#[derive(Args)]
pub struct Replay {
    /// What `sim --record` wrote
    file: PathBuf,
    /// The scene or ship to play it on [default: the one that it was recorded from]
    #[arg(long, value_name = "TARGET")]
    target: Option<OsString>,
}

pub fn sim(arguments: Sim, settings: &Settings) -> Result<Value, Error> {
    refuse_drawing_options(settings)?;
    let target = arguments.target.map(Target::open).transpose()?;
    let (Some(target), None) = (&target, arguments.soak) else {
        let mut options = SoakOptions::default();
        options.matches = arguments.soak.unwrap_or(options.matches);
        options.seed = arguments.seed.unwrap_or(options.seed);
        options.ticks = arguments.ticks.unwrap_or(options.ticks);
        options.canary = arguments.canary;
        let soaked = harness::soak(target.as_ref(), &options)?;
        say!("{soaked}");
        return Ok(json!(soaked));
    };
    let mut options = SimOptions::default();
    options.ticks = arguments.ticks.unwrap_or(options.ticks);
    options.seed = arguments.seed;
    options.record = arguments.record;
    let simulated = harness::simulate(target, &options)?;
    simulated.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    say!("{simulated}");
    Ok(json!(simulated))
}

pub fn replay(arguments: Replay, settings: &Settings) -> Result<Value, Error> {
    refuse_drawing_options(settings)?;
    let target = arguments.target.map(Target::open).transpose()?;
    let replayed = harness::replay(&arguments.file, target.as_ref())?;
    say!("{replayed}");
    Ok(json!(replayed))
}

/// Ignoring one of these would pass a run that isn't the one that was asked for.
fn refuse_drawing_options(settings: &Settings) -> Result<(), Error> {
    let refusal = match settings {
        Settings { tick: 1.., .. } => {
            "--tick picks a tick to draw; a match's length is `sim --ticks`"
        }
        Settings { fault: Some(_), .. } => "--fault is for drawing; a soak's is `--canary`",
        _ => return Ok(()),
    };
    Err(Error::Usage(refusal.into()))
}
