//! Exact conversion between shader values and texels.

use std::sync::LazyLock;

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Exact, Mask, Packed, Word};
use twinpass_maths::sampling::{srgb_to_linear, unorm8};
use twinpass_maths::vector::{Vec4, vec4};

use crate::{Rounding, Rules};

/// Evaluates an expression that is compiled once for each format that most passes use, where it
/// sheds its loops and branches, and once more, out of line, for all the rest.
macro_rules! with_common_format {
    ($lanes:ty, $given:expr, |$format:ident| $body:expr) => {
        $crate::convert::with_common_format!(
            $lanes, $given, |$format| $body,
            R8Unorm Rg8Unorm Rgba8Unorm Rgba16Float Rg11b10Ufloat R32Uint
        )
    };
    ($lanes:ty, $given:expr, |$format:ident| $body:expr, $($name:ident)*) => {
        match $given {
            $(Format::$name => {
                let $format = Format::$name;
                $body
            })*
            $format => $crate::outlined!($lanes, $body),
        }
    };
}
pub(crate) use with_common_format;

/// A texel's value, with (0, 0, 0, 1) for channels that it lacks. An integer keeps its bits.
#[inline(always)]
pub fn decode<F: Exact>(format: Format, texel: [F::Word; 4]) -> Vec4<F> {
    let mut value = Vec4::splat([0.0, 0.0, 0.0, 1.0]).to_array();
    if format.is_integer() {
        value[3] = F::from_bits(F::Word::splat(1));
    }
    for (value, channel) in value.iter_mut().zip(format.channels()) {
        *value =
            decode_channel(channel.encoding, texel[channel.word] >> channel.shift & channel.mask());
    }
    if format == Format::Rgb9e5Ufloat {
        let step: F = shared_step(texel[0] >> 27);
        value = [value[0] * step, value[1] * step, value[2] * step, value[3]];
    }
    value.into()
}

/// [`decode`], with the CPU's own conversion of half floats where it has one.
#[inline(always)]
pub fn decode_packed<F: Packed>(format: Format, texel: [F::Word; 4]) -> Vec4<F> {
    if matches!(format, Format::Rgba16Float | Format::Rg16Float)
        && let Some([red, green]) = F::from_halves(texel[0])
        && let Some([blue, alpha]) = F::from_halves(texel[1])
    {
        let has_alpha = format == Format::Rgba16Float;
        let value = vec4(red, green, blue, alpha);
        // The CPU makes a signalling NaN quiet.
        if may_hold_nan(value.to_array()) {
            // Copies go in and come out, or the usual case would pass through memory too.
            let (format, texel) = (format, [texel[0], texel[1], texel[2], texel[3]]);
            let careful: Vec4<F> = crate::outlined!(F, decode(format, texel));
            return vec4(careful.x, careful.y, careful.z, careful.w);
        }
        return if has_alpha { value } else { vec4(red, green, F::splat(0.0), F::splat(1.0)) };
    }
    decode(format, texel)
}

/// A sum keeps a NaN, and makes one only of opposite infinities.
#[inline(always)]
fn may_hold_nan<F: Packed>([a, b, c, d]: [F; 4]) -> bool {
    let sum = (a + b) + (c + d);
    (!sum.eq(sum)).any()
}

/// The value of the texel at each index, among `words` that hold one texel after another.
#[inline(always)]
pub fn fetch<F: Packed>(format: Format, words: &[u32], index: F::Word) -> Vec4<F> {
    let zero = F::Word::splat(0);
    let texel = match format.words() {
        1 => {
            let [word] = match F::gather_pairs(words, index) {
                Some(word) => word,
                None => [F::gather(words, index)],
            };
            [word, zero, zero, zero]
        }
        2 => {
            let [low, high] = match F::gather_pairs(words, index << 1) {
                Some(words) => words,
                None => F::gather2(words, index << 1),
            };
            [low, high, zero, zero]
        }
        _ => F::gather4(words, index << 2),
    };
    decode_packed(format, texel)
}

/// The texel that stores `value`.
#[inline(always)]
pub fn encode<F: Packed>(format: Format, rules: Rules, value: Vec4<F>) -> [F::Word; 4] {
    let (zero, [red, green, blue, alpha]) = (F::Word::splat(0), value.to_array());
    if (format, rules.half) == (Format::Rgba16Float, Rounding::TowardZero)
        && let Some(low) = F::to_halves([red, green])
        && let Some(high) = F::to_halves([blue, alpha])
    {
        // The CPU keeps a NaN's payload.
        if may_hold_nan(value.to_array()) {
            let [low, high, ..] = crate::outlined!(F, encode_by_words(format, rules, value));
            return [low, high, zero, zero];
        }
        return [low, high, zero, zero];
    }
    encode_by_words(format, rules, value)
}

