//! Strict TOML, as ship files and scene files are written.
//!
//! Every refusal names the file and, where there is one, the line. The key `version` and the
//! table `[end]`, which every file has, are dealt with here, and a caller's type never sees them.

mod envelope;
mod exactly;
mod text;
mod wording;

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
pub use toml::Spanned;
use toml::de::{DeTable, Deserializer};

pub use self::exactly::Exactly;
pub use self::text::peek;
pub use self::wording::{nearest, printable, unknown};

/// A kind of TOML file.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    name: &'static str,
    pub(crate) version: u32,
}

impl Kind {
    /// The kind that messages call `name`, of which this release reads up to `version`.
    pub const fn new(name: &'static str, version: u32) -> Self {
        Self { name, version }
    }
}

/// Reads the file at `path`. Each struct within `T` should have `#[serde(deny_unknown_fields)]`.
///
/// # Errors
/// If the file can't be read, is over 4 MiB, isn't TOML, is cut short, is of a later version, holds
/// a number that isn't finite as an `f32`, or doesn't fit `T`.
pub fn read<T: DeserializeOwned>(path: &Path, kind: Kind) -> Result<(T, Document), DocumentError> {
    let document = Document { path: path.into(), text: text::read(path)? };
    let mut root = DeTable::parse(&document.text)
        .map_err(|error| document.located(error.span(), wording::syntax(&error, &document.text)))?;
    envelope::open(&mut root, kind, &document)?;
    let value = T::deserialize(Deserializer::from(root)).map_err(|error| {
        // The root's span is empty, and has no line to speak of.
        document.located(error.span().filter(|it| !it.is_empty()), wording::misfit(error.message()))
    })?;
    Ok((value, document))
}

/// A file that has been read, kept so that a fault found later can be given its line.
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
}

/// Why a TOML file is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {}{problem}", path.display(), line.map_or(String::new(), |it| format!("line {it}: ")))]
pub struct DocumentError {
    /// The file.
    pub path: PathBuf,
    /// The line at fault, counted from 1.
    pub line: Option<usize>,
    /// What is wrong, and the mend.
    pub problem: String,
}

impl Document {
    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, counted from 1, on which `span` starts.
    pub fn line(&self, span: Range<usize>) -> usize {
        text::line_at(self.text.as_bytes(), span.start)
    }

    /// A refusal of the file as a whole.
    pub fn error(&self, problem: impl Display) -> DocumentError {
        self.located(None, problem)
    }

    /// A refusal of the value that has this [`span`](Spanned::span).
    pub fn error_at(&self, span: Range<usize>, problem: impl Display) -> DocumentError {
        self.located(Some(span), problem)
    }

    /// The place of `name` among `names`, each of which names a `what`, such as a `part`.
    ///
    /// # Errors
    /// If it isn't one of them, with the nearest that is.
    pub fn choose<S: AsRef<str>>(
        &self,
        name: &Spanned<String>,
        what: &str,
        names: impl IntoIterator<Item = S>,
    ) -> Result<usize, DocumentError> {
        let names = Vec::from_iter(names);
        let names = Vec::from_iter(names.iter().map(S::as_ref));
        let place = names.iter().position(|it| it == name.get_ref());
        place.ok_or_else(|| self.error_at(name.span(), unknown(what, name.get_ref(), &names)))
    }

    /// The file that this one means by `relative`, found as a model's pictures are.
    pub fn beside(&self, relative: &str) -> PathBuf {
        twinpass_scene::beside(&self.path, relative)
    }

    fn located(&self, span: Option<Range<usize>>, problem: impl Display) -> DocumentError {
        let (path, problem) = (self.path.clone(), problem.to_string());
        DocumentError { path, line: span.map(|it| self.line(it)), problem }
    }
}
