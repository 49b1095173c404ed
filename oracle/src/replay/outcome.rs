//! What a replay found: counts by rule, a table to print, and an entry for the report.

use std::fmt;

use twinpass_device::tape;
use twinpass_picture::{Format, Picture};
use twinpass_store::{Attachment, Entry, Explained, Failure, Verdict};

use super::Bound;
use super::judge::Exhibit;
use crate::filing;

/// The verdict on every output of a capture, from one driver. It prints as a table.
#[derive(Clone, Debug)]
#[must_use = "call `assert`, or it fails nothing"]
pub struct Replayed {
    /// The adapter, and whether the shaders were pinned.
    against: String,
    outputs: Vec<Judged>,
}

/// The verdict on one output of one pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The name of its pass.
    pub pass: String,
    /// Its own name.
    pub output: String,
    /// What it was held to.
    pub bound: Bound,
    /// Its texels that differ.
    pub counts: Counts,
    /// The column and row of the first that nothing explains.
    pub first: Option<[u32; 2]>,
    texels: u64,
    /// Kept only for a pass that failed.
    evidence: Option<Evidence>,
}

#[derive(Clone, Debug)]
struct Evidence {
    expected: Picture,
    actual: Picture,
    verdicts: Picture,
}

/// How many texels differ, by what explains them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The same surface, within the declared bound.
    pub bound: u64,
    /// Another surface, since an edge passes within snapping of the sample.
    pub edge: u64,
    /// Another surface, since two tie in depth.
    pub tie: u64,
    /// Another branch of the shader, such as the other side of an alpha cut-off.
    pub threshold: u64,
    /// Nothing. One is enough to fail.
    pub unexplained: u64,
}

impl Replayed {
    pub(super) fn new(adapter: &str, pinned: bool, outputs: Vec<Judged>) -> Self {
        Self {
            against: format!("{adapter}, {}", if pinned { "pinned" } else { "shipped" }),
            outputs,
        }
    }

    /// Every output, in the order of the passes.
    pub fn outputs(&self) -> &[Judged] {
        &self.outputs
    }

    /// The first output that has an unexplained texel.
    pub fn first_failure(&self) -> Option<&Judged> {
        self.outputs.iter().find(|it| it.first.is_some())
    }

    /// Whether every difference is explained.
    pub fn passed(&self) -> bool {
        self.first_failure().is_none()
    }

    /// The sums over every output.
    pub fn counts(&self) -> Counts {
        let sum = |count: fn(&Counts) -> u64| self.outputs.iter().map(|it| count(&it.counts)).sum();
        Counts {
            bound: sum(|it| it.bound),
            edge: sum(|it| it.edge),
            tie: sum(|it| it.tie),
            threshold: sum(|it| it.threshold),
            unexplained: sum(|it| it.unexplained),
        }
    }

    /// Fails the test unless it [`passed`](Self::passed), and then shows it in the report.
    #[track_caller]
    pub fn assert(&self) {
        filing::conclude(&filing::name("replay"), self.entry());
    }

    fn entry(&self) -> Option<Entry> {
        let failure = Failure {
            headline: self.headline(self.first_failure()?),
            details: self.to_string(),
            first: self.outputs.iter().position(|it| it.first.is_some()),
            rerun: None,
        };
        let attachments = self.outputs.iter().map(|it| it.attachment(&self.against)).collect();
        Some(Entry { failure: Some(failure), attachments, ..Entry::default() })
    }

