//! Verifies one target: every view, on every leg, against its golden and the reference.

use twinpass_frame::Frame;
use twinpass_frame::passes::Formats;

use super::capture::Capture;
use super::compare::{self, Judge};
use super::findings::Findings;
use super::goldens::{Golden, Record, Store, Update};
use super::settings::GOLDEN_SIZE;
use super::{Adapter, Check, Harness, Leg, Report, Skipped, Target, faults, laws};
use crate::Error;
use crate::driver::HOW_TO_GET_LAVAPIPE;

impl Harness {
    /// Runs `target` on every leg that can run, and compares and checks the results.
    ///
    /// If its golden doesn't hold, a new one is left for `cargo insta review`, except on CI.
    ///
    /// # Errors
    /// If it can't be run. A difference is not an error: see [`Report::ok`].
    pub fn verify(&mut self, target: &Target) -> Result<Report, Error> {
        let views = target.views(self.settings.view)?;
        let mut findings = Findings::new(self, target);
        let store = Store::new(&self.settings.goldens, &target.name);
        let has_golden = target.is_built_in && self.settings.size() == GOLDEN_SIZE;
        let stored = if has_golden { store.read()? } else { None };
        let (mut record, mut judge) = (Record::new(), None);

        for view in views {
            let (expected, checks) = self.examine(target, view, Leg::Reference)?;
            record.add_view(view, &expected, &checks);
            findings.report.checks.extend(checks);
            if has_golden {
                findings.compare_with_golden(view, &expected, &record, stored.as_ref());
            }
            for &leg in &Leg::ALL[1..] {
                if !self.legs.can_run(leg) {
                    continue;
                }
                let (actual, checks) = self.examine(target, view, leg)?;
                findings.report.checks.extend(checks);
                let (driver, renderer) = self.legs.renderer(leg)?;
                let follows_our_rules =
                    leg == Leg::Builtin || leg == Leg::Pinned && driver.is_lavapipe;
                let exact = follows_our_rules && renderer.formats() == Formats::Listed;
                let differences = if exact {
                    compare::exactly(&expected, &actual)
                } else {
                    let (profile, formats) = (driver.profile()?, renderer.formats());
                    let judge = judge
                        .get_or_insert_with(|| Judge::new(self.settings.simd, profile, formats));
                    judge.compare(&self.plan(&target.scene, view, Leg::Reference)?, &actual)
                };
                differences
                    .iter()
                    .for_each(|difference| findings.add(view, leg.name(), exact, difference));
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
    /// If the settings ask for something other than every view at the goldens' size.
    pub fn golden(&mut self, target: &Target) -> Result<Golden, Error> {
        if self.settings.size() != GOLDEN_SIZE {
            return Err(Error::Usage("a golden is made at the default size".into()));
        }
        let mut record = Record::new();
        for view in target.views(None)? {
            let (capture, checks) = self.examine(target, view, Leg::Reference)?;
            record.add_view(view, &capture, &checks);
        }
        Ok(Store::new(&self.settings.goldens, &target.folder()).encode(&record))
    }

    /// The frame that `leg` draws of one view, with any fault planted.
    pub(super) fn plan(
        &self,
        scene: &twinpass_scene::Scene,
        view: usize,
        leg: Leg,
    ) -> Result<Frame, Error> {
        let scene = faults::edit_scene(self.settings.fault, scene)?;
        let mut frame = scene.frame(&scene.cameras[view], self.settings.size());
        if leg != Leg::Reference {
            faults::edit_frame(self.settings.fault, &mut frame);
        }
        Ok(frame)
    }

    pub(super) fn capture(&mut self, leg: Leg, frame: &Frame) -> Result<Capture, Error> {
        let mut capture = self.legs.capture(leg, frame)?;
        faults::edit_capture(self.settings.fault, leg, &mut capture);
        Ok(capture)
    }

    fn examine(
        &mut self,
        Target { scene, .. }: &Target,
        view: usize,
        leg: Leg,
    ) -> Result<(Capture, Vec<Check>), Error> {
        let frame = self.plan(scene, view, leg)?;
        let capture = self.capture(leg, &frame)?;
        // A frame with the same bits would only show that the leg repeats itself; once is enough.
        let far =
            self.plan(&scene.translated(laws::far_offset(&scene.cameras[view])), view, leg)?;
        let moved = if view == 0 || !laws::is_same(&frame, &far) {
            Some(self.capture(leg, &far)?)
        } else {
            None
        };
        let checks = laws::check(scene, (view, leg), &capture, moved.as_ref().unwrap_or(&capture));
        Ok((capture, checks))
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
        if target.is_built_in && self.settings.size() != GOLDEN_SIZE {
            let reason = format!("goldens are kept at {}x{} only", GOLDEN_SIZE[0], GOLDEN_SIZE[1]);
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
