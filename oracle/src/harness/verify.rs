//! Verifies one target: every view, on every leg, against its golden and the reference.

use twinpass_frame::Frame;
use twinpass_frame::passes::Formats;
use twinpass_store::{Entry, Project};

use super::capture::Capture;
use super::compare::{self, Judge};
use super::exhibits::Exhibits;
use super::findings::Findings;
use super::goldens::{Golden, Record, Store, Update};
use super::laws::{Trial, Verdicts};
use super::takes::Take;
use super::{Adapter, Harness, Leg, Report, Saving, Settings, Skipped, Target, View, budgets};
use crate::Error;
use crate::driver::HOW_TO_GET_LAVAPIPE;

/// What one leg made of one view.
struct Outcome {
    frame: Frame,
    capture: Capture,
    verdicts: Verdicts,
}

impl Harness {
    /// Runs `target` on every leg that can run, and compares and checks the results.
    ///
    /// If its golden doesn't hold, a new one is left beside it for review, except on CI.
    ///
    /// # Errors
    /// If it can't be run. A difference is not an error: see [`Report::ok`].
    pub fn verify(&mut self, target: &Target) -> Result<Report, Error> {
        let mut findings = Findings::new(self, target);
        self.find(target, None, &mut findings)?;
        Ok(self.conclude(target, findings.report))
    }

    /// The same, with what the command line's reports show of it. Not part of the stable API.
    #[doc(hidden)]
    pub fn verify_in(
        &mut self,
        project: &Project,
        target: &Target,
    ) -> Result<(Report, Entry), Error> {
        let mut findings = Findings::new(self, target);
        findings.exhibits = Some(Exhibits::new());
        self.find(target, Some(project), &mut findings)?;
        let report = self.conclude(target, findings.report);
        let entry = findings.exhibits.expect("they were asked for").into_entry(&report);
        Ok((report, entry))
    }

    /// The golden that `target` has now, for a test to hand to insta.
    ///
    /// # Errors
    /// If the settings ask for another size or moment than the goldens'.
    pub fn golden(&mut self, target: &Target) -> Result<Golden, Error> {
        if self.settings.goldens_only {
            return Err(Error::Usage("a golden records the checks, so they must run".into()));
        }
        let settings = &Settings { view: None, ..self.settings.clone() };
        if let Some(reason) = target.why_no_golden(settings) {
            return Err(Error::Usage(reason));
        }
        let mut record = Record::new(target, target.size(settings));
        target.film(&target.cues(settings)?, settings, |take| {
            self.record(target, take, &mut record, &mut Report::default()).map(drop)
        })?;
        Ok(target.store(settings).encode(&record))
    }

    fn find(
        &mut self,
        target: &Target,
        project: Option<&Project>,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let settings = &self.settings.clone();
        let (cues, store) = (target.cues(settings)?, target.store(settings));
        let has_golden = target.has_golden(settings).unwrap_or_else(|reason| {
            findings.report.skipped.push(Skipped { name: "golden", reason });
            false
        });
        if settings.goldens_only && !has_golden {
            return Err(
                target.refusal("it has no golden with these options, so nothing would be compared")
            );
        }
        let stored = if has_golden { store.read()? } else { None };
        let (mut record, mut judge) = (Record::new(target, target.size(settings)), None);

        target.film(&cues, settings, |take| {
            let expected = self.record(target, take, &mut record, &mut findings.report)?;
            findings.exhibit_checks(
                take.view,
                Leg::Reference,
                &expected.verdicts,
                &expected.capture,
            );
            if has_golden {
                findings.compare_with_golden(
                    take.view,
                    &expected.capture,
                    &record,
                    stored.as_ref(),
                );
            }
            if settings.goldens_only {
                return Ok(());
            }
            self.compare_legs(take, &expected, &mut judge, findings)
        })?;
        if has_golden {
            self.settle_golden(findings, project, &store, &record, stored.as_ref())?;
        }
        Ok(())
    }

    /// Runs the reference, and enters all that a golden holds of the view in `record` and `report`.
    fn record(
        &mut self,
        target: &Target,
        take: &Take,
        record: &mut Record,
        report: &mut Report,
    ) -> Result<Outcome, Error> {
        let (view, outcome) = (take.view, self.examine(take, Leg::Reference, None)?);
        let state = take.state.map(|hash| format!("{hash:016x}"));
        let moment = View { view, tick: take.shot.moment.tick, state, state_changed: false };
        let (checks, savings) = (
            outcome.verdicts.checks(view, Leg::Reference),
            Saving::all(take.truth, take.shot, view),
        );
        if target.is_played {
            record.add_moment(&moment);
        }
        record.add_view(view, &outcome.capture, &checks, &savings);

        if take.is_first {
            report.triangles = outcome.frame.triangles();
        }
        report.views.push(moment);
        report.checks.extend(checks);
        // A golden doesn't record these, so that a budget can be changed without it.
        report.checks.extend(budgets::checks(take.terms.budgets, &outcome.frame, view));
        report.savings.extend(savings);
        Ok(outcome)
    }

