//! What verifying one target found, as data and as text.

use std::fmt;

use serde::Serialize;
use twinpass_frame::passes::PASSES;

use super::{Leg, Saving};

/// What verifying one target found. It serialises as an entry of `--json`'s `scenes`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The target's name.
    pub name: String,
    /// Whether everything that ran held.
    pub ok: bool,
    /// The width and height of each view.
    pub size: [u32; 2],
    /// How many triangles the camera of the first view that ran is given.
    pub triangles: u64,
    /// Each view that ran.
    pub views: Vec<View>,
    /// One for each attachment of each view, against the golden and each leg.
    pub comparisons: Vec<Comparison>,
    /// One for each check of each view, on each leg; and one for each budget of each view.
    pub checks: Vec<Check>,
    /// The checks that a scene file names and that had nothing to examine. One fails the run.
    pub idle_checks: Vec<String>,
    /// What each optimisation saves each view, where it makes a difference.
    pub savings: Vec<Saving>,
    /// How the result differs from its golden, or that there is none.
    pub golden_changes: Vec<String>,
    /// What did not run. None of it counts as passed.
    pub skipped: Vec<Skipped>,
    /// What the file holds that isn't drawn, and files that could not be written.
    pub warnings: Vec<String>,
    /// What to do about a changed golden.
    pub advice: Option<String>,
    /// After a failure, the command that repeats it.
    pub rerun: Option<String>,
    /// After a failure, the command that explains its first wrong pixel, if one is known.
    pub explain: Option<String>,
}

/// When one view is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// Its number, from zero.
    pub view: usize,
    /// The tick that it shows.
    pub tick: u64,
    /// The hash of the world at that tick, in hexadecimal, if anything is simulated.
    pub state: Option<String>,
    /// Whether the golden has another. Its pictures then differ through no fault of any pass.
    pub state_changed: bool,
}

/// One attachment, compared with the reference's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The pass that wrote it.
    pub pass: &'static str,
    /// Its name in that pass.
    pub attachment: &'static str,
    /// `golden`, or a leg's name.
    pub against: &'static str,
    /// The view, from zero.
    pub view: usize,
    /// Whether every bit had to match.
    pub exact: bool,
    /// How many texels it has.
    pub texels: u64,
    /// How many differ. All count, if a golden's hash differs and its texels aren't at hand.
    pub differing: u64,
    /// How many of those no rule accounts for. One fails the run.
    pub unexplained: u64,
    /// The rest, by rule.
    pub explained: Explained,
    /// The first unexplained texel, where it is known.
    pub first: Option<Mismatch>,
    /// The paths of pictures of a failure, if it is the first of its view and leg.
    pub pictures: Vec<String>,
}

/// How many differing texels each rule accounts for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explained {
    /// The centre lies within snapping of an edge.
    pub edge: u64,
    /// Two surfaces tie in depth.
    pub tie: u64,
    /// A threshold lies within the error of its input.
    pub threshold: u64,
    /// The value is within the error of its arithmetic.
    pub bound: u64,
}

impl Explained {
    pub(super) fn total(self) -> u64 {
        self.edge + self.tie + self.threshold + self.bound
    }
}

/// One wrong texel.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its column and row, from the top left.
    pub pixel: [u32; 2],
    /// What it should hold: the channels' values, then the bits.
    pub expected: String,
    /// What it holds.
    pub actual: String,
}

/// One check of one leg's output.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Which check.
    pub name: &'static str,
    /// How many texels it found; for a budget, how much the frame uses.
    pub value: u64,
    /// The most that the frame may use, if the check is a budget.
    pub budget: Option<u64>,
    /// Whether it found none, is within its budget, or is only reported.
    pub ok: bool,
    /// Whether finding one fails the run.
    pub enforced: bool,
    /// The view, from zero.
    pub view: usize,
    /// The leg.
    pub leg: Leg,
    /// The first texel found.
    pub first: Option<[u32; 2]>,
}

/// Something that did not run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// `golden`, or a leg's name.
    pub name: &'static str,
    /// Why, and what would let it run.
    pub reason: String,
}

impl Report {
    /// The failed comparison that is earliest in the frame: the pass to blame. No pass is blamed for
    /// differing from a golden that was drawn from another state of the world.
    pub fn first_failure(&self) -> Option<&Comparison> {
        let is_excused = |it: &Comparison| {
            it.against == "golden" && self.view(it.view).is_some_and(|view| view.state_changed)
        };
        let failed = self.comparisons.iter().filter(|it| it.unexplained > 0 && !is_excused(it));
        failed.min_by_key(|it| PASSES.iter().position(|pass| pass.name == it.pass))
    }

    /// The earliest view at which the simulation differs from the golden's.
    pub(super) fn first_changed_state(&self) -> Option<&View> {
        self.views.iter().filter(|it| it.state_changed).min_by_key(|it| it.tick)
    }

    fn view(&self, number: usize) -> Option<&View> {
        self.views.iter().find(|it| it.view == number)
    }

    fn has_ticks(&self) -> bool {
        self.views.iter().any(|it| it.tick != 0)
    }

    /// Names a view, and its tick unless all are at the first.
    fn place(&self, number: usize) -> String {
        match self.view(number).filter(|_| self.has_ticks()) {
            Some(View { tick, .. }) => format!("view {number} at tick {tick}"),
            None => format!("view {number}"),
        }
    }

