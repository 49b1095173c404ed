//! Compares a leg with the reference: exactly over the whole chain, or bounded one pass at a time.

use std::borrow::Cow;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Depth, Formats, PASSES, Pass};
use twinpass_passes::{Consumer, Reference};
use twinpass_raster::{Draw, Program};

use super::capture::Capture;
use super::{Explained, Simd};
use crate::judge::{Case, Pair, Profile, Rule, Stage, Verdict};
use crate::picture::Picture;

/// How one attachment differs from what was expected.
pub(super) struct Difference<'a> {
    pub attachment: Attachment,
    pub expected: Cow<'a, Picture>,
    pub actual: &'a Picture,
    pub explained: Explained,
    /// The place of each texel that no rule accounts for.
    pub unexplained: Vec<usize>,
}

impl<'a> Difference<'a> {
    /// No difference is explained.
    pub fn exact(attachment: Attachment, expected: Cow<'a, Picture>, actual: &'a Picture) -> Self {
        Self {
            attachment,
            unexplained: expected.differences(actual),
            expected,
            actual,
            explained: Explained::default(),
        }
    }
}

pub(super) fn exactly<'a>(expected: &'a Capture, actual: &'a Capture) -> Vec<Difference<'a>> {
    actual
        .iter()
        .map(|(it, actual)| Difference::exact(it, Cow::Borrowed(&expected[it]), actual))
        .collect()
}

/// Judges one driver's frames.
pub(super) struct Judge {
    profile: Profile,
    /// Follows the driver's rules.
    reference: Reference,
}

impl Judge {
    pub fn new(simd: Simd, profile: Profile, formats: Formats) -> Self {
        Self { profile, reference: Reference::new(simd, profile.rules, formats) }
    }

    /// Each pass of the reference reads the leg's own attachments, so that errors don't compound.
    pub fn compare<'a>(&mut self, frame: &Frame, actual: &'a Capture) -> Vec<Difference<'a>> {
        let mut differences = Vec::new();
        for group in groups() {
            let expected = self.run(group, frame);
            let verdicts = self.case(group, frame, &expected, actual).judge();
            for (bit, (attachment, expected)) in expected.into_iter().enumerate() {
                let actual = &actual[attachment];
                differences.push(tally(attachment, expected, actual, &verdicts, 1 << bit));
                self.reference.replace(attachment, actual.to_image());
            }
        }
        differences
    }

    fn run(&mut self, group: &[Pass], frame: &Frame) -> Vec<(Attachment, Picture)> {
        group.iter().for_each(|pass| self.reference.run(pass, frame));
        group
            .iter()
            .flat_map(Pass::outputs)
            .map(|it| (it, self.reference.image(it).into()))
            .collect()
    }

    fn case<'a>(
        &'a self,
        group: &[Pass],
        frame: &'a Frame,
        expected: &'a [(Attachment, Picture)],
        actual: &'a Capture,
    ) -> Case<'a> {
        let stage = |pass: &Pass| {
            let inputs: Vec<_> = pass.inputs.iter().map(|&it| self.reference.image(it)).collect();
            twinpass_passes::submit(pass, frame, &inputs, ToStage(pass.colours.len()))
        };
        let mut pairs =
            expected.iter().map(|(it, expected)| Pair { expected, actual: &actual[*it] });
        Case {
            profile: self.profile,
            stages: group.iter().map(stage).collect(),
            depth: if matches!(group[0].depth, Depth::Write(_)) { pairs.next() } else { None },
            colours: pairs.collect(),
        }
    }
}

/// The passes, with each that tests depth Equal joined to the one that wrote that depth.
fn groups() -> impl Iterator<Item = &'static [Pass]> {
    PASSES.chunk_by(|_, next| matches!(next.depth, Depth::Equal(_)))
}

fn tally<'a>(
    attachment: Attachment,
    expected: Picture,
    actual: &'a Picture,
    verdicts: &[(usize, Verdict)],
    bit: u32,
) -> Difference<'a> {
    let (mut explained, mut unexplained) = (Explained::default(), Vec::new());
    for &(index, verdict) in
        verdicts.iter().filter(|&&(index, _)| expected.texel(index) != actual.texel(index))
    {
        match verdict {
            Verdict::Explained(Rule::Edge) => explained.edge += 1,
            Verdict::Explained(Rule::Tie) => explained.tie += 1,
            Verdict::Explained(Rule::Threshold) => explained.threshold += 1,
            Verdict::Explained(Rule::Bound) => explained.bound += 1,
            Verdict::Unexplained(missed) if missed & bit == 0 => explained.bound += 1,
            Verdict::Unexplained(_) => unexplained.push(index),
        }
    }
    Difference { attachment, expected: Cow::Owned(expected), actual, explained, unexplained }
}

struct ToStage(usize);

impl<'a> Consumer<'a> for ToStage {
    type Output = Stage<'a>;

    fn consume<P: Program + 'a>(self, draws: Vec<Draw<'a, P>>) -> Stage<'a> {
        Stage::new(draws, self.0)
    }
}

#[cfg(test)]
mod tests;
