//! Times the reference and the built-in adapter beside a driver, in one run.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;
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
    /// The process's peak memory with the scene and the reference in it, where that is known.
    pub reference_mib: Option<u64>,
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

impl Harness {
    /// Times `cases`, warm and without read-back. Each leg runs them all and then gives its memory
    /// back, the reference first, so that its own peak can be told.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn bench(&mut self, cases: &[Case]) -> Result<Vec<Timing>, Error> {
        let (scene, size) = (twinpass_demos::ships_bench(), self.settings.size.unwrap_or(SIZE));
        let frame = scene.frame(&scene.cameras[0], size);
        let triangles = frame.triangles();
        drop(scene);

        let mut reference = Reference::new(self.settings.simd, Rules::default(), Formats::Listed);
        let ours = time(cases, |passes| {
            passes.iter().for_each(|pass| reference.run(pass, &frame));
            Ok(())
        })?;
        let (reference_mib, pixels) =
            (peak_mib(), (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])));
        let covered = pixels.filter(|&pixel| reference.image(DEPTH).texel(pixel)[0] != 0).count();
        drop(reference);
        let builtin = self.time_leg(Leg::Builtin, cases, frame.clone())?;
        let theirs = self.time_leg(Leg::Shipped, cases, frame)?;

        let timing = |(index, &case): (usize, &Case)| {
            let pass_timing = |(number, pass): (usize, &Pass)| PassTiming {
                name: pass.name,
                reference_ms: ours[index].passes[number],
                builtin_ms: builtin[index].passes[number],
                adapter_ms: theirs.get(index).map(|it| it.passes[number]),
            };
            Timing {
                name: case,
                size,
                triangles,
                coverage: covered as f64 / f64::from(size[0] * size[1]),
                reference_ms: ours[index].whole,
                builtin_ms: builtin[index].whole,
                adapter_ms: theirs.get(index).map(|it| it.whole),
                passes: case.passes().iter().enumerate().map(pass_timing).collect(),
                reference_mib,
            }
        };
        Ok(cases.iter().enumerate().map(timing).collect())
    }

    /// Nothing, if the leg can't run.
    fn time_leg(&mut self, leg: Leg, cases: &[Case], frame: Frame) -> Result<Vec<Times>, Error> {
        if !self.legs.can_run(leg) {
            return Ok(Vec::new());
        }
        let (driver, renderer) = self.legs.renderer(leg)?;
        renderer.prepare(&frame).map_err(Error::input)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        // The uploads go first, so that both other copies are gone before anything is drawn.
        drop(frame);
        driver.queue.submit([]);
        driver.finish()?;
        let times = time(cases, |passes| {
            let mut encoder = driver.device.create_command_encoder(&Default::default());
            passes.iter().for_each(|pass| renderer.encode(pass, &mut encoder, &target));
            driver.queue.submit([encoder.finish()]);
            driver.finish()
        });
        drop(target);
        self.legs.release(leg)?;
        times
    }
}

/// One case on one leg, in milliseconds.
struct Times {
    whole: f64,
    passes: Vec<f64>,
}

fn time(
    cases: &[Case],
    mut run: impl FnMut(&[Pass]) -> Result<(), Error>,
) -> Result<Vec<Times>, Error> {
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
        Ok(Times { whole, passes })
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
        self.reference_mib
            .iter()
            .try_for_each(|peak| write!(f, ", {peak} MiB for the reference"))?;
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
        Ok(())
    }
}
