//! Pinned shaders on lavapipe, the executor and `twinpass_maths`, compared bit for bit.

mod arithmetic;
mod culling;
mod driver;
mod executor;
mod language;
mod optimiser;
mod refusals;
mod stages;
mod textures;
