//! What a check found, and failing a test with it.

use std::fmt;

use twinpass_store::{Attachment, Entry, Failure, Verdict};

use crate::{Texels, filing};

/// How many pixels a message lists.
const LISTED: usize = 5;

/// The pixels that a check found.
#[derive(Clone, Debug)]
#[must_use = "a check fails a test only through `assert`"]
pub struct Finding {
    check: &'static str,
    /// What each pixel has.
    what: &'static str,
    texels: Texels,
    /// Places in reading order, ascending.
    found: Vec<usize>,
}

impl Finding {
    pub(super) fn new(
        check: &'static str,
        what: &'static str,
        texels: &Texels,
        found: Vec<usize>,
    ) -> Self {
        Self { check, what, texels: texels.clone(), found }
    }

    /// The column and row of each, in reading order.
    pub fn pixels(&self) -> Vec<[u32; 2]> {
        self.found.iter().map(|&index| self.texels.picture().pixel(index)).collect()
    }

    /// Whether it found none.
    pub fn holds(&self) -> bool {
        self.found.is_empty()
    }

    /// Without the pixels that are meant to be so, such as those of a window.
    pub fn except(mut self, is_meant: impl Fn([u32; 2]) -> bool) -> Self {
        self.found.retain(|&index| !is_meant(self.texels.picture().pixel(index)));
        self
    }

    /// Fails the test if it found any, and marks them in the report.
    #[track_caller]
    pub fn assert(&self) {
        let name = filing::name(self.check);
        filing::conclude(&name, (!self.holds()).then(|| self.entry(&name)));
    }

    fn headline(&self) -> String {
        let subject = self.texels.label.as_ref().map(|[pass, name]| format!(" of {pass}.{name}"));
        let (subject, Self { check, what, .. }) = (subject.unwrap_or_default(), self);
        match self.found.len() {
            0 => format!("{check}: no pixel{subject} has {what}"),
            1 => format!("{check}: 1 pixel{subject} has {what}"),
            count => format!("{check}: {count} pixels{subject} have {what}"),
        }
    }

    fn entry(&self, name: &str) -> Entry {
        let picture = self.texels.picture();
        let [pass, output] =
            self.texels.label.clone().unwrap_or([self.check.into(), String::new()]);
        let attachment = Attachment {
            differing: self.found.len() as u64,
            unexplained: self.found.len() as u64,
            first: self.found.first().map(|&index| picture.pixel(index)),
            verdicts: Some(Verdict::pack(picture.size, &[(&self.found, Verdict::Unexplained)])),
            ..filing::attachment(&pass, &output, self.check, None, picture)
        };
        let (headline, details) = (self.headline(), self.to_string());
        Entry {
            name: name.into(),
            failure: Some(Failure { headline, details, first: Some(0), rerun: None }),
            attachments: vec![attachment],
            ..Entry::default()
        }
    }
}

impl fmt::Display for Finding {
    /// How many there are, and the first few with their values.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        let picture = self.texels.picture();
        for &index in self.found.iter().take(LISTED) {
            let [x, y] = picture.pixel(index);
            write!(f, "\n  at ({x}, {y}): {}", picture.texel(index))?;
        }
        match self.found.len().saturating_sub(LISTED) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
