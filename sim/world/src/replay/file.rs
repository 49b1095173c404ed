//! The replay file: in an envelope, a [`Heading`] and then an [`Entry`] for each tick, in postcard.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Entry, Heading, Roster};
use crate::envelope::{Envelope, Flaw};

/// As in PNG, the first byte and the last three show up a transfer that took the file for text.
pub(super) const ENVELOPE: Envelope = Envelope { magic: *b"\x89PLAY\r\n\x1a", version: 1 };

/// A replay is held whole in memory.
const MOST_BYTES: u64 = 1 << 30;

/// A recorded match, known to be whole.
#[derive(Clone, Debug)]
pub struct Replay {
    heading: Heading,
    ticks: u64,
    /// They are decoded as they are played, since they are several times smaller so.
    entries: Vec<u8>,
}

/// Why a replay can't be opened, or made.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The system can't read it.
    #[error("cannot read it: {0}")]
    Unreadable(#[from] std::io::Error),
    /// It isn't what was written, or isn't a replay.
    #[error("cannot open it as a replay: {0}")]
    Flawed(#[from] Flaw),
    /// It is over the limit.
    #[error("a replay may be at most 1 GiB; record fewer ticks")]
    TooLarge,
    /// Its checksum holds, but no recorder would write it.
    #[error("the replay is malformed at tick {0}; record it again")]
    Malformed(u64),
}

impl Replay {
    /// Reads the file at `path`.
    ///
    /// # Errors
    /// If it can't be read, is damaged, is too large, or is from a later release.
    pub fn read(path: &Path) -> Result<Self, ReplayError> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(Envelope::HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        // The header alone tells what this is, and how much more of it there should be.
        if let Err(Flaw::Truncated { found, expected }) = ENVELOPE.open(&bytes) {
            let size = file.metadata()?.len();
            if size > 0 && size < expected {
                return Err(Flaw::Truncated { found: size, expected }.into());
            }
            check_size(expected - found)?;
            // One byte more shows whether the file goes on.
            file.take(expected - found + 1).read_to_end(&mut bytes)?;
        }
        Self::decode(&bytes)
    }

    /// Opens the bytes of a replay file.
    ///
    /// # Errors
    /// If they are damaged, or from a later release.
    pub fn decode(bytes: &[u8]) -> Result<Self, ReplayError> {
        let (heading, entries) = postcard::take_from_bytes(ENVELOPE.open(bytes)?)
            .map_err(|_| ReplayError::Malformed(0))?;
        let (mut rest, mut roster, mut ticks) = (entries, Roster::default(), 0);
        loop {
            let entry = take_entry(&mut rest).ok_or(ReplayError::Malformed(ticks))?;
            roster.follow(&entry.witness);
            if !entry.witness.fits(&roster) {
                return Err(ReplayError::Malformed(ticks));
            }
            if rest.is_empty() {
                return Ok(Self { heading, ticks, entries: entries.into() });
            }
            ticks += 1;
        }
    }

    /// What the match started from.
    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    /// How many steps were recorded.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        let mut rest = &self.entries[..];
        std::iter::from_fn(move || take_entry(&mut rest))
    }
}

/// Whether the file at `path` starts as a replay does, or its name ends in `.replay`.
pub fn is_replay(path: &Path) -> bool {
    let starts_so = || {
        let mut start = [0; ENVELOPE.magic.len()];
        File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
            && start == ENVELOPE.magic
    };
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("replay"))
        || (path.is_file() && starts_so())
}

pub(super) fn check_size(body_bytes: u64) -> Result<(), ReplayError> {
    let fits = body_bytes <= MOST_BYTES - Envelope::HEADER_BYTES as u64;
    fits.then_some(()).ok_or(ReplayError::TooLarge)
}

fn take_entry(rest: &mut &[u8]) -> Option<Entry> {
    let entry;
    (entry, *rest) = postcard::take_from_bytes(rest).ok()?;
    Some(entry)
}
