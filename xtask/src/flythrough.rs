//! `bench --flythrough`.

use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{FlightOptions, Harness, Leg, Settings, Target};
use twinpass_picture::files;

use crate::terminal::{Progress, bad, good, harmless};

#[derive(Args)]
pub struct Flight {
    /// Play one target's camera path, or a tour of its cameras, and time each pass of each frame
    #[arg(long)]
    pub flythrough: bool,
    /// The leg to fly on: reference, builtin, pinned or shipped [default: shipped; with no driver, builtin]
    #[arg(long, value_name = "LEG", requires = "flythrough")]
    on: Option<Leg>,
    /// Fly from tick A up to B; or with A..=B, B too [default: the whole path]
    #[arg(long, value_name = "A..B", requires = "flythrough", value_parser = crate::render::ticks)]
    ticks: Option<Range<u64>>,
    /// Draw only one tick in N [default: 1]
    #[arg(long, value_name = "N", requires = "flythrough", value_parser = clap::value_parser!(u16).range(1..))]
    every: Option<u16>,
    /// Fail if frames take longer than this [default: a scene file's `frame_ms`]
    #[arg(long, value_name = "MS", requires = "flythrough")]
    budget_ms: Option<f64>,
    /// The percentile of the frames that must keep to the budget [default: a scene file's, or 95]
    #[arg(long, value_name = "P", requires = "flythrough")]
    percentile: Option<u8>,
    /// Write the Chrome trace here [default: NAME.trace.json in target/twinpass]
    #[arg(long, value_name = "FILE", requires = "flythrough")]
    trace: Option<PathBuf>,
}

pub fn run(flight: Flight, targets: &[OsString], settings: Settings) -> Result<Value, Error> {
    let [target] = targets else {
        return Err(Error::Usage("--flythrough takes one built-in scene or file".into()));
    };
    if !settings.captures {
        return Err(Error::Usage("a flythrough has many ticks: give --ticks, not --tick".into()));
    }
    let target = Target::open(target)?;
    target.warnings().iter().for_each(|it| eprintln!("warning: {}", harmless(it)));
    let stem = Path::new(target.name()).file_stem().unwrap_or_default().to_string_lossy();
    let usual = settings.work.join(format!("{}.trace.json", files::component(&stem)));

    let Flight { on, ticks, every, budget_ms, percentile, trace, .. } = flight;
    let mut options = FlightOptions::default();
    (options.leg, options.ticks, options.every) = (on, ticks, every);
    (options.budget_ms, options.percentile) = (budget_ms, percentile);
    let (mut harness, progress) = (Harness::new(settings)?, Progress::new(0));
    let flown = harness.fly(&target, &options, &mut |done, all| progress.set(done, all, &stem))?;
    drop(progress);
    say!("{}", harmless(flown.to_string().trim_end()));

    let path = trace.as_ref().unwrap_or(&usual);
    let written = match files::write(path, &flown.trace()) {
        Ok(()) => Some(path.to_string_lossy()),
        Err(error) if trace.is_some() => return Err(error.into()),
        Err(error) => {
            crate::outputs::warn(error);
            None
        }
    };
    written.iter().for_each(|path| say!("trace: {}", harmless(path)));
    if flown.ok {
        say!("{}: no budget is broken", good("ok"));
    } else {
        say!("{}: {} is over its budget", bad("FAILED"), harmless(target.name()));
    }
    Ok(
        json!({ "ok": flown.ok, "adapter": harness.adapter(), "flythrough": flown, "trace": written }),
    )
}
