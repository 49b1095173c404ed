//! One match on several machines, and a network in memory to try it on.
//!
//! The [`Server`] alone decides which inputs act at which tick. It sends each [`Client`] a saved
//! state, and from then on every tick's inputs and hash. A client plays them on a world of its own,
//! a little behind, and sends back its player's controls.
//!
//! Both ends only take packets and give packets. Whatever has not been acknowledged is sent again
//! at each tick, so a packet may be lost, repeated or late, and neither end needs a timer.

mod client;
mod message;
mod server;
mod wire;

pub use self::client::{Client, Trouble};
pub use self::message::PACKET_BYTES;
pub use self::server::{Seat, Server};
pub use self::wire::{Conditions, Wire};
