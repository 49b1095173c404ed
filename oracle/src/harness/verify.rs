//! Verifies one target: every view, on every leg, against its golden and the reference.

use twinpass_frame::Frame;
use twinpass_frame::passes::Formats;
use twinpass_scene::{Planner, Shot};

use super::capture::Capture;
use super::compare::{self, Judge};
use super::faults::{self, Planted};
use super::findings::Findings;
use super::goldens::{Golden, Record, Store, Update};
use super::laws::{Trial, Verdicts};
use super::{Adapter, Harness, Leg, Report, Saving, Skipped, Target};
use crate::Error;
use crate::driver::HOW_TO_GET_LAVAPIPE;

/// One view of a scene, as it is and as the legs get it.
struct View<'a> {
    truth: &'a Planner<'a>,
    planted: &'a Planted<'a>,
    shot: &'a Shot,
    /// Whether no other view has run before it.
    is_first: bool,
}

/// What one leg made of one view.
struct Outcome {
    frame: Frame,
    capture: Capture,
    verdicts: Verdicts,
}

impl Harness {
    /// Runs `target` on every leg that can run, and compares and checks the results.
    ///
    /// If its golden doesn't hold, a new one is left for `cargo insta review`, except on CI.
    ///
    /// # Errors
    /// If it can't be run. A difference is not an error: see [`Report::ok`].
    pub fn verify(&mut self, target: &Target) -> Result<Report, Error> {
        let shots = target.shots(&self.settings)?;
        let mut findings = Findings::new(self, target);
        let store = Store::new(&self.settings.goldens, &target.name);
        let has_golden = target.is_built_in && target.why_no_golden(&self.settings).is_none();
        let stored = if has_golden { store.read()? } else { None };
        let scene = faults::edit_scene(self.settings.fault, &target.scene)?;
        let (truth, planted) =
            (&Planner::new(&target.scene), &Planted::new(self.settings.fault, &scene));
        let (mut record, mut judge) = (Record::new(), None);

        for &(number, ref shot) in &shots {
            let view = View { truth, planted, shot, is_first: number == shots[0].0 };
            let expected = self.examine(&view, Leg::Reference, None)?;
            let checks = expected.verdicts.checks(number, Leg::Reference);
            let savings = Saving::all(truth, shot, number);
            record.add_view(number, &expected.capture, &checks, &savings);
            findings.report.checks.extend(checks);
            findings.report.savings.extend(savings);
            if view.is_first {
                findings.report.triangles = expected.frame.triangles();
            }
            if has_golden {
                findings.compare_with_golden(number, &expected.capture, &record, stored.as_ref());
            }
            for &leg in &Leg::ALL[1..] {
                if !self.legs.can_run(leg) {
                    continue;
                }
                let actual = self.examine(&view, leg, Some(&expected))?;
                findings.report.checks.extend(actual.verdicts.checks(number, leg));
                let (driver, renderer) = self.legs.renderer(leg)?;
                let follows_our_rules =
                    leg == Leg::Builtin || leg == Leg::Pinned && driver.is_lavapipe;
                let exact = follows_our_rules && renderer.formats() == Formats::Listed;
                let differences = if exact {
                    compare::exactly(&expected.capture, &actual.capture)
                } else {
                    let (profile, formats) = (driver.profile()?, renderer.formats());
                    let judge = judge
                        .get_or_insert_with(|| Judge::new(self.settings.simd, profile, formats));
                    judge.compare(&expected.frame, &actual.capture)
                };
                differences.iter().for_each(|it| findings.add(number, leg.name(), exact, it));
            }
        }
        if has_golden {
            self.settle_golden(&mut findings, &store, &record, stored.as_ref())?;
        }
        Ok(self.conclude(target, findings.report))
    }

    /// The golden that `target` has now, for a test to hand to insta.
    ///
    /// # Errors
    /// If the settings ask for another size or moment than the goldens'.
    pub fn golden(&mut self, target: &Target) -> Result<Golden, Error> {
        if let Some(reason) = target.why_no_golden(&self.settings) {
            return Err(Error::Usage(reason));
        }
        let scene = faults::edit_scene(self.settings.fault, &target.scene)?;
        let (truth, planted) =
            (&Planner::new(&target.scene), &Planted::new(self.settings.fault, &scene));
        let mut record = Record::new();
        for (number, cameras) in target.scene.views().enumerate() {
            let shot = &Shot::new(cameras, self.settings.size());
            let view = View { truth, planted, shot, is_first: number == 0 };
            let Outcome { capture, verdicts, .. } = self.examine(&view, Leg::Reference, None)?;
            let checks = verdicts.checks(number, Leg::Reference);
            record.add_view(number, &capture, &checks, &Saving::all(truth, shot, number));
        }
        Ok(Store::new(&self.settings.goldens, &target.folder()).encode(&record))
    }

    fn examine(
        &mut self,
        &View { truth, planted, shot, is_first }: &View,
        leg: Leg,
        reference: Option<&Outcome>,
    ) -> Result<Outcome, Error> {
        let frame = planted.frame(shot, leg);
        let mut capture = self.legs.capture_all(leg, &frame)?;
        planted.edit_capture(leg, &mut capture);
        let twin = reference.filter(|it| it.capture == capture).map(|it| &it.verdicts);
        let legs = &mut self.legs;
        let trial = Trial { truth, shot, frame: &frame, capture: &capture, leg, planted, legs };
        let verdicts = Verdicts::of(trial, is_first, twin)?;
        Ok(Outcome { frame, capture, verdicts })
    }

    fn settle_golden(
        &self,
        findings: &mut Findings,
        store: &Store,
        record: &Record,
        stored: Option<&Record>,
    ) -> Result<(), Error> {
        let whole = self.settings.view.is_none();
        findings.report.golden_changes = match stored {
            Some(stored) => record.changes_from(stored, whole),
            None => vec![format!("{} is missing", store.path(".snap").display())],
        };
        // Part of a scene, or a planted fault, must never become a golden.
        if !whole || self.settings.fault.is_some() {
            return Ok(());
        }
        if findings.report.golden_changes.is_empty() {
            store.withdraw();
            findings.cache.retain(|hash| record.mentions(hash));
            return Ok(());
        }
        let update = Update::from_environment();
        store.write(record, stored, update)?;
        let advice = match update {
            Update::No => return Ok(()),
            Update::Propose => {
                "if the change is right, accept it with `cargo insta review`, or rerun with INSTA_UPDATE=always"
            }
            Update::Accept => "the golden has been rewritten: look at it, then run again",
        };
        findings.report.advice = Some(advice.into());
        Ok(())
    }

    fn conclude(&self, target: &Target, mut report: Report) -> Report {
        if let Some(reason) = target.why_no_golden(&self.settings).filter(|_| target.is_built_in) {
            report.skipped.push(Skipped { name: "golden", reason });
        }
        let cause = if self.settings.adapter == Adapter::None {
            "no adapter was asked for"
        } else {
            "no driver was found"
        };
        let unable = Leg::ALL.iter().filter(|&&leg| !self.legs.can_run(leg));
        report.skipped.extend(unable.map(|leg| Skipped {
            name: leg.name(),
            reason: format!("{cause}. {HOW_TO_GET_LAVAPIPE}"),
        }));

        let failed_check = report.checks.iter().find(|check| !check.ok).map(|check| check.view);
        let failed_view = report.first_failure().map(|it| it.view).or(failed_check);
        report.ok = failed_view.is_none() && report.golden_changes.is_empty();
        report.rerun = (!report.ok).then(|| self.settings.rerun(&target.name, failed_view));
        report
    }
}
