//! Animated models: glTF's nodes, skins, morph targets and clips, evaluated in `f64`.
//!
//! A [`Rig`] is the model, and a [`Figure`] is a rig that stands somewhere. At a moment, its clips
//! give a [`Posture`], which says where every node is, and from that comes the [`Pose`] to draw.

mod clip;
mod figure;
mod levels;
mod rig;
mod shape;
mod survey;

pub use clip::{Channel, Clip, Interpolation, Property};
pub use figure::{Figure, Pose, PosedPart, bone};
pub(crate) use levels::{MARGIN, Tie};
pub use rig::{Joint, Node, Part, Posture, Rig, Skeleton};
pub use shape::{Shape, influence};

#[cfg(test)]
mod tests;
