//! Times the reference and the built-in adapter beside a driver, in one run.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, FINAL, Formats, PASSES, Pass};
use twinpass_gpu::texture_format;
use twinpass_passes::Reference;
use twinpass_raster::Rules;

use super::{Harness, Leg, named};
use crate::Error;

const SIZE: [u32; 2] = [3840, 2160];
/// The least count and length of untimed runs, in which pipelines compile and memory is touched.
const WARM_UP: (usize, Duration) = (2, Duration::from_millis(500));
/// The least count and length of the runs that each figure is the median of.
const MEASUREMENT: (usize, Duration) = (7, Duration::from_millis(1000));

/// A piece of work to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Case {
    /// The depth prepass of the six ships.
    ShipsDepth,
    /// Every pass of the six ships.
    ShipsFrame,
}

named!(Case, "bench case");

impl Case {
    /// Every case.
    pub const ALL: &[Self] = &[Self::ShipsDepth, Self::ShipsFrame];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::ShipsDepth => "ships-depth",
            Self::ShipsFrame => "ships-frame",
        }
    }

    /// What it times, in one line.
    pub fn about(self) -> &'static str {
        match self {
            Self::ShipsDepth => "The depth prepass of six ships at 3840x2160",
            Self::ShipsFrame => "Every pass of six ships at 3840x2160",
        }
    }

    fn passes(self) -> &'static [Pass] {
        match self {
            Self::ShipsDepth => &PASSES[..1],
            Self::ShipsFrame => PASSES,
        }
    }
}

/// How long a case took. It serialises as an entry of `--json`'s `cases`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// The case.
    pub name: Case,
    /// The width and height.
    pub size: [u32; 2],
    /// How many triangles each geometry pass is given.
    pub triangles: u64,
    /// The share of the pixels that they cover.
    pub coverage: f64,
    /// On the reference.
    pub reference_ms: f64,
    /// On the built-in adapter, as one submission.
    pub builtin_ms: f64,
    /// On the driver with shipped shaders, as one submission, if there is a driver.
    pub adapter_ms: Option<f64>,
    /// Each pass by itself.
    pub passes: Vec<PassTiming>,
    /// The peak memory of the process that measured the reference, where that is known.
    pub reference_mib: Option<u64>,
    /// The same for the built-in adapter.
    pub builtin_mib: Option<u64>,
    /// The same for the driver.
    pub adapter_mib: Option<u64>,
}

/// How long one pass took.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassTiming {
    /// The pass.
    pub name: &'static str,
    /// On the reference.
    pub reference_ms: f64,
    /// On the built-in adapter.
    pub builtin_ms: f64,
    /// On the driver, if there is one.
    pub adapter_ms: Option<f64>,
}

/// One case on one leg. It serialises, so that each leg can be measured in a process of its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurement {
    whole_ms: f64,
    passes_ms: Vec<f64>,
    size: [u32; 2],
    triangles: u64,
    /// Only the reference finds this.
    coverage: f64,
    peak_mib: Option<u64>,
}

impl Timing {
    /// Sets one case's measurements side by side.
    pub fn new(
        case: Case,
        reference: &Measurement,
        builtin: &Measurement,
        adapter: Option<&Measurement>,
    ) -> Self {
        let pass_timing = |(number, pass): (usize, &Pass)| PassTiming {
            name: pass.name,
            reference_ms: reference.passes_ms[number],
            builtin_ms: builtin.passes_ms[number],
            adapter_ms: adapter.map(|it| it.passes_ms[number]),
        };
        Self {
            name: case,
            size: reference.size,
            triangles: reference.triangles,
            coverage: reference.coverage,
            reference_ms: reference.whole_ms,
            builtin_ms: builtin.whole_ms,
            adapter_ms: adapter.map(|it| it.whole_ms),
            passes: case.passes().iter().enumerate().map(pass_timing).collect(),
            reference_mib: reference.peak_mib,
            builtin_mib: builtin.peak_mib,
            adapter_mib: adapter.and_then(|it| it.peak_mib),
        }
    }
}

