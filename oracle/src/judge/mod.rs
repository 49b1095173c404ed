//! The judge of bounded comparisons: it explains each differing texel, or fails it.
//!
//! For one texel it finds the triangles that may cover it ([`candidates`], [`triangle`]), and runs
//! the pass's own twin over [`interval`] lanes for each. The texel is explained only if one surface
//! that could be in front accounts for what the driver stored in every attachment.

mod candidates;
mod filter;
mod interval;
mod span;
mod stage;
mod triangle;

use candidates::Candidate;
use rayon::prelude::*;
use span::Span;
pub(crate) use stage::Stage;
use stage::Surface;
use triangle::Coverage;
use twinpass_maths::format::{Channel, Encoding};
use twinpass_maths::lanes::{Quad, Real};
use twinpass_raster::{Rules, convert};

use crate::picture::{Picture, Texel};

/// What a driver does, as far as a probe can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    /// The nearest rules.
    pub rules: Rules,
    /// The same, but with the other rounding for each store that those didn't predict exactly.
    pub or_else: Rules,
}

/// Why a driver may store something other than the reference does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The centre is within snapping of an edge, and the texel is that of the other side.
    Edge,
    /// Two surfaces tie in depth, and the texel is that of the other.
    Tie,
    /// A comparison lies within its input's error, and the texel is that of the other branch.
    Threshold,
    /// The same surface and branch, within the error of its arithmetic.
    Bound,
}

/// An attachment from both sides.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub expected: &'a Picture,
    pub actual: &'a Picture,
}

/// Passes that draw the same triangles and are judged together. If there is a `depth`, the first
/// keeps the greatest, and the others draw where theirs equals it.
pub(crate) struct Case<'a> {
    pub profile: Profile,
    pub stages: Vec<Stage<'a>>,
    pub depth: Option<Pair<'a>>,
    /// Each stage's targets in turn. All start as zeros.
    pub colours: Vec<Pair<'a>>,
}

/// What the judge makes of one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Explained(Rule),
    /// One bit for each attachment, depth first, that the closest surface fails to account for.
    Unexplained(u32),
}

/// What one surface may leave in each attachment, depth first. `None` stands for the reference's.
type Prediction = Vec<Option<[Span; 4]>>;