    fn headline(&self, failed: &Judged) -> String {
        let Judged { pass, output, counts: Counts { unexplained, .. }, .. } = failed;
        let texels = if *unexplained == 1 { "texel" } else { "texels" };
        let (pass, output) = (pass.escape_debug(), output.escape_debug());
        format!(
            "`{output}` of the pass `{pass}` has {unexplained} unexplained {texels} on {}",
            self.against
        )
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first_failure() {
            Some(failed) => writeln!(f, "{}\n{}", self.headline(failed), failed.details())?,
            None => writeln!(f, "every difference is explained on {}", self.against)?,
        }
        let name =
            |it: &Judged| format!("{} / {}", it.pass.escape_debug(), it.output.escape_debug());
        let width = self.outputs.iter().map(|it| name(it).chars().count()).max().unwrap_or(0);
        write!(f, "  {:width$}      bound     edge      tie  threshold  unexplained  held to", "")?;
        for judged in &self.outputs {
            let Counts { bound, edge, tie, threshold, unexplained } = judged.counts;
            write!(f, "\n  {:width$} {bound:10} {edge:8} {tie:8} {threshold:10}", name(judged))?;
            write!(f, " {unexplained:12}  {}", judged.bound)?;
        }
        Ok(())
    }
}

impl Judged {
    /// One for each output of a pass.
    pub(super) fn all(pass: &tape::Pass, exhibits: &[Exhibit]) -> impl Iterator<Item = Self> {
        let failed = exhibits.iter().any(|it| it.verdicts.contains(&Verdict::Unexplained));
        pass.outputs.iter().zip(exhibits).map(move |(output, exhibit)| {
            let Exhibit { bound, expected, actual, verdicts, .. } = exhibit;
            let count = |rule| verdicts.iter().filter(|&&it| it == rule).count() as u64;
            let first = verdicts.iter().position(|&it| it == Verdict::Unexplained);
            Self {
                pass: pass.name.clone(),
                output: output.name.clone(),
                bound: *bound,
                counts: Counts {
                    bound: count(Verdict::Bound),
                    edge: count(Verdict::Edge),
                    tie: count(Verdict::Tie),
                    threshold: count(Verdict::Threshold),
                    unexplained: count(Verdict::Unexplained),
                },
                first: first.map(|index| actual.pixel(index)),
                texels: actual.len() as u64,
                evidence: failed.then(|| Evidence {
                    expected: expected.clone(),
                    actual: actual.clone(),
                    verdicts: Picture {
                        format: Format::R8Uint,
                        size: actual.size,
                        words: verdicts.iter().map(|&it| it as u32).collect(),
                    },
                }),
            }
        })
    }

    /// Its first unexplained texel, and the one that is furthest out.
    fn details(&self) -> String {
        let Some(Evidence { expected, actual, verdicts }) = &self.evidence else {
            return String::new();
        };
        let unexplained = || {
            (0..actual.len()).filter(|&index| verdicts.words[index] == Verdict::Unexplained as u32)
        };
        let distance = |&index: &usize| expected.texel(index).steps_to(actual.texel(index)).max();
        let first = unexplained().next();
        let worst = unexplained().rev().max_by_key(distance).filter(|&it| Some(it) != first);
        let lines =
            [("first", first), ("worst", worst)].into_iter().filter_map(|(which, index)| {
                Some(format!("  {which} at {}", filing::difference(expected, actual, index?)))
            });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn attachment(&self, against: &str) -> Attachment {
        let Counts { bound, edge, tie, threshold, unexplained } = self.counts;
        let pictured =
            self.evidence.as_ref().map(|Evidence { expected, actual, verdicts }| Attachment {
                verdicts: Some(verdicts.into()),
                ..filing::attachment(&self.pass, &self.output, against, Some(expected), actual)
            });
        Attachment {
            pass: self.pass.clone(),
            name: self.output.clone(),
            against: against.into(),
            texels: self.texels,
            differing: self.counts.differing(),
            unexplained,
            explained: Explained { edge, tie, threshold, bound },
            first: self.first,
            note: Some(format!("held to: {}", self.bound)),
            ..pictured.unwrap_or_default()
        }
    }
}

impl Counts {
    /// How many differ in any bit, explained or not.
    pub fn differing(self) -> u64 {
        self.bound + self.edge + self.tie + self.threshold + self.unexplained
    }
}
