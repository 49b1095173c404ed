//! Times the reference and the built-in adapter beside a driver, in one run.

mod case;
mod flythrough;
mod timing;
mod workload;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use twinpass_frame::passes::{DEPTH, FINAL, Formats, Geometry, Pass};
use twinpass_frame::{Draw, Frame};
use twinpass_gpu::texture_format;
use twinpass_passes::Reference;
use twinpass_raster::Rules;

pub use self::case::Case;
pub use self::flythrough::{FlightOptions, Flythrough};
pub use self::timing::{Contrast, PassTiming, Timing};
pub use self::workload::{Workload, WorkloadTiming};
use super::{Harness, Leg, Target, named};
use crate::Error;

/// The least count and length of untimed runs, in which pipelines compile and memory is touched.
const WARM_UP: (usize, Duration) = (2, Duration::from_millis(500));
/// The least count and length of the runs that each figure is the median of.
const MEASUREMENT: (usize, Duration) = (7, Duration::from_millis(1000));

named!(Case, "bench case");
named!(Workload, "workload");

/// One case on one leg. It serialises, so that each can be measured in a process of its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurement {
    whole_ms: f64,
    passes: Vec<PassMeasurement>,
    size: [u32; 2],
    triangles: u64,
    /// Only the reference finds this.
    coverage: f64,
    peak_mib: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PassMeasurement {
    name: String,
    draws: usize,
    triangles: u64,
    median_ms: f64,
}

impl Harness {
    /// Times `cases` on `leg`, warm and without planning, uploads or read-back. Gives nothing if
    /// the leg can't run. Peak memory is the process's, so it is a case's own only for the first.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn measure(&mut self, leg: Leg, cases: &[Case]) -> Result<Vec<Measurement>, Error> {
        let cases = if self.legs.can_run(leg) { cases } else { &[] };
        let measure = |case: &Case| {
            let frame = case.plan(&self.settings)?;
            self.measure_passes(leg, &case.passes(&frame), frame)
        };
        cases.iter().map(measure).collect()
    }

    /// Times every pass of one view of `target` in the same way: by default, of the first.
    ///
    /// # Errors
    /// If it has no such view, or the driver fails.
    pub fn measure_target(
        &mut self,
        leg: Leg,
        target: &Target,
    ) -> Result<Option<Measurement>, Error> {
        let (settings, mut measurement) = (&self.settings.clone(), None);
        if self.legs.can_run(leg) {
            target.film(&target.cues(settings)?[..1], settings, |take| {
                let frame = take.planted.frame(take.shot, leg);
                let passes = Vec::from_iter(frame.passes());
                measurement = Some(self.measure_passes(leg, &passes, frame)?);
                Ok(())
            })?;
        }
        Ok(measurement)
    }

    fn measure_passes(
        &mut self,
        leg: Leg,
        passes: &[&Pass],
        frame: Frame,
    ) -> Result<Measurement, Error> {
        let mut measurement = Measurement::of_work(&frame, passes);
        if leg == Leg::Reference {
            let mut reference =
                Reference::new(self.settings.simd, Rules::default(), Formats::Listed);
            measurement.time(passes, |passes| {
                passes.iter().for_each(|pass| reference.run(pass, &frame));
                Ok(())
            })?;
            measurement.coverage = coverage(&mut reference, &frame);
            return Ok(measurement);
        }

        let (driver, renderer) = self.legs.renderer(leg)?;
        renderer.prepare(&frame).map_err(Error::input)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        // The uploads go first, so that both other copies are gone before anything is drawn.
        drop(frame);
        driver.queue.submit([]);
        driver.finish()?;
        measurement.time(passes, |passes| {
            let mut encoder = driver.device.create_command_encoder(&Default::default());
            passes.iter().for_each(|pass| renderer.encode(pass, &mut encoder, &target));
            driver.queue.submit([encoder.finish()]);
            driver.finish()
        })?;
        Ok(measurement)
    }
}

impl Measurement {
    /// What `passes` have to do, with no times yet.
    fn of_work(frame: &Frame, passes: &[&Pass]) -> Self {
        let work = |pass: &&Pass| {
            let draws = || frame.draws(pass).into_iter().flat_map(|(_, draws)| draws);
            let (name, triangles) = (pass.name.into(), draws().map(Draw::triangles).sum());
            PassMeasurement { name, draws: draws().count(), triangles, median_ms: 0.0 }
        };
        let measurements: Vec<_> = passes.iter().map(work).collect();
        let triangles = match passes {
            [Pass { geometry: Geometry::Casters, .. }] => measurements[0].triangles,
            _ => frame.triangles(),
        };
        Self { passes: measurements, size: frame.size, triangles, ..Self::default() }
    }

    /// Times `passes` together, and then one by one.
    fn time(
        &mut self,
        passes: &[&Pass],
        mut run: impl FnMut(&[&Pass]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut median_ms = |passes: &[&Pass], least| median_ms(least, || run(passes));
        median_ms(passes, WARM_UP)?;
        self.whole_ms = median_ms(passes, MEASUREMENT)?;
        for (pass, measured) in passes.chunks(1).zip(&mut self.passes) {
            measured.median_ms =
                if pass == passes { self.whole_ms } else { median_ms(pass, MEASUREMENT)? };
        }
        self.peak_mib = peak_mib();
        Ok(())
    }
}

/// The median time of at least `count` runs, which together take at least `length`.
fn median_ms(
    (count, length): (usize, Duration),
    mut run: impl FnMut() -> Result<(), Error>,
) -> Result<f64, Error> {
    let (mut times, began) = (Vec::new(), Instant::now());
    while times.len() < count || began.elapsed() < length {
        let start = Instant::now();
        run()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e3)
}

/// The share of the pixels that the prepass draws. Whatever it reads must have been made.
fn coverage(reference: &mut Reference, frame: &Frame) -> f64 {
    reference.run(DEPTH.writer(), frame);
    let depths = reference.image(DEPTH).to_rows();
    depths.iter().filter(|&&depth| depth != 0).count() as f64 / depths.len() as f64
}

fn peak_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()?.div_ceil(1024))
}
