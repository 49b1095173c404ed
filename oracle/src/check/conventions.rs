//! What a renderer means by its attachments: which way depth runs, and what stands for nothing.

use twinpass_maths::format::{Channel, Encoding};
use twinpass_picture::{Format, Picture, Texel};

use crate::Texels;

/// A depth attachment, and which way it runs. Its first channel is read, whatever its format.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Depth<'a> {
    pub(super) texels: &'a Texels,
    pub(super) is_reversed: bool,
    clear: f32,
}

impl<'a> Depth<'a> {
    /// Less is nearer, and it was cleared to 1.
    pub fn standard(texels: &'a Texels) -> Self {
        Self { texels, is_reversed: false, clear: 1.0 }
    }

    /// Greater is nearer, and it was cleared to 0.
    pub fn reversed(texels: &'a Texels) -> Self {
        Self { texels, is_reversed: true, clear: 0.0 }
    }

    /// It was cleared to this instead.
    pub fn cleared_to(self, clear: f32) -> Self {
        Self { clear, ..self }
    }

    /// The depth of each texel at which something was drawn.
    pub(super) fn values(self) -> impl Iterator<Item = Option<f64>> {
        let texels = self.texels.picture().texels().zip(Coverage::from(self).covered());
        texels.map(|(texel, covered)| texel.values().next().filter(|_| covered))
    }

    /// Floats in the order that the shared checks expect: zero for nothing, and greater for nearer.
    pub(super) fn ranked(self) -> Picture {
        // Subtracting the floats themselves from 1 would merge near ones.
        let rank = |depth: f64| {
            let bits = (depth as f32).max(0.0).abs().to_bits();
            if self.is_reversed { bits } else { f32::INFINITY.to_bits() - bits }.max(1)
        };
        let words = self.values().map(|depth| depth.map_or(0, rank)).collect();
        Picture { format: Format::Depth32Float, size: self.texels.size(), words }
    }
}

/// Any attachment, as a record of where something was drawn: wherever it lacks its clear value.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Coverage<'a> {
    pub(super) texels: &'a Texels,
    clear: [f64; 4],
}

impl<'a> Coverage<'a> {
    /// It was cleared to zeros.
    pub fn of(texels: &'a Texels) -> Self {
        Self { texels, clear: [0.0; 4] }
    }

    /// It was cleared to this instead: the value that `LoadOp::Clear` was given.
    pub fn cleared_to(self, wgpu::Color { r, g, b, a }: wgpu::Color) -> Self {
        Self { clear: [r, g, b, a], ..self }
    }

    pub(super) fn covered(self) -> Vec<bool> {
        let is_clear = |texel: Texel| {
            let mut channels = texel.format.channels().iter().zip(self.clear);
            channels.all(|(channel, clear)| stores(texel, channel, clear))
        };
        self.texels.picture().texels().map(|texel| !is_clear(texel)).collect()
    }
}

impl<'a> From<Depth<'a>> for Coverage<'a> {
    fn from(Depth { texels, clear, .. }: Depth<'a>) -> Self {
        Self { texels, clear: [clear.into(); 4] }
    }
}

/// Whether a driver may have stored `wanted` so. One that falls between two steps may go either way.
fn stores(texel: Texel, channel: &Channel, wanted: f64) -> bool {
    /// Short of a whole step, so that a value on a step, give or take its rounding, has only that.
    const REACH_STEPS: f64 = 0.99;
    let held = texel.value(channel);
    if texel.format.is_integer() {
        return held == wanted;
    }
    let wanted = channel
        .encoding
        .range()
        .map_or(wanted as f32, |[least, greatest]| (wanted as f32).clamp(least, greatest));
    let gap = f64::from(wanted) - held;
    let reaches = |step: i32| {
        let bits = channel.extract(texel.words).wrapping_add_signed(step) & channel.mask();
        let mut next = texel;
        next.words[channel.word] ^= (channel.extract(texel.words) ^ bits) << channel.shift;
        let stride = next.value(channel) - held;
        // The greatest value's successor wraps round to the least.
        let wraps = channel.encoding.range().is_some() && stride.abs() > 0.5;
        !wraps && stride.is_finite() && (0.0..REACH_STEPS).contains(&(gap / stride))
    };
    held == f64::from(wanted)
        || (channel.encoding != Encoding::Float && [-1, 1].map(reaches) != [false; 2])
}
