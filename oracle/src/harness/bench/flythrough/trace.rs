//! A flythrough in the Trace Event Format: a track for the CPU, one for the passes, and a counter.

use std::time::Duration;

use serde_json::{Value, json};

use super::Sample;
use super::summary::Heading;

const PROCESS: u32 = 1;
const CPU_TRACK: u32 = 1;
const PASS_TRACK: u32 = 2;

/// A device's clock has no known offset from the host's, so each frame's passes are drawn from the
/// moment that it was submitted.
pub(super) fn write(heading: &Heading, samples: &[Sample]) -> Vec<u8> {
    let title = |what, track: u32, name: &str| json!({ "ph": "M", "name": what, "pid": PROCESS, "tid": track, "args": { "name": name } });
    let titles = [
        title("process_name", CPU_TRACK, &heading.name),
        title("thread_name", CPU_TRACK, "CPU"),
        title("thread_name", PASS_TRACK, heading.adapter.as_deref().unwrap_or("reference")),
    ];
    // Each event is made text at once: as values, a long flight's would take gigabytes.
    let mut text = String::from("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    for (number, event) in titles.into_iter().chain(samples.iter().flat_map(events)).enumerate() {
        text += &format!("{}\n{event}", if number > 0 { "," } else { "" });
    }
    text += &format!("\n],\"otherData\":{}}}\n", json!(heading));
    text.into_bytes()
}

fn events(sample: &Sample) -> Vec<Value> {
    let &Sample { tick, triangles, start, lead, .. } = sample;
    let mut events = vec![json!({
        "ph": "C", "name": "triangles", "pid": PROCESS, "ts": microseconds(start),
        "args": { "triangles": triangles },
    })];
    let mut lay = |track: u32, mut at: Duration, spans: &[(&str, Duration)]| {
        for &(name, length) in spans {
            events.push(json!({
                "ph": "X", "name": name, "pid": PROCESS, "tid": track,
                "ts": microseconds(at), "dur": microseconds(length), "args": { "tick": tick },
            }));
            at += length;
        }
    };
    lay(CPU_TRACK, start, &sample.stages);
    lay(PASS_TRACK, start + lead, &[("frame", sample.frame())]);
    lay(PASS_TRACK, start + lead, &sample.passes);
    events
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
