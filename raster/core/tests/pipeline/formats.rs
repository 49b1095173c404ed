//! Conversion to and from texels, against the `half` crate and against `f64`.

use half::f16;
use proptest::prelude::*;
use rstest::rstest;
use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Bits, Quad};
use twinpass_maths::vector::Vec4;
use twinpass_raster::convert::{self, decode_channel, encode_channel};
use twinpass_raster::{Image, Rounding, Rules};

use crate::support::seeded;

fn encode(encoding: Encoding, rounding: Rounding, value: f32) -> u32 {
    let rules = Rules { half: rounding, packed_float: rounding, ..Rules::default() };
    encode_channel(encoding, rules, Quad([value; 4])).0[0].0
}

fn decode(encoding: Encoding, bits: u32) -> f32 {
    decode_channel(encoding, Bits(bits))
}

#[test]
fn every_half_decodes_as_the_half_crate_has_it() {
    for bits in 0..=u16::MAX {
        let (ours, theirs) = (decode(Encoding::HALF, bits.into()), f16::from_bits(bits).to_f32());
        assert!(
            ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan(),
            "{bits:#x}"
        );
    }
}

/// Between each two neighbours: the ends, the middle, and one `f32` to each side of those.
#[rstest]
fn small_floats_round_at_the_right_places(#[values(5, 6, 10)] mantissa: u32) {
    let encoding = Encoding::SmallFloat(mantissa);
    for bits in 0..(31 << mantissa) - 1 {
        let [low, high] = [bits, bits + 1].map(|bits| decode(encoding, bits));
        assert_eq!(low, f16::from_bits((bits << (10 - mantissa)) as u16).to_f32());
        let middle = low.midpoint(high);
        let values = [low, middle.next_down(), middle, middle.next_up(), high.next_down()];
        assert_eq!(values.map(|it| encode(encoding, Rounding::TowardZero, it) - bits), [0; 5]);
        assert_eq!(
            values.map(|it| encode(encoding, Rounding::Nearest, it) - bits),
            [0, 0, bits % 2, 1, 1]
        );
    }
}

#[rstest]
#[case(Encoding::HALF, 1e9, [0x7bff, 0x7c00])]
#[case(Encoding::HALF, f32::NEG_INFINITY, [0xfc00; 2])]
#[case(Encoding::HALF, -0.0, [0x8000; 2])]
#[case(Encoding::SmallFloat(6), 1e9, [0x7bf, 0x7c0])]
#[case(Encoding::SmallFloat(6), -1.0, [0; 2])]
#[case(Encoding::SmallFloat(5), f32::NAN, [0x3f0; 2])]
#[case(Encoding::Unorm8, f32::NAN, [0; 2])]
#[case(Encoding::Unorm8, 7.0, [255; 2])]
#[case(Encoding::Srgb8, f32::NAN, [0; 2])]
#[case(Encoding::Unorm16, -3.0, [0; 2])]
#[case(Encoding::Snorm8, f32::NAN, [0; 2])]
#[case(Encoding::Snorm8, -3.0, [0x81; 2])]
#[case(Encoding::Snorm16, f32::INFINITY, [0x7fff; 2])]
#[case(Encoding::SmallUint(10), f32::from_bits(1024), [1023; 2])]
#[case(Encoding::SmallUint(8), f32::from_bits(1 << 31), [255; 2])]
#[case(Encoding::SmallSint(8), f32::from_bits(128), [127; 2])]
#[case(Encoding::SmallSint(16), f32::from_bits(1 << 31), [0x8000; 2])]
fn values_out_of_range_have_their_places(
    #[case] encoding: Encoding,
    #[case] value: f32,
    #[case] expected: [u32; 2],
) {
    assert_eq!(
        [Rounding::TowardZero, Rounding::Nearest].map(|it| encode(encoding, it, value)),
        expected
    );
}

#[rstest]
fn every_byte_survives_a_round_trip(
    #[values(Encoding::Unorm8, Encoding::Srgb8)] encoding: Encoding,
) {
    assert!(
        (0..256).all(|byte| encode(encoding, Rounding::Nearest, decode(encoding, byte)) == byte)
    );
}

