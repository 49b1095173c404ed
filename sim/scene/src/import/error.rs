//! Why a file is refused, and where in it.

use std::io;
use std::path::{Path, PathBuf};

/// A model that can't be imported.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}{defect}", path.display(), prefix(element.as_deref()))]
pub struct ImportError {
    /// The file that was asked for.
    pub path: PathBuf,
    /// The part of it at fault, such as `mesh 2 "Wing", primitive 0, POSITION`.
    pub element: Option<String>,
    /// What is wrong.
    pub defect: Defect,
}

fn prefix(element: Option<&str>) -> String {
    element.map_or(String::new(), |element| format!("{element}: "))
}

/// What is wrong with a model, or with a file that it refers to. Its text gives the mend.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// Nothing is at the path.
    #[error("the file is missing")]
    Missing,
    /// The operating system wouldn't give the file.
    #[error("the file can't be read: {0}")]
    Unreadable(io::Error),
    /// The path leads to a folder.
    #[error("this is a folder; name a file in it")]
    Folder,
    /// The path leads to a device, a pipe or a socket.
    #[error("this isn't a regular file; devices, pipes and sockets aren't read")]
    NotRegular,
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file stands in for one that Git LFS hasn't fetched.
    #[error("this is a Git LFS pointer, not the data; run `git lfs pull`")]
    LfsPointer,
    /// A URI leads off this machine, or to a drive.
    #[error(
        "{0} aren't read, and nothing is fetched from the network; \
         put the file beside the model and refer to it by a relative path"
    )]
    NotLocal(String),
    /// The file is neither JSON nor GLB.
    #[error("this isn't glTF: it starts with neither a JSON object nor a GLB header")]
    NotGltf,
    /// The file is of this version of glTF.
    #[error("this is glTF {0}, and only 2.0 is read; export it again as glTF 2.0")]
    Version(String),
    /// The file can't be drawn without these extensions.
    #[error("it requires {0}, which isn't supported; export it again without that")]
    RequiredExtension(String),
    /// Data ends early.
    #[error("the data is truncated: {0}")]
    Truncated(String),
    /// The JSON is malformed, or a value in it has the wrong type.
    #[error("invalid JSON: {0}")]
    Json(String),
    /// An index is past the end of what it indexes.
    #[error("{what} {index} is out of range: the count is {count}")]
    OutOfRange {
        /// What is indexed.
        what: &'static str,
        /// The index given.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A range of bytes doesn't fit in what holds it.
    #[error("{what} runs past the end of {holder}: it needs {needed} bytes of the {length} there")]
    PastTheEnd {
        /// The range.
        what: String,
        /// What holds it.
        holder: String,
        /// Where the range ends.
        needed: usize,
        /// Where the holder ends.
        length: usize,
    },
    /// A number is NaN, infinite or too large for an `f32`.
    #[error("{what} is {value:e}, which isn't a finite 32-bit number")]
    NotFinite {
        /// Which number.
        what: String,
        /// What it is.
        value: f64,
    },
    /// A node is its own ancestor.
    #[error("it is its own ancestor: nodes must form trees, with no cycle")]
    Cycle,
    /// A node is the child of both of these.
    #[error("it is a child of both {0} and {1}; a node may have only one parent")]
    TwoParents(String, String),
    /// The model is too large.
    #[error("{what} comes to {amount}, over the limit of {limit}; {mend}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// How much of it the file asks for, at least.
        amount: u64,
        /// How much is allowed.
        limit: u64,
        /// How to get under the limit.
        mend: &'static str,
    },
    /// A picture can't be decoded.
    #[error("the picture can't be decoded: {0}")]
    Image(String),
    /// The file breaks another of glTF's rules.
    #[error("{0}")]
    Invalid(String),
}

pub(super) type Result<T, E = Refusal> = std::result::Result<T, E>;

/// An [`ImportError`] on its way out, gathering the names of the elements that it passes through.
#[derive(Debug)]
pub(super) struct Refusal {
    element: Option<String>,
    defect: Defect,
}

impl Refusal {
    pub fn of_file(self, path: &Path) -> ImportError {
        ImportError { path: path.to_owned(), element: self.element, defect: self.defect }
    }
}

impl From<Defect> for Refusal {
    fn from(defect: Defect) -> Self {
        Self { element: None, defect }
    }
}

pub(super) trait Within<T> {
    /// Places a failure inside `element`.
    fn within<S: Into<String>>(self, element: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: Into<Refusal>> Within<T> for Result<T, E> {
    fn within<S: Into<String>>(self, element: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| {
            let (Refusal { element: inner, defect }, outer) = (error.into(), element().into());
            let element = inner.map(|inner| format!("{outer}, {inner}")).or(Some(outer));
            Refusal { element, defect }
        })
    }
}

/// Returns a [`Defect::Invalid`] with this text.
macro_rules! refuse {
    ($($text:tt)*) => {
        return Err($crate::import::Defect::Invalid(format!($($text)*)).into())
    };
}
pub(super) use refuse;

/// `value` as an `f32`, if it is finite as one.
pub(super) fn finite(value: f64, what: &str) -> Result<f32> {
    let narrowed = value as f32;
    if !narrowed.is_finite() {
        return Err(Defect::NotFinite { what: what.into(), value }.into());
    }
    Ok(narrowed)
}

/// Text from a file, made fit for one line of a terminal.
pub(super) fn printable(text: &str) -> String {
    const MOST_CHARACTERS: usize = 200;
    let mut characters = text.chars().map(|it| if it.is_control() { '\u{fffd}' } else { it });
    let mut shown: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}
