//! The passes that find, from depth alone, how much ambient light each surface is open to.

use super::{Attachment, DEPTH, Extent, Pass, attachment};
use crate::Format;

/// How much of the half of a sphere above each surface is solid, times the share of its samples
/// that could be trusted; then that share. At half size.
pub const OBSCURANCE: Attachment = attachment("obscurance", "solid", Format::Rgba8Unorm);
/// How much is solid, with what couldn't be trusted filled in; then the depth, times
/// [`DEPTH_SCALE`](crate::uniforms::DEPTH_SCALE).
pub const DILATED: Attachment = attachment("dilate", "solid", Format::Rg16Float);
/// The share of ambient light that reaches each pixel's surface.
pub const OPENNESS: Attachment = attachment("soften", "openness", Format::R8Unorm);

pub(super) const OBSCURANCE_PASS: Pass = Pass {
    workgroup: Some([8, 8]),
    inputs: &[DEPTH],
    colours: &[OBSCURANCE],
    extent: Extent::Level(1),
    when: |frame| frame.effects.occlusion,
    ..Pass::named("obscurance")
};

pub(super) const DILATE_PASS: Pass = Pass {
    libraries: &["screen", "taps", "likeness"],
    inputs: &[DEPTH, OBSCURANCE],
    colours: &[DILATED],
    extent: Extent::Level(1),
    when: |frame| frame.effects.occlusion,
    ..Pass::named("dilate")
};

pub(super) const SOFTEN_PASS: Pass = Pass {
    libraries: &["screen", "taps", "likeness"],
    inputs: &[DEPTH, DILATED],
    colours: &[OPENNESS],
    when: |frame| frame.effects.occlusion,
    ..Pass::named("soften")
};
