//! The effects that follow lighting, on pictures made by hand, against answers known in advance.

mod exposure;
mod occlusion;
mod support;
