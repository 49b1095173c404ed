//! From a file's bytes to a document: the GLB wrapper, text encodings and JSON.

use std::borrow::Cow;

use serde::Deserialize;

use super::error::{Defect, Refusal, Result, Within, printable, refuse};
use super::limits;
use super::schema::{Asset, Document};

const GLB_MAGIC: &[u8] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Turns a file away by its `opening`, so that a large one needn't be read first.
pub fn check_opening(opening: &[u8], file_bytes: usize) -> Result<()> {
    if is_glb(opening) {
        return glb_length(opening, file_bytes).map(drop);
    }
    let text = text(opening);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if text.starts_with(|first| first != '{') {
        return Err(Defect::NotGltf.into());
    }
    Ok(())
}

/// The document in `file`, and its binary chunk if it is a GLB that has one.
pub fn open(file: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if is_glb(file) { chunks(file)? } else { (file, None) };
    let text = text(json);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(is_padding);
    Ok((parse(text)?, binary))
}

/// `bytes` as UTF-8. A byte that is no part of that is taken as Latin-1, which is what an
/// exporter that uses the Windows code page most often means by it.
pub fn lenient_utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let stray = |byte: &u8| char::from(*byte);
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(stray)))
        .collect()
}

/// Ctrl-Z is what DOS tools end a text file with.
pub fn is_padding(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, '\0' | '\u{1a}')
}

/// A file that ends inside the magic is a truncated GLB.
fn is_glb(file: &[u8]) -> bool {
    file.starts_with(GLB_MAGIC) || GLB_MAGIC.starts_with(file)
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte])) as usize
}

fn truncated(what: &str, needed: usize, held: usize) -> Refusal {
    Defect::Truncated(format!("{what} needs {needed} bytes, and there are {held}")).into()
}

/// The length that a GLB's header declares, which the file is at least as long as.
fn glb_length(opening: &[u8], file_bytes: usize) -> Result<usize> {
    if opening.len() < GLB_HEADER_BYTES {
        return Err(truncated("a GLB header", GLB_HEADER_BYTES, opening.len()));
    }
    match (word(opening, 4), word(opening, 8)) {
        (2, length) if length > file_bytes => Err(truncated("the GLB", length, file_bytes)),
        (2, length) => Ok(length),
        (version, _) => Err(Defect::Version(format!("{version}.0")).into()),
    }
}

/// A GLB's JSON and binary chunks.
fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let file = &file[..glb_length(file, file.len())?];
    let (mut json, mut binary) = (None, None);
    let mut rest = file.get(GLB_HEADER_BYTES..).unwrap_or_default();
    while let Some((header, body)) = rest.split_at_checked(CHUNK_HEADER_BYTES) {
        let length = word(header, 0);
        let (chunk, after) = body
            .split_at_checked(length)
            .ok_or_else(|| truncated("a GLB chunk", length, body.len()))?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    let Some(json) = json else { refuse!("the GLB has no JSON chunk") };
    Ok((json, binary))
}

pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let unit = match bytes {
        [0xff, 0xfe, ..] | [b'{', 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, b'{', ..] => u16::from_be_bytes,
        _ => return lenient_utf8(bytes),
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into()
}

fn parse(text: &str) -> Result<Document> {
    if text.is_empty() {
        return Err(Defect::Empty.into());
    }
    // Marks inside strings count too, but no real file has millions of those.
    limits::JSON_CONTAINERS.check(text.bytes().filter(|it| matches!(it, b'{' | b'[')).count())?;
    limits::JSON_VALUES.check(text.bytes().filter(|&it| it == b',').count())?;

    let mut reader = serde_json::Deserializer::from_str(text);
    let document: Document = match serde_path_to_error::deserialize(&mut reader) {
        Ok(document) => document,
        Err(error) => return diagnose(text, &error),
    };
    reader.end().map_err(|error| Defect::Json(error.to_string()))?;
    check_version(&document.asset)?;
    Ok(document)
}

/// Says why `text` isn't a document.
fn diagnose<T>(text: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> Result<T> {
    #[derive(Deserialize)]
    struct AnyVersion {
        asset: Asset,
    }
    let (path, error) = (error.path(), error.inner());
    if error.is_eof() {
        let place = format!("the JSON stops short, on line {}", error.line());
        return Err(Defect::Truncated(place).into());
    }
    // In glTF 1.0 the lists are objects, and that is no use to hear about.
    if let Ok(AnyVersion { asset }) = serde_json::from_str(text) {
        check_version(&asset)?;
    }
    // Python writes these words for the numbers that JSON lacks.
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let words = [("NaN", f64::NAN), ("Infinity", f64::INFINITY)];
    let refusal = Refusal::from(match words.iter().find(|(word, _)| rest.starts_with(word)) {
        Some(&(_, value)) => Defect::NotFinite { what: "the number".into(), value },
        None => Defect::Json(printable(&error.to_string())),
    });
    match path.iter().next() {
        Some(_) => Err(refusal).within(|| printable(&path.to_string())),
        None => Err(refusal),
    }
}

/// Any 2.x is read, unless it says that a reader of 2.0 won't do.
fn check_version(asset: &Asset) -> Result<()> {
    let version = asset.version.as_str().map_or_else(|| asset.version.to_string(), str::to_owned);
    let unread = match &asset.min_version {
        _ if version.split('.').next() != Some("2") => &version,
        Some(least) if !matches!(least.as_str(), "2" | "2.0") => least,
        _ => return Ok(()),
    };
    Err(Defect::Version(printable(unread)).into())
}
