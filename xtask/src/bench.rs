//! The `bench` command.

use std::io::Write;
use std::process::Stdio;
use std::str::FromStr;

use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{Case, Contrast, Harness, Leg, Measurement, Settings, Timing, Workload};

/// What one name on the command line stands for.
#[derive(Clone, Copy)]
pub enum Timed {
    Case(Case),
    Workload(Workload),
}

impl FromStr for Timed {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match (name.parse(), name.parse()) {
            (Ok(case), _) => Ok(Self::Case(case)),
            (_, Ok(workload)) => Ok(Self::Workload(workload)),
            (Err(no_case), Err(no_workload)) => Err(format!("{no_case}\n{no_workload}")),
        }
    }
}

/// The cases and the workloads among `named`, or with no names, all of each.
pub fn chosen(named: &[Timed]) -> (Vec<Case>, Vec<Workload>) {
    if named.is_empty() {
        return (Case::ALL.into(), Workload::ALL.into());
    }
    let (mut cases, mut workloads) = (Vec::new(), Vec::new());
    for &timed in named {
        match timed {
            Timed::Case(case) => cases.push(case),
            Timed::Workload(workload) => workloads.push(workload),
        }
    }
    (cases, workloads)
}

pub fn run(settings: Settings, named: &[Timed]) -> Result<Value, Error> {
    let (cases, workloads) = chosen(named);
    let (simd, threads) = (settings.simd.to_string(), rayon::current_num_threads());
    let harness = Harness::new(settings)?;
    say!("reference: {simd}, {threads} threads\nadapter: {}", harness.adapter().unwrap_or("none"));
    let mut timings = Vec::new();
    for case in cases {
        let [reference, builtin, adapter] =
            [Leg::Reference, Leg::Builtin, Leg::Shipped].map(|leg| measure_apart(leg, case));
        let timing = Timing::new(case, &reference?[0], &builtin?[0], adapter?.first());
        say!("{}", timing.to_string().trim_end());
        timings.push(timing);
    }
    for contrast in Contrast::all(&timings) {
        say!("{}", contrast.to_string().trim_end());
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

/// Runs this same command again for one case on one leg. An allocator keeps much of what is freed,
/// so legs that shared a process would each inherit the last one's memory.
fn measure_apart(leg: Leg, case: Case) -> Result<Vec<Measurement>, Error> {
    let measure = || -> std::io::Result<_> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1).filter(|it| it != "--")).args([
            "--child",
            leg.name(),
            "--only",
            case.name(),
        ]);
        let output = command.stderr(Stdio::inherit()).output()?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| std::io::Error::other(output.status.to_string()))
    };
    measure().map_err(|cause| Error::Usage(format!("cannot measure the {leg} leg: {cause}")))
}