impl Harness {
    /// Times `cases` on `leg`, warm and without read-back. Gives nothing if the leg can't run.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn measure(&mut self, leg: Leg, cases: &[Case]) -> Result<Vec<Measurement>, Error> {
        if !self.legs.can_run(leg) {
            return Ok(Vec::new());
        }
        let (scene, size) = (twinpass_demos::ships_bench(), self.settings.size.unwrap_or(SIZE));
        let frame = scene.frame(&scene.cameras[0], size);
        let (triangles, mut covered) = (frame.triangles(), 0);
        drop(scene);

        let times = if leg == Leg::Reference {
            let mut reference =
                Reference::new(self.settings.simd, Rules::default(), Formats::Listed);
            reference.run(&PASSES[0], &frame);
            let (depth, pixels) = (
                reference.image(DEPTH),
                (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])),
            );
            covered = pixels.filter(|&pixel| depth.texel(pixel)[0] != 0).count();
            time(cases, |passes| {
                passes.iter().for_each(|pass| reference.run(pass, &frame));
                Ok(())
            })?
        } else {
            self.time_renderer(leg, cases, frame)?
        };
        let (coverage, peak_mib) = (covered as f64 / f64::from(size[0] * size[1]), peak_mib());
        Ok(times
            .into_iter()
            .map(|it| Measurement { size, triangles, coverage, peak_mib, ..it })
            .collect())
    }

    fn time_renderer(
        &mut self,
        leg: Leg,
        cases: &[Case],
        frame: Frame,
    ) -> Result<Vec<Measurement>, Error> {
        let (driver, renderer) = self.legs.renderer(leg)?;
        renderer.prepare(&frame).map_err(Error::input)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        // The uploads go first, so that both other copies are gone before anything is drawn.
        drop(frame);
        driver.queue.submit([]);
        driver.finish()?;
        time(cases, |passes| {
            let mut encoder = driver.device.create_command_encoder(&Default::default());
            passes.iter().for_each(|pass| renderer.encode(pass, &mut encoder, &target));
            driver.queue.submit([encoder.finish()]);
            driver.finish()
        })
    }
}

fn time(
    cases: &[Case],
    mut run: impl FnMut(&[Pass]) -> Result<(), Error>,
) -> Result<Vec<Measurement>, Error> {
    let mut median = |passes: &[Pass], (count, length): (usize, Duration)| {
        let mut times = Vec::new();
        let began = Instant::now();
        while times.len() < count || began.elapsed() < length {
            let start = Instant::now();
            run(passes)?;
            times.push(start.elapsed());
        }
        times.sort();
        Ok(times[times.len() / 2].as_secs_f64() * 1e3)
    };
    let time_case = |case: &Case| {
        median(case.passes(), WARM_UP)?;
        let whole = median(case.passes(), MEASUREMENT)?;
        let passes = match case.passes() {
            [_] => vec![whole],
            passes => passes
                .chunks(1)
                .map(|pass| median(pass, MEASUREMENT))
                .collect::<Result<_, Error>>()?,
        };
        Ok(Measurement { whole_ms: whole, passes_ms: passes, ..Measurement::default() })
    };
    cases.iter().map(time_case).collect()
}

fn peak_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()?.div_ceil(1024))
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size: [width, height], triangles, coverage, .. } = self;
        write!(
            f,
            "{name}: {triangles} triangles over {:.0}% of {width}x{height}",
            coverage * 100.0
        )?;

        writeln!(f, "\n  {:8} {:>16} {:>16} {:>10}", "ms", "reference", "builtin", "adapter")?;
        let passes =
            self.passes.iter().map(|it| (it.name, [it.reference_ms, it.builtin_ms], it.adapter_ms));
        for (name, ours, theirs) in
            passes.chain([("all", [self.reference_ms, self.builtin_ms], self.adapter_ms)])
        {
            let [reference, builtin] = ours.map(|ours| match theirs {
                Some(theirs) => format!("{ours:.1} ({:.1}x)", theirs / ours),
                None => format!("{ours:.1}"),
            });
            let theirs = theirs.map_or("skipped".into(), |theirs| format!("{theirs:.1}"));
            writeln!(f, "  {name:8} {reference:>16} {builtin:>16} {theirs:>10}")?;
        }
        let peaks = [self.reference_mib, self.builtin_mib, self.adapter_mib];
        let [reference, builtin, theirs] =
            peaks.map(|it| it.map_or("-".into(), |it| it.to_string()));
        writeln!(f, "  {:8} {reference:>16} {builtin:>16} {theirs:>10}", "peak MiB")
    }
}
