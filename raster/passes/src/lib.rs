//! The Rust twin of each Twinpass render pass.
