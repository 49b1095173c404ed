//! The `merge` and `report` commands, which make reports of runs that are already over.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::Value;
use twinpass::Error;
use twinpass::harness::Settings;
use twinpass_report::{PICTURES_LIMIT_BYTES, Results};
use twinpass_store::{Project, Run, Shard};

use crate::outputs::Outputs;
use crate::terminal::{bad, harmless};

#[derive(Args)]
pub struct Merge {
    /// The shards' JSON and HTML reports, or folders and zips that hold them
    #[arg(required = true, value_name = "FILE|DIR|ZIP")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Args)]
pub struct Report {
    /// Say which part of the tests this machine ran, so that `merge` can tell that none is missing
    #[arg(long, value_name = "I/N", value_parser = twinpass_report::parse_shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn merge(Merge { reports, outputs }: Merge, settings: &Settings) -> Result<Value, Error> {
    let results = twinpass_report::merge(&reports)?;
    conclude(&results, outputs, &settings.work)
}

pub fn report(Report { shard, outputs }: Report) -> Result<Value, Error> {
    let project = Project::find(Path::new("."));
    let mut entries = project.entries()?;
    twinpass_report::trim(&mut entries, PICTURES_LIMIT_BYTES);
    let (shards, unused) = (Vec::from_iter(shard), project.unused());
    conclude(&Run { entries, shards, unused, ..Run::default() }.into(), outputs, project.work())
}

fn conclude(results: &Results, outputs: Outputs, work: &Path) -> Result<Value, Error> {
    for entry in &results.run.entries {
        let Some(failure) = &entry.failure else { continue };
        say!("{}: {}: {}", harmless(&entry.name), bad("FAILED"), harmless(&failure.headline));
    }
    outputs.with_report(work).finish(results, work)
}