#[inline(always)]
fn encode_by_words<F: Packed>(format: Format, rules: Rules, value: Vec4<F>) -> [F::Word; 4] {
    let (mut texel, value) = ([F::Word::splat(0); 4], value.to_array());
    for (index, word) in texel[..format.words()].iter_mut().enumerate() {
        *word = encode_word(format, rules, &value, index);
    }
    texel
}

/// One word of the texel that stores `value`.
#[inline(always)]
pub(crate) fn encode_word<F: Packed>(
    format: Format,
    rules: Rules,
    value: &[F; 4],
    index: usize,
) -> F::Word {
    let (mut word, scaled, mut value) = (F::Word::splat(0), &mut None, value);
    if format == Format::Rgb9e5Ufloat {
        let (exponent, mantissas) = crate::outlined!(F, share_exponent(Vec4::from(*value)));
        (word, value) = (exponent, scaled.insert(mantissas.to_array()));
    }
    for (value, channel) in value.iter().zip(format.channels()) {
        if channel.word == index {
            word = word | encode_channel(channel.encoding, rules, *value) << channel.shift;
        }
    }
    word
}

/// The value of one channel's bits.
#[inline(always)]
pub fn decode_channel<F: Exact>(encoding: Encoding, bits: F::Word) -> F {
    match encoding {
        Encoding::Unorm8 => unorm8(bits),
        Encoding::Srgb8 => srgb_to_linear(unorm8(bits)),
        Encoding::HALF => {
            let magnitude: F = widen(bits & 0x7fff, 10);
            F::from_bits(magnitude.to_bits() | (bits & 0x8000) << 16)
        }
        Encoding::SmallFloat(mantissa) => widen(bits, mantissa),
        Encoding::Float | Encoding::Uint | Encoding::Sint | Encoding::SmallUint(_) => {
            F::from_bits(bits)
        }
        Encoding::SmallSint(width) => F::from_bits(extend_sign(bits, width)),
        Encoding::Unorm2 | Encoding::Unorm10 | Encoding::Unorm16 => {
            F::from_int(bits) * (1.0 / ones(encoding.bits()) as f32)
        }
        Encoding::Snorm8 | Encoding::Snorm16 => {
            let steps = F::from_int(extend_sign(bits, encoding.bits()));
            (steps * (1.0 / ones(encoding.bits() - 1) as f32)).max(F::splat(-1.0))
        }
        Encoding::Mantissa9 => F::from_int(bits),
    }
}

/// The bits that store one channel's value. NaN is zero in a normalised channel, and an integer
/// out of range becomes the nearest that fits.
#[inline(always)]
pub fn encode_channel<F: Packed>(encoding: Encoding, rules: Rules, value: F) -> F::Word {
    match encoding {
        Encoding::Unorm8 => (value.saturate() * 255.0).round().to_int(),
        Encoding::Srgb8 => srgb8(value),
        Encoding::HALF => narrow(value.abs(), 10, rules.half) | value.to_bits() >> 16 & 0x8000,
        Encoding::SmallFloat(mantissa) => {
            let positive = F::select(value.le(F::splat(0.0)), F::splat(0.0), value.abs());
            narrow(positive, mantissa, rules.packed_float)
        }
        Encoding::Float | Encoding::Uint | Encoding::Sint => value.to_bits(),
        Encoding::SmallUint(width) => {
            let fits = (value.to_bits() >> width).eq(F::Word::splat(0));
            F::Word::select(fits, value.to_bits(), F::Word::splat(ones(width)))
        }
        Encoding::SmallSint(width) => {
            let most = ones(width - 1);
            value.to_bits().max(F::Word::splat(!most)).min(F::Word::splat(most)) & ones(width)
        }
        Encoding::Unorm2 | Encoding::Unorm10 | Encoding::Unorm16 => {
            (value.saturate() * ones(encoding.bits()) as f32).round().to_int()
        }
        Encoding::Snorm8 | Encoding::Snorm16 => {
            let signed = value.saturate() - (-value).saturate();
            (signed * ones(encoding.bits() - 1) as f32).round().to_int() & ones(encoding.bits())
        }
        Encoding::Mantissa9 => value.round().to_int(),
    }
}

