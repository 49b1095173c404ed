//! Unmodified renderers from crates.io, and a newer wgpu, on the built-in adapter.

mod egui_window;
mod support;
mod vello_scene;
mod versions;
