//! The deterministic simulation: a fixed tick, seeded chance and no clock. No pixels and no wgpu.

#![forbid(unsafe_code)]

mod chance;
mod check;
mod digest;
mod envelope;
mod fingerprint;
mod history;
pub mod limits;
pub mod link;
mod physics;
mod present;
pub mod replay;
mod scenario;
mod setup;
mod skirmish;
mod soak;
mod survey;
mod walkers;
mod world;

pub use chance::Chance;
pub use check::{Element, Invalid};
pub use envelope::Flaw;
pub use history::{History, OutOfReach};
pub use present::{Break, Presented};
pub use scenario::{
    Action, Arena, Band, CameraKey, CameraPath, Capture, Controls, Gait, Input, Order, Pilot, Prop,
    Scenario, Spawn,
};
pub use soak::{Breach, soak};
pub use survey::{
    DebrisState, Entity, Event, Field, Hit, PartState, RoundState, ShipState, Struck,
};
pub use walkers::Walkers;
pub use world::{DEBRIS_TICKS, RULES, RestoreError, TICK_S, TICKS_PER_SECOND, World};
