//! Says why a fragment lived or died, with the numbers that decided it.

use twinpass_device::history::{Fate, Fragment, History, Sample};
use twinpass_maths::format::Format;
use twinpass_picture::Texel;
use twinpass_raster::{Compare, Rect};

use super::{StepKind, Trace, text};

/// Depths that are this close differ by rounding, which is worth pointing out.
const NEAR_ULP: u64 = 64;

/// `sample` is the one that got furthest.
pub(super) fn why(
    history: &History,
    fragment: &Fragment,
    sample: Option<&Sample>,
    trace: Option<&Trace>,
) -> String {
    let (primitive, draw) = (&fragment.primitive, &fragment.primitive.call.state);
    let depth = sample.and_then(|it| depth_test(history, draw.state.depth.compare, it));
    match fragment.fate {
        Fate::Missed => "it covers no sample".into(),
        Fate::Clipped => "it lies before the near plane or beyond the far one".into(),
        Fate::Culled if primitive.front_facing => "it is a front face".into(),
        Fate::Culled => "it is a back face".into(),
        Fate::Scissored => {
            let Rect { start: [left, top], end: [right, bottom] } = draw.state.scissor;
            format!("the scissor has columns {left}..{right} and rows {top}..{bottom}")
        }
        Fate::Discarded => {
            let last = trace.and_then(|trace| trace.steps.last());
            match last.filter(|it| it.kind == StepKind::Discard).and_then(text::place) {
                Some(place) => format!("its shader came to the `discard` at {place}"),
                None => "its shader came to a `discard`".into(),
            }
        }
        Fate::Masked if fragment.outputs.sample_mask == 0 && draw.multisample.alpha_to_coverage => {
            "its alpha covers no sample".into()
        }
        Fate::Masked => format!(
            "the pipeline's mask of {:#06b} and its own of {:#06b} leave none of its samples",
            draw.multisample.mask & 0b1111,
            fragment.outputs.sample_mask & 0b1111
        ),
        Fate::FailedStencil => {
            let stencil = draw.stencil;
            let face = if primitive.front_facing { stencil.front } else { stencil.back };
            format!(
                "the reference {} fails {:?} against the stored {}, under the mask {:#04x}",
                stencil.reference,
                face.compare,
                sample.map_or(0, |sample| sample.before.stencil),
                stencil.read_mask
            )
        }
        Fate::FailedDepth | Fate::Written | Fate::Blended => {
            depth.unwrap_or_else(|| "no test stopped it".into())
        }
    }
}

/// `None` if depth isn't tested.
fn depth_test(history: &History, compare: Compare, sample: &Sample) -> Option<String> {
    let format = history.formats.depth.filter(|_| compare != Compare::Always)?;
    let stored = Texel { format, words: [sample.before.depth, 0, 0, 0] }.values().next()? as f32;
    let verb = if sample.fate == Fate::FailedDepth { "fails" } else { "passes" };
    let [new, old] = [sample.depth, stored]
        .map(|depth| Texel { format: Format::Depth32Float, words: [depth.to_bits(), 0, 0, 0] });
    let distance = match new.steps_to(old).next()? {
        ulp @ 1..=NEAR_ULP => format!(", {ulp} ULP away"),
        _ => String::new(),
    };
    let depth = sample.depth;
    Some(format!("its depth {depth:?} {verb} {compare:?} against the stored {stored:?}{distance}"))
}
