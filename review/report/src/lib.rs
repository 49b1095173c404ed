//! Reports of a run as HTML, JUnit XML and Markdown, and the review server.

#![forbid(unsafe_code)]

mod junit;
mod merge;
mod results;
mod shard;
mod summary;
mod text;
mod trim;

pub use junit::junit;
pub use merge::merge;
pub use results::Results;
pub use shard::{parse_shard, share};
pub use summary::{append_summary, summary};
pub use trim::{PICTURES_LIMIT_BYTES, trim};

mod html;
mod server;

pub use html::{html, write_html};
pub use server::{Decision, Review, Server};
