//! The judge of bounded comparisons: it explains each differing texel, or fails it.
//!
//! For one texel it finds the triangles that may cover it ([`candidates`], [`triangle`]), and runs
//! the pass's own twin over [`interval`] lanes for each. That gives some accounts of the texel: a
//! surface that could be [`nearest`], or one history of its blended [`layers`]. At its [`hearing`],
//! the texel is explained only if one account holds what the driver stored in every attachment.

mod candidates;
mod filter;
mod hearing;
mod interval;
mod layers;
mod loads;
mod nearest;
mod paths;
mod polygon;
mod rounding;
mod setup;
mod span;
mod stage;
mod store;
mod triangle;
mod vectors;
mod window;

use candidates::{Candidate, Floors};
use hearing::Hearing;
use rayon::prelude::*;
pub(crate) use rounding::{LEAST_SMALL_FLOAT, Radiances};
use setup::Setups;
pub(crate) use stage::Stage;
use twinpass_frame::passes::Blend;
use twinpass_picture::Picture;

pub(crate) use crate::driver::Profile;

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

/// Passes that are judged together.
pub(crate) struct Case<'a> {
    pub profile: Profile,
    pub kind: Kind<'a>,
    pub blend: Blend,
    /// One for each pass. All draw the same triangles.
    pub stages: Vec<Stage<'a>>,
    /// What each pass writes in turn, all of one size. All start as zeros.
    pub pairs: Vec<Pair<'a>>,
}

/// What decides a texel.
#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    /// One invocation of a compute shader.
    Compute,
    /// Each full-screen triangle whose scissor rectangle holds it.
    Screen,
    /// The surface with the greatest depth, which the first attachment keeps.
    Nearest,
    /// The surface whose depth is that in this picture.
    Equal(&'a Picture),
    /// Each surface whose depth is at least that in this picture, if there is one.
    Layers(Option<&'a Picture>),
}

/// What the judge makes of one texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Explained(Rule),
    /// One bit for each attachment that the closest account gets wrong.
    Unexplained(u16),
}

impl Case<'_> {
    /// In reading order, the verdict on each texel at which any attachment differs.
    pub fn judge(&self) -> Vec<Option<Verdict>> {
        self.judge_texels(&self.disputed())
    }

    /// For each texel in reading order, one bit for each attachment that differs there.
    pub fn disputed(&self) -> Vec<u16> {
        let mut disputed = vec![0; self.pairs[0].expected.len()];
        for (bit, Pair { expected, actual }) in self.pairs.iter().enumerate() {
            expected.differences(actual).into_iter().for_each(|index| disputed[index] |= 1 << bit);
        }
        disputed
    }

    /// The verdict on each texel that has a bit set, for an attachment that must be accounted for.
    pub fn judge_texels(&self, disputed: &[u16]) -> Vec<Option<Verdict>> {
        let verdict = |setups: &Setups, index: usize, candidates: &mut [Candidate]| {
            let mut hearing = Hearing::new(self, setups, index, disputed[index]);
            match self.kind {
                Kind::Compute => hear_invocation(&mut hearing),
                Kind::Screen => layers::hear_screen(&mut hearing),
                Kind::Nearest => nearest::hear(&mut hearing, candidates),
                Kind::Equal(_) => {
                    nearest::hear_at(&mut hearing, candidates, self.floor(index).into());
                }
                Kind::Layers(_) => layers::hear(&mut hearing, candidates, self.floor(index).into()),
            }
            Some(hearing.verdict())
        };
        let mut verdicts = vec![None; disputed.len()];
        if matches!(self.kind, Kind::Nearest | Kind::Equal(_) | Kind::Layers(_)) {
            let floor = |(index, &bits)| if bits == 0 { f32::INFINITY } else { self.floor(index) };
            let depths = disputed.par_iter().enumerate().map(floor).collect();
            let floors = Floors { size: self.pairs[0].expected.size, depths };
            for mut candidates in candidates::find(&self.stages[0], self.profile, &floors) {
                let texels = candidates.par_chunk_by_mut(|a, b| a.index == b.index);
                let judge = |setups: &mut Setups, it: &mut [Candidate]| {
                    (it[0].index, verdict(setups, it[0].index as usize, it))
                };
                let judged: Vec<_> = texels.map_init(Setups::new, judge).collect();
                judged.into_iter().for_each(|(index, verdict)| verdicts[index as usize] = verdict);
            }
        }
        let rest = verdicts.par_iter_mut().enumerate();
        rest.filter(|(index, verdict)| disputed[*index] != 0 && verdict.is_none())
            .for_each_init(Setups::new, |setups, (index, it)| {
                *it = verdict(setups, index, &mut [])
            });
        verdicts
    }

    /// The depth behind which no surface bears on a texel.
    fn floor(&self, index: usize) -> f32 {
        let depth = |picture: &Picture| f32::from_bits(picture.words[index]);
        match self.kind {
            Kind::Nearest => depth(self.pairs[0].expected).min(depth(self.pairs[0].actual)),
            Kind::Equal(tested) | Kind::Layers(Some(tested)) => depth(tested),
            Kind::Layers(None) | Kind::Compute | Kind::Screen => 0.0,
        }
    }
}

/// Hears the invocation that writes an element, or that none does.
fn hear_invocation(hearing: &mut Hearing) {
    let (dispatches, element) = (&hearing.case.stages[0].dispatches, hearing.index as u32);
    let next = dispatches.get(dispatches.partition_point(|it| it.elements.end <= element));
    let Some(dispatch) = next.filter(|it| it.elements.contains(&element)) else {
        return hearing.hear_zeros();
    };
    let outcomes = dispatch.program.elements(element - dispatch.elements.start);
    if outcomes.len() > 1 {
        hearing.doubt(Rule::Threshold);
    }
    for elements in outcomes {
        hearing.hear(hearing.storing(0, &elements));
    }
}
