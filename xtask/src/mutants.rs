//! The `mutants` command.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::mutants::{self, Options, Progress};
use twinpass::harness::{self, Adapter, Leg, Settings, Target};
use twinpass_store::Shard;

use crate::terminal::{self, bad, harmless};

#[derive(Args)]
pub struct Mutants {
    /// The scenes and files to verify each mutant on, in this order [default: every built-in scene]
    #[arg(value_name = "TARGET")]
    targets: Vec<OsString>,
    /// How many mutants to draw, each from another site
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Another seed draws other mutants
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The one leg to try: builtin or shipped [default: each that can run]
    #[arg(long, value_name = "LEG")]
    on: Option<Leg>,
    /// Draw only from this file, line, site or mutant: brdf, brdf:20, brdf:20:26 or brdf:20:26:1
    #[arg(long, value_name = "ID|FILE", value_delimiter = ',')]
    only: Vec<String>,
    /// Try only this share of the mutants, such as 2/4
    #[arg(long, value_name = "I/N", value_parser = twinpass_report::parse_shard)]
    shard: Option<Shard>,
    /// Fail if a leg kills a smaller share than this
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min: Option<f64>,
    /// List the mutants, and try none
    #[arg(long, conflicts_with_all = ["min", "on", "targets"])]
    list: bool,
    /// Write the one mutant that --only names as a folder for --shaders, and try none
    #[arg(long, value_name = "DIR", requires = "only", conflicts_with_all = ["list", "min", "on", "targets"])]
    write: Option<PathBuf>,
}

pub fn run(arguments: Mutants, settings: Settings) -> Result<Value, Error> {
    let Mutants { targets, count, seed, on, only, shard, min, list, write } = arguments;
    let targets = targets.iter().map(Target::open).collect::<Result<Vec<_>, _>>()?;
    let mut options = Options::default();
    (options.count, options.seed, options.only) = (count as usize, seed, only);
    options.shard = shard.map_or(options.shard, |it| [it.index, it.count].map(|it| it as usize));
    let adapter = settings.adapter.clone();
    let sample = mutants::Mutants::draw(settings, &options)?;
    let mut result = json!(sample);
    say!("{sample}");

    if let Some(folder) = write {
        let [mutant] = &sample.mutants[..] else {
            return Err(Error::Usage("`--write` takes one mutant; give `--only` its id".into()));
        };
        sample.write(mutant, &folder)?;
        say!("{mutant}\nwrote {}", folder.display());
        return Ok(result);
    }
    if list {
        sample.mutants.iter().for_each(|mutant| say!("{:20} {mutant}", mutant.id));
        return Ok(result);
    }

    let legs = on.map_or_else(|| legs(&adapter), |leg| vec![leg]);
    let bar = terminal::Progress::new(sample.mutants.len());
    let show = |progress: &Progress| show(&bar, progress);
    let score = if targets.is_empty() {
        sample.hunt(mutants::Mutants::scenes().into_iter().map(Target::open), &legs, show)?
    } else {
        sample.hunt(targets.into_iter().map(Ok), &legs, show)?
    };
    drop(bar);
    score.adapter.iter().for_each(|name| say!("adapter: {name}"));
    say!("{}", score.to_string().trim_end());
    let short =
        Vec::from_iter(score.legs.iter().filter(|it| min.is_some_and(|min| it.percent() < min)));
    for tally in &short {
        say!("{}: {} killed less than {}%", bad("FAILED"), tally.leg, min.unwrap_or_default());
    }
    result["ok"] = short.is_empty().into();
    result["adapter"] = json!(score.adapter);
    result["legs"] = json!(score.legs);
    result["mutants"] = json!(score.mutants);
    Ok(result)
}

/// Each leg that can run. A driver that was named must be there.
fn legs(adapter: &Adapter) -> Vec<Leg> {
    let cause = match adapter {
        Adapter::None => "no adapter was asked for",
        Adapter::Best if harness::adapters().is_empty() => "no driver was found",
        _ => return vec![Leg::Builtin, Leg::Shipped],
    };
    say!("skipped shipped: {cause}");
    vec![Leg::Builtin]
}

/// The bar follows one view, and a line is printed as each ends.
fn show(bar: &terminal::Progress, &Progress { target, view, tried, to_try, legs, .. }: &Progress) {
    bar.set(tried, to_try, &format!("{target}, view {view}"));
    if tried == to_try {
        let alive = Vec::from_iter(
            legs.iter().map(|it| format!("{} on {}", it.mutants - it.killed, it.leg)),
        );
        bar.say(harmless(&format!(
            "{target}, view {view}: tried {tried}; alive: {}",
            alive.join(", ")
        )));
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("give a number from 0 to 100")
}
