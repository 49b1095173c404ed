//! The pipeline against answers known in advance, and its fast path against its plain one.

mod agreement;
mod batched;
mod buffers;
mod coverage;
mod formats;
mod fragments;
mod images;
mod instances;
mod samples;
mod support;
mod textures;
