//! The `twinpass` command, which `cargo xtask` runs in the checkout.

#![forbid(unsafe_code)]

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, Case, Fault, Harness, Settings, Skipped, Target, Workload};

/// The version of what `--json` writes. Keys may be added without changing it.
const JSON_VERSION: u32 = 1;

/// Prints a line. A closed pipe is no reason to stop, or to lose the exit status.
macro_rules! say {
    ($($text:tt)*) => { _ = writeln!(std::io::stdout(), $($text)*) };
}

mod arguments;
mod bake;
mod bench;
mod mutants;
mod render;
mod ship;
mod simulate;

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(result) => ExitCode::from(u8::from(result["ok"] == false)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(Arguments { command, options }: Arguments) -> Result<Value, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0).into());
    pool.build_global()
        .map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
    let (mut settings, own_scene) =
        (options.settings(), options.fault.map(|it| OsString::from(it.scene())));
    let mut result = match command {
        Command::Verify { mut targets, out, goldens } => {
            settings.work = out.unwrap_or(settings.work);
            settings.goldens = goldens.unwrap_or(settings.goldens);
            if targets.is_empty() {
                let every = || Target::built_in().map(|(name, _)| name.into()).collect();
                targets = own_scene.map_or_else(every, |scene| vec![scene]);
            }
            verify(settings, &targets)?
        }
        Command::Render(arguments) => render::run(arguments, settings)?,
        Command::Bench { child: Some(leg), only: Some(name), .. } => {
            say!("{}", json!(bench::measure_here(settings, leg, &name)?));
            return Ok(Value::Null);
        }
        Command::Bench { cases, .. } => bench::run(settings, &cases)?,
        Command::Mutants(arguments) => mutants::run(arguments, settings)?,
        Command::Bake(arguments) => bake::run(arguments)?,
        Command::Ship(arguments) => ship::run(arguments, settings.size)?,
        Command::Sim(arguments) => simulate::sim(arguments, &settings)?,
        Command::Replay(arguments) => simulate::replay(arguments, &settings)?,
        Command::List => list(),
    };
    if let Some(path) = options.json {
        result["version"] = JSON_VERSION.into();
        harness::write_atomically(&path, format!("{result:#}\n").as_bytes())?;
    }
    Ok(result)
}

fn verify(settings: Settings, names: &[OsString]) -> Result<Value, Error> {
    // The first target is read before the driver starts, so that a bad file is refused at once.
    let mut targets = names.iter().map(Target::open).peekable();
    if let Some(Err(error)) = targets.next_if(Result::is_err) {
        return Err(error);
    }
    let mut harness = Harness::new(settings)?;
    say!("adapter: {}", harness.adapter().unwrap_or("none"));
    let (mut reports, mut skipped) = (Vec::new(), Vec::<Skipped>::new());
    for target in targets {
        let report = harness.verify(&target?)?;
        say!("{}", report.to_string().trim_end());
        let news: Vec<_> =
            report.skipped.iter().filter(|it| !skipped.contains(it)).cloned().collect();
        skipped.extend(news);
        reports.push(report);
    }
    for alike in skipped.chunk_by(|a, b| a.reason == b.reason) {
        let names: Vec<_> = alike.iter().map(|it| it.name).collect();
        say!("skipped {}: {}", names.join(" and "), alike[0].reason);
    }
    let failed: Vec<_> = reports.iter().filter(|it| !it.ok).map(|it| &*it.name).collect();
    match failed[..] {
        [] => say!("ok: {0} of {0} held", reports.len()),
        _ => say!("FAILED: {}", failed.join(", ")),
    }
    Ok(json!({ "ok": failed.is_empty(), "adapter": harness.adapter(), "scenes": reports }))
}

fn list() -> Value {
    let adapters = harness::adapters();
    let sections: [(_, Vec<(&str, &str)>); 5] = [
        ("scenes", Target::built_in().collect()),
        ("cases", Case::ALL.iter().map(|it| (it.name(), it.about())).collect()),
        ("workloads", Workload::ALL.iter().map(|it| (it.name(), it.about())).collect()),
        ("adapters", adapters.iter().map(|name| (&**name, "")).collect()),
        ("faults", Fault::ALL.iter().map(|it| (it.name(), it.about())).collect()),
    ];
    let mut result = json!({});
    for (section, entries) in sections {
        say!("{section}:{}", if entries.is_empty() { " none" } else { "" });
        for (name, about) in &entries {
            say!("{}", format!("  {name:20} {about}").trim_end());
        }
        result[section] = entries.iter().map(|&(name, _)| name).collect();
    }
    result
}
