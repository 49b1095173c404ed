//! The adapter from outside, through wgpu.

mod buffers;
mod compute;
mod diagnostics;
mod draws;
mod passes;
mod states;
mod support;
mod texels;
