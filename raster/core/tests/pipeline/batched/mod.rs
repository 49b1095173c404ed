//! The pipeline behind an interpreter.

mod agreement;
mod order;
mod primitives;
mod samples;
mod scene;
