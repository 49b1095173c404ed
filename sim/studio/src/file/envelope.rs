//! The header that each binary file has. It is the same in every version, so that a later file is
//! told from a damaged one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::Flaw;
use crate::{OverLimit, limits};

/// The magic, the version, and the body's length and hash.
const HEADER_BYTES: usize = 24;

/// A kind of file.
pub struct Envelope {
    /// As in PNG, the first byte and the last three show up a transfer that took the file for text.
    pub magic: [u8; 8],
    pub version: u32,
    pub extension: &'static str,
    /// What to say of a file of some other kind.
    pub foreign: fn() -> Flaw,
}

impl Envelope {
    /// Whether `path` is named as such a file is, or starts as one does.
    pub fn is_of(&self, path: &Path) -> bool {
        let starts_so = || {
            let mut start = [0; 8];
            File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
                && start == self.magic
        };
        // A pipe isn't looked into, since that would take its first bytes from whoever reads it next.
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case(self.extension))
            || (path.is_file() && starts_so())
    }

    /// The bytes of a file, as far as its header says that it goes.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Flaw> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let (body_bytes, _) = self.header(&bytes)?;
        // One byte more shows whether the file goes on.
        file.take(body_bytes as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The body, if it is as it was written.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Flaw> {
        let (expected, hash) = self.header(bytes)?;
        let body = &bytes[HEADER_BYTES..];
        if body.len() < expected {
            Err(Flaw::Truncated { found: bytes.len(), expected: HEADER_BYTES + expected })
        } else if body.len() > expected {
            Err(Flaw::Overlong { expected: HEADER_BYTES + expected })
        } else if xxh3_64(body) != hash {
            Err(Flaw::Damaged)
        } else {
            Ok(body)
        }
    }

    /// The file whose body `write` gives in pieces. That runs twice: first for the size alone.
    pub fn seal(&self, write: impl Fn(&mut dyn FnMut(&[u8]))) -> Result<Vec<u8>, OverLimit> {
        let mut size = HEADER_BYTES;
        write(&mut |piece| size += piece.len());
        limits::FILE_BYTES.check(size)?;

        let mut bytes = Vec::with_capacity(size);
        bytes.resize(HEADER_BYTES, 0);
        write(&mut |piece| bytes.extend_from_slice(piece));
        let (header, body) = bytes.split_at_mut(HEADER_BYTES);
        let [version, length] = [self.version, body.len() as u32].map(u32::to_le_bytes);
        let hash = xxh3_64(body).to_le_bytes();
        header.copy_from_slice(&[&self.magic[..], &version, &length, &hash].concat());
        Ok(bytes)
    }

    /// The length and the hash that a file's header gives its body.
    fn header(&self, bytes: &[u8]) -> Result<(usize, u64), Flaw> {
        let magic = &self.magic;
        if bytes.is_empty() || !magic.starts_with(&bytes[..bytes.len().min(magic.len())]) {
            let is_mangled = bytes.windows(4).take(magic.len()).any(|it| it == &magic[1..5]);
            return Err(if is_mangled { Flaw::TakenForText } else { (self.foreign)() });
        }
        let header = bytes
            .get(..HEADER_BYTES)
            .ok_or(Flaw::Truncated { found: bytes.len(), expected: HEADER_BYTES })?;
        let [_, _, version, length, low, high] =
            std::array::from_fn(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        if version > self.version {
            return Err(Flaw::Later(version, self.version));
        } else if version < self.version {
            return Err(Flaw::Damaged);
        }
        limits::FILE_BYTES.check(u64::from(length) + HEADER_BYTES as u64)?;
        Ok((length as usize, u64::from(high) << 32 | u64::from(low)))
    }
}
