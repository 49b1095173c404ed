//! The memory of a frame's targets, planned from when each is needed.
//!
//! [`Lifetimes`] come from the pass list, and both renderers [`share`](Lifetimes::share) their
//! memory by them. A [`Plan`] is what a machine that maps its own pages would do with the same
//! lifetimes, given a small pool of fast memory. A [`Timeline`] draws that.

#![forbid(unsafe_code)]

mod lifetimes;
mod pages;
mod planes;
mod pool;
#[cfg(test)]
mod tests;
mod timeline;

pub use lifetimes::{Lifetime, Lifetimes};
pub use pages::{PAGE_BYTES, Pages, Placement, Plan};
pub use planes::{Part, Plane};
pub use timeline::Timeline;