    fn compare_legs(
        &mut self,
        take: &Take,
        expected: &Outcome,
        judge: &mut Option<Judge>,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        for &leg in &Leg::ALL[1..] {
            if !self.legs.can_run(leg) {
                continue;
            }
            let actual = self.examine(take, leg, Some(expected))?;
            findings.report.checks.extend(actual.verdicts.checks(take.view, leg));
            findings.exhibit_checks(take.view, leg, &actual.verdicts, &actual.capture);
            let (driver, renderer) = self.legs.renderer(leg)?;
            let follows_our_rules = leg == Leg::Builtin || leg == Leg::Pinned && driver.is_lavapipe;
            let exact = follows_our_rules && renderer.formats() == Formats::Listed;
            let differences = if exact {
                compare::exactly(&expected.capture, &actual.capture)
            } else {
                let (profile, formats) = (driver.profile()?, renderer.formats());
                let judge =
                    judge.get_or_insert_with(|| Judge::new(self.settings.simd, profile, formats));
                judge.compare(&expected.frame, &actual.capture)
            };
            findings.add_leg(take.view, leg, exact, &differences);
        }
        Ok(())
    }

    fn examine(
        &mut self,
        take: &Take,
        leg: Leg,
        reference: Option<&Outcome>,
    ) -> Result<Outcome, Error> {
        let &Take { truth, planted, shot, breaks, world, .. } = take;
        let frame = planted.frame(shot, leg);
        let mut capture = self.legs.capture_all(leg, &frame)?;
        planted.edit_capture(leg, &mut capture);
        let twin = reference.filter(|it| it.capture == capture).map(|it| &it.verdicts);
        let legs = &mut self.legs;
        let trial = Trial {
            truth,
            shot,
            breaks,
            world,
            frame: &frame,
            capture: &capture,
            leg,
            planted,
            legs,
        };
        let verdicts = if self.settings.goldens_only {
            Verdicts::default()
        } else {
            Verdicts::of(trial, take, twin)?
        };
        Ok(Outcome { frame, capture, verdicts })
    }

    fn settle_golden(
        &self,
        Findings { report, cache, exhibits, .. }: &mut Findings,
        project: Option<&Project>,
        store: &Store,
        record: &Record,
        stored: Option<&Record>,
    ) -> Result<(), Error> {
        let whole = self.settings.is_whole();
        report.golden_changes = match stored {
            Some(stored) => record.changes_from(stored, whole),
            None => {
                let missing = || format!("{} is missing", store.path(".snap").display());
                let absence = store.damage().unwrap_or_else(missing);
                exhibits.iter_mut().for_each(|it| it.absence = Some(absence.clone()));
                vec![absence]
            }
        };
        for view in &mut report.views {
            view.state_changed = stored.is_some_and(|stored| stored.has_another_state(view));
        }
        // Part of a scene, or a planted fault, must never become a golden.
        if !whole || self.settings.fault.is_some() {
            return Ok(());
        }
        if report.golden_changes.is_empty() {
            store.withdraw();
            cache.retain(|hash| record.mentions(hash));
            return Ok(());
        }
        if !store.can_change() {
            report.advice =
                Some("this program carries its goldens: change them in a checkout".into());
            return Ok(());
        }
        let update = Update::from_environment();
        if let Some((exhibits, project)) = exhibits.as_mut().zip(project)
            && update != Update::Accept
        {
            exhibits.proposal = store.proposal(project, record);
        }
        store.write(record, update)?;
        report.advice = store.advice(update);
        Ok(())
    }

    fn conclude(&self, target: &Target, mut report: Report) -> Report {
        let cause = if self.settings.adapter == Adapter::None {
            "no adapter was asked for"
        } else {
            "no driver was found"
        };
        let legs = Leg::ALL[1..].iter();
        let (names, reason): (Vec<_>, _) = if self.settings.goldens_only {
            let names = ["checks"].into_iter().chain(legs.map(|leg| leg.name()));
            (names.collect(), "only the goldens were asked for".into())
        } else {
            let unable = legs.filter(|&&leg| !self.legs.can_run(leg));
            (unable.map(|leg| leg.name()).collect(), format!("{cause}. {HOW_TO_GET_LAVAPIPE}"))
        };
        report
            .skipped
            .extend(names.into_iter().map(|name| Skipped { name, reason: reason.clone() }));
        // The view that a check applies to may be one that was left out.
        if self.settings.is_whole() && self.settings.chosen_tick().is_none() {
            let is_idle = |name: &&String| !report.checks.iter().any(|it| it.name == *name);
            report.idle_checks =
                target.terms.required_checks.iter().filter(is_idle).cloned().collect();
        }

        let failed_view = (report.first_failure().map(|it| it.view))
            .or(report.checks.iter().find(|check| !check.ok).map(|check| check.view))
            .or(report.first_changed_state().map(|it| it.view));
        report.ok = failed_view.is_none()
            && report.golden_changes.is_empty()
            && report.idle_checks.is_empty();
        report.rerun = (!report.ok).then(|| self.settings.rerun(&target.name, failed_view));
        report.explain = self.settings.explain_command(&report);
        report
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    fn a_lost_device_is_an_error(
        #[values(Leg::Builtin, Leg::Pinned, Leg::Shipped)] leg: Leg,
        #[values(false, true)] has_drawn: bool,
    ) {
        let work = tempfile::tempdir().unwrap();
        let (size, work) = (Some([32, 18]), work.path().into());
        let mut harness = Harness::new(Settings { size, work, ..Settings::default() }).unwrap();
        if !harness.legs.can_run(leg) {
            return eprintln!("skipped: this test needs a driver");
        }
        if has_drawn {
            assert!(harness.verify(&Target::open("mirrored-triangle").unwrap()).unwrap().ok);
        }
        harness.legs.renderer(leg).unwrap().0.device.destroy();
        let error = harness.verify(&Target::open("masked-quad").unwrap()).unwrap_err();
        assert!(error.to_string().contains("the device was lost"), "{error}");
    }
}
