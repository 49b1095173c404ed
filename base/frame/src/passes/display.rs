//! The passes that turn radiance into a picture.

use super::{
    Attachment, BLENDED, EXPOSURE, FORWARD_PASS, GLARE, Geometry, PASSES, Pass, RADIANCE,
    attachment,
};
use crate::{Format, Frame};

/// The lit image with the blended surfaces over it.
pub const COMPOSITE: Attachment = attachment("composite", "hdr", Format::Rgba16Float);
/// The picture, sRGB-encoded by the shader. It is what is [shown](Frame::shown), unless FXAA runs.
pub const FINAL: Attachment = attachment("tonemap", "colour", Format::Rgba8Unorm);
/// The same with its edges smoothed.
pub const SMOOTHED: Attachment = attachment("fxaa", "colour", Format::Rgba8Unorm);

pub(super) const COMPOSITE_PASS: Pass = Pass {
    libraries: &["screen", "layer"],
    inputs: &[BLENDED],
    sources: &[RADIANCE],
    colours: &[COMPOSITE],
    when: effects_need_the_layer,
    ..Pass::named("composite")
};

pub(super) const TONEMAP_PASS: Pass = Pass {
    libraries: &["screen", "taps", "layer", "pyramid", "grade"],
    geometry: Geometry::Screen,
    inputs: &[BLENDED, EXPOSURE, GLARE],
    sources: &[RADIANCE],
    table: Some(|frame| frame.effects.lut.as_ref()),
    colours: &[FINAL],
    ..Pass::named("tonemap")
};

pub(super) const FXAA_PASS: Pass = Pass {
    libraries: &["screen", "taps"],
    geometry: Geometry::Screen,
    inputs: &[FINAL],
    colours: &[SMOOTHED],
    when: |frame| frame.effects.fxaa,
    ..Pass::named("fxaa")
};

/// With no pass between, the tone map lays the blended surfaces on by itself, and saves a target.
fn effects_need_the_layer(frame: &Frame) -> bool {
    let between = &PASSES[COMPOSITE.writer().number() + 1..FINAL.writer().number()];
    frame.runs(&FORWARD_PASS) && between.iter().any(|pass| frame.runs(pass))
}

impl Frame {
    /// Whether `reader` lists `input` only for frames unlike this one, so that its memory is free.
    pub(crate) fn spares(&self, reader: &Pass, input: Attachment) -> bool {
        (reader.name, input) == (FINAL.pass, BLENDED) && self.runs(&COMPOSITE_PASS)
    }
}
