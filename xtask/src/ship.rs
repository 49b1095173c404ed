//! The `ship` command.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, ShipOptions};

#[derive(Args)]
pub struct Ship {
    /// The painted model, as glTF or GLB
    painted: PathBuf,
    /// A copy with a node for each part, in any pose and scale [default: the painted model's nodes]
    split: Option<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What the ship and its files are called [default: the painted model's stem]
    #[arg(long)]
    name: Option<String>,
    /// From nose to tail [default: the painted model's own]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    length: Option<f64>,
    /// Where the painted model's nose points: an axis such as -x, or X,Y,Z [default: +z]
    #[arg(long, value_name = "WAY", value_parser = direction, allow_hyphen_values = true)]
    forward: Option<[f64; 3]>,
    /// Where its top points [default: +y, or +z if the nose is along y]
    #[arg(long, value_name = "WAY", value_parser = direction, allow_hyphen_values = true)]
    up: Option<[f64; 3]>,
    /// Replace the ship file and its model even if they have been edited
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: Ship, size: Option<[u32; 2]>) -> Result<Value, Error> {
    let mut options = ShipOptions::default();
    options.name = arguments.name;
    options.length_m = arguments.length;
    options.forward = arguments.forward;
    options.up = arguments.up;
    options.size = size;
    options.force = arguments.force;
    let Ship { painted, split, out, .. } = arguments;
    let made = harness::make_ship(&painted, split.as_deref(), &out, &options)?;
    made.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    say!("{made}");
    Ok(json!(made))
}

fn direction(text: &str) -> Result<[f64; 3], &'static str> {
    let text = text.trim().to_lowercase().replace('−', "-");
    let (sign, letter) = match text.strip_prefix('-') {
        Some(letter) => (-1.0, letter),
        None => (1.0, text.strip_prefix('+').unwrap_or(&text)),
    };
    if ["x", "y", "z"].contains(&letter) {
        return Ok(["x", "y", "z"].map(|axis| if axis == letter { sign } else { 0.0 }));
    }
    let numbers: Option<Vec<f64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let direction = numbers.and_then(|numbers| numbers.try_into().ok());
    direction.ok_or("give an axis, such as -z, or three numbers, such as 1,0,1")
}
