//! The adapter from outside, through wgpu.

mod buffers;
mod compute;
mod diagnostics;
mod passes;
mod states;
mod support;
mod texels;
