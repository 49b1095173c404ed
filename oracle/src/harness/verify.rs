//! Verifies one target: every view, on every leg, against its golden and the reference.

use std::borrow::Cow;
use std::path::PathBuf;

use image::codecs::png::CompressionType;
use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, FINAL, Formats};

use super::cache::Cache;
use super::capture::Capture;
use super::compare::{self, Difference, Judge};
use super::goldens::{Golden, Record, Store, Update};
use super::settings::GOLDEN_SIZE;
use super::{
    Adapter, Check, Comparison, Explained, Harness, Leg, Mismatch, Report, Skipped, Target, faults,
    laws,
};
use crate::driver::HOW_TO_GET_LAVAPIPE;
use crate::picture::Picture;
use crate::{Error, export, files};

impl Harness {
    /// Runs `target` on every leg that can run, and compares and checks the results.
    ///
    /// If its golden doesn't hold, a new one is left for `cargo insta review`, except on CI.
    ///
    /// # Errors
    /// If it can't be run. A difference is not an error: see [`Report::ok`].
    pub fn verify(&mut self, target: &Target) -> Result<Report, Error> {
        let views = target.views(self.settings.view)?;
        let mut run = Run::new(self, target);
        let store = Store::new(&self.settings.goldens, &target.name);
        let has_golden = target.is_built_in && self.settings.size() == GOLDEN_SIZE;
        let stored = if has_golden { store.read()? } else { None };
        let (mut record, mut judge) = (Record::new(), None);

        for view in views {
            let (expected, checks) = self.examine(target, view, Leg::Reference)?;
            record.add_view(view, &expected, &checks);
            run.report.checks.extend(checks);
            if has_golden {
                run.compare_with_golden(view, &expected, &record, stored.as_ref());
            }
            for &leg in &Leg::ALL[1..] {
                if !self.legs.can_run(leg) {
                    continue;
                }
                let (actual, checks) = self.examine(target, view, leg)?;
                run.report.checks.extend(checks);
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
                    .for_each(|difference| run.add(view, leg.name(), exact, difference));
            }
        }
        if has_golden {
            self.settle_golden(&mut run, &store, &record, stored.as_ref())?;
        }
        Ok(self.conclude(target, run.report))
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
        run: &mut Run,
        store: &Store,
        record: &Record,
        stored: Option<&Record>,
    ) -> Result<(), Error> {
        let whole = self.settings.view.is_none();
        run.report.golden_changes = match stored {
            Some(stored) => record.changes_from(stored, whole),
            None => vec![format!("{} is missing", store.path(".snap").display())],
        };
        // Part of a scene, or a planted fault, must never become a golden.
        if !whole || self.settings.fault.is_some() {
            return Ok(());
        }
        if run.report.golden_changes.is_empty() {
            store.withdraw();
            run.cache.retain(|hash| record.mentions(hash));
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
        run.report.advice = Some(advice.into());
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

/// A report in the making, and the files that go with it.
struct Run {
    report: Report,
    cache: Cache,
    pictures: PathBuf,
}

impl Run {
    fn new(Harness { settings, .. }: &Harness, target: &Target) -> Self {
        let triangles =
            target.scene.objects.iter().map(|it| it.mesh.indices.len() as u64 / 3).sum();
        Self {
            report: Report {
                name: target.name.clone(),
                size: settings.size(),
                triangles,
                warnings: target.warnings.clone(),
                ..Report::default()
            },
            cache: Cache::new(&settings.work, &target.folder()),
            pictures: settings.work.join("failures").join(target.folder()),
        }
    }

    fn compare_with_golden(
        &mut self,
        view: usize,
        capture: &Capture,
        record: &Record,
        stored: Option<&Record>,
    ) {
        for (attachment, actual) in capture.iter() {
            let hash = stored.and_then(|stored| stored.hash(view, attachment));
            let expected = if let Some(hash) =
                hash.filter(|&hash| record.hash(view, attachment) == Some(hash))
            {
                let cached = self.cache.put(hash, actual);
                self.warn_of(cached);
                Some(Cow::Borrowed(actual))
            } else {
                let beside = stored
                    .and_then(|it| it.picture.as_ref())
                    .filter(|it| attachment == FINAL && Some(&*it.hash()) == hash);
                hash.and_then(|hash| self.cache.get(hash, actual))
                    .map(Cow::Owned)
                    .or(beside.map(Cow::Borrowed))
            };
            match expected {
                Some(expected) => {
                    self.add(view, "golden", true, &Difference::exact(attachment, expected, actual))
                }
                None => {
                    let (all, shown) =
                        (actual.len() as u64, || vec![("actual", export::preview(actual, actual))]);
                    let comparison = Comparison {
                        differing: all,
                        unexplained: all,
                        ..agreement(view, "golden", attachment, actual)
                    };
                    self.push(comparison, shown);
                }
            }
        }
    }

    fn add(&mut self, view: usize, against: &'static str, exact: bool, difference: &Difference) {
        let &Difference { attachment, ref expected, actual, explained, ref unexplained } =
            difference;
        let mismatch = |&index: &usize| Mismatch {
            pixel: actual.pixel(index),
            expected: expected.texel(index).to_string(),
            actual: actual.texel(index).to_string(),
        };
        let comparison = Comparison {
            exact,
            differing: explained.total() + unexplained.len() as u64,
            unexplained: unexplained.len() as u64,
            explained,
            first: unexplained.first().map(mismatch),
            ..agreement(view, against, attachment, actual)
        };
        self.push(comparison, || {
            vec![
                ("expected", export::preview(expected, expected)),
                ("actual", export::preview(actual, expected)),
                ("difference", export::difference(expected, actual, unexplained)),
            ]
        });
    }

    fn push(
        &mut self,
        mut comparison: Comparison,
        pictures: impl FnOnce() -> Vec<(&'static str, Picture)>,
    ) {
        let Comparison { pass, attachment, against, view, unexplained, .. } = comparison;
        let failed_before =
            |it: &Comparison| (it.view, it.against) == (view, against) && it.unexplained > 0;
        if unexplained > 0 && !self.report.comparisons.iter().any(failed_before) {
            for (role, picture) in pictures() {
                let path = self
                    .pictures
                    .join(format!("view{view}.{against}.{pass}.{attachment}.{role}.png"));
                let written = files::write(&path, &export::png(&picture, CompressionType::Fast));
                comparison.pictures.extend(written.is_ok().then(|| path.display().to_string()));
                self.warn_of(written);
            }
        }
        self.report.comparisons.push(comparison);
    }

    /// The cache and the pictures are aids: failing to write them must not hide the verdict.
    fn warn_of(&mut self, written: Result<(), Error>) {
        const LEAD: &str = "the work folder is incomplete: ";
        if let Err(error) = written
            && !self.report.warnings.iter().any(|warning| warning.starts_with(LEAD))
        {
            self.report.warnings.push(format!("{LEAD}{error}"));
        }
    }
}

fn agreement(
    view: usize,
    against: &'static str,
    attachment: Attachment,
    picture: &Picture,
) -> Comparison {
    Comparison {
        pass: attachment.pass,
        attachment: attachment.name,
        against,
        view,
        exact: true,
        texels: picture.len() as u64,
        differing: 0,
        unexplained: 0,
        explained: Explained::default(),
        first: None,
        pictures: Vec::new(),
    }
}
