//! The `verify` command.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{Harness, Report, Settings, Target};
use twinpass_report::{PICTURES_LIMIT_BYTES, Results};
use twinpass_store::{Entry, Project, Run, Shard};

use crate::abreast::ahead;
use crate::outputs::{self, Outputs};
use crate::terminal::{Progress, bad, good, harmless, notable};

/// The seconds that each large scene takes on two cores with lavapipe. A stale figure only
/// unbalances the shards.
const COSTS: &[(&str, u32)] = &[
    ("city", 38),
    ("crowd", 22),
    ("lights", 20),
    ("dogfight", 18),
    ("planet", 18),
    ("giant-patch", 15),
    ("earth-patch", 10),
    ("ships", 10),
    ("post", 9),
    ("sortie", 9),
    ("msaa", 8),
    ("baked", 6),
    ("glassworks", 3),
    ("lamp-room", 3),
    ("materials", 3),
    ("patrol", 3),
];
/// That of any other built-in scene.
const SMALL_COST: u32 = 1;
/// A guess that needs no look at the file, so that every machine makes the same.
const FILE_COST: u32 = 5;

#[derive(Args)]
pub struct Verify {
    /// Built-in scenes' names, or scene, ship, glTF, GLB and bake files [default: every built-in scene]
    #[arg(value_name = "TARGET")]
    targets: Vec<OsString>,
    /// The work folder, for the cache, the report and the pictures of failures [default: target/twinpass]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The folder of the built-in scenes' goldens [default: the checkout's]
    #[arg(long, value_name = "DIR")]
    goldens: Option<PathBuf>,
    /// Only hold the reference's attachments to the goldens: run no check and no other leg
    #[arg(long)]
    goldens_only: bool,
    /// Cut the targets into N parts of about equal cost, and verify part I, from 1. See `merge`
    #[arg(long, value_name = "I/N", value_parser = twinpass_report::parse_shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(arguments: Verify, mut settings: Settings) -> Result<Value, Error> {
    let Verify { mut targets, out, goldens, goldens_only, shard, outputs } = arguments;
    settings.goldens_only = goldens_only;
    let mut project = Project::find(Path::new("."));
    if let Some(out) = out {
        (project, settings.work) = (project.with_work(&out), out);
    }
    if let Some(goldens) = goldens {
        (settings.goldens, settings.carried_goldens) = (goldens, &[]);
    }
    let mut run = Run { shards: Vec::from_iter(shard), ..Run::default() };
    // Each built-in scene leaves a core idle at times. A file, or another size, may need all the memory.
    let is_overlapped = targets.is_empty()
        && settings.fault.is_none()
        && settings.size.is_none()
        && rayon::current_num_threads() > 1;
    match settings.fault {
        _ if !targets.is_empty() => {}
        Some(fault) => targets.push(fault.scene().into()),
        None => {
            let scenes: Vec<_> = Target::built_in().map(|(name, _)| name).collect();
            if settings.carried_goldens.is_empty() {
                let unused = twinpass_store::unused_scenes(&settings.goldens, &scenes);
                run.unused =
                    unused.iter().map(|it| it.to_string_lossy().replace('\\', "/")).collect();
            }
            targets.extend(scenes.into_iter().map(OsString::from));
        }
    }
    let names = match shard {
        Some(shard) => twinpass_report::share(shard, &targets, cost),
        None => targets.iter().collect(),
    };

    // The first target is read before the driver starts, so that a bad file is refused at once.
    let first = names.first().map(Target::open).transpose()?;
    let work = settings.work.clone();
    let second = is_overlapped.then(|| Harness::new(settings.clone())).transpose()?;
    let harness = Harness::new(settings)?;
    Outputs::forget_report(&work);
    say!("adapter: {}", harmless(harness.adapter().unwrap_or("none")));
    run.adapters.extend(harness.adapter().map(String::from));
    if let Some(Shard { index, count }) = shard {
        say!("shard {index}/{count}: {} of {} targets", names.len(), targets.len());
    }

