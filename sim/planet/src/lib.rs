//! Turns a body of the galaxy into something to stand on and to look at.
//!
//! A [`Planet`] holds the little that describes all of it: a noise graph, a palette, air and a sun.
//! A [`Stream`] makes the patches, maps and models that one viewer needs, within a budget.

#![forbid(unsafe_code)]

mod landforms;
mod maps;
mod palette;
mod planet;
mod props;
mod rings;
mod site;
mod stream;
mod sunlight;
mod tiles;

pub use planet::Planet;
pub use stream::{Limits, Stream, Viewer};

use twinpass_maths::portable::smoothstep;
