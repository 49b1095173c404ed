//! The simulation, through its public face.

mod breaking;
mod collisions;
mod determinism;
mod flight;
mod ground;
mod link;
mod pilots;
mod presenting;
mod replays;
mod rounds;
mod saves;
mod scenarios;
mod soak;
mod support;
mod walkers;
