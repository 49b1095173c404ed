//! Compares a leg with the reference: exactly over the whole chain, or bounded one pass at a time.

mod spot;

use std::borrow::Cow;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Depth, Formats, Geometry, Pass};
use twinpass_passes::Reference;
use twinpass_picture::Picture;
use twinpass_store::Verdict as Mark;

use super::capture::Capture;
use super::{Explained, Simd};
use crate::judge::{Case, Kind, Pair, Profile, Rule, Stage, Verdict};

/// How one attachment differs from what was expected.
pub(super) struct Difference<'a> {
    pub attachment: Attachment,
    pub expected: Cow<'a, Picture>,
    pub actual: &'a Picture,
    pub explained: Explained,
    /// The place of each texel that no rule accounts for.
    pub unexplained: Vec<usize>,
    /// What became of each texel, if it was judged.
    pub marks: Vec<Mark>,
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
            marks: Vec::new(),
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
        for group in &groups(frame) {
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

    fn run(&mut self, group: &[&Pass], frame: &Frame) -> Vec<(Attachment, Picture)> {
        if let Depth::Equal(depth) = group[0].depth {
            // No depth of the reference's would equal the leg's, which later passes must still read.
            let theirs = self.reference.image(depth).clone();
            self.reference.run(depth.writer(), frame);
            group.iter().for_each(|pass| self.reference.run(pass, frame));
            self.reference.replace(depth, theirs);
        } else {
            group.iter().for_each(|pass| self.reference.run(pass, frame));
        }
        group
            .iter()
            .flat_map(|pass| pass.outputs())
            .map(|it| (it, self.reference.image(it).into()))
            .collect()
    }

    fn case<'a>(
        &'a self,
        group: &[&Pass],
        frame: &'a Frame,
        expected: &'a [(Attachment, Picture)],
        actual: &'a Capture,
    ) -> Case<'a> {
        let stage = |pass: &&Pass| {
            let inputs = self.reference.inputs(pass, frame);
            twinpass_passes::submit(pass, frame, &inputs, Stage::new(pass.colours.len()))
        };
        let kind = match (group[0].geometry, group[0].depth) {
            (Geometry::Skins | Geometry::Patches, _) => Kind::Compute,
            (Geometry::Lights | Geometry::Panes | Geometry::Screen, _) => Kind::Screen,
            (_, Depth::Write(_)) => Kind::Nearest,
            (_, Depth::Equal(depth)) => Kind::Equal(&actual[depth]),
            (_, tested) => Kind::Layers(tested.attachment().map(|it| &actual[it])),
        };
        let pairs = expected.iter().map(|(it, expected)| Pair { expected, actual: &actual[*it] });
        Case {
            profile: self.profile,
            kind,
            blend: group[0].blend,
            stages: group.iter().map(stage).collect(),
            pairs: pairs.collect(),
        }
    }
}

/// The passes that run, with each that tests depth Equal joined to the one that wrote that depth,
/// unless another comes between them.
pub(super) fn groups(frame: &Frame) -> Vec<Vec<&'static Pass>> {
    let passes = Vec::from_iter(frame.passes());
    let joins = |last: &&Pass, next: &&Pass| matches!(next.depth, Depth::Equal(depth) if last.depth.attachment() == Some(depth));
    passes.chunk_by(joins).map(Vec::from).collect()
}

fn tally<'a>(
    attachment: Attachment,
    expected: Picture,
    actual: &'a Picture,
    verdicts: &[Option<Verdict>],
    bit: u16,
) -> Difference<'a> {
    let (mut explained, mut unexplained) = (Explained::default(), Vec::new());
    let mut marks = vec![Mark::Same; actual.len()];
    for index in expected.differences(actual) {
        let (mark, count) = match verdicts[index] {
            Some(Verdict::Explained(Rule::Edge)) => (Mark::Edge, &mut explained.edge),
            Some(Verdict::Explained(Rule::Tie)) => (Mark::Tie, &mut explained.tie),
            Some(Verdict::Explained(Rule::Threshold)) => {
                (Mark::Threshold, &mut explained.threshold)
            }
            Some(Verdict::Explained(Rule::Bound)) => (Mark::Bound, &mut explained.bound),
            Some(Verdict::Unexplained(missed)) if missed & bit == 0 => {
                (Mark::Bound, &mut explained.bound)
            }
            Some(Verdict::Unexplained(_)) | None => {
                unexplained.push(index);
                marks[index] = Mark::Unexplained;
                continue;
            }
        };
        marks[index] = mark;
        *count += 1;
    }
    Difference { attachment, expected: Cow::Owned(expected), actual, explained, unexplained, marks }
}

mod pixel;
#[cfg(test)]
mod tests;
