//! Turns differences into a report's comparisons, with pictures of the first that fails.

use std::borrow::Cow;
use std::path::PathBuf;

use image::codecs::png::CompressionType;
use twinpass_frame::passes::{Attachment, FINAL};
use twinpass_picture::{Picture, export, files};

use super::cache::Cache;
use super::capture::Capture;
use super::compare::Difference;
use super::exhibits::{Exhibits, Sides};
use super::goldens::Record;
use super::laws::Verdicts;
use super::{Comparison, Explained, Harness, Leg, Mismatch, Report, Target};
use crate::Error;

/// A report in the making, and the files that go with it.
pub(super) struct Findings {
    pub report: Report,
    pub cache: Cache,
    /// Absent if no HTML report is wanted.
    pub exhibits: Option<Exhibits>,
    pictures: PathBuf,
}

impl Findings {
    pub fn new(Harness { settings, .. }: &Harness, target: &Target) -> Self {
        Self {
            report: Report {
                name: target.name.clone(),
                size: target.size(settings),
                warnings: target.warnings.clone(),
                ..Report::default()
            },
            cache: Cache::new(&settings.work, &target.folder()),
            exhibits: None,
            pictures: settings.work.join("failures").join(target.folder()),
        }
    }

    pub fn compare_with_golden(
        &mut self,
        view: usize,
        capture: &Capture,
        record: &Record,
        stored: Option<&Record>,
    ) {
        let mut pairs = Vec::new();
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
                    .filter(|it| attachment.format == FINAL.format && Some(&*it.hash()) == hash);
                hash.and_then(|hash| self.cache.get(hash, actual))
                    .map(Cow::Owned)
                    .or(beside.map(Cow::Borrowed))
            };
            match expected.as_deref().map(Cow::Borrowed) {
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
            pairs.push((expected, actual));
        }
        self.exhibit(pairs.iter().map(|(expected, actual)| Sides {
            expected: expected.as_deref(),
            actual,
            verdicts: &[],
        }));
    }

    /// Enters how each attachment of one view differs on `leg`.
    pub fn add_leg(&mut self, view: usize, leg: Leg, exact: bool, differences: &[Difference]) {
        differences.iter().for_each(|it| self.add(view, leg.name(), exact, it));
        self.exhibit(differences.iter().map(|it| Sides {
            expected: Some(&it.expected),
            actual: it.actual,
            verdicts: &it.marks,
        }));
    }

    /// Keeps what each failed check of one view found on `leg`.
    pub fn exhibit_checks(
        &mut self,
        view: usize,
        leg: Leg,
        verdicts: &Verdicts,
        capture: &Capture,
    ) {
        let Some(exhibits) = &mut self.exhibits else { return };
        for check in verdicts.checks(view, leg).iter().filter(|it| !it.ok) {
            if let Some((attachment, texels)) = verdicts.found_by(check.name)
                && let Some(picture) = capture.get(*attachment)
            {
                exhibits.add_check(check, *attachment, picture, texels);
            }
        }
    }

    fn exhibit<'a>(&mut self, sides: impl Iterator<Item = Sides<'a>>) {
        if let Some(exhibits) = &mut self.exhibits {
            exhibits.add_leg(&self.report.comparisons, &Vec::from_iter(sides));
        }
    }

    fn add(&mut self, view: usize, against: &'static str, exact: bool, difference: &Difference) {
        let &Difference { attachment, ref expected, actual, explained, ref unexplained, .. } =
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
                self.warn_of(written.map_err(Error::from));
            }
        }
        self.report.comparisons.push(comparison);
    }

    /// The cache and the pictures are aids: failing to write them must not hide the verdict.
    fn warn_of(&mut self, written: Result<(), Error>) {
        const OPENING: &str = "the work folder is incomplete: ";
        if let Err(error) = written
            && !self.report.warnings.iter().any(|warning| warning.starts_with(OPENING))
        {
            self.report.warnings.push(format!("{OPENING}{error}"));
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
