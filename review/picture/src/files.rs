//! Writing files so that nothing is lost.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// A file can't be read or written, or doesn't hold what it should.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Box<dyn std::error::Error + Send + Sync>,
}

impl FileError {
    /// Blames `path`.
    pub fn new(path: &Path, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { path: path.into(), cause: cause.into() }
    }
}

/// The bytes of a file, unless it is larger than `limit_mib`.
pub fn read(path: &Path, limit_mib: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |cause: io::Error| FileError::new(path, format!("cannot read it: {cause}"));
    let too_large = || FileError::new(path, format!("it is above the limit of {limit_mib} MiB"));
    let (file, limit) = (File::open(path).map_err(unreadable)?, limit_mib << 20);
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces the file at `path`, whole or not at all, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    stream(path, |file| file.write_all(bytes).map_err(|cause| unwritable(path, cause)))
}

/// The same for a file too large to hold. If `fill` fails, what was there is kept.
pub fn stream<E: From<FileError>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let refuse = |cause: io::Error| unwritable(path, cause);
    // A pipe or a device, such as /dev/stdout, is written to and must not be replaced.
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return fill(&mut File::create(path).map_err(refuse)?);
    }
    // Through a symbolic link, it is the file that changes.
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = real.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(refuse)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder).map_err(|error| refuse(error.kind().into()))?;
    fill(file.as_file_mut())?;
    file.persist(&real).map(drop).map_err(|error| refuse(error.into()).into())
}

/// Says that `path` could not be written.
pub fn unwritable(path: &Path, cause: impl Display) -> FileError {
    FileError::new(path, format!("cannot write it: {cause}"))
}

/// `name` as one harmless component of a path.
pub fn component(name: &str) -> String {
    let plain = |it: char| if it.is_alphanumeric() || "-_.".contains(it) { it } else { '_' };
    let name: String = name.chars().map(plain).take(48).collect();
    if name.starts_with('.') || name.is_empty() { format!("_{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/é.txt");
        write(&path, b"first").unwrap();
        write(&path, b"second").unwrap();
        let error = write(&path.join("inside a file"), b"third").unwrap_err();
        assert!(error.to_string().contains("inside a file"), "{error}");
        let halfway = stream(&path, |file| {
            file.write_all(b"fourth").unwrap();
            Err(FileError::new(&path, "stopped"))
        });
        assert!(halfway.is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"second");
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_name_cannot_leave_its_folder() {
        assert_eq!(component("../a b/Ü.glb"), "_.._a_b_Ü.glb");
    }
}
