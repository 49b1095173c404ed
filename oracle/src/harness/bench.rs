//! Times the reference beside a driver, in one run.

use std::fmt;
use std::time::Instant;

use serde::Serialize;
use twinpass_frame::passes::{DEPTH, FINAL, PASSES, Pass};
use twinpass_gpu::texture_format;

use super::{Harness, Leg, named};
use crate::Error;

const SIZE: [u32; 2] = [3840, 2160];
/// Untimed rounds, in which pipelines are compiled and memory is first touched.
const WARM_UPS: usize = 2;
/// Each figure is the median of this many. The sides take turns, so that noise falls on both.
const ROUNDS: usize = 7;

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
    /// On the built-in adapter, if it ran.
    pub builtin_ms: Option<f64>,
    /// On the driver with shipped shaders, as one submission, if there is a driver.
    pub adapter_ms: Option<f64>,
    /// Each pass by itself.
    pub passes: Vec<PassTiming>,
    /// The most memory that the process has held so far, both sides together, where that is known.
    pub peak_mib: Option<u64>,
}

/// How long one pass took.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassTiming {
    /// The pass.
    pub name: &'static str,
    /// On the reference.
    pub reference_ms: f64,
    /// On the driver, if there is one.
    pub adapter_ms: Option<f64>,
}

impl Harness {
    /// Times `case`, warm and without read-back.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn bench(&mut self, case: Case) -> Result<Timing, Error> {
        let (scene, size, passes) =
            (twinpass_demos::ships_bench(), self.settings.size.unwrap_or(SIZE), case.passes());
        let frame = scene.frame(&scene.cameras[0], size);
        // The whole case, and then each pass by itself.
        let parts: Vec<_> =
            [passes].into_iter().chain(passes.chunks(1).filter(|_| passes.len() > 1)).collect();
        let (mut ours, mut theirs) = (vec![Vec::new(); parts.len()], vec![Vec::new(); parts.len()]);

        let mut target = None;
        if self.legs.can_run(Leg::Shipped) {
            let (driver, renderer) = self.legs.renderer(Leg::Shipped)?;
            renderer.prepare(&frame).map_err(Error::input)?;
            target = Some(driver.target(texture_format(FINAL.format), size));
        }
        for _ in 0..WARM_UPS + ROUNDS {
            for (passes, times) in parts.iter().zip(&mut ours) {
                let start = Instant::now();
                passes.iter().for_each(|pass| self.legs.reference.run(pass, &frame));
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            let Some(target) = &target else { continue };
            let (driver, renderer) = self.legs.renderer(Leg::Shipped)?;
            for (passes, times) in parts.iter().zip(&mut theirs) {
                let start = Instant::now();
                let mut encoder = driver.device.create_command_encoder(&Default::default());
                passes.iter().for_each(|pass| renderer.encode(pass, &mut encoder, target));
                driver.queue.submit([encoder.finish()]);
                driver.finish()?;
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }

        let (peak_mib, depth) = (peak_mib(), self.legs.reference.image(DEPTH));
        let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
        let covered = pixels.filter(|&pixel| depth.texel(pixel)[0] != 0).count();
        let times = |part: usize| (median(&ours[part]).unwrap_or_default(), median(&theirs[part]));
        let pass_timing = |(pass, part): (&Pass, usize)| {
            let (reference_ms, adapter_ms) = times(part);
            PassTiming { name: pass.name, reference_ms, adapter_ms }
        };
        let (reference_ms, adapter_ms) = times(0);
        Ok(Timing {
            name: case,
            size,
            triangles: frame.triangles(),
            coverage: covered as f64 / f64::from(size[0] * size[1]),
            reference_ms,
            builtin_ms: None,
            adapter_ms,
            passes: passes.iter().zip(parts.len() - passes.len()..).map(pass_timing).collect(),
            peak_mib,
        })
    }
}

fn median(times: &[f64]) -> Option<f64> {
    let mut warm = times.get(WARM_UPS..)?.to_vec();
    warm.sort_by(f64::total_cmp);
    warm.get(warm.len() / 2).copied()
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
        self.peak_mib.iter().try_for_each(|peak| write!(f, ", {peak} MiB at most"))?;
        writeln!(
            f,
            "\n  {:10} {:>12} {:>12} {:>8}",
            "pass", "reference ms", "adapter ms", "ratio"
        )?;
        let passes = self.passes.iter().map(|it| (it.name, it.reference_ms, it.adapter_ms));
        for (name, ours, theirs) in passes.chain([("total", self.reference_ms, self.adapter_ms)]) {
            match theirs {
                Some(theirs) => {
                    writeln!(f, "  {name:10} {ours:12.1} {theirs:12.1} {:7.1}x", theirs / ours)?
                }
                None => writeln!(f, "  {name:10} {ours:12.1} {:>12}", "skipped")?,
            }
        }
        Ok(())
    }
}