    fn summarise(&self, f: &mut fmt::Formatter<'_>, against: &str) -> fmt::Result {
        let comparisons = || self.comparisons.iter().filter(|it| it.against == against);
        let sum = |count: fn(&Comparison) -> u64| comparisons().map(count).sum::<u64>();
        let Some(Comparison { exact, .. }) = comparisons().next() else {
            let is_skipped = self.skipped.iter().any(|it| it.name == against);
            return if is_skipped { writeln!(f, "  {against:8} skipped") } else { Ok(()) };
        };
        write!(
            f,
            "  {against:8} {} of {} texels differ",
            sum(|it| it.differing),
            sum(|it| it.texels)
        )?;
        if !exact {
            write!(f, ", {} unexplained", sum(|it| it.unexplained))?;
            write!(
                f,
                " (edge {}, tie {}, ",
                sum(|it| it.explained.edge),
                sum(|it| it.explained.tie)
            )?;
            write!(
                f,
                "threshold {}, bound {})",
                sum(|it| it.explained.threshold),
                sum(|it| it.explained.bound)
            )?;
        }
        writeln!(f)
    }

    fn summarise_checks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut worst: Vec<&Check> = Vec::new();
        for check in &self.checks {
            match worst.iter_mut().find(|it| it.name == check.name) {
                // The first failure stands, since that is the view to rerun.
                Some(known) if known.ok && known.value < check.value => *known = check,
                Some(_) => {}
                None => worst.push(check),
            }
        }
        let note = |check: &Check| match check.budget {
            Some(budget) => format!(" of {budget}"),
            None if check.enforced => String::new(),
            None => " (only reported)".into(),
        };
        let values: Vec<_> =
            worst.iter().map(|it| format!("{} {}{}", it.name, it.value, note(it))).collect();
        let values = if values.is_empty() { "none".into() } else { values.join(", ") };
        writeln!(f, "  {:8} {values}", "checks")?;
        for Check { name, value, budget, view, leg, first, .. } in
            worst.into_iter().filter(|it| !it.ok)
        {
            let (place, [x, y]) = (self.place(*view), first.unwrap_or_default());
            write!(f, "  check {name} failed ")?;
            match budget {
                Some(budget) => writeln!(f, "in {place}: {value} is above {budget}")?,
                None => writeln!(
                    f,
                    "on the {leg} leg, {place}: {value} found, the first at ({x}, {y})"
                )?,
            }
        }
        self.idle_checks.iter().try_for_each(|name| {
            writeln!(f, "  check {name} failed: the file asks for it, and it applies to no view")
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size: [width, height], triangles, .. } = self;
        writeln!(
            f,
            "{name}: {} ({triangles} triangles at {width}x{height})",
            if self.ok { "ok" } else { "FAILED" }
        )?;
        if self.has_ticks() {
            let ticks: Vec<_> = self.views.iter().map(|it| it.tick.to_string()).collect();
            writeln!(f, "  {:8} {}", "ticks", ticks.join(", "))?;
        }
        let legs = Leg::ALL.iter().map(|leg| leg.name());
        ["golden"].into_iter().chain(legs).try_for_each(|against| self.summarise(f, against))?;
        self.summarise_checks(f)?;
        for saving in self.savings.chunk_by(|a, b| a.view == b.view).next().unwrap_or_default() {
            writeln!(f, "  {:8} {saving} by {} in view {}", "saved", saving.name, saving.view)?;
        }
        if let Some(View { view, .. }) = self.first_changed_state() {
            writeln!(f, "  the simulation differs from the golden's, by {}", self.place(*view))?;
            writeln!(f, "    `replay` names the tick and the field, given a record from before")?;
        }
        if let Some(comparison) = self.first_failure() {
            comparison.describe(f, &self.place(comparison.view))?;
        }
        if let [first, rest @ ..] = &self.golden_changes[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) };
            writeln!(f, "  the golden does not hold: {first}{more}")?;
        }
        self.advice.iter().try_for_each(|advice| writeln!(f, "  {advice}"))?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "  warning: {warning}"))?;
        self.explain.iter().try_for_each(|command| writeln!(f, "  explain: {command}"))?;
        self.rerun.iter().try_for_each(|command| writeln!(f, "  rerun: {command}"))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(f, &format!("view {}", self.view))
    }
}

impl Comparison {
    fn describe(&self, f: &mut fmt::Formatter<'_>, place: &str) -> fmt::Result {
        let Self { pass, attachment, against, texels, differing, unexplained, .. } = self;
        writeln!(
            f,
            "  first pass that differs: {pass} (attachment {attachment}, against {against}, {place})"
        )?;
        match &self.first {
            Some(Mismatch { pixel: [x, y], expected, actual }) => {
                writeln!(
                    f,
                    "    {differing} of {texels} texels differ, {unexplained} unexplained"
                )?;
                writeln!(f, "    first at ({x}, {y}): expected {expected}, actual {actual}")?;
            }
            None => writeln!(
                f,
                "    its old texels aren't cached; one passing run on an earlier commit would cache them"
            )?,
        }
        self.pictures.iter().try_for_each(|path| writeln!(f, "    {path}"))
    }
}
