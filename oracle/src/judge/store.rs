//! What a driver's output merger may leave in a texel.

use twinpass_frame::passes::Blend;
use twinpass_maths::format::{Channel, Encoding, Format};
use twinpass_maths::lanes::{Quad, Real};
use twinpass_raster::{Rules, convert};

use super::Profile;
use super::span::{Colour, Span};

impl Profile {
    /// The values that a texel may hold once one within `colour` is stored in it.
    pub(super) fn store(&self, format: Format, mut colour: Colour) -> Colour {
        for (bound, channel) in colour.iter_mut().zip(format.channels()) {
            if *bound != Span::ANY {
                *bound = self.stored(channel, *bound);
            }
        }
        colour
    }

    /// The same, once a fragment within `source` has joined values within `held`.
    pub(super) fn merge(
        &self,
        format: Format,
        blend: Blend,
        source: Colour,
        held: Colour,
    ) -> Colour {
        let stored = self.store(format, source);
        // Vulkan lets a driver blend in the target's own precision, so it may narrow a fragment first.
        let source = |part: usize| source[part].hull(stored[part]);
        let through = match blend {
            Blend::Replace => return stored,
            Blend::Add => Span::point(1),
            Blend::Over => (Span::point(1) - source(3)).in_floats(),
        };
        // These steps can't be regrouped, so a result that is a float is exact. Adding zero is.
        let joined = |part: usize| (source(part) + (held[part] * through).in_floats()).in_floats();
        self.store(format, std::array::from_fn(joined))
    }

    fn stored(&self, channel: &Channel, bound: Span) -> Span {
        let bound = match channel.encoding {
            Encoding::Uint | Encoding::SmallUint(_) => return bound,
            Encoding::Sint | Encoding::SmallSint(_) | Encoding::Mantissa9 => return bound,
            Encoding::Float => return bound.rounded(1.0),
            // Direct3D allows 0.6 of a step, where exact rounding takes 0.5.
            Encoding::Unorm8 | Encoding::Srgb8 => bound.widened(0.1 / 255.0),
            Encoding::Unorm2 | Encoding::Unorm10 | Encoding::Unorm16 => {
                bound.widened(0.1 / f64::from(channel.mask()))
            }
            Encoding::Snorm8 | Encoding::Snorm16 => {
                bound.widened(0.1 / f64::from(channel.mask() / 2))
            }
            // A driver may flush a small float's denormals.
            Encoding::SmallFloat(_) if bound.abs().low < 1.0 / 16384.0 => {
                bound.hull(Span::point(0))
            }
            Encoding::SmallFloat(_) => bound,
        };
        let round_trip = |rules: Rules| {
            bound.map(|end| {
                let bits = convert::encode_channel(
                    channel.encoding,
                    rules,
                    <Quad as Real>::splat(end as f32),
                );
                convert::decode_channel::<f32>(channel.encoding, bits.0[0]).into()
            })
        };
        let probed = round_trip(self.rules);
        if self.or_else == self.rules { probed } else { probed.hull(round_trip(self.or_else)) }
    }
}
