//! The `explain` command.

use std::ffi::OsString;
use std::io::Write;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{Harness, Settings, Target};

#[derive(Args)]
pub struct Explain {
    /// A built-in scene's name, or a scene, ship, glTF, GLB or bake file
    #[arg(required_unless_present = "fault")]
    target: Option<OsString>,
    /// The column and the row, counting from 0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
    pixel: [u32; 2],
    /// Only this pass. For `shadow` and `skinning`, the pixel is one of their own
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// Also give the value of each line of WGSL that ran
    #[arg(long)]
    wgsl: bool,
}

pub fn run(arguments: Explain, settings: Settings) -> Result<Value, Error> {
    let Explain { target, pixel, pass, wgsl } = arguments;
    let own_scene = settings.fault.map(|fault| fault.scene().into());
    let target = Target::open(target.or(own_scene).unwrap_or_default())?;
    target.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let mut harness = Harness::new(settings)?;
    let mut report = harness.explain(&target, pixel, pass.as_deref())?;
    if !wgsl {
        report.history = report.history.without_wgsl();
    }
    say!("adapter: {}", harness.adapter().unwrap_or("none"));
    say!("{}", report.to_string().trim_end());
    let mut result = json!(report);
    result["adapter"] = json!(harness.adapter());
    Ok(result)
}

/// As a failure prints it, `(392, 69)`, or bare.
fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let bare = text.trim().trim_start_matches('(').trim_end_matches(')');
    match bare.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse())) {
        Some((Ok(x), Ok(y))) => Ok([x, y]),
        _ => Err("give a column and a row, each from 0, such as 392,69"),
    }
}
