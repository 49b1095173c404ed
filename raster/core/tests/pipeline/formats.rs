//! Conversion to and from texels, against the `half` crate and against `f64`.

use half::f16;
use proptest::prelude::*;
use rstest::rstest;
use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Bits, Quad};
use twinpass_raster::convert::{decode_channel, encode_channel};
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

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_half_is_the_half_crates(value in prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL) {
        prop_assert_eq!(encode(Encoding::HALF, Rounding::Nearest, value), f16::from_f32(value).to_bits().into());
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
