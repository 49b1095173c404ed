//! The output merger: how a fragment's colour joins what a target holds.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Packed, Real, each};
use twinpass_maths::vector::Vec4;

use crate::{Rules, convert};

/// How a draw writes one colour target. The default overwrites every channel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColourState {
    /// The equations for red, green and blue, and for alpha.
    pub blend: Option<[Blend; 2]>,
    /// What [`BlendFactor::Constant`] stands for.
    pub constant: [f32; 4],
    /// Which channels change.
    pub write: [bool; 4],
}

impl Default for ColourState {
    fn default() -> Self {
        Self { blend: None, constant: [0.0; 4], write: [true; 4] }
    }
}

/// One blend equation. Its arithmetic is never fused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    /// Multiplies the fragment's value.
    pub source: BlendFactor,
    /// Multiplies the stored value.
    pub destination: BlendFactor,
    /// Joins the two.
    pub operation: BlendOperation,
}

/// WebGPU's blend factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum BlendFactor {
    Zero,
    One,
    Source,
    OneMinusSource,
    SourceAlpha,
    OneMinusSourceAlpha,
    Destination,
    OneMinusDestination,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    SourceAlphaSaturated,
    Constant,
    OneMinusConstant,
}

/// WebGPU's blend operations. `Min` and `Max` ignore the factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum BlendOperation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

impl ColourState {
    /// Adds the fragment to what the target holds.
    pub const ADD: Self = Self::adding(BlendFactor::One);
    /// Adds a premultiplied fragment to what its alpha lets through.
    pub const OVER: Self = Self::adding(BlendFactor::OneMinusSourceAlpha);

    const fn adding(destination: BlendFactor) -> Self {
        let blend = Blend { source: BlendFactor::One, destination, operation: BlendOperation::Add };
        Self { blend: Some([blend; 2]), constant: [0.0; 4], write: [true; 4] }
    }

    /// Whether any channel changes.
    #[inline(always)]
    pub(crate) fn writes(&self) -> bool {
        self.write != [false; 4]
    }

    /// Whether the new texel depends on the old one.
    #[inline(always)]
    pub(crate) fn reads_target(&self) -> bool {
        self.blend.is_some() || self.write != [true; 4]
    }

    /// The texel that `stored` becomes under a fragment of this colour.
    #[inline(always)]
    pub fn merge<F: Packed>(
        &self,
        format: Format,
        rules: Rules,
        mut colour: Vec4<F>,
        stored: [F::Word; 4],
    ) -> [F::Word; 4] {
        if let Some([rgb, alpha]) = self.blend {
            let mut operands = Operands {
                source: colour.to_array(),
                destination: convert::decode_packed::<F>(format, stored).to_array(),
                constant: Vec4::splat(self.constant).to_array(),
            };
            if let Some([least, greatest]) = format.channels()[0].encoding.range() {
                for value in operands.source.iter_mut().chain(&mut operands.constant) {
                    *value = value.clamp(F::splat(least), F::splat(greatest));
                }
            }
            let blended: [F; 4] = each(
                #[inline(always)]
                |channel| operands.blend(if channel < 3 { rgb } else { alpha }, channel),
            );
            colour = blended.into();
        }
        let mut texel = convert::encode(format, rules, colour);
        for (channel, _) in format.channels().iter().zip(self.write).filter(|(_, write)| !write) {
            let kept = channel.mask() << channel.shift;
            texel[channel.word] = texel[channel.word] & !kept | stored[channel.word] & kept;
        }
        texel
    }
}

struct Operands<F> {
    source: [F; 4],
    destination: [F; 4],
    constant: [F; 4],
}

impl<F: Real> Operands<F> {
    #[inline(always)]
    fn blend(&self, blend: Blend, channel: usize) -> F {
        let (source, destination) = (self.source[channel], self.destination[channel]);
        let new = self.scaled(source, blend.source, channel);
        let old = self.scaled(destination, blend.destination, channel);
        match blend.operation {
            BlendOperation::Add => new + old,
            BlendOperation::Subtract => new - old,
            BlendOperation::ReverseSubtract => old - new,
            BlendOperation::Min => source.min(destination),
            BlendOperation::Max => source.max(destination),
        }
    }

    #[inline(always)]
    fn scaled(&self, value: F, factor: BlendFactor, channel: usize) -> F {
        let (Self { source, destination, constant }, one) = (self, F::splat(1.0));
        let factor = match factor {
            // Not a product, which would turn an infinity into NaN.
            BlendFactor::Zero => return F::splat(0.0),
            BlendFactor::One => one,
            BlendFactor::Source => source[channel],
            BlendFactor::OneMinusSource => one - source[channel],
            BlendFactor::SourceAlpha => source[3],
            BlendFactor::OneMinusSourceAlpha => one - source[3],
            BlendFactor::Destination => destination[channel],
            BlendFactor::OneMinusDestination => one - destination[channel],
            BlendFactor::DestinationAlpha => destination[3],
            BlendFactor::OneMinusDestinationAlpha => one - destination[3],
            BlendFactor::SourceAlphaSaturated if channel == 3 => one,
            BlendFactor::SourceAlphaSaturated => source[3].min(one - destination[3]),
            BlendFactor::Constant => constant[channel],
            BlendFactor::OneMinusConstant => one - constant[channel],
        };
        value * factor
    }
}
