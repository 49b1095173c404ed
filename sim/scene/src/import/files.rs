//! Finds and reads what a URI names: inline data or a local, regular file. Never the network.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::container::lenient_utf8;
use super::error::{Defect, Result, printable, refuse};
use super::limits::{self, Budget};

/// The file that `file` means by `relative`, whether or not it is there. Either slash parts folders.
/// Letter case, and how an accent is composed, matter only where they tell two files apart.
pub fn beside(file: &Path, relative: &str) -> PathBuf {
    let relative = relative.replace('\\', "/");
    let exact = file.parent().unwrap_or(Path::new("")).join(&relative);
    let alike = || Folder::holding(file).find(&relative).ok().flatten();
    if exact.exists() { exact } else { alike().unwrap_or(exact) }
}

/// The folder that a model's URIs are relative to.
pub struct Folder<'a>(&'a Path);

/// Where a URI's bytes are.
pub enum Source<'a> {
    /// What follows `data:`.
    Inline(&'a str),
    File(PathBuf),
}

impl<'a> Folder<'a> {
    pub fn holding(model: &'a Path) -> Self {
        Self(model.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")))
    }

    /// Finds `uri` without reading it.
    pub fn locate<'u>(&self, uri: &'u str) -> Result<Source<'u>> {
        if let Some(data) = inline_data(uri) {
            return Ok(Source::Inline(data));
        }
        let decoded = |uri| lenient_utf8(&percent_decode_str(uri).collect::<Vec<_>>()).into_owned();
        let without_query = uri.split(['?', '#']).next().unwrap_or(uri);
        // Exporters that don't encode leave `%`, `#` and `?` to stand for themselves.
        for spelling in [&decoded(uri), uri, &decoded(without_query)] {
            let path = spelling.replace('\\', "/");
            check_local(&path)?;
            if let Some(found) = self.find(&path)? {
                return Ok(Source::File(found));
            }
        }
        Err(Defect::Missing.into())
    }

    /// Follows `path` as Windows and macOS would, to whom letter case and the way that an accent
    /// is composed make no difference. An exact match wins.
    fn find(&self, path: &str) -> Result<Option<PathBuf>> {
        let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
        let mut found = PathBuf::from(if path.starts_with('/') { Path::new("/") } else { self.0 });
        for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
            if found.join(name).exists() {
                found.push(name);
                continue;
            }
            let (wanted, entries) = (folded(name), fs::read_dir(&found).into_iter().flatten());
            let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
            let mut alike: Vec<_> = names.filter(|name| folded(name) == wanted).collect();
            alike.sort();
            match alike.as_slice() {
                [] => return Ok(None),
                [only] => found.push(only),
                [one, other, ..] => refuse!(
                    "it could mean \"{}\" or \"{}\"; spell it exactly as the file is named",
                    printable(one),
                    printable(other)
                ),
            }
        }
        Ok(Some(found))
    }
}

impl Source<'_> {
    pub fn read(&self, budget: &mut Budget) -> Result<Vec<u8>> {
        match self {
            Self::Inline(data) => {
                budget.spend(data.len(), 1)?;
                decode_inline(data)
            }
            Self::File(path) => read(path, budget, |_, _| Ok(())),
        }
    }
}

/// `label`, followed by the file that the element refers to, if it refers to one.
pub fn with_uri(label: String, uri: Option<&str>) -> String {
    match uri.filter(|uri| inline_data(uri).is_none()) {
        Some(uri) => format!("{label}, uri \"{}\"", printable(uri)),
        None => label,
    }
}

/// The whole of a regular file that holds real data, if `check` accepts its opening and its length.
pub fn read(
    path: &Path,
    budget: &mut Budget,
    check: fn(&[u8], usize) -> Result<()>,
) -> Result<Vec<u8>> {
    const OPENING_BYTES: u64 = 64;
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Defect::Missing,
        _ => Defect::Unreadable(error),
    };
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { Defect::Folder } else { Defect::NotRegular }.into());
    }
    limits::FILE_BYTES.check(metadata.len())?;
    let (length, mut bytes) = (metadata.len() as usize, Vec::new());
    let mut file = File::open(path).map_err(failed)?.take(metadata.len());
    file.by_ref().take(OPENING_BYTES).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.is_empty() {
        return Err(Defect::Empty.into());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Defect::LfsPointer.into());
    }
    check(&bytes, length)?;
    budget.spend(length, 1)?;
    bytes.reserve_exact(length - bytes.len());
    file.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub fn inline_data(uri: &str) -> Option<&str> {
    let (scheme, data) = uri.split_at_checked("data:".len())?;
    scheme.eq_ignore_ascii_case("data:").then_some(data)
}

fn check_local(path: &str) -> Result<(), Defect> {
    // RFC 3986, section 3.1.
    let is_scheme = |text: &&str| {
        text.starts_with(|it: char| it.is_ascii_alphabetic())
            && text.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it))
    };
    let kind = match path.split_once(':').map(|(before, _)| before).filter(is_scheme) {
        Some(drive) if drive.len() == 1 => format!("paths on drive {drive}:"),
        Some(scheme) => format!("{}: URIs", printable(scheme)),
        None if path.starts_with("//") => "network paths".into(),
        None => return Ok(()),
    };
    Err(Defect::NotLocal(kind))
}

/// RFC 2397, forgiving of line breaks, absent padding and the URL-safe alphabet.
fn decode_inline(data: &str) -> Result<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    let Some((kind, payload)) = data.split_once(',') else {
        refuse!("its data URI has no comma before the data");
    };
    let bytes = percent_decode_str(payload);
    if !kind.trim_end().to_ascii_lowercase().ends_with("base64") {
        return Ok(bytes.collect());
    }
    let standard = bytes.filter(|byte| !byte.is_ascii_whitespace()).map(|byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        _ => byte,
    });
    match BASE64.decode(standard.collect::<Vec<_>>()) {
        Ok(bytes) => Ok(bytes),
        Err(error) => refuse!("its data URI isn't valid base64: {error}"),
    }
}
