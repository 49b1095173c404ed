//! Draws one frame on one leg, and times its passes.

use std::time::{Duration, Instant};

use serde::Serialize;
use twinpass_frame::Frame;
use twinpass_frame::passes::{FINAL, Formats, PASSES};
use twinpass_gpu::{Renderer, texture_format};
use twinpass_passes::Reference;
use twinpass_raster::Rules;
use wgpu::{BufferUsages, Features};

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
    /// The queries, and the buffer that they are resolved into.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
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
        let timestamps = has_them.then(|| queries(&driver.device, PASSES.len() as u32 + 1));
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

    /// Draws `frame`, which was begun at `start`, and adds its times to `sample`.
    pub fn draw(
        &mut self,
        frame: &Frame,
        start: Instant,
        sample: &mut Sample,
    ) -> Result<(), Error> {
        match self {
            Self::Device(device) => device.draw(frame, start, sample),
            Self::Reference(reference) => {
                sample.lead = start.elapsed();
                for pass in frame.passes() {
                    sample.passes.push((pass.name, timed(|| reference.run(pass, frame)).1));
                }
                Ok(())
            }
        }
    }
}

impl Device<'_> {
    fn draw(&mut self, frame: &Frame, start: Instant, sample: &mut Sample) -> Result<(), Error> {
        let Self { driver, renderer, target, timestamps } = self;
        let target =
            target.get_or_insert_with(|| driver.target(texture_format(FINAL.format), frame.size));
        // Uploads wait for a submission. They get their own, so that no pass is charged for them.
        let (uploaded, time) = timed(|| {
            renderer.prepare(frame).map_err(Error::input)?;
            driver.queue.submit([]);
            driver.finish()
        });
        uploaded?;
        sample.stages.push(("upload", time));

        let encoder = || driver.device.create_command_encoder(&Default::default());
        let passes = Vec::from_iter(frame.passes());
        let Some((queries, resolved)) = timestamps else {
            let record = |pass: &&_| {
                let mut encoder = encoder();
                renderer.encode(pass, &mut encoder, target);
                encoder.finish()
            };
            let (commands, time) = timed(|| Vec::from_iter(passes.iter().map(record)));
            sample.stages.push(("record", time));
            sample.lead = start.elapsed();
            for (pass, commands) in passes.iter().zip(commands) {
                let (finished, time) = timed(|| {
                    driver.queue.submit([commands]);
                    driver.finish()
                });
                finished?;
                sample.passes.push((pass.name, time));
            }
            return Ok(());
        };

        let (commands, time) = timed(|| {
            let mut encoder = encoder();
            encoder.write_timestamp(queries, 0);
            for (pass, query) in passes.iter().zip(1..) {
                renderer.encode(pass, &mut encoder, target);
                encoder.write_timestamp(queries, query);
            }
            encoder.resolve_query_set(queries, 0..passes.len() as u32 + 1, resolved, 0);
            encoder.finish()
        });
        sample.stages.push(("record", time));
        sample.lead = start.elapsed();
        driver.queue.submit([commands]);
        driver.finish()?;
        let bytes = driver.read_bytes(resolved)?;
        let stamps = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes));
        let times = intervals(&stamps, driver.queue.get_timestamp_period());
        sample.passes = passes.iter().map(|pass| pass.name).zip(times).collect();
        // Times of zero would keep to any budget.
        if sample.frame().is_zero() {
            let message = "its timestamps stand still, so it can't be timed".into();
            return Err(Error::Driver { adapter: driver.name.clone(), message });
        }
        Ok(())
    }
}

fn queries(device: &wgpu::Device, count: u32) -> (wgpu::QuerySet, wgpu::Buffer) {
    let (label, ty) = (Some("timestamps"), wgpu::QueryType::Timestamp);
    let resolved = device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size: u64::from(count * wgpu::QUERY_SIZE),
        usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    (device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count }), resolved)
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
