//! Flies a camera through a target, and times every pass of every frame.

mod clock;
mod route;
mod summary;
mod trace;

use std::ops::Range;
use std::time::{Duration, Instant};

use twinpass_world::TICK_S;

use self::clock::{Clock, Job, Stopwatch};
use self::route::Route;
pub use self::summary::Flythrough;
use self::summary::{Budget, Heading};
use crate::Error;
use crate::harness::{Harness, Leg, Settings, Target};

/// Ten minutes, if no tick is skipped.
const MOST_FRAMES: u64 = 36_000;
/// How many frames from along the route are drawn first, so that pipelines are compiled and
/// assets are uploaded before anything is timed.
const WARM_UP_FRAMES: usize = 5;
/// The percentile that a budget holds, unless one is stated. The worst frame is the machine's as
/// often as the scene's.
const USUAL_PERCENTILE: u8 = 95;

/// What to fly, and what to hold it to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FlightOptions {
    /// By default, the shipped leg; or with no driver, the built-in adapter.
    pub leg: Option<Leg>,
    /// The ticks to draw. By default, all of the route's.
    pub ticks: Option<Range<u64>>,
    /// How many ticks there are from one frame to the next. By default, 1.
    pub every: Option<u16>,
    /// What a frame may take, in place of what the scene file says.
    pub budget_ms: Option<f64>,
    /// The percentile of the frames that must keep to the budget, likewise.
    pub percentile: Option<u8>,
}

/// The times of one frame.
#[derive(Clone, Debug, Default)]
struct Sample {
    tick: u64,
    triangles: u64,
    /// Since the first frame's.
    start: Duration,
    /// On the CPU, one after another: planning, uploading and recording.
    stages: Vec<(&'static str, Duration)>,
    /// From the frame's start to its first pass's.
    lead: Duration,
    /// One after another.
    passes: Vec<(&'static str, Duration)>,
}

impl Harness {
    /// Plays a camera path of `target`, or a tour of its cameras if it has none. Each frame is
    /// finished before the next is planned. `progress` hears how many are done, and of how many.
    ///
    /// # Errors
    /// If an option is out of range, the leg can't run, or the driver fails.
    pub fn fly(
        &mut self,
        target: &Target,
        options: &FlightOptions,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Flythrough, Error> {
        let budget = options.budget(target)?;
        let settings = Settings { captures: false, ..self.settings.clone() };
        let route = Route::of(target, &settings)?;
        let ticks = options.ticks_of(&route)?;
        let usual = if self.legs.can_run(Leg::Shipped) { Leg::Shipped } else { Leg::Builtin };
        let leg = options.leg.unwrap_or(usual);
        let mut stopwatch = Stopwatch::new(leg, &mut self.legs, settings.simd)?;

        let mut lap = |ticks: &[u64], progress: &mut dyn FnMut(usize)| {
            let (mut samples, mut began) = (Vec::new(), None);
            let cues = Vec::from_iter(ticks.iter().map(|&tick| route.cue(tick)));
            target.film(&cues, &settings, |take| {
                let (shot, start) = (route.shot(take.shot), Instant::now());
                let frame = take.planted.frame(&shot, leg);
                let since = |last: &Sample| (shot.moment.tick - last.tick) as f32 * TICK_S as f32;
                let (lifetimes, elapsed_s) =
                    (take.planted.lifetimes(&frame), samples.last().map(since));
                let mut sample = Sample {
                    stages: vec![("plan", start.elapsed())],
                    start: start - *began.get_or_insert(start),
                    tick: shot.moment.tick,
                    triangles: frame.triangles(),
                    ..Sample::default()
                };
                stopwatch.draw(&Job { frame, lifetimes, elapsed_s, start }, &mut sample)?;
                samples.push(sample);
                progress(samples.len());
                Ok(())
            })?;
            Ok::<_, Error>(samples)
        };
        let spread = ticks.iter().copied().step_by(ticks.len().div_ceil(WARM_UP_FRAMES));
        lap(&Vec::from_iter(spread), &mut |_| progress(0, ticks.len()))?;
        let samples = lap(&ticks, &mut |done| progress(done, ticks.len()))?;

        let heading = Heading {
            name: target.name.clone(),
            size: target.size(&settings),
            route: route.to_string(),
            leg,
            adapter: stopwatch.adapter(),
            clock: stopwatch.clock(),
        };
        Ok(Flythrough::new(heading, samples, budget))
    }
}

impl FlightOptions {
    fn budget(&self, target: &Target) -> Result<Option<Budget>, Error> {
        let stated = target.terms.budgets;
        let limit_ms = self.budget_ms.or(stated.frame.map(milliseconds));
        let percentile = self.percentile.or(stated.frame_percentile).unwrap_or(USUAL_PERCENTILE);
        let refusal = match limit_ms {
            _ if !(1..=100).contains(&percentile) => {
                format!("the percentile is {percentile}, and must be from 1 to 100")
            }
            Some(limit) if !limit.is_finite() || limit <= 0.0 => {
                format!("the budget is {limit} ms, and must be above 0")
            }
            None if self.percentile.is_some() => {
                "a percentile needs a budget: give --budget-ms, or `frame_ms` in [budgets]".into()
            }
            _ => return Ok(limit_ms.map(|limit_ms| Budget { limit_ms, percentile })),
        };
        Err(Error::Usage(refusal))
    }

    fn ticks_of(&self, route: &Route) -> Result<Vec<u64>, Error> {
        let ticks = self.ticks.clone().unwrap_or_else(|| route.ticks());
        let every = self.every.unwrap_or(1).max(1);
        match ticks.end.saturating_sub(ticks.start).div_ceil(every.into()) {
            1..=MOST_FRAMES => Ok(ticks.step_by(every.into()).collect()),
            0 => {
                Err(format!("there is no tick in {ticks:?}: its end is left out, so must be later"))
            }
            frames => Err(format!(
                "{ticks:?} makes {frames} frames, and a flythrough may have {MOST_FRAMES}: take \
                 fewer with --ticks, or skip some with --every"
            )),
        }
        .map_err(Error::Usage)
    }
}

impl Sample {
    /// From the start of its first pass to the end of its last.
    fn frame(&self) -> Duration {
        self.passes.iter().map(|(_, time)| *time).sum()
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
