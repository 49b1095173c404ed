//! What a driver's run of one fragment's shader may give, from ours under each nudge.

use std::array;

use twinpass_device::history::{Fragment, History, Outputs};
use twinpass_maths::format::Format;
use twinpass_raster::MAX_COLOURS;

use super::allowance::kind;

/// A branch makes a change in one direction at least this many times that in the opposite one.
const JUMP_RATIO: f32 = 4.0;

/// A change of less than this share of the value is rounding, and for a bound to cover.
const LEAST_JUMP: f32 = 1.0 / 1024.0;

/// A peak may lie between the points that were tried, so a range grows by this share each way.
const OVERSHOOT: f32 = 0.25;

/// By location, the bits of each channel.
type Colours = [[u32; 4]; MAX_COLOURS];

pub(super) struct Shading {
    /// The samples that its shader may let through, with a bit for each.
    pub may_keep: u8,
    /// Those that it may not.
    pub may_drop: u8,
    /// By sample, the least and the greatest depth.
    pub depths: [[f32; 2]; 4],
    /// Our own branch of the shader, and then each other that lies close by.
    pub branches: Vec<Branch>,
}

/// The colours that one way through a shader gives.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Branch {
    pub nominal: Colours,
    /// The least and the greatest, as the point that is read drifts.
    pub range: [Colours; 2],
}

impl Shading {
    pub fn new(history: &History, fragment: &Fragment) -> Self {
        let of_kind = |kind: u8| {
            fragment.nudged.iter().filter(move |(nudge, _)| nudge.kind == kind).map(|(_, it)| it)
        };
        // Beside a sliver, our own planes are read far beyond any value that a driver would reach.
        let own = (!fragment.samples.is_empty()).then_some(&fragment.outputs);
        let drifted: Vec<&Outputs> = own.into_iter().chain(of_kind(kind::DRIFT)).collect();
        let is_float = history.formats.colours.map(|it| it.is_some_and(|it| !it.is_integer()));

        let first = Branch::spanning(fragment.outputs.colours, &drifted, is_float);
        let mut branches = vec![first];
        let probes: Vec<_> = of_kind(kind::BRANCH).collect();
        for (index, probe) in probes.iter().enumerate() {
            if jumps([&fragment.outputs, probe, probes[index ^ 1]], is_float) {
                branches.push(first.moved_to(probe.colours, is_float));
            }
        }
        // Taken as its own opposite, a probe jumps only where no range can hold it.
        for outputs in drifted.iter().filter(|it| jumps([&fragment.outputs, it, it], is_float)) {
            branches.push(first.moved_to(outputs.colours, is_float));
        }
        branches.dedup();

        let (mut may_keep, mut may_drop) = (0, 0);
        let nearby = [kind::DRIFT, kind::BRANCH, kind::CUT_OFF].into_iter().flat_map(of_kind);
        for outputs in nearby.chain([&fragment.outputs]) {
            let [keep, drop] = kept_samples(history, fragment, outputs);
            (may_keep, may_drop) = (may_keep | keep, may_drop | drop);
        }
        let depths = array::from_fn(|sample| {
            let depths = drifted.iter().map(|outputs| outputs.depths[sample]);
            let [low, high] =
                depths.fold([1.0, 0.0], |[low, high], it| [it.min(low), it.max(high)]);
            let ours = fragment.outputs.depths[sample];
            let mirrored = of_kind(kind::MIRROR).nth(sample).map_or(ours, |it| it.depths[sample]);
            let offsets = [mirrored - ours, other_bias(history, fragment)];
            let [down, up] =
                [f32::min, f32::max].map(|pick| pick(offsets[0], 0.0) + pick(offsets[1], 0.0));
            [(low + down).max(0.0), (high + up).min(1.0)]
        });
        Self { may_keep, may_drop, depths, branches }
    }
}

impl Branch {
    fn spanning(nominal: Colours, drifted: &[&Outputs], is_float: [bool; MAX_COLOURS]) -> Self {
        let range = [0, 1].map(|end| {
            each_channel(|location, channel| {
                if !is_float[location] {
                    return nominal[location][channel];
                }
                let values = drifted.iter().map(|it| f32::from_bits(it.colours[location][channel]));
                let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
                let ends = ends.reduce(|[low, high], [it, _]| [low.min(it), high.max(it)]);
                let widened = ends.map(|it| it[end] + OVERSHOOT * (it[end] - it[1 - end]));
                widened.map_or(nominal[location][channel], f32::to_bits)
            })
        });
        Self { nominal, range }
    }

    /// Another branch, which drifts as far as this one.
    fn moved_to(&self, nominal: Colours, is_float: [bool; MAX_COLOURS]) -> Self {
        let range = self.range.map(|end| {
            each_channel(|location, channel| {
                let [end, from, to] =
                    [&end, &self.nominal, &nominal].map(|it| f32::from_bits(it[location][channel]));
                let moves = is_float[location] && (end - from).is_finite();
                if moves { to + (end - from) } else { to }.to_bits()
            })
        });
        Self { nominal, range }
    }
}

/// Whether the outputs jump between ours and a probe's, given those on the other side of ours.
/// Any change in an integer does, and any to or from a NaN or an infinity.
fn jumps(outputs: [&Outputs; 3], is_float: [bool; MAX_COLOURS]) -> bool {
    (0..MAX_COLOURS).flat_map(|location| (0..4).map(move |it| (location, it))).any(
        |(location, it)| {
            let bits = outputs.map(|outputs| outputs.colours[location][it]);
            let [ours, probe, opposite] = bits.map(f32::from_bits);
            if !is_float[location] || !ours.is_finite() || !probe.is_finite() {
                return bits[0] != bits[1];
            }
            let smooth = JUMP_RATIO * (opposite - ours).abs();
            (probe - ours).abs() > smooth.max(LEAST_JUMP * ours.abs().max(probe.abs()))
        },
    )
}

/// What a driver may add to our depth, by taking the unit of a constant bias from the last place
/// of another corner's depth than the greatest.
fn other_bias(history: &History, fragment: &Fragment) -> f32 {
    let [a, b, c] = fragment.primitive.window.map(|it| it[2].abs().next_up() - it[2].abs());
    let constant = fragment.primitive.call.state.state.depth.bias.constant as f32;
    let is_float = history.formats.depth == Some(Format::Depth32Float);
    if is_float { constant * (a.min(b).min(c) - a.max(b).max(c)) } else { 0.0 }
}

/// The samples that may be kept after one run of the shader, and those that may be dropped.
fn kept_samples(history: &History, fragment: &Fragment, outputs: &Outputs) -> [u8; 2] {
    let alpha = f32::from_bits(outputs.colours[0][3]);
    let dithers = fragment.primitive.call.state.multisample.alpha_to_coverage
        && history.before.len() > 1
        && alpha > 0.0
        && alpha < 1.0;
    match outputs.kept {
        false => [0, u8::MAX],
        // Which samples an alpha covers is the driver's choice.
        true if dithers => [u8::MAX; 2],
        true => [outputs.sample_mask, !outputs.sample_mask],
    }
}

fn each_channel(make: impl Fn(usize, usize) -> u32) -> Colours {
    array::from_fn(|location| array::from_fn(|channel| make(location, channel)))
}
