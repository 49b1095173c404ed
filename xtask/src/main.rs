//! The `twinpass` command, which `cargo xtask` runs in the checkout.

#![forbid(unsafe_code)]

use std::io::Write;
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, Case, Fault, Target, Workload};

/// The version of what `--json` writes. Keys may be added without changing it.
const JSON_VERSION: u32 = 1;

/// Prints a line. A closed pipe is no reason to stop, or to lose the exit status.
macro_rules! say {
    ($($text:tt)*) => { _ = writeln!(std::io::stdout(), $($text)*) };
}

mod abreast;
mod accept;
mod arguments;
mod audit;
mod bake;
mod bake_light;
mod bench;
mod check;
mod diff;
mod doctor;
mod explain;
mod flythrough;
mod galaxy;
mod look;
mod memory;
mod merge;
mod mutants;
mod outputs;
mod render;
mod review;
mod ship;
mod simulate;
mod terminal;
mod verify;

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(result) => ExitCode::from(u8::from(result["ok"] == false)),
        Err(error) => {
            eprintln!("error: {}", terminal::harmless(&error.to_string()));
            ExitCode::from(2)
        }
    }
}

fn run(Arguments { command, options }: Arguments) -> Result<Value, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0).into());
    pool.build_global()
        .map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
    let settings = options.settings();
    let mut result = match command {
        Command::Verify(arguments) => verify::run(arguments, settings)?,
        Command::Merge(arguments) => merge::merge(arguments, &settings)?,
        Command::Report(arguments) => merge::report(arguments)?,
        Command::Review(arguments) => review::run(arguments)?,
        Command::Accept(choice) => accept::run(accept::Decision::Accept, choice)?,
        Command::Reject(choice) => accept::run(accept::Decision::Reject, choice)?,
        Command::Diff(arguments) => diff::run(&arguments)?,
        Command::Check(check) => check::run(&check)?,
        Command::Render(arguments) => render::run(arguments, settings)?,
        Command::Explain(arguments) => explain::run(arguments, settings)?,
        Command::Bench { child: Some(leg), only: Some(name), .. } => {
            say!("{}", json!(bench::measure_here(settings, leg, &name)?));
            return Ok(Value::Null);
        }
        Command::Bench { cases, flight, .. } if flight.flythrough => {
            flythrough::run(flight, &cases, settings)?
        }
        Command::Bench { cases, .. } => bench::run(settings, &cases)?,
        Command::Audit(arguments) => audit::run(arguments, settings)?,
        Command::Memory(arguments) => memory::run(arguments, &settings)?,
        Command::Mutants(arguments) => mutants::run(arguments, settings)?,
        Command::Bake(arguments) => bake::run(arguments)?,
        Command::BakeLight(arguments) => bake_light::run(arguments)?,
        Command::Ship(arguments) => ship::run(arguments, settings.size)?,
        Command::Sim(arguments) => simulate::sim(arguments, &settings)?,
        Command::Replay(arguments) => simulate::replay(arguments, &settings)?,
        Command::Galaxy(arguments) => galaxy::run(arguments, &settings)?,
        Command::List => list(),
        Command::Doctor => doctor::run(&settings)?,
    };
    if let Some(path) = options.json {
        result["version"] = JSON_VERSION.into();
        harness::write_atomically(&path, format!("{result:#}\n").as_bytes())?;
    }
    Ok(result)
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
