//! Turns a file into text, as editors and shells save it.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::DocumentError;

const MOST_BYTES: u64 = 4 << 20;

/// The text of the file at `path` if it has any, for telling one kind of file from another.
pub fn peek(path: &Path) -> Option<String> {
    read(path).ok()
}

/// The text of the file at `path`: UTF-8, or UTF-16 with a byte order mark. Lines end in `\n`.
pub(super) fn read(path: &Path) -> Result<String, DocumentError> {
    let refusal = |line, problem| DocumentError { path: path.into(), line, problem };
    let bytes = bytes(path).map_err(|problem| refusal(None, problem))?;
    let text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest)
            .map(String::from)
            .map_err(|error| Some(line_at(rest, error.valid_up_to()))),
    };
    let problem = "this isn't UTF-8 text; if it isn't damaged, save it again as UTF-8";
    let text = text.map_err(|line| refusal(line, problem.into()))?;
    if text.trim().is_empty() {
        return Err(refusal(None, "the file is empty".into()));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    text[..offset.min(text.len())].split(|&byte| byte == b'\n').count()
}

fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => "the file is missing".into(),
        _ => format!("the file can't be read: {error}"),
    };
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(format!("this is {kind}; name a file"));
    }
    if metadata.len() > MOST_BYTES {
        let size = metadata.len();
        return Err(format!("it has {size} bytes, and the limit for TOML is {MOST_BYTES}"));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|it| it.take(MOST_BYTES).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Its error is the line at fault, which isn't known.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Option<usize>> {
    let (pairs, []) = bytes.as_chunks() else { return Err(None) };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| None)
}
