//! Arithmetic that gives the same bits on every machine.
//!
//! Code is written once over a [lane type](lanes) and then runs on one value, on sixteen, on
//! intervals, or on expressions of a shader that is being pinned. Every function here is a fixed
//! sequence of `+ − × ÷ √` and integer operations, none of them fused.

pub mod format;
pub mod lanes;
pub mod portable;
pub mod precise;
pub mod sampling;
pub mod vector;
