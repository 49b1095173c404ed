//! The `.bake` file: characters, complete with their meshes, pictures and frames.
//!
//! `docs/crowds.md` gives the layout.

pub(crate) mod cursor;
pub(crate) mod envelope;
mod error;
mod reader;
mod writer;

use std::path::Path;
use std::sync::Arc;

use twinpass_frame::{Filter, Wrap};
use twinpass_scene::crowd::Character;

use self::envelope::Envelope;
pub use self::error::{FileError, Flaw};
use crate::OverLimit;

/// How a bake file's name ends.
pub const EXTENSION: &str = "bake";

const ENVELOPE: Envelope = Envelope {
    magic: *b"\x89BAKE\r\n\x1a",
    version: 1,
    extension: EXTENSION,
    foreign: || Flaw::Foreign,
};

/// What each number stands for in a sampler.
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Linear];
const MIPS: [Option<Filter>; 3] = [Some(Filter::Nearest), Some(Filter::Linear), None];

/// Whether `path` is named as a bake file is, or starts as one does.
pub fn is_bake(path: &Path) -> bool {
    ENVELOPE.is_of(path)
}

/// The characters in the bake file at `path`.
///
/// # Errors
/// If it can't be read, is damaged, is over a limit, or is from a later release.
pub fn read(path: &Path) -> Result<Vec<Arc<Character>>, FileError> {
    ENVELOPE
        .read(path)
        .and_then(|bytes| decode(&bytes))
        .map_err(|flaw| FileError { path: path.into(), flaw })
}

/// The characters in the bytes of a bake file.
///
/// # Errors
/// As [`read`].
pub fn decode(bytes: &[u8]) -> Result<Vec<Arc<Character>>, Flaw> {
    reader::characters(ENVELOPE.open(bytes)?)
}

/// The bytes of a bake file that holds these characters. What they share is stored once.
///
/// # Errors
/// If the file would be too large to open.
pub fn encode(characters: &[Arc<Character>]) -> Result<Vec<u8>, OverLimit> {
    ENVELOPE.seal(|write| writer::characters(characters, write))
}
