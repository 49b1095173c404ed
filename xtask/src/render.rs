//! The `render` command.

use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{Adapter, Harness, Leg, Settings, Target};

#[derive(Args)]
pub struct Render {
    /// A built-in scene's name, or a scene, ship, glTF, GLB or bake file
    #[arg(required_unless_present = "fault")]
    target: Option<OsString>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The leg: reference, builtin, pinned or shipped
    #[arg(long, value_name = "LEG", default_value = "reference")]
    on: Leg,
    /// Write animation.png instead, from tick A up to B; or with A..=B, B too. --view picks the camera
    #[arg(long, value_name = "A..B", value_parser = ticks)]
    ticks: Option<Range<u64>>,
    /// Draw only one tick in N. The animation still plays in real time [default: 1]
    #[arg(long, value_name = "N", requires = "ticks", value_parser = clap::value_parser!(u16).range(1..))]
    every: Option<u16>,
}

pub fn run(arguments: Render, mut settings: Settings) -> Result<Value, Error> {
    let Render { target, out, on: leg, ticks, every } = arguments;
    if ticks.is_some() && !settings.captures {
        return Err(Error::Usage("give --tick for a picture or --ticks for an animation".into()));
    }
    let own_scene = settings.fault.map(|fault| fault.scene().into());
    let target = Target::open(target.or(own_scene).unwrap_or_default())?;
    target.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    if matches!(leg, Leg::Reference | Leg::Builtin)
        && settings.adapter == Adapter::Best
        && settings.fault.is_none_or(|it| !it.needs_driver())
    {
        settings.adapter = Adapter::None;
    }
    let mut harness = Harness::new(settings)?;
    let paths = match ticks {
        Some(ticks) => vec![harness.animate(&target, leg, ticks, every.unwrap_or(1), &out)?],
        None => harness.render(&target, leg, &out)?,
    };
    let files: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    say!("{}", files.join("\n"));
    Ok(json!({ "files": files }))
}

/// A range as Rust writes it. With no start, it starts at 0.
pub fn ticks(text: &str) -> Result<Range<u64>, &'static str> {
    let parse = || {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let (start, end) = text.split_once("..")?;
        let start = if start.trim().is_empty() { 0 } else { number(start)? };
        let end = match end.strip_prefix('=') {
            Some(last) => number(last)?.checked_add(1)?,
            None => number(end)?,
        };
        Some(start..end)
    };
    parse().ok_or("give the first tick and the one after the last, such as 60..180")
}
