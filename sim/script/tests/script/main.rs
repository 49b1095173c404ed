//! Scene files: what they make, and how they are refused.

mod filming;
mod flying;
mod refusals;
mod scenery;
mod support;
