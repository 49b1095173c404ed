//! Draws one frame on one leg, and times its passes.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Serialize;
use twinpass_frame::Frame;
use twinpass_frame::passes::{FINAL, Formats, PASSES, Pass};
use twinpass_gpu::{Renderer, texture_format};
use twinpass_memory::Lifetimes;
use twinpass_passes::Reference;
use twinpass_raster::Rules;
use wgpu::{BufferUsages, CommandBuffer, Features};

use super::Sample;
use crate::Error;
use crate::driver::Driver;
use crate::harness::legs::Legs;
use crate::harness::{Leg, Simd};

/// Where the times of passes come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Clock {
    /// Timestamp queries between the passes of one submission.
    Timestamps,
    /// The host's clock, round each pass by itself.
    Host,
}

pub(super) enum Stopwatch<'a> {
    Reference(Box<Reference>),
    Device(Device<'a>),
}

pub(super) struct Device<'a> {
    driver: &'a Driver,
    renderer: &'a mut Renderer,
    target: Option<wgpu::TextureView>,
    timestamps: Option<Timestamps>,
}

struct Timestamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

/// One frame to draw as a game would: in reused memory, and with the last one's exposure.
pub(super) struct Job {
    pub frame: Frame,
    pub lifetimes: Lifetimes,
    /// The scene's time since the last frame, if there was one.
    pub elapsed_s: Option<f32>,
    /// When its planning began.
    pub start: Instant,
}

impl<'a> Stopwatch<'a> {
    pub fn new(leg: Leg, legs: &'a mut Legs, simd: Simd) -> Result<Self, Error> {
        if leg == Leg::Reference {
            let reference = Reference::new(simd, Rules::default(), Formats::Listed);
            return Ok(Self::Reference(Box::new(reference)));
        }
        let (driver, renderer) = legs.renderer(leg)?;
        let needed = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        // The built-in adapter reads no clock: its timestamps only count.
        let has_them = leg != Leg::Builtin && driver.device.features().contains(needed);
        let timestamps = has_them.then(|| Timestamps::new(&driver.device));
        Ok(Self::Device(Device { driver, renderer, target: None, timestamps }))
    }

    pub fn clock(&self) -> Clock {
        match self {
            Self::Device(Device { timestamps: Some(_), .. }) => Clock::Timestamps,
            _ => Clock::Host,
        }
    }

    pub fn adapter(&self) -> Option<String> {
        match self {
            Self::Reference(_) => None,
            Self::Device(device) => Some(device.driver.name.clone()),
        }
    }

    /// Draws `job`, and adds its times to `sample`.
    pub fn draw(&mut self, job: &Job, sample: &mut Sample) -> Result<(), Error> {
        match self {
            Self::Device(device) => device.draw(job, sample),
            Self::Reference(reference) => {
                sample.lead = job.start.elapsed();
                for pass in job.frame.passes() {
                    sample.passes.push((pass.name, timed(|| reference.run(pass, &job.frame)).1));
                }
                Ok(())
            }
        }
    }
}