    let mut scenes = Vec::new();
    verify_each(&names, first, (harness, second), &project, |report, entry| {
        scenes.push(json!(report));
        file(&project, &entry);
        run.entries.push(entry);
        twinpass_report::trim(&mut run.entries, PICTURES_LIMIT_BYTES);
    })?;
    say_skipped(&run.entries);
    // `merge` needs the report of a shard that held, too.
    let outputs = if shard.is_some() { outputs.with_report(&work) } else { outputs };
    outputs.finish(&Results { run, scenes }, &work)
}

/// Prints each target's report and hands it to `keep`, in the order of `names`, whose `first` is open.
///
/// A second harness takes half of them. Which half is fixed beforehand, so each harness draws the
/// same scenes in every run.
fn verify_each(
    names: &[&OsString],
    first: Option<Target>,
    (harness, second): (Harness, Option<Harness>),
    project: &Project,
    mut keep: impl FnMut(&Report, Entry),
) -> Result<(), Error> {
    let count = 1 + u32::from(second.is_some());
    let share = twinpass_report::share(Shard { index: 1, count }, names, |it| cost(it));
    let is_second = |name: &&OsString| share.contains(&name) != share.contains(&&names[0]);
    let results = |mut harness: Harness, mut open: Option<Target>, wanted: bool| {
        names.iter().filter(move |name| is_second(name) == wanted).map(move |name| {
            harness.verify_in(project, &open.take().map_or_else(|| Target::open(name), Ok)?)
        })
    };
    std::thread::scope(|scope| {
        let mut lists: Vec<Box<dyn Iterator<Item = _>>> = match second {
            None => vec![Box::new(results(harness, first, false))],
            Some(second) => vec![
                Box::new(ahead(scope, results(harness, first, false))?),
                Box::new(ahead(scope, results(second, None, true))?),
            ],
        };
        let progress = Progress::new(names.len());
        for name in names {
            progress.begin(&name.to_string_lossy());
            let result = lists[usize::from(is_second(name))].next();
            let (report, entry) = result.expect("only a panic ends a list early")?;
            progress.advance();
            progress.say(painted(&report));
            keep(&report, entry);
        }
        Ok(())
    })
}

fn cost(target: &OsString) -> u32 {
    let is_it = |name: &str| target.eq_ignore_ascii_case(name);
    let usual =
        if Target::built_in().any(|(name, _)| is_it(name)) { SMALL_COST } else { FILE_COST };
    COSTS.iter().find(|(name, _)| is_it(name)).map_or(usual, |&(_, cost)| cost)
}

/// Leaves a failure for `review` to show, or takes back an earlier run's.
fn file(project: &Project, entry: &Entry) {
    match entry.failure {
        Some(_) => project.file(entry).unwrap_or_else(outputs::warn),
        None => _ = project.withdraw(&entry.name),
    }
}

fn painted(report: &Report) -> String {
    let (word, paint): (_, fn(&str) -> String) =
        if report.ok { ("ok", good) } else { ("FAILED", bad) };
    let name = harmless(&report.name);
    let opening = |word: &str| format!("{name}: {word}");
    harmless(report.to_string().trim_end()).replacen(&opening(word), &opening(&paint(word)), 1)
}

fn say_skipped(entries: &[Entry]) {
    let mut skipped = Vec::new();
    for skip in entries.iter().flat_map(|entry| &entry.skipped) {
        if !skipped.contains(&skip) {
            skipped.push(skip);
        }
    }
    for alike in skipped.chunk_by(|[_, ours], [_, theirs]| ours == theirs) {
        let names: Vec<_> = alike.iter().map(|[name, _]| &**name).collect();
        say!("{} {}: {}", notable("skipped"), names.join(" and "), alike[0][1]);
    }
}
