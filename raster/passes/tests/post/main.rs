//! The effects that follow lighting, on pictures made by hand, against answers known in advance.

mod baked;
mod bloom;
mod display;
mod exposure;
mod forward;
mod fxaa;
mod grading;
mod lens;
mod occlusion;
mod support;
mod velocity;
