//! The passes that turn radiance into a picture.

use super::{Attachment, BLENDED, Geometry, Pass, RADIANCE, attachment};
use crate::Format;

/// The final picture, sRGB-encoded by the shader.
pub const FINAL: Attachment = attachment("tonemap", "colour", Format::Rgba8Unorm);

pub(super) const TONEMAP_PASS: Pass = Pass {
    libraries: &["screen"],
    geometry: Geometry::Screen,
    inputs: &[BLENDED],
    sources: &[RADIANCE],
    colours: &[FINAL],

    ..Pass::named("tonemap")
};
