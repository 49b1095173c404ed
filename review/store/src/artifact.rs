//! Reports that were downloaded from CI: a file, a folder or a zip.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use twinpass_picture::{FileError, files};
use walkdir::WalkDir;

use crate::embedding::{extract, is_report};
use crate::run::Run;

/// All that is read of one artifact, once it is unpacked.
const MAX_MIB: u64 = 2048;
/// The files in a folder or a zip, wanted or not.
const MAX_FILES: usize = 100_000;
const MAX_DEPTH: usize = 8;

/// Each report in the artifact at `path`, with the name of its file. Other pages are passed over.
pub fn read_artifact(path: &Path) -> Result<Vec<(String, Run)>, FileError> {
    let mut runs = Vec::new();
    for (name, html) in artifact_files(path, &["html", "htm"])? {
        if is_report(&html) {
            let run = extract(&html).map_err(|cause| FileError::new(Path::new(&name), cause))?;
            runs.push((name, run));
        }
    }
    if runs.is_empty() {
        let cause =
            "it holds no report of Twinpass: give a report.html, or a folder or zip with one";
        return Err(FileError::new(path, cause));
    }
    Ok(runs)
}

/// The name and the bytes of each file with one of these extensions in a folder, in a zip, or in
/// the zips of a folder. Any other file stands for itself, whatever it is called.
pub fn artifact_files(
    path: &Path,
    extensions: &[&str],
) -> Result<Vec<(String, Vec<u8>)>, FileError> {
    let mut reader = Reader { extensions, left_bytes: MAX_MIB << 20, found: Vec::new() };
    if path.is_dir() {
        reader.folder(path)?;
    } else if is_zip(path) {
        reader.zip(path)?;
    } else {
        reader.found.push((path.display().to_string(), files::read(path, MAX_MIB)?));
    }
    Ok(reader.found)
}

struct Reader<'a> {
    extensions: &'a [&'a str],
    left_bytes: u64,
    found: Vec<(String, Vec<u8>)>,
}

impl Reader<'_> {
    fn folder(&mut self, folder: &Path) -> Result<(), FileError> {
        let entries = WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name();
        for (count, entry) in entries.into_iter().enumerate() {
            let path = entry.map_err(|cause| unreadable(folder, cause))?.into_path();
            if count > MAX_FILES {
                return Err(too_many(folder));
            } else if !path.is_file() {
                continue;
            } else if has_extension(&path, &["zip"]) {
                self.zip(&path)?;
            } else if has_extension(&path, self.extensions) {
                let mut file = File::open(&path).map_err(|cause| unreadable(&path, cause))?;
                let size = file.metadata().map_or(0, |it| it.len());
                self.take(&path, size, &mut file)?;
            }
        }
        Ok(())
    }

    /// Nothing is unpacked to disk, so a member's name leads nowhere.
    fn zip(&mut self, path: &Path) -> Result<(), FileError> {
        let file = File::open(path).map_err(|cause| unreadable(path, cause))?;
        let mut zip =
            zip::ZipArchive::new(BufReader::new(file)).map_err(|it| unreadable(path, it))?;
        if zip.len() > MAX_FILES {
            return Err(too_many(path));
        }
        for index in 0..zip.len() {
            let name = zip.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let name = std::path::PathBuf::from(format!("{}/{name}", path.display()));
            if has_extension(&name, self.extensions) {
                let mut member = zip.by_index(index).map_err(|cause| unreadable(&name, cause))?;
                self.take(&name, member.size(), &mut member)?;
            }
        }
        Ok(())
    }

    /// `size` is only what the file claims, so the limit holds while it is read too.
    fn take(&mut self, name: &Path, size: u64, file: &mut dyn Read) -> Result<(), FileError> {
        let mut bytes = Vec::new();
        if size <= self.left_bytes {
            let read = file.take(self.left_bytes + 1).read_to_end(&mut bytes);
            read.map_err(|cause| unreadable(name, cause))?;
        }
        self.left_bytes =
            self.left_bytes.checked_sub(size.max(bytes.len() as u64)).ok_or_else(|| {
                FileError::new(
                    name,
                    format!("it takes the artifact above the limit of {MAX_MIB} MiB"),
                )
            })?;
        self.found.push((name.display().to_string(), bytes));
        Ok(())
    }
}

/// By its first bytes, since a download may have any name.
fn is_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> FileError {
    FileError::new(path, format!("cannot read it: {cause}"))
}

fn too_many(path: &Path) -> FileError {
    FileError::new(path, format!("it holds more than {MAX_FILES} files"))
}
