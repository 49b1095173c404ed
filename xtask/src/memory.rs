//! The `memory` command.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, MemoryReport, Settings, Target};

use crate::terminal::harmless;

/// Far more than any frame's targets take.
const MOST_POOL_MIB: f64 = 1_048_576.0;

#[derive(Args)]
pub struct Memory {
    /// A built-in scene's name, or a scene, ship, glTF, GLB or bake file
    #[arg(required_unless_present = "fault")]
    target: Option<OsString>,
    /// The size of the fast pool: a number of MiB, or of KiB or GiB if it says so [default: 32]
    #[arg(long, value_name = "SIZE", value_parser = pool_bytes, allow_hyphen_values = true)]
    pool: Option<u64>,
    /// Also draw the plan, as a .png or .svg file
    #[arg(long, value_name = "FILE")]
    timeline: Option<PathBuf>,
}

pub fn run(arguments: Memory, settings: &Settings) -> Result<Value, Error> {
    let Memory { target, pool, timeline } = arguments;
    let own_scene = settings.fault.map(|fault| fault.scene().into());
    let target = Target::open(target.or(own_scene).unwrap_or_default())?;
    target.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let pool_bytes = pool.unwrap_or(MemoryReport::DEFAULT_POOL_BYTES);
    let report = harness::plan_memory(&target, settings, pool_bytes)?;
    if let Some(path) = &timeline {
        report.write_timeline(path)?;
    }
    say!("{}", harmless(report.to_string().trim_end()));
    Ok(json!(report))
}

/// Memory comes in powers of two, so `MB` and `M` mean `MiB` too.
fn pool_bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_mib = match unit {
        "k" | "kb" | "kib" => Some(1.0 / 1024.0),
        "" | "m" | "mb" | "mib" => Some(1.0),
        "g" | "gb" | "gib" => Some(1024.0),
        _ => None,
    };
    let mib = number.trim().parse().ok().zip(unit_mib).map(|(count, unit): (f64, _)| count * unit);
    match mib {
        Some(mib @ 0.0..=MOST_POOL_MIB) => Ok((mib * f64::from(1 << 20)) as u64),
        _ => Err("give a size from 0 to 1024GiB, such as 32, 10MiB or 512KiB"),
    }
}
