//! Pinned shaders, run on lavapipe and compared with `twinpass_maths` bit for bit.

mod arithmetic;
mod culling;
mod driver;
mod language;
mod optimiser;
mod refusals;
mod stages;
mod textures;
