//! A flythrough's times as percentiles, against its budget.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use twinpass_frame::passes::PASSES;

use super::{Clock, Sample, milliseconds, trace};
use crate::harness::Leg;

/// How long each pass took along a camera path. It serialises as `--json`'s `flythrough`.
#[derive(Clone, Debug, Serialize)]
pub struct Flythrough {
    /// Whether it kept to its budget, or has none.
    pub ok: bool,
    #[serde(flatten)]
    heading: Heading,
    /// All the passes of a frame together.
    frame: Row,
    passes: Vec<Row>,
    cpu: Vec<Row>,
    slowest: Slowest,
    budget: Option<Verdict>,
    #[serde(skip)]
    samples: Vec<Sample>,
}

/// What was flown, and on what.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Heading {
    pub name: String,
    pub size: [u32; 2],
    pub route: String,
    pub leg: Leg,
    pub adapter: Option<String>,
    pub clock: Clock,
}

/// What this share of the frames, in hundredths, must keep to.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Budget {
    pub limit_ms: f64,
    pub percentile: u8,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Verdict {
    #[serde(flatten)]
    budget: Budget,
    /// The time of the frame at that percentile.
    measured_ms: f64,
    frames_over: usize,
    ok: bool,
}

/// The times of one thing, in the frames that have it.
#[derive(Clone, Debug, Serialize)]
struct Row {
    name: &'static str,
    frames: usize,
    mean_ms: f64,
    p50_ms: f64,
    p90_ms: f64,
    p95_ms: f64,
    p99_ms: f64,
    max_ms: f64,
}

#[derive(Clone, Debug, Serialize)]
struct Slowest {
    tick: u64,
    frame_ms: f64,
    /// Its longest pass.
    pass: &'static str,
    pass_ms: f64,
}

impl Flythrough {
    /// There is at least one sample.
    pub(super) fn new(heading: Heading, samples: Vec<Sample>, budget: Option<Budget>) -> Self {
        let row = |name, of: fn(&Sample) -> &[(&'static str, Duration)]| {
            let times = samples.iter().flat_map(of).filter(|it| it.0 == name);
            Row::new(name, &sorted(times.map(|it| it.1)))
        };
        let passes = PASSES.iter().filter_map(|pass| row(pass.name, |it| &it.passes)).collect();
        let cpu = samples[0].stages.iter().filter_map(|it| row(it.0, |it| &it.stages)).collect();
        let frames = sorted(samples.iter().map(Sample::frame));
        let frame = Row::new("frame", &frames).expect("there is a frame");
        let budget = budget.map(|budget @ Budget { limit_ms, percentile: hundredths }| {
            let measured_ms = percentile_ms(&frames, hundredths);
            let frames_over = frames.iter().filter(|&&it| milliseconds(it) > limit_ms).count();
            Verdict { budget, measured_ms, frames_over, ok: measured_ms <= limit_ms }
        });

        let worst = samples.iter().max_by_key(|it| it.frame()).expect("there is a frame");
        let &(pass, time) = worst.passes.iter().max_by_key(|it| it.1).expect("a frame has a pass");
        let slowest =
            Slowest { tick: worst.tick, frame_ms: frame.max_ms, pass, pass_ms: milliseconds(time) };
        let ok = budget.is_none_or(|it| it.ok);
        Self { ok, heading, frame, passes, cpu, slowest, budget, samples }
    }

    /// Every frame in the Trace Event Format, which Perfetto and `chrome://tracing` open.
    pub fn trace(&self) -> Vec<u8> {
        trace::write(&self.heading, &self.samples)
    }
}

impl Row {
    fn new(name: &'static str, sorted: &[Duration]) -> Option<Self> {
        let (frames, at) = (sorted.len(), |hundredths| percentile_ms(sorted, hundredths));
        (frames > 0).then(|| Self {
            name,
            frames,
            mean_ms: milliseconds(sorted.iter().sum()) / frames as f64,
            p50_ms: at(50),
            p90_ms: at(90),
            p95_ms: at(95),
            p99_ms: at(99),
            max_ms: at(100),
        })
    }
}

fn sorted(times: impl Iterator<Item = Duration>) -> Vec<Duration> {
    let mut times = Vec::from_iter(times);
    times.sort_unstable();
    times
}

/// By nearest rank: the least of the times that so many hundredths of them keep to.
fn percentile_ms(sorted: &[Duration], hundredths: u8) -> f64 {
    milliseconds(sorted[(sorted.len() * usize::from(hundredths)).div_ceil(100) - 1])
}

impl fmt::Display for Flythrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Heading { name, size: [width, height], route, leg, adapter, clock } = &self.heading;
        let frames = self.frame.frames;
        let plural = if frames == 1 { "" } else { "s" };
        writeln!(f, "{name}: {frames} frame{plural} at {width}x{height}, on {route}")?;
        let method = match (clock, leg) {
            (Clock::Timestamps, _) => "timed by timestamp queries",
            (Clock::Host, Leg::Reference) => "timed by the host's clock",
            (Clock::Host, _) => {
                "it has no timestamps that tell the time, so each pass is submitted by itself and \
                 timed by the host's clock"
            }
        };
        match adapter {
            Some(adapter) => writeln!(f, "  {leg}, on {adapter}: {method}")?,
            None => writeln!(f, "  {leg}: {method}")?,
        }

