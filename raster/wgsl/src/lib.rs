//! Pins the arithmetic of WGSL shaders, as a rewrite of naga IR.
