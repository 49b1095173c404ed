//! Every lane type against the scalar one, and the scalar one against `f64`.

mod accuracy;
mod exact;
mod geometry;
mod lanes;
mod precise;
mod sampling;
mod values;