        let passes = self.passes.iter().chain([&self.frame]).map(|row| (row.name.into(), row));
        let cpu = self.cpu.iter().map(|row| (format!("CPU: {}", row.name), row));
        let rows: Vec<(String, _)> = passes.chain(cpu).collect();
        let column = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let headings = ["mean", "p50", "p90", "p95", "p99", "max"].map(|it| format!("{it:>10}"));
        writeln!(f, "  {:column$} {:>7}{}", "ms", "frames", headings.concat())?;
        for (name, row) in rows {
            let times = [row.mean_ms, row.p50_ms, row.p90_ms, row.p95_ms, row.p99_ms, row.max_ms];
            let times = times.map(|it| format!(" {it:9.3}")).concat();
            writeln!(f, "  {name:column$} {:7}{times}", row.frames)?;
        }

        let Slowest { tick, frame_ms, pass, pass_ms } = self.slowest;
        writeln!(f, "  slowest: tick {tick}, {frame_ms:.3} ms, of which {pass} took {pass_ms:.3}")?;
        let Some(Verdict { budget, measured_ms, frames_over, ok }) = self.budget else {
            return writeln!(f, "  budget: none is stated");
        };
        let (Budget { limit_ms, percentile }, side) = (budget, if ok { "within" } else { "over" });
        write!(f, "  budget: p{percentile} is {measured_ms:.3} ms, {side} {limit_ms} ms")?;
        writeln!(f, "; frames over that: {frames_over} of {frames}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Twenty frames of 2 to 21 ms, out of order. Only every fourth has a shadow pass.
    fn flown(budget: Option<(f64, u8)>) -> Flythrough {
        let ms = Duration::from_millis;
        let sample = |tick: u64| {
            let shadow = tick.is_multiple_of(4).then_some(("shadow", ms(1)));
            let prepass = ("prepass", ms(tick * 7 % 20 + 2 - u64::from(shadow.is_some())));
            let (stages, passes) = (vec![("plan", ms(2))], shadow.into_iter().chain([prepass]));
            let (start, lead, passes) = (ms(tick * 100), ms(3), passes.collect());
            Sample { tick, triangles: 12, start, stages, lead, passes }
        };
        let (name, route, leg, clock) =
            ("box".into(), "a tour".into(), Leg::Reference, Clock::Host);
        let heading = Heading { name, size: [4, 3], route, leg, adapter: None, clock };
        let budget = budget.map(|(limit_ms, percentile)| Budget { limit_ms, percentile });
        Flythrough::new(heading, (0..20).map(sample).collect(), budget)
    }

    #[test]
    fn percentiles_are_by_nearest_rank_among_the_frames_that_have_the_pass() {
        let flown = json!(flown(None));
        let frame = json!({ "name": "frame", "frames": 20, "mean_ms": 11.5, "p50_ms": 11.0,
            "p90_ms": 19.0, "p95_ms": 20.0, "p99_ms": 21.0, "max_ms": 21.0 });
        assert_eq!(flown["frame"], frame);
        let shadow = &flown["passes"][0];
        assert_eq!((&shadow["frames"], &shadow["mean_ms"]), (&json!(5), &json!(1.0)));
        let slowest = json!({ "tick": 17, "frame_ms": 21.0, "pass": "prepass", "pass_ms": 21.0 });
        assert_eq!(flown["slowest"], slowest);
    }

    #[test]
    fn a_budget_fails_once_more_frames_are_over_it_than_its_percentile_allows() {
        let budgets = [(20.0, 95), (19.999, 95), (20.0, 100), (21.0, 100), (2.0, 1), (1.9, 1)];
        let verdicts = budgets.map(|it| flown(Some(it))).map(|it| (it.ok, it.budget.unwrap()));
        let expected = [(true, 1), (false, 2), (false, 1), (true, 0), (true, 19), (false, 20)];
        assert_eq!(verdicts.map(|(ok, it)| (ok, it.frames_over)), expected);
    }

    #[test]
    fn the_trace_lays_a_frames_passes_end_to_end_in_microseconds() {
        let trace: Value = serde_json::from_slice(&flown(None).trace()).unwrap();
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let spans = events.filter(|it| it["ph"] == "X" && it["args"]["tick"] == 4);
        let spans = Value::from_iter(spans.map(|it| json!([it["name"], it["ts"], it["dur"]])));
        let expected = json!([
            ["plan", 400e3, 2e3],
            ["frame", 403e3, 10e3],
            ["shadow", 403e3, 1e3],
            ["prepass", 404e3, 9e3]
        ]);
        assert_eq!(spans, expected);
    }
}
