//! Textures in memory. The filter's own arithmetic is tested against `f64` where it is defined.

use rstest::rstest;
use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Kernel, Packed, Quad, Simd, Wide, Word, each};
use twinpass_maths::sampling::{Sampler, Wrap};
use twinpass_maths::vector::vec2;
use twinpass_raster::{Compare, Texture};

/// One sample, whose coordinates grow by `step` across its quad.
#[derive(Clone, Copy)]
struct Sample<'a> {
    texture: &'a Texture<'a>,
    wrap: Wrap,
    uv: [f32; 2],
    step: f32,
    layer: i32,
    compare: Option<(Compare, f32)>,
}

impl<'a> Sample<'a> {
    fn at(texture: &'a Texture, uv: [f32; 2]) -> Self {
        Self { texture, wrap: Wrap::Repeat, uv, step: 0.0, layer: 0, compare: None }
    }

    #[inline(always)]
    fn red<F: Packed>(self) -> f32 {
        let u = each::<_, 16>(|lane| (self.uv[0] + (lane % 2) as f32 * self.step).to_bits());
        let (uv, layer) = (
            vec2(F::from_bits(F::load(&u)), F::splat(self.uv[1])),
            F::Word::splat(self.layer as u32),
        );
        let sampler = Sampler { wrap: [self.wrap; 2], ..Sampler::default() };
        let red = match self.compare {
            Some((compare, depth)) => {
                self.texture.sample_compare(sampler, (compare, F::splat(depth)), uv, layer, None)
            }
            None => self.texture.sample(sampler, uv, layer, None).x,
        };
        let mut lanes = [0; 16];
        F::store(red.to_bits(), &mut lanes);
        f32::from_bits(lanes[0])
    }

    #[track_caller]
    fn check(self, expected: f32) {
        let plain = self.red::<Quad>();
        assert!((plain - expected).abs() < 5e-5, "{plain} should be {expected}");
        assert!(Simd::available().filter_map(|simd| simd.dispatch(self)).all(|wide| wide == plain));
    }
}

impl Kernel for Sample<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<F: Wide>(self) -> f32 {
        self.red::<F>()
    }
}

/// Two layers of 2×2, then of 1×1.
const TEXELS: [f32; 10] = [1.0, 2.0, 3.0, 4.0, 10.0, 20.0, 30.0, 40.0, 100.0, 200.0];

fn floats() -> Texture<'static> {
    Texture::new(Format::R32Float, [2, 2], 2, bytemuck::cast_slice(&TEXELS))
}

#[rstest]
#[case(Wrap::Repeat, [1.25, 0.75], 3.0)]
#[case(Wrap::Repeat, [0.0, 0.25], 1.5)]
#[case(Wrap::Mirror, [1.25, -0.25], 2.0)]
#[case(Wrap::Clamp, [9.0, 0.5], 3.0)]
fn coordinates_wrap(#[case] wrap: Wrap, #[case] uv: [f32; 2], #[case] expected: f32) {
    Sample { wrap, ..Sample::at(&floats(), uv) }.check(expected);
}

#[rstest]
#[case::first(0, 0.5, 1.0)]
#[case::second(1, 0.5, 10.0)]
#[case::past_the_last(7, 0.5, 10.0)]
#[case::before_the_first(-1, 0.5, 1.0)]
#[case::coarser(1, 1.0, 200.0)]
#[case::between_levels(0, std::f32::consts::FRAC_1_SQRT_2, 50.5)]
fn layers_and_levels_are_chosen(#[case] layer: i32, #[case] step: f32, #[case] expected: f32) {
    Sample { layer, step, ..Sample::at(&floats(), [0.25; 2]) }.check(expected);
}

#[rstest]
#[case(Compare::Less, 0.25)]
#[case(Compare::GreaterEqual, 0.75)]
fn a_comparison_is_filtered_and_not_its_depths(#[case] compare: Compare, #[case] expected: f32) {
    Sample { compare: Some((compare, 3.5)), ..Sample::at(&floats(), [0.5; 2]) }.check(expected);
}

#[rstest]
#[case(Format::Rgba8Unorm, 64.0 / 255.0)]
#[case(Format::Rgba8UnormSrgb, 0.215_860_5 / 2.0)]
fn texels_are_decoded_before_they_are_blended(#[case] format: Format, #[case] expected: f32) {
    Sample::at(&Texture::new(format, [2, 1], 1, &[0, 128]), [0.5; 2]).check(expected);
}