impl Device<'_> {
    fn draw(&mut self, job: &Job, sample: &mut Sample) -> Result<(), Error> {
        let (uploaded, time) = timed(|| self.upload(job));
        uploaded?;
        sample.stages.push(("upload", time));

        let passes = Vec::from_iter(job.frame.passes());
        let (driver, format) = (self.driver, texture_format(FINAL.format));
        let target =
            self.target.get_or_insert_with(|| driver.target(format, job.frame.size)).clone();
        let (commands, time) = timed(|| self.record(&passes, &target));
        sample.stages.push(("record", time));

        sample.lead = job.start.elapsed();
        let times = match &self.timestamps {
            Some(timestamps) => timestamps.time(driver, commands)?,
            None => {
                commands.into_iter().map(|it| time_alone(driver, it)).collect::<Result<_, _>>()?
            }
        };
        sample.passes = passes.iter().map(|pass| pass.name).zip(times).collect();
        Ok(())
    }

    fn upload(&mut self, Job { frame, lifetimes, elapsed_s, .. }: &Job) -> Result<(), Error> {
        elapsed_s.iter().for_each(|&elapsed_s| self.renderer.carry_exposure(elapsed_s));
        self.renderer.prepare_with(frame, lifetimes).map_err(Error::input)?;
        // Uploads wait for a submission. They get their own, so that no pass is charged for them.
        self.driver.queue.submit([]);
        self.driver.finish()
    }

    /// A command buffer for each pass, recorded in parallel.
    fn record(&self, passes: &[&Pass], target: &wgpu::TextureView) -> Vec<CommandBuffer> {
        let (device, renderer) = (&self.driver.device, &*self.renderer);
        let queries = self.timestamps.as_ref().map(|it| &it.queries);
        let record = |(number, pass): (usize, &&Pass)| {
            let mut encoder = device.create_command_encoder(&Default::default());
            queries.iter().filter(|_| number == 0).for_each(|it| encoder.write_timestamp(it, 0));
            renderer.encode(pass, &mut encoder, target);
            queries.iter().for_each(|it| encoder.write_timestamp(it, number as u32 + 1));
            encoder.finish()
        };
        passes.par_iter().enumerate().map(record).collect()
    }
}

impl Timestamps {
    /// With room for one before a frame, and one after each pass.
    fn new(device: &wgpu::Device) -> Self {
        let (label, ty) = (Some("timestamps"), wgpu::QueryType::Timestamp);
        let count = PASSES.len() as u32 + 1;
        let resolved = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: u64::from(count * wgpu::QUERY_SIZE),
            usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let queries = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count });
        Self { queries, resolved }
    }

    /// Submits a frame's `passes` together, and gives the time of each.
    fn time(&self, driver: &Driver, passes: Vec<CommandBuffer>) -> Result<Vec<Duration>, Error> {
        let count = passes.len() + 1;
        let mut encoder = driver.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..count as u32, &self.resolved, 0);
        driver.queue.submit(passes.into_iter().chain([encoder.finish()]));
        driver.finish()?;
        let bytes = driver.read_bytes(&self.resolved)?;
        let stamps = bytes.as_chunks().0[..count].iter().copied().map(u64::from_ne_bytes);
        let period_ns = driver.queue.get_timestamp_period();
        let times = Vec::from_iter(intervals(&Vec::from_iter(stamps), period_ns));
        // Times of zero would keep to any budget.
        if times.iter().all(Duration::is_zero) {
            let message = "its timestamps stand still, so it can't be timed".into();
            return Err(Error::Driver { adapter: driver.name.clone(), message });
        }
        Ok(times)
    }
}

fn time_alone(driver: &Driver, pass: CommandBuffer) -> Result<Duration, Error> {
    let start = Instant::now();
    driver.queue.submit([pass]);
    driver.finish().map(|()| start.elapsed())
}

/// The time from each stamp to the next. One that is earlier than another before it, as a device
/// may write where work overlaps, is taken to be at that other, so no time is counted twice.
fn intervals(stamps: &[u64], period_ns: f32) -> impl Iterator<Item = Duration> {
    stamps[1..].iter().scan(stamps[0], move |latest, &stamp| {
        let counts = stamp.saturating_sub(*latest);
        *latest += counts;
        Some(Duration::from_nanos((counts as f64 * f64::from(period_ns)).round() as u64))
    })
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_are_scaled_by_the_period_and_never_run_backwards() {
        // Far from zero, where an `f64` has no room for a single count.
        let stamps = [0, 10, 7, 30, 31].map(|it| (1 << 62) + it);
        let times = Vec::from_iter(intervals(&stamps, 40.0).map(|it| it.as_nanos()));
        assert_eq!(times, [400, 0, 800, 40]);
    }
}
