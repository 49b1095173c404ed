//! A bit-exact test oracle for wgpu renderers.
