//! The `bench` command.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{
    Case, Contrast, Harness, Leg, Measurement, Settings, Target, Timing, Workload,
};

pub fn run(settings: Settings, names: &[OsString]) -> Result<Value, Error> {
    let Chosen { cases, targets, workloads } = Chosen::among(names)?;
    let (simd, threads) = (settings.simd.to_string(), rayon::current_num_threads());
    let harness = Harness::new(settings)?;
    say!("reference: {simd}, {threads} threads\nadapter: {}", harness.adapter().unwrap_or("none"));

    let cases = cases.into_iter().map(|case| time(case, case.name().as_ref()));
    let cases = cases.collect::<Result<Vec<_>, _>>()?;
    for contrast in Contrast::all(&cases) {
        say!("{}", contrast.to_string().trim_end());
    }
    let mut timings = Vec::from_iter(cases.iter().map(|timing| json!(timing)));
    for (name, argument) in targets {
        timings.push(json!(time(name, argument)?));
    }
    let measure = |workload: Workload| workload.measure().inspect(|timing| say!("{timing}"));
    let workloads = workloads.into_iter().map(measure).collect::<Result<Vec<_>, _>>()?;
    Ok(json!({
        "adapter": harness.adapter(),
        "simd": simd,
        "threads": threads,
        "cases": timings,
        "workloads": workloads,
    }))
}

/// Measures one case or target on one leg, in this process. Gives nothing if the leg can't run.
pub fn measure_here(
    settings: Settings,
    leg: Leg,
    name: &OsStr,
) -> Result<Option<Measurement>, Error> {
    let mut harness = Harness::new(settings)?;
    match name.to_string_lossy().parse() {
        Ok(case) => Ok(harness.measure(leg, &[case])?.pop()),
        Err(_) => harness.measure_target(leg, &Target::open(name)?),
    }
}

/// What the names on the command line stand for.
#[derive(Default)]
struct Chosen<'a> {
    cases: Vec<Case>,
    /// Each one's name, and the argument that opens it.
    targets: Vec<(String, &'a OsStr)>,
    workloads: Vec<Workload>,
}

impl<'a> Chosen<'a> {
    /// With no names, every case and workload. A bad file is refused before anything is timed.
    fn among(names: &'a [OsString]) -> Result<Self, Error> {
        let mut chosen = Self::default();
        if names.is_empty() {
            (chosen.cases, chosen.workloads) = (Case::ALL.into(), Workload::ALL.into());
        }
        for name in names {
            let (text, path) = (name.to_string_lossy(), Path::new(name));
            let is_target = path.exists()
                || path.extension().is_some()
                || Target::built_in().any(|(scene, _)| scene.eq_ignore_ascii_case(&text));
            match (text.parse(), text.parse()) {
                (Ok(case), _) => chosen.cases.push(case),
                (_, Ok(workload)) => chosen.workloads.push(workload),
                _ if is_target => chosen.targets.push((Target::open(name)?.name().into(), name)),
                (Err(no_case), Err(no_workload)) => {
                    return Err(Error::Usage(format!("{no_case}\n{no_workload}")));
                }
            }
        }
        Ok(chosen)
    }
}

/// Times what `argument` names on each leg, and prints that.
fn time<Name: Display>(name: Name, argument: &OsStr) -> Result<Timing<Name>, Error> {
    let ours = |leg| measure_apart(leg, argument).map(Option::unwrap_or_default);
    let (reference, builtin) = (ours(Leg::Reference)?, ours(Leg::Builtin)?);
    let adapter = measure_apart(Leg::Shipped, argument)?;
    let timing = Timing::new(name, &reference, &builtin, adapter.as_ref());
    say!("{}", timing.to_string().trim_end());
    Ok(timing)
}

/// Runs this same command again for one case on one leg. An allocator keeps much of what is freed,
/// so legs that shared a process would each inherit the last one's memory.
fn measure_apart(leg: Leg, name: &OsStr) -> Result<Option<Measurement>, Error> {
    let measure = || -> std::io::Result<_> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1).filter(|it| it != "--"));
        command.args(["--child", leg.name(), "--only"]).arg(name);
        let output = command.stderr(Stdio::inherit()).output()?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| std::io::Error::other(output.status.to_string()))
    };
    measure().map_err(|cause| Error::Usage(format!("cannot measure the {leg} leg: {cause}")))
}
