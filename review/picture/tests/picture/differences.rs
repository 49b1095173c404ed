use rstest::rstest;
use twinpass_picture::diff::{Bound, Difference, Flip};
use twinpass_picture::{Format, Picture, Texel, dump};

use crate::fixture;

#[rstest]
#[case::neighbours(Format::R32Float, 1f32.to_bits(), 1f32.next_down().to_bits(), 1)]
#[case::zeros(Format::R32Float, 0, 1 << 31, 1)]
#[case::across_zero(Format::R16Float, 2, 0x8002, 5)]
#[case::nan(Format::R32Float, 0, f32::NAN.to_bits(), u64::MAX)]
#[case::unsigned(Format::R8Unorm, 3, 255, 252)]
#[case::signed(Format::R8Sint, 0xff, 1, 2)]
#[case::one_value_two_ways(Format::Rgb9e5Ufloat, 5 << 27 | 128, 4 << 27 | 256, 0)]
#[case::across_an_exponent(Format::Rgb9e5Ufloat, 4 << 27 | 511, 5 << 27 | 256, 1)]
fn steps_count_the_values_between(
    #[case] format: Format,
    #[case] from: u32,
    #[case] to: u32,
    #[case] steps: u64,
) {
    let [from, to] = [from, to].map(|word| Texel { format, words: [word, 0, 0, 0] });
    assert_eq!([from.steps_to(to).max(), to.steps_to(from).max()], [Some(steps); 2]);
}

#[rstest]
#[case(Bound::default(), &[0, 1, 2, 3])]
#[case(Bound { steps: 1, absolute: 0.0 }, &[2, 3])]
#[case(Bound { steps: 0, absolute: 0.6 }, &[3])]
fn a_bound_holds_for_each_texel(#[case] bound: Bound, #[case] beyond: &[usize]) {
    let [expected, actual] =
        [[0.0, 1.0, 1.0, 1.0, 7.0], [-0.0, 1f32.next_up(), 1.5, f32::NAN, 7.0]].map(|it| Picture {
            format: Format::R32Float,
            size: [5, 1],
            words: it.map(f32::to_bits).into(),
        });
    let difference = Difference::new(&expected, &actual, bound);
    assert_eq!((&*difference.differing, &*difference.beyond), (&[0, 1, 2, 3][..], beyond));
    assert_eq!(difference.worst, Some((u64::MAX, 3)));
}

#[test]
fn two_formats_are_compared_by_value() {
    let narrow = Picture { format: Format::Rgba8Unorm, size: [2, 1], words: vec![0xff00_3380; 2] };
    let words = vec![0x3333_8080, 0xffff_0000, 0x3333_8081, 0xffff_0000];
    let wide = Picture { format: Format::Rgba16Unorm, size: [2, 1], words };
    assert_eq!(Difference::new(&narrow, &wide, Bound::default()).differing, [1]);
}

/// The scores are those of NVIDIA's own `flip-evaluator`, 1.7.
#[rstest]
#[case("png", false, 0.318173)]
#[case("exr", true, 0.378263)]
fn flip_agrees_with_its_authors(#[case] kind: &str, #[case] is_hdr: bool, #[case] score: f32) {
    let [a, b] = ["a", "b"].map(|it| dump::read(&fixture(&format!("flip-{it}.{kind}"))).unwrap());
    let flip = Flip::new(&a[0].picture, &b[0].picture).unwrap();
    assert!(flip.is_hdr == is_hdr && (flip.mean - score).abs() < 1e-5, "{}", flip.mean);
    assert_eq!(Flip::new(&a[0].picture, &a[0].picture).unwrap().max, 0.0);
}
