//! The passes of depth of field and motion blur, and the two that tell both how far to look.

use super::{Attachment, DEPTH, Depth, Extent, Geometry, Pass, RADIANCE, attachment};
use crate::{Format, Frame};

/// The level whose texels are the tiles in which the reach of a blur is found: 16 pixels across.
pub const REACH_LEVEL: u32 = 4;

/// How many pixels the surface has moved across and down in the last tick. Zero for the sky.
pub const VELOCITY: Attachment = attachment("velocity", "travel", Format::Rg16Float);
/// Half of a tile's longest streak, in pixels; then the radius of its largest circle of confusion.
pub const REACH: Attachment = attachment("reach", "blur", Format::Rgba16Float);
/// The same, of all that may reach the tile.
pub const VICINITY: Attachment = attachment("vicinity", "blur", Format::Rgba16Float);
/// Radiance at half the size; then the radius of its circle, negative before the plane of focus.
pub const FOCUS: Attachment = attachment("focus", "colour", Format::Rgba16Float);
/// What is out of focus, premultiplied; then how much of the sharp picture it replaces.
pub const BOKEH: Attachment = attachment("bokeh", "colour", Format::Rgba16Float);
/// Radiance through the lens.
pub const DEFOCUSED: Attachment = attachment("defocus", "hdr", Format::Rgba16Float);
/// Radiance over the time that the shutter is open.
pub const STREAKED: Attachment = attachment("motion", "hdr", Format::Rgba16Float);

pub(super) const VELOCITY_PASS: Pass = Pass {
    libraries: &["direction", "bones", "deform", "material", "travel"],
    geometry: Geometry::Meshes,
    inputs: super::mesh_inputs!(),
    depth: Depth::Equal(DEPTH),
    colours: &[VELOCITY],
    when: |frame| frame.effects.motion_blur,
    ..Pass::named("velocity")
};

pub(super) const REACH_PASS: Pass = Pass {
    libraries: &["screen", "taps", "travel", "confusion"],
    inputs: &[DEPTH, VELOCITY],
    colours: &[REACH],
    extent: Extent::Level(REACH_LEVEL),
    when: blurs,
    ..Pass::named("reach")
};

pub(super) const VICINITY_PASS: Pass = Pass {
    libraries: &["screen", "taps", "travel"],
    inputs: &[REACH],
    colours: &[VICINITY],
    extent: Extent::Level(REACH_LEVEL),
    when: blurs,
    ..Pass::named("vicinity")
};

pub(super) const FOCUS_PASS: Pass = Pass {
    libraries: &["screen", "taps", "confusion"],
    inputs: &[DEPTH],
    sources: &[RADIANCE],
    colours: &[FOCUS],
    extent: Extent::Level(1),
    when: |frame| frame.effects.depth_of_field,
    ..Pass::named("focus")
};

pub(super) const BOKEH_PASS: Pass = Pass {
    libraries: &["screen", "taps", "confusion"],
    inputs: &[VICINITY, FOCUS],
    colours: &[BOKEH],
    extent: Extent::Level(1),
    when: |frame| frame.effects.depth_of_field,
    ..Pass::named("bokeh")
};

pub(super) const DEFOCUS_PASS: Pass = Pass {
    libraries: &["screen", "taps", "confusion"],
    inputs: &[DEPTH, VICINITY, BOKEH],
    sources: &[RADIANCE],
    colours: &[DEFOCUSED],
    when: |frame| frame.effects.depth_of_field,
    ..Pass::named("defocus")
};

pub(super) const MOTION_PASS: Pass = Pass {
    libraries: &["screen", "taps", "travel"],
    inputs: &[DEPTH, VELOCITY, VICINITY],
    sources: &[RADIANCE],
    colours: &[STREAKED],
    when: |frame| frame.effects.motion_blur,
    ..Pass::named("motion")
};

fn blurs(frame: &Frame) -> bool {
    frame.effects.motion_blur || frame.effects.depth_of_field
}
