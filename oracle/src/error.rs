//! Why a run could not be made. A run that finds a difference is not an error.

use std::path::{Path, PathBuf};

use twinpass_picture::FileError;

/// Why a run could not be made. Its message names the file or the option, and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file can't be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A model or a shader is not valid, or is beyond a limit.
    #[error(transparent)]
    Input(Box<dyn std::error::Error + Send + Sync>),
    /// The options don't make sense together, or name something that isn't there.
    #[error("{0}")]
    Usage(String),
    /// The driver refused the work, or was lost.
    #[error("{adapter}: {message}")]
    Driver {
        /// The adapter's name.
        adapter: String,
        /// What it said.
        message: String,
    },
}

impl From<FileError> for Error {
    fn from(FileError { path, cause }: FileError) -> Self {
        Self::File { path, cause }
    }
}

impl Error {
    pub(crate) fn file(
        path: &Path,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self::File { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn input(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Input(Box::new(cause))
    }
}
