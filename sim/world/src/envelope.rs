//! The header that every stored format of the simulation starts with.
//!
//! It is a magic of 8 bytes, then a version of 4, the body's length in 8 and its XXH3 in 8, all
//! little-endian. That holds for every version, so that a later file is told from a damaged one.

use xxhash_rust::xxh3::xxh3_64;

/// One stored format.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    pub(crate) magic: [u8; 8],
    /// The one that is written, and the newest that is read.
    pub(crate) version: u32,
}

/// Why stored bytes can't be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// They start with another magic.
    #[error("it is some other kind of file, or was copied as if it were text")]
    Foreign,
    /// They are of a version that is yet to come.
    #[error(
        "it is in version {found} of the format, and this release reads {known}; upgrade Twinpass"
    )]
    Later {
        /// Their version.
        found: u32,
        /// The newest that this release reads.
        known: u32,
    },
    /// They end too soon.
    #[error("it is truncated, at {found} bytes of {expected}; copy it or make it again")]
    Truncated {
        /// How many there are.
        found: u64,
        /// How many there should be, at least.
        expected: u64,
    },
    /// They aren't those that were written.
    #[error("it is damaged, as its checksum shows; copy it or make it again")]
    Damaged,
}

impl Envelope {
    pub(crate) const HEADER_BYTES: usize = 28;

    /// The header, then the body.
    pub(crate) fn seal(&self, body: &[u8]) -> Vec<u8> {
        let [length, checksum] = [body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
        [&self.magic[..], &self.version.to_le_bytes(), &length, &checksum, body].concat()
    }

    /// The body, if it is whole.
    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Flaw> {
        if bytes.iter().zip(self.magic).any(|(&byte, wanted)| byte != wanted) {
            return Err(Flaw::Foreign);
        }
        let truncated = |expected| Flaw::Truncated { found: bytes.len() as u64, expected };
        let header_bytes = Self::HEADER_BYTES as u64;
        let (header, body) =
            bytes.split_at_checked(Self::HEADER_BYTES).ok_or(truncated(header_bytes))?;
        let [version, length, checksum] = [8..12, 12..20, 20..28]
            .map(|at| header[at].iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)));
        if version > self.version.into() {
            Err(Flaw::Later { found: version as u32, known: self.version })
        } else if (body.len() as u64) < length {
            Err(truncated(length.saturating_add(header_bytes)))
        } else if version == 0 || body.len() as u64 != length || xxh3_64(body) != checksum {
            Err(Flaw::Damaged)
        } else {
            Ok(body)
        }
    }
}
