//! Makes a scene's entry in the HTML report: every comparison, and the texels of those that failed.

use std::collections::BTreeMap;
use std::time::Instant;

use rayon::prelude::*;
use twinpass_frame::passes::{self, PASSES};
use twinpass_picture::{Format, Picture};
use twinpass_store::{Attachment, Entry, Explained, Failure, Look, Packed, Proposal, Verdict};

use super::{Check, Comparison, Report};

/// The pictures that a run has kept so far. While all holds, it keeps none and costs nothing.
pub(super) struct Exhibits {
    start: Instant,
    /// By their comparison's place in the report.
    pictures: BTreeMap<usize, Pictures>,
    /// The first failure of each check.
    checks: Vec<Attachment>,
    /// The place in the pass list of the earliest divergence.
    earliest_pass: Option<usize>,
    /// Why there is no golden to compare with, if there should be one.
    pub absence: Option<String>,
    pub proposal: Option<Proposal>,
}

/// The texels behind one comparison.
pub(super) struct Sides<'a> {
    /// Absent if the golden has only their hash, or nothing.
    pub expected: Option<&'a Picture>,
    pub actual: &'a Picture,
    /// One for each texel, or none if no rule applies.
    pub verdicts: &'a [Verdict],
}

#[derive(Default)]
struct Pictures {
    expected: Option<Packed>,
    actual: Option<Packed>,
    verdicts: Option<Packed>,
}

impl Exhibits {
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            pictures: BTreeMap::new(),
            checks: Vec::new(),
            earliest_pass: None,
            absence: None,
            proposal: None,
        }
    }

    /// `sides` are those of the last of `comparisons`, which are of one view on one leg.
    ///
    /// If they diverge sooner than any before, every pass is kept. If they diverge no sooner, the
    /// cause is most likely the same, so only that attachment and the final picture are.
    pub fn add_leg(&mut self, comparisons: &[Comparison], sides: &[Sides]) {
        let start = comparisons.len() - sides.len();
        let comparisons = &comparisons[start..];
        let Some(first) = comparisons.iter().position(|it| it.unexplained > 0) else { return };
        let pass = PASSES.iter().position(|it| it.name == comparisons[first].pass);
        let is_earliest = self.earliest_pass.is_none() || pass < self.earliest_pass;
        if is_earliest {
            self.earliest_pass = pass;
        }
        let is_kept = |&at: &usize| is_earliest || at == first || at + 1 == sides.len();
        let pack = |at: usize| (start + at, sides[at].pack(comparisons[at].differing > 0));
        self.pictures.par_extend((0..sides.len()).into_par_iter().filter(is_kept).map(pack));
    }

    /// Marks what a failed check found in `picture`, unless it has failed before.
    pub fn add_check(
        &mut self,
        check: &Check,
        attachment: passes::Attachment,
        picture: &Picture,
        found: &[[u32; 2]],
    ) {
        if self.checks.iter().any(|it| it.against == check.name) {
            return;
        }
        let [width, height] = picture.size;
        // A check that draws a frame of its own may find a texel that this one lacks.
        let inside = || found.iter().filter(|&&[x, y]| x < width && y < height);
        let mut places: Vec<_> = inside().map(|&[x, y]| (y * width + x) as usize).collect();
        places.sort_unstable();
        places.dedup();
        let marked = places.len() as u64;
        self.checks.push(Attachment {
            pass: attachment.pass.into(),
            name: attachment.name.into(),
            view: Some(check.view),
            against: check.name.into(),
            texels: picture.len() as u64,
            differing: marked,
            unexplained: marked,
            first: inside().next().copied(),
            note: Some(format!("The check found {} on the {} leg.", check.value, check.leg)),
            look: look(attachment.pass, attachment.name),
            actual: Some(picture.into()),
            verdicts: Some(Verdict::pack(picture.size, &[(&places, Verdict::Unexplained)])),
            ..Attachment::default()
        });
    }

    pub fn into_entry(mut self, report: &Report) -> Entry {
        let comparisons = report.comparisons.iter().enumerate();
        let mut attachments: Vec<_> =
            comparisons.map(|(at, it)| attachment(it, self.pictures.remove(&at))).collect();
        let blamed = report.first_failure().and_then(|first| {
            report.comparisons.iter().position(|comparison| std::ptr::eq(comparison, first))
        });
        let first = blamed.or((!self.checks.is_empty()).then_some(attachments.len()));
        attachments.append(&mut self.checks);
        let failure = || Failure {
            // With no golden, every pass differs and none is to blame.
            first: first.filter(|_| self.absence.is_none()),
            headline: self.absence.unwrap_or_else(|| headline(report)),
            details: report.to_string(),
            rerun: report.rerun.clone(),
        };
        Entry {
            name: report.name.clone(),
            seconds: self.start.elapsed().as_secs_f64(),
            failure: (!report.ok).then(failure),
            skipped: report.skipped.iter().map(|it| [it.name.into(), it.reason.clone()]).collect(),
            attachments,
            proposal: self.proposal,
        }
    }
}

