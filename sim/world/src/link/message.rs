//! What a server and a client say to each other. Each message is one packet.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::envelope::Envelope;
use crate::{Controls, Input, digest};

/// The size that packets keep to, which any route carries whole. One tick's inputs are never
/// split, so a tick with more than about a hundred makes a larger one.
pub const PACKET_BYTES: usize = 1200;

/// What is left of a packet for a list, after its envelope and the numbers before the list.
pub(super) const PAYLOAD_BYTES: usize = PACKET_BYTES - Envelope::HEADER_BYTES - 48;

/// The most packets that a client is sent in one tick.
pub(super) const BURST: usize = 16;

const ENVELOPE: Envelope = Envelope { magic: *b"\x89LINK\r\n\x1a", version: 1 };

/// From the server.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Bulletin {
    /// How many of the client's commands it has taken.
    pub commands_taken: u64,
    pub news: News,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum News {
    /// One of the `count` pieces of the state that was saved at `tick`.
    Piece { tick: u64, number: u32, count: u32, bytes: Vec<u8> },
    /// The steps that follow the tick `after`.
    Turns { after: u64, turns: Vec<Turn> },
}

/// One step, and the hash of the state that it leads to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Turn {
    pub inputs: Vec<Input>,
    pub hash: u64,
}

/// From a client.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    /// It rises with each, so that one which was overtaken is known.
    pub serial: u64,
    pub need: Need,
    /// How many commands came before these.
    pub commands_before: u64,
    pub commands: Vec<Controls>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Need {
    /// Any saved state.
    State,
    /// These pieces of the one saved at `tick`.
    Pieces { tick: u64, numbers: Vec<u32> },
    /// The steps that follow this tick.
    TurnsAfter(u64),
}

pub(super) fn pack(message: &impl Serialize) -> Vec<u8> {
    ENVELOPE.seal(&digest::stored(message))
}

/// A packet that is damaged, or of another version, counts as lost.
pub(super) fn unpack<T: DeserializeOwned>(packet: &[u8]) -> Option<T> {
    postcard::from_bytes(ENVELOPE.open(packet).ok()?).ok()
}
