//! The `audit` command.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, AssetUse, AuditOptions, Settings, Target};

use crate::terminal::{Progress, bad, good, harmless};

#[derive(Args)]
pub struct Audit {
    /// Built-in scenes' names, or scene, ship, glTF, GLB and bake files [default: every built-in scene]
    #[arg(value_name = "TARGET")]
    targets: Vec<OsString>,
    /// Print each list in full, as --json always writes it
    #[arg(long)]
    all: bool,
    /// How many times above or below its scene's median a texel density is an outlier [default: 4]
    #[arg(long, value_name = "N")]
    density_factor: Option<f64>,
    /// The longest side of a candidate for merging, in metres [default: 32]
    #[arg(long, value_name = "METRES")]
    merge_within: Option<f64>,
    /// The folder of the built-in scenes' goldens [default: the checkout's]
    #[arg(long, value_name = "DIR")]
    goldens: Option<PathBuf>,
}

pub fn run(arguments: Audit, mut settings: Settings) -> Result<Value, Error> {
    let Audit { mut targets, all, density_factor, merge_within, goldens } = arguments;
    if let Some(goldens) = goldens {
        (settings.goldens, settings.carried_goldens) = (goldens, &[]);
    }
    if targets.is_empty() {
        targets.extend(Target::built_in().map(|(name, _)| name.into()));
    }
    let mut options = AuditOptions::default();
    options.density_factor = density_factor.unwrap_or(options.density_factor);
    options.merge_within_m = merge_within.unwrap_or(options.merge_within_m);
    let printed = |report: &dyn Display| {
        harmless(if all { format!("{report:#}") } else { format!("{report}") }.trim_end())
    };

    let (mut scenes, mut assets) = (Vec::new(), AssetUse::default());
    let progress = Progress::new(targets.len());
    for name in &targets {
        progress.begin(&name.to_string_lossy());
        let audit = harness::audit(&Target::open(name)?, &settings, options, &mut assets)?;
        progress.advance();
        progress.say(printed(&audit));
        scenes.push(audit);
    }
    drop(progress);
    say!("{}", printed(&assets));
    let failed = Vec::from_iter(scenes.iter().filter(|it| !it.ok).map(|it| &*it.name));
    match failed[..] {
        [] => say!("{}: no lock is broken", good("ok")),
        _ => say!("{}: {}", bad("FAILED"), harmless(&failed.join(", "))),
    }
    Ok(json!({ "ok": failed.is_empty(), "scenes": scenes, "assets": assets }))
}
