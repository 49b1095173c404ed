//! Double-floats against `f64`.

use proptest::prelude::*;
use twinpass_maths::lanes::Bits;
use twinpass_maths::precise::{Double, Precise};

/// Four last places of 48 bits.
const ERROR: f64 = 4.0 / (1_u64 << 47) as f64;

fn value(it: Double<f32>) -> f64 {
    f64::from(it.high) + f64::from(it.low)
}

fn doubles() -> impl Strategy<Value = Double<f32>> {
    (-1.0..1.0, -20..26).prop_map(|(share, power)| Double::nearest(libm::scalbn(share, power)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn sums_and_products_keep_45_bits(a in doubles(), b in doubles()) {
        let (x, y) = (value(a), value(b));
        prop_assert!((value(a + b) - (x + y)).abs() <= ERROR * (x.abs() + y.abs()));
        prop_assert!((value(a - b) - (x - y)).abs() <= ERROR * (x.abs() + y.abs()));
        prop_assert!((value(a * b) - x * y).abs() <= ERROR * (x * y).abs());
    }

    #[test]
    fn a_number_is_its_whole_part_and_the_rest(a in doubles()) {
        let (whole, rest) = a.parts();
        prop_assert!((f64::from(whole.0 as i32) + value(rest) - value(a)).abs() <= ERROR);
        prop_assert!((-1e-7..=1.0).contains(&value(rest)));
        prop_assert_eq!(value(a).parts().0.0 as i32, value(a).floor() as i32);
    }

    #[test]
    fn every_integer_is_exact(whole: i32) {
        prop_assert_eq!(value(Double::from_whole(Bits(whole as u32))), f64::from(whole));
    }

    #[test]
    fn clamping_minds_the_low_half(excess in -1e-9..1e-9, end in 0..2) {
        let near = f64::from(end) + excess;
        prop_assert!((value(Double::nearest(near).saturated()) - near.clamp(0.0, 1.0)).abs() <= ERROR);
    }
}
