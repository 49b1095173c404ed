//! The `.bake` file: characters, complete with their meshes, pictures and frames.
//!
//! `docs/crowds.md` gives the layout. The header is the same in every version, so that a later
//! file is told from a damaged one.

mod cursor;
mod error;
mod reader;
mod writer;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use twinpass_frame::{Filter, Wrap};
use twinpass_scene::crowd::Character;
use xxhash_rust::xxh3::xxh3_64;

pub use self::error::{FileError, Flaw};
use crate::{OverLimit, limits};

/// How a bake file's name ends.
pub const EXTENSION: &str = "bake";

/// As in PNG, the first byte and the last three show up a transfer that took the file for text.
const MAGIC: [u8; 8] = *b"\x89BAKE\r\n\x1a";
const VERSION: u32 = 1;
/// The magic, the version, and the body's length and hash.
const HEADER_BYTES: usize = 24;

/// What each number stands for in a sampler.
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Linear];
const MIPS: [Option<Filter>; 3] = [Some(Filter::Nearest), Some(Filter::Linear), None];

/// Whether `path` is named as a bake file is, or starts as one does.
pub fn is_bake(path: &Path) -> bool {
    let starts_so = || {
        let mut start = [0; MAGIC.len()];
        File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok() && start == MAGIC
    };
    // A pipe isn't looked into, since that would take its first bytes from whoever reads it next.
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
        || (path.is_file() && starts_so())
}

/// The characters in the bake file at `path`.
///
/// # Errors
/// If it can't be read, is damaged, is over a limit, or is from a later release.
pub fn read(path: &Path) -> Result<Vec<Arc<Character>>, FileError> {
    let attempt = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let (body_bytes, _) = header(&bytes)?;
        // One byte more shows whether the file goes on.
        file.take(body_bytes as u64 + 1).read_to_end(&mut bytes)?;
        decode(&bytes)
    };
    attempt().map_err(|flaw| FileError { path: path.into(), flaw })
}

/// The characters in the bytes of a bake file.
///
/// # Errors
/// As [`read`].
pub fn decode(bytes: &[u8]) -> Result<Vec<Arc<Character>>, Flaw> {
    let (expected, hash) = header(bytes)?;
    let body = &bytes[HEADER_BYTES..];
    if body.len() < expected {
        Err(Flaw::Truncated { found: bytes.len(), expected: HEADER_BYTES + expected })
    } else if body.len() > expected {
        Err(Flaw::Overlong { expected: HEADER_BYTES + expected })
    } else if xxh3_64(body) != hash {
        Err(Flaw::Damaged)
    } else {
        reader::characters(body)
    }
}

/// The bytes of a bake file that holds these characters. What they share is stored once.
///
/// # Errors
/// If the file would be too large to open.
pub fn encode(characters: &[Arc<Character>]) -> Result<Vec<u8>, OverLimit> {
    let mut size = HEADER_BYTES;
    writer::characters(characters, &mut |piece| size += piece.len());
    limits::FILE_BYTES.check(size)?;

    let mut bytes = Vec::with_capacity(size);
    bytes.resize(HEADER_BYTES, 0);
    writer::characters(characters, &mut |piece| bytes.extend_from_slice(piece));
    let (header, body) = bytes.split_at_mut(HEADER_BYTES);
    let [version, length] = [VERSION, body.len() as u32].map(u32::to_le_bytes);
    header.copy_from_slice(&[&MAGIC[..], &version, &length, &xxh3_64(body).to_le_bytes()].concat());
    Ok(bytes)
}

/// The length and the hash that a file's header gives its body.
fn header(bytes: &[u8]) -> Result<(usize, u64), Flaw> {
    if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        let is_mangled = bytes.windows(4).take(MAGIC.len()).any(|it| it == &MAGIC[1..5]);
        return Err(if is_mangled { Flaw::TakenForText } else { Flaw::Foreign });
    }
    let header = bytes
        .get(..HEADER_BYTES)
        .ok_or(Flaw::Truncated { found: bytes.len(), expected: HEADER_BYTES })?;
    let [_, _, version, length, low, high] =
        std::array::from_fn(|word| u32::from_le_bytes(header.as_chunks().0[word]));
    if version != VERSION {
        return Err(if version > VERSION { Flaw::Later(version) } else { Flaw::Damaged });
    }
    limits::FILE_BYTES.check(u64::from(length) + HEADER_BYTES as u64)?;
    Ok((length as usize, u64::from(high) << 32 | u64::from(low)))
}
