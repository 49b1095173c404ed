//! Why a bake file or a light file can't be opened.

use std::path::PathBuf;

use crate::OverLimit;

/// Why a bake file can't be opened. Its message names the file, the cause and the mend.
#[derive(Debug, thiserror::Error)]
#[error("{}: {flaw}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub flaw: Flaw,
}

/// What is wrong with a bake file.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    /// The system can't read it.
    #[error("cannot read it: {0}")]
    Unreadable(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("this is not a bake file; make one with `twinpass bake MODEL`")]
    Foreign,
    /// It is given as baked light, and is some other kind of file.
    #[error("this is not a light file; make one with `twinpass bake-light TARGET`")]
    NotLight,
    /// Its line endings or its encoding were changed.
    #[error("it has been converted as if it were text; copy it as binary, or bake it again")]
    TakenForText,
    /// It is of a version that is yet to come.
    #[error("it is in version {0} of the format, and this release reads {1}; upgrade Twinpass")]
    Later(u32, u32),
    /// It ends too soon.
    #[error("it is cut short, at {found} bytes of {expected}; copy it or bake it again")]
    Truncated {
        /// Its size in bytes.
        found: usize,
        /// The size that it should have.
        expected: usize,
    },
    /// It goes on after its end.
    #[error("it goes on past the {expected} bytes that its header gives; copy it or bake it again")]
    Overlong {
        /// The size that it should have, in bytes.
        expected: usize,
    },
    /// Its bytes aren't those that were written.
    #[error("it is damaged, as its checksum shows; copy it or bake it again")]
    Damaged,
    /// It holds too much.
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    /// It is whole, but no baker would write it.
    #[error("{element} {problem}; bake it again")]
    Malformed {
        /// The part at fault.
        element: String,
        /// What is wrong with that.
        problem: &'static str,
    },
}