#[inline(always)]
fn ones(count: u32) -> u32 {
    (1 << count) - 1
}

#[inline(always)]
fn extend_sign<W: Word>(bits: W, width: u32) -> W {
    (bits << (32 - width)).shr_signed(32 - width)
}

/// What one unit of an rgb9e5 mantissa is worth: the exponent's bias is 15, and there are 9 places.
#[inline(always)]
fn shared_step<F: Exact>(exponent: F::Word) -> F {
    F::from_bits((exponent + (127 - 15 - 9)) << 23)
}

/// The least rgb9e5 exponent that has room for `value`, in place, and the unrounded mantissas.
#[inline(always)]
fn share_exponent<F: Exact>(value: Vec4<F>) -> (F::Word, Vec4<F>) {
    let value = value.map(
        #[inline(always)]
        |part| part.clamp(F::splat(0.0), F::splat(65_408.0)),
    );
    // Rounding to nine bits first lets a carry raise the exponent.
    let greatest = value.x.max(value.y).max(value.z).to_bits() + (1 << 14);
    let exponent = ((greatest >> 23) - (127 - 16)).max(F::Word::splat(0));
    (exponent << 27, value / shared_step::<F>(exponent))
}

/// The difference between the exponent biases of an `f32` and a small float, in place.
const REBIAS: u32 = (127 - 15) << 23;
const F32_EXPONENT: u32 = 0xff << 23;

/// How many of a small float's denormal steps make 1.
#[inline(always)]
fn denormal_steps(mantissa: u32) -> f32 {
    (1u32 << (14 + mantissa)) as f32
}

#[inline(always)]
fn widen<F: Exact>(bits: F::Word, mantissa: u32) -> F {
    let aligned = bits << (23 - mantissa);
    let finite = bits.lt(F::Word::splat(31 << mantissa));
    let normal = F::from_bits(F::Word::select(finite, aligned + REBIAS, aligned | F32_EXPONENT));
    let denormal = F::from_int(bits) * (1.0 / denormal_steps(mantissa));
    F::select(bits.lt(F::Word::splat(1 << mantissa)), denormal, normal)
}

#[inline(always)]
fn narrow<F: Exact>(magnitude: F, mantissa: u32, rounding: Rounding) -> F::Word {
    let (bits, dropped, infinity) = (magnitude.to_bits(), 23 - mantissa, 31 << mantissa);
    let steps = magnitude * denormal_steps(mantissa);
    let (bits_rounded, steps, most) = match rounding {
        Rounding::TowardZero => (bits, steps, infinity - 1),
        Rounding::Nearest => {
            (bits + ((1 << (dropped - 1)) - 1) + (bits >> dropped & 1), steps.round(), infinity)
        }
    };
    let normal = ((bits_rounded - REBIAS) >> dropped).min(F::Word::splat(most));
    let is_denormal = bits.lt(F::Word::splat(REBIAS + (1 << 23)));
    let finite = F::Word::select(is_denormal, steps.to_int(), normal);

    let (exponent, quiet_nan) = (F::Word::splat(F32_EXPONENT), infinity | 1 << (mantissa - 1));
    let (infinity, quiet_nan) = (F::Word::splat(infinity), F::Word::splat(quiet_nan));
    let beyond = F::Word::select(bits.eq(exponent), infinity, quiet_nan);
    F::Word::select(bits.lt(exponent), finite, beyond)
}

/// The nearest sRGB byte, by bisection: no formula in `f32` is right at every boundary.
#[inline(always)]
fn srgb8<F: Packed>(linear: F) -> F::Word {
    /// The bits of the least `f32` that encodes as each byte.
    static LEAST: LazyLock<[u32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let encoded = (byte as f64 - 0.5) / 255.0;
            let curve = libm::pow((encoded + 0.055) / 1.055, 2.4);
            let exact = if encoded <= 0.04045 { encoded / 12.92 } else { curve };
            let nearest = exact as f32;
            if f64::from(nearest) < exact { nearest.next_up() } else { nearest }.to_bits()
        })
    });
    let (least, mut byte) = (&*LEAST, F::Word::splat(0));
    for bit in (0..8).rev() {
        let higher = byte | 1 << bit;
        byte = F::Word::select(linear.ge(F::from_bits(F::gather(least, higher))), higher, byte);
    }
    byte
}
