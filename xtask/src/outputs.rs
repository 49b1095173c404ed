//! The files for CI that `verify`, `report` and `merge` all write, and the verdict that they end with.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::Value;
use twinpass::Error;
use twinpass_picture::files;
use twinpass_report::Results;

use crate::terminal::{bad, good, harmless, notable};

#[derive(Args)]
pub struct Outputs {
    /// Write the HTML report here, even if all held [default: report.html in the work folder]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Outputs {
    /// Removes the report of an earlier run, so that it can't be taken for this one's.
    pub fn forget_report(work: &Path) {
        _ = std::fs::remove_file(usual_report(work));
    }

    /// Asks for the report, whether or not anything fails.
    pub fn with_report(self, work: &Path) -> Self {
        Self { report: self.report.or_else(|| Some(usual_report(work))), ..self }
    }

    /// Prints the verdict, writes each file, and gives the JSON.
    pub fn finish(&self, results: &Results, work: &Path) -> Result<Value, Error> {
        let (run, failed) = (&results.run, results.failed());
        for path in &run.unused {
            say!("{} nothing uses the golden {}", notable("warning:"), harmless(path));
        }
        let report = self.report.clone().or((!failed.is_empty()).then(|| usual_report(work)));
        let written = report.as_ref().map(|path| twinpass_report::write_html(path, run));
        if let (Some(path), Some(Ok(()))) = (&report, &written) {
            say!("report: {}", harmless(&path.to_string_lossy()));
        }
        match (&failed[..], run.entries.len()) {
            ([], 0) => say!("{}: nothing failed", good("ok")),
            ([], all) => say!("{}: {all} of {all} held", good("ok")),
            _ => say!("{}: {}", bad("FAILED"), harmless(&failed.join(", "))),
        }

        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|it| !it.is_empty()) {
            twinpass_report::append_summary(Path::new(&path), run).unwrap_or_else(warn);
        }
        if let Some(path) = &self.junit {
            files::write(path, twinpass_report::junit(run).as_bytes())?;
        }
        match written {
            Some(Err(error)) if self.report.is_some() => return Err(error.into()),
            Some(Err(error)) => warn(error),
            _ => {}
        }
        Ok(results.json())
    }
}

/// A file that nobody asked for is an aid: failing to write it must not hide the verdict.
pub fn warn(error: twinpass_picture::FileError) {
    eprintln!("warning: {}", harmless(&error.to_string()));
}

fn usual_report(work: &Path) -> PathBuf {
    work.join("report.html")
}
