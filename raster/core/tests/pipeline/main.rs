//! The pipeline against answers known in advance, and its fast path against its plain one.

mod agreement;
mod batched;
mod coverage;
mod formats;
mod fragments;
mod support;
mod textures;
