//! The deterministic simulation: a fixed tick, seeded chance and no clock. No pixels and no wgpu.

#![forbid(unsafe_code)]

mod scenario;
mod survey;

pub use scenario::{
    Action, Arena, Band, CameraKey, CameraPath, Capture, Controls, Gait, Input, Order, Pilot, Prop,
    Scenario, Spawn,
};
pub use survey::{DebrisState, Entity, Event, Field, Hit, PartState, RoundState, ShipState, Struck};