/// `steps` is how many there are from zero to one.
#[rstest]
#[case(Encoding::Unorm2, 0, 3)]
#[case(Encoding::Unorm10, 0, 1023)]
#[case(Encoding::Unorm16, 0, 65_535)]
#[case(Encoding::Snorm8, -127, 127)]
#[case(Encoding::Snorm16, -32_767, 32_767)]
fn normalised_channels_have_even_steps(
    #[case] encoding: Encoding,
    #[case] least: i32,
    #[case] steps: i32,
) {
    let bits = |step: i32| step as u32 & ((1 << encoding.bits()) - 1);
    for step in least..=steps {
        let [below, exact, above] =
            [-0.49, 0.0, 0.49].map(|off| (f64::from(step) + off) / f64::from(steps));
        let error = f64::from(decode(encoding, bits(step))) - exact;
        assert!(error.abs() <= exact.abs() * f64::from(f32::EPSILON), "{step}");
        assert_eq!(
            [below, above].map(|it| encode(encoding, Rounding::Nearest, it as f32)),
            [bits(step); 2]
        );
    }
    assert_eq!([least, steps].map(|step| decode(encoding, bits(step))), encoding.range().unwrap());
}

/// Texels worked out from WebGPU's layouts. Each decodes to the value, which encodes to it.
#[rstest]
#[case(Format::Bgra8Unorm, 4, [0x00ff_0000, 0], [1.0, 0.0, 0.0, 0.0].map(f32::to_bits))]
#[case(Format::Rg8Snorm, 2, [0x7f81, 0], [-1.0, 1.0, 0.0, 1.0].map(f32::to_bits))]
#[case(Format::Rgb10a2Unorm, 4, [0xc00f_fc00, 0], [0.0, 1.0, 0.0, 1.0].map(f32::to_bits))]
#[case(Format::Rgb10a2Uint, 4, [2 << 30 | 1000 << 20 | 5 << 10 | 7, 0], [7, 5, 1000, 2])]
#[case(Format::Rgb9e5Ufloat, 4, [17 << 27 | 1 << 18 | 64 << 9 | 384, 0], [3.0, 0.5, 0.0078125, 1.0].map(f32::to_bits))]
#[case(Format::R8Sint, 1, [0xfe, 0], [-2i32 as u32, 0, 0, 1])]
#[case(Format::Rgba16Sint, 8, [0x8000_0001, 0xffff_7fff], [1, -32_768i32 as u32, 32_767, u32::MAX])]
#[case(Format::Rg32Uint, 8, [u32::MAX, 9], [u32::MAX, 9, 0, 1])]
#[case(Format::Depth16Unorm, 2, [0xffff, 0], [1.0, 0.0, 0.0, 1.0].map(f32::to_bits))]
fn channels_lie_where_webgpu_puts_them(
    #[case] format: Format,
    #[case] bytes: usize,
    #[case] words: [u32; 2],
    #[case] value: [u32; 4],
) {
    let texel = [words[0], words[1], 0, 0];
    assert_eq!(format.bytes(), bytes);
    assert_eq!(convert::decode::<f32>(format, texel.map(Bits)).to_array().map(f32::to_bits), value);
    assert_eq!(encode_texel(format, value.map(f32::from_bits)), texel);
}

fn encode_texel(format: Format, value: [f32; 4]) -> [u32; 4] {
    convert::encode::<Quad>(format, Rules::default(), Vec4::splat(value)).map(|word| word.0[0].0)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_half_is_the_half_crates(value in prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL) {
        prop_assert_eq!(encode(Encoding::HALF, Rounding::Nearest, value), f16::from_f32(value).to_bits().into());
    }

    #[test]
    fn rgb9e5_keeps_nine_bits_of_its_greatest_channel(rgb in [0.0f32..0.998, 0.0f32..0.998, 0.0f32..0.998], exponent in -20..17) {
        let [red, green, blue] = rgb.map(|part| libm::scalbnf(part, exponent));
        let texel = encode_texel(Format::Rgb9e5Ufloat, [red, green, blue, 1.0]);
        let back = convert::decode::<f32>(Format::Rgb9e5Ufloat, texel.map(Bits)).to_array();
        let half_step = (red.max(green).max(blue) / 511.0).max(libm::scalbnf(1.0, -25));
        prop_assert!([red, green, blue].iter().zip(back).all(|(exact, back)| (exact - back).abs() <= half_step));
    }

    #[test]
    fn srgb_is_the_nearest_byte(root in 0.0f32..1.0) {
        let linear = f64::from(root * root);
        let exact = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 };
        prop_assert_eq!(encode(Encoding::Srgb8, Rounding::Nearest, root * root), (exact * 255.0).round() as u32);
    }
}

#[test]
fn an_image_gives_back_its_rows() {
    let rows: Vec<_> = (0..333 * 77 * 2).collect();
    let image = Image::from_rows(Format::Rgba16Float, [333, 77], &rows);
    assert_eq!(image.texel([332, 1]), [1330, 1331, 0, 0]);
    assert_eq!(image.to_rows(), rows);
}