impl Case<'_> {
    /// The verdict on each pixel at which any attachment differs, in reading order.
    pub fn judge(&self) -> Vec<(usize, Verdict)> {
        let mut differing = vec![false; self.first().len()];
        for Pair { expected, actual } in self.pairs() {
            expected.differences(actual).into_iter().for_each(|index| differing[index] = true);
        }
        self.judge_pixels(&differing, false)
    }

    /// With `thorough`, colours that equal the reference's must be within their bounds as well.
    pub fn judge_pixels(&self, wanted: &[bool], thorough: bool) -> Vec<(usize, Verdict)> {
        if !wanted.contains(&true) {
            return Vec::new();
        }
        let candidates =
            candidates::find(&self.stages[0], self.profile.rules, self.first().size, wanted);
        let verdict = |index: usize| {
            let rest = &candidates[candidates.partition_point(|it| it.index < index)..];
            (
                index,
                self.verdict(
                    index,
                    &rest[..rest.partition_point(|it| it.index == index)],
                    thorough,
                ),
            )
        };
        (0..wanted.len()).into_par_iter().filter(|&index| wanted[index]).map(verdict).collect()
    }

    fn pairs(&self) -> impl Iterator<Item = &Pair<'_>> {
        self.depth.iter().chain(&self.colours)
    }

    fn first(&self) -> &Picture {
        self.pairs().next().expect("a pass has an attachment").expected
    }

    fn verdict(&self, index: usize, candidates: &[Candidate], thorough: bool) -> Verdict {
        let shaded = thorough
            || self.colours.iter().any(|it| it.expected.texel(index) != it.actual.texel(index));
        let (mut predictions, mut doubt) = (Vec::new(), None);
        // Nothing behind a surface that is certainly drawn can be seen.
        let mut hidden_below = None;
        for candidate in candidates {
            if hidden_below.is_some_and(|floor| candidate.depth.high < floor) {
                break;
            }
            let (outcomes, may_be_discarded) = self.predict(candidate, shaded);
            let reason = match (candidate.coverage, outcomes.len(), may_be_discarded) {
                (_, 0, _) => None,
                (Coverage::Maybe, ..) => Some(Rule::Edge),
                (_, 2.., _) | (_, _, true) => Some(Rule::Threshold),
                _ => (!predictions.is_empty()).then_some(Rule::Tie),
            };
            doubt = doubt.or(reason);
            if candidate.coverage == Coverage::Yes && !may_be_discarded {
                hidden_below = Some(
                    hidden_below.map_or(candidate.depth.low, |it: f64| it.max(candidate.depth.low)),
                );
            }
            predictions.extend(outcomes);
        }
        if hidden_below.is_none() {
            predictions.push(self.pairs().map(|_| Some([Span::point(0); 4])).collect());
        }

        let misses = |prediction: &Prediction, side: fn(&Pair<'_>, usize) -> Texel| -> u32 {
            let missed = |(bit, (pair, bounds)): (usize, (&Pair, &Option<[Span; 4]>))| {
                u32::from(bounds.is_some_and(|bounds| !self.admits(bounds, side(pair, index))))
                    << bit
            };
            self.pairs().zip(prediction).enumerate().map(missed).sum()
        };
        let actual = |it: &Prediction| misses(it, |pair, index| pair.actual.texel(index));
        let expected = |it: &Prediction| misses(it, |pair, index| pair.expected.texel(index));
        let closest = predictions.iter().map(|it| (actual(it), expected(it)));
        match closest.min_by_key(|&(actual, expected)| (actual.count_ones(), expected != 0)) {
            Some((0, 0)) => Verdict::Explained(Rule::Bound),
            Some((0, _)) => Verdict::Explained(doubt.unwrap_or(Rule::Bound)),
            closest => Verdict::Unexplained(closest.map_or(u32::MAX, |(missed, _)| missed)),
        }
    }

    /// What `candidate` may leave if it is drawn, and whether it may be discarded instead.
    fn predict(&self, candidate: &Candidate, shaded: bool) -> (Vec<Prediction>, bool) {
        let &Candidate { index, draw, indices, front_facing, depth, .. } = candidate;
        let triangle = &candidate.triangle(&self.stages[0], self.profile.rules);
        let surface =
            Surface { draw, indices, triangle, front_facing, pixel: self.first().pixel(index) };

        let mut predictions = vec![Vec::from_iter(self.depth.map(|_| Some([depth; 4])))];
        let mut may_be_discarded = false;
        for (number, stage) in self.stages.iter().enumerate() {
            if number > 0 && !shaded {
                predictions.iter_mut().for_each(|it| it.extend(vec![None; stage.colours]));
                continue;
            }
            let mut outcomes =
                if predictions.is_empty() { Vec::new() } else { stage.shade(&surface) };
            may_be_discarded |= outcomes.iter().any(|outcome| outcome.kept[0]);
            outcomes.retain(|outcome| outcome.kept[1]);
            let extended = predictions.iter().flat_map(|before| {
                outcomes.iter().map(|it| {
                    before.iter().copied().chain(it.colours.iter().copied().map(Some)).collect()
                })
            });
            predictions = extended.collect();
        }
        (predictions, may_be_discarded)
    }

    /// Whether storing some value within `bounds` could give `texel`.
    fn admits(&self, bounds: [Span; 4], texel: Texel) -> bool {
        texel.format.channels().iter().zip(bounds).all(|(channel, bound)| {
            bound == Span::ANY || self.stored(channel, bound).contains(texel.value(channel))
        })
    }

    fn stored(&self, channel: &Channel, bound: Span) -> Span {
        let bound = match channel.encoding {
            Encoding::Uint | Encoding::SmallUint(_) => return bound,
            Encoding::Sint | Encoding::SmallSint(_) | Encoding::Mantissa9 => return bound,
            Encoding::Float => bound.rounded(1.0),
            // Direct3D allows 0.6 of a step, where exact rounding takes 0.5.
            Encoding::Unorm8 | Encoding::Srgb8 => bound.widened(0.1 / 255.0),
            Encoding::Unorm2 | Encoding::Unorm10 | Encoding::Unorm16 => {
                bound.widened(0.1 / f64::from(channel.mask()))
            }
            Encoding::Snorm8 | Encoding::Snorm16 => {
                bound.widened(0.1 / f64::from(channel.mask() / 2))
            }
            // A driver may flush a small float's denormals.
            Encoding::SmallFloat(_) if bound.abs().low < 1.0 / 16384.0 => {
                bound.hull(Span::point(0))
            }
            Encoding::SmallFloat(_) => bound,
        };
        let round_trip = |rules: Rules| {
            bound.map(|end| {
                let bits = convert::encode_channel(
                    channel.encoding,
                    rules,
                    <Quad as Real>::splat(end as f32),
                );
                convert::decode_channel::<f32>(channel.encoding, bits.0[0]).into()
            })
        };
        round_trip(self.profile.rules).hull(round_trip(self.profile.or_else))
    }
}
