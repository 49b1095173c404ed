//! Scene files: what they make, and how they are refused.

mod filming;
mod flying;
mod post;
mod refusals;
mod scenery;
mod support;
