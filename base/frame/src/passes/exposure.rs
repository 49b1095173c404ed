//! The passes that measure the lit image, and adapt each pane's exposure to it.

use super::{Attachment, Extent, Pass, RADIANCE, attachment};
use crate::{Format, Frame};

/// How many bins the histogram has: one for each value of a byte.
pub const BINS: u32 = 256;
/// The meter has a texel for each square of pixels whose side is two to this power.
pub const METER_LEVEL: u32 = 3;

/// Each square's bin, by the logarithm of its luminance. The store does the rounding.
pub const METER: Attachment = attachment("meter", "bin", Format::R8Unorm);
/// How many of a pane's squares are in each bin, with a row for each pane.
pub const HISTOGRAM: Attachment = attachment("histogram", "count", Format::R32Float);
/// What scales radiance in place of the view's own exposure, with a row for each pane.
pub const EXPOSURE: Attachment = attachment("exposure", "scale", Format::R32Float);

pub(super) const METER_PASS: Pass = Pass {
    libraries: &["screen", "taps"],
    sources: &[RADIANCE],
    colours: &[METER],
    extent: Extent::Level(METER_LEVEL),
    when: |frame| frame.effects.exposure,
    ..Pass::named("meter")
};

pub(super) const HISTOGRAM_PASS: Pass = Pass {
    workgroup: Some([BINS, 1]),
    inputs: &[METER],
    colours: &[HISTOGRAM],
    extent: Extent::Cells([BINS, 1]),
    when: |frame| frame.effects.exposure,
    ..Pass::named("histogram")
};

pub(super) const EXPOSURE_PASS: Pass = Pass {
    workgroup: Some([1, 1]),
    inputs: &[HISTOGRAM],
    colours: &[EXPOSURE],
    extent: Extent::Cells([1, 1]),
    when: |frame| frame.effects.exposure,
    ..Pass::named("exposure")
};

impl Frame {
    /// Has the exposure go on from an earlier frame's, which was drawn `elapsed_s` ago and left
    /// these texels in [`EXPOSURE`]. A pane with no positive one starts afresh, as after a cut.
    pub fn adapt_exposure(&mut self, last: &[f32], elapsed_s: f32) {
        for (pane, &last) in self.panes.iter_mut().zip(last) {
            if last.is_normal() && last > 0.0 {
                let eye = &mut pane.sight.view.eye;
                (eye.last, eye.elapsed_s) = (last, elapsed_s.max(0.0));
            }
        }
    }
}