impl Sides<'_> {
    /// Sides that are equal are packed once.
    fn pack(&self, differ: bool) -> Pictures {
        let is_judged = differ && !self.verdicts.is_empty();
        Pictures {
            expected: self.expected.filter(|_| differ).map(Packed::from),
            actual: Some(self.actual.into()),
            verdicts: is_judged.then(|| pack_verdicts(self.verdicts, self.actual.size)),
        }
    }
}

fn pack_verdicts(verdicts: &[Verdict], size: [u32; 2]) -> Packed {
    let words = verdicts.iter().map(|&it| it as u32).collect();
    Packed::from(&Picture { format: Format::R8Uint, size, words })
}

fn attachment(comparison: &Comparison, pictures: Option<Pictures>) -> Attachment {
    let &Comparison { pass, attachment: name, texels, differing, unexplained, view, .. } =
        comparison;
    let super::Explained { edge, tie, threshold, bound } = comparison.explained;
    let note = match &pictures {
        _ if unexplained == 0 => None,
        None => Some("Its pictures weren't kept, since another comparison diverges no later."),
        Some(Pictures { expected: None, .. }) => Some(
            "No old texels are at hand, so all count as differing. A golden holds only their hash: \
            one passing run on an earlier commit would cache them.",
        ),
        Some(_) => None,
    };
    let Pictures { expected, actual, verdicts } = pictures.unwrap_or_default();
    Attachment {
        pass: pass.into(),
        name: name.into(),
        view: Some(view),
        against: comparison.against.into(),
        texels,
        differing,
        unexplained,
        explained: Explained { edge, tie, threshold, bound },
        first: comparison.first.as_ref().map(|it| it.pixel),
        note: note.map(String::from),
        look: look(pass, name),
        expected,
        actual,
        verdicts,
    }
}

fn look(pass: &str, name: &str) -> Look {
    let attachment = passes::attachments().find(|it| (it.pass, it.name) == (pass, name));
    attachment.map_or(Look::Colour, |it| Look::of(name, it.format))
}

/// The likeliest cause of a failure, in one line.
fn headline(report: &Report) -> String {
    if let Some(state) = report.first_changed_state() {
        format!("the simulation differs from the golden's, by tick {}", state.tick)
    } else if let Some(comparison) = report.first_failure() {
        let Comparison { pass, attachment, against, view, unexplained, .. } = comparison;
        let extent = match &comparison.first {
            Some(first) if *unexplained == 1 => format!("at {:?}", <(_, _)>::from(first.pixel)),
            Some(_) => format!("in {unexplained} texels"),
            None => "in its hash".into(),
        };
        format!("{pass}.{attachment} differs {extent} (against {against}, view {view})")
    } else if let Some(check) = report.checks.iter().find(|it| !it.ok) {
        let Check { name, value, leg, view, .. } = check;
        match check.budget {
            Some(budget) => {
                format!("check {name} failed in view {view}: {value} is above {budget}")
            }
            None => format!("check {name} found {value} on the {leg} leg, in view {view}"),
        }
    } else if let Some(name) = report.idle_checks.first() {
        format!("check {name} applies to no view")
    } else {
        let change = report.golden_changes.first().map_or("", String::as_str);
        format!("the golden does not hold: {change}")
    }
}
