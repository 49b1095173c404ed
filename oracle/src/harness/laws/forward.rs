//! Forward shading colours all that its prepass covers, and at one sample matches the deferred path.

#[cfg(test)]
mod tests;

use glam::DVec3;
use rayon::prelude::*;
use twinpass_frame::constants::MAX_RADIANCE;
use twinpass_frame::passes::{
    Attachment, BACKDROP, BAKED_LIGHT, BASE_COLOUR, DEPTH, EMISSION, HDR, MATERIAL, NORMAL,
    OPAQUE_COLOUR, OPENNESS, RESOLVED, SAMPLE_COLOUR, SAMPLE_DEPTH, SHADOW_MAP,
};
use twinpass_frame::{Format, Frame, Pane, Shading};
use twinpass_maths::vector::Vec4;
use twinpass_passes::{Relight, Stored};
use twinpass_picture::Picture;

use super::{Finding, Trial};
use crate::Error;
use crate::harness::capture::Capture;
use crate::judge::{LEAST_SMALL_FLOAT, Radiances};

const FORWARD: [Attachment; 2] = [OPAQUE_COLOUR, BACKDROP];
const DEFERRED: [Attachment; 9] =
    [SHADOW_MAP, DEPTH, BASE_COLOUR, NORMAL, MATERIAL, EMISSION, BAKED_LIGHT, OPENNESS, HDR];

/// The pixels, or the samples, that have a depth and no colour. Nothing for a deferred frame.
pub(super) fn unshaded(capture: &Capture) -> Option<Finding> {
    let pairs = [(DEPTH, OPAQUE_COLOUR), (SAMPLE_DEPTH, SAMPLE_COLOUR)];
    let (depth, colour) = pairs.into_iter().find(|&(_, it)| capture.get(it).is_some())?;
    let (depths, colours) = (&capture[depth], &capture[colour]);
    let bare = (0..depths.len()).filter(|&it| depths.words[it] != 0 && texel(colours, it).w == 0.0);
    Some(Finding::at(colour, bare.map(|it| colours.pixel(it))))
}

/// Draws a forward frame with one sample, and then deferred.
pub(super) fn agreement(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let (frame, drawn) = (trial.frame, trial.capture);
    let redrawn = match frame.effects.shading {
        Shading::Deferred => return Ok(None),
        Shading::Forward => None,
        Shading::Msaa => Some(trial.draw(&frame.shaded(Shading::Forward), &FORWARD)?),
    };
    let deferred = trial.draw(&frame.shaded(Shading::Deferred), &DEFERRED)?;
    let wrong = disagreements(frame, redrawn.as_ref().unwrap_or(drawn), &deferred);
    // Whichever made this frame's radiance has those pixels to show.
    let shown = if redrawn.is_some() { RESOLVED } else { BACKDROP };
    Ok(Some(Finding::at(shown, wrong)))
}

/// The pixels whose two radiances are further apart than rounding accounts for.
fn disagreements(frame: &Frame, forward: &Capture, deferred: &Capture) -> Vec<[u32; 2]> {
    let shadow_map = deferred.get(SHADOW_MAP).map(Picture::to_image);
    let of_pane = |pane: &Pane| {
        let relight = Relight::new(frame, pane, shadow_map.as_ref());
        let (both, area) = (Both { pane, relight, forward, deferred }, pane.sight.area);
        let ([left, top], [right, bottom]) = (area.origin, area.end());
        let rows = (top..bottom).into_par_iter();
        let pixels = rows.flat_map_iter(|y| (left..right).map(move |x| [x, y]));
        pixels.filter(|&pixel| !both.agree(pixel)).collect::<Vec<_>>()
    };
    frame.panes.iter().flat_map(of_pane).collect()
}

/// One pane, as both paths drew it.
struct Both<'a> {
    pane: &'a Pane,
    relight: Relight<'a>,
    forward: &'a Capture,
    deferred: &'a Capture,
}

impl Both<'_> {
    fn agree(&self, pixel @ [x, y]: [u32; 2]) -> bool {
        let hdr = &self.deferred[HDR];
        let index = y as usize * hdr.size[0] as usize + x as usize;
        let [theirs, ours, shown] = [hdr, &self.forward[OPAQUE_COLOUR], &self.forward[BACKDROP]]
            .map(|it| DVec3::from(texel(it, index).xyz().to_array().map(f64::from)));
        let is_near = |a: DVec3, b: DVec3| (a - b).abs().cmple(steps(hdr.format, a.max(b))).all();
        if self.deferred[DEPTH].words[index] == 0 {
            return is_near(shown, theirs);
        }
        is_near(shown, ours)
            && (is_near(ours, theirs) || self.may_differ_so(pixel, index, ours, theirs))
    }

    /// Whether both lie among the radiances of the surfaces that round to this G-buffer texel.
    fn may_differ_so(&self, pixel: [u32; 2], index: usize, ours: DVec3, theirs: DVec3) -> bool {
        let optional = |it| self.deferred.get(it).map(|picture| texel(picture, index));
        let [depth, base_colour, normal, material, emission] =
            [DEPTH, BASE_COLOUR, NORMAL, MATERIAL, EMISSION]
                .map(|it| texel(&self.deferred[it], index));
        let (openness, baked) = (optional(OPENNESS).map_or(1.0, |it| it.x), optional(BAKED_LIGHT));
        let stored =
            Stored { depth: depth.x, base_colour, normal, material, emission, openness, baked };
        let lights = self.pane.lamps.iter().filter(|it| it.scissor.contains(pixel)).count();
        let Radiances { forward, deferred } = Radiances::new(&self.relight, pixel, &stored, lights);

        let holds = |bounds: [[f64; 2]; 3], radiance: DVec3, slack: DVec3| {
            let end = |at: usize| DVec3::from(bounds.map(|it| it[at]));
            let least = end(0).min(DVec3::splat(MAX_RADIANCE.into()));
            (least - slack).cmple(radiance).all() && radiance.cmple(end(1) + slack).all()
        };
        holds(forward, ours, DVec3::ZERO)
            && holds(deferred, theirs, steps(self.deferred[HDR].format, theirs))
    }
}

/// The last place of each channel of a radiance, in the lit image's format.
fn steps(format: Format, radiance: DVec3) -> DVec3 {
    let bits = if format == Format::Rg11b10Ufloat { [6, 6, 5] } else { [10; 3] };
    let power_of_two = radiance.map(|it| f64::from_bits(it.to_bits() & 0x7ff << 52));
    let steps = power_of_two / DVec3::from(bits.map(|it| f64::from(1 << it)));
    steps.max(DVec3::splat(LEAST_SMALL_FLOAT))
}

fn texel(picture: &Picture, index: usize) -> Vec4<f32> {
    let mut parts = [0.0; 4];
    parts.iter_mut().zip(picture.texel(index).values()).for_each(|(part, it)| *part = it as f32);
    parts.into()
}
