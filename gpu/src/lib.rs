//! The wgpu renderer that Twinpass verifies.
