//! What happens to a covered pixel: interpolation, depth, discard and blending.

use rstest::rstest;
use twinpass_maths::format::Format;
use twinpass_raster::BlendFactor::{self, *};
use twinpass_raster::BlendOperation::{self, *};
use twinpass_raster::{Blend, Compare, DepthBias};

use crate::support::{Pass, at, floats, pixels, wall};

const SIZE: [u32; 2] = [64, 48];

/// A floor seen from one unit above, running from behind the eye into the distance. Its red is the
/// distance ahead, which at height `y` in the picture is `−1/y`.
#[test]
fn varyings_follow_perspective_through_clipping() {
    let corner = |x: f32, ahead: f32, flat: f32| [x, -1.0, 0.1, ahead, ahead, x, 0.0, 1.0, flat];
    let pass = Pass::new(
        SIZE,
        [corner(-300.0, -5.0, 7.0), corner(300.0, -5.0, 8.0), corner(0.0, 400.0, 9.0)],
    );
    let [colour, extras, position, _] = &pass.check()[..] else { unreachable!() };
    let distance = |row: u32| 24.0 / (row as f32 + 0.5 - 24.0);
    for [x, y] in pixels(SIZE).filter(|&[_, y]| y >= 26) {
        let near = |actual: f32, expected: f32| {
            assert!((actual - expected).abs() < 2e-3, "{actual}, {expected}")
        };
        let ([ahead, sideways, ..], [across, down, flat, _]) =
            (floats(colour, [x, y]), floats(extras, [x, y]));
        near(ahead, distance(y));
        near(sideways, ((x as f32 + 0.5) / 32.0 - 1.0) * distance(y));
        near(across, 0.0);
        near(down, distance(y | 1) - distance(y & !1));
        assert_eq!(flat, 7.0);
        let [column, row, depth, inverse_w] = floats(position, [x, y]);
        assert_eq!([column, row], [x as f32 + 0.5, y as f32 + 0.5]);
        near(depth, 0.1 / distance(y));
        near(inverse_w, 1.0 / distance(y));
    }
}

#[rstest]
#[case(Compare::Never, [false, false, false])]
#[case(Compare::Less, [true, false, false])]
#[case(Compare::Equal, [false, true, false])]
#[case(Compare::LessEqual, [true, true, false])]
#[case(Compare::Greater, [false, false, true])]
#[case(Compare::NotEqual, [true, false, true])]
#[case(Compare::GreaterEqual, [false, true, true])]
#[case(Compare::Always, [true, true, true])]
fn depth_is_tested_and_stored(
    #[case] compare: Compare,
    #[case] passes: [bool; 3],
    #[values(false, true)] write: bool,
) {
    for (depth, passes) in [0.25, 0.5, 0.75].into_iter().zip(passes) {
        let mut pass = Pass { depth: Some(0.5), ..Pass::new([2; 2], wall(depth, [1.0; 4])) };
        (pass.state().depth.compare, pass.state().depth.write) = (compare, write);
        let images = pass.check();
        assert_eq!(floats(&images[0], [1, 1])[0] == 1.0, passes);
        assert_eq!(floats(&images[3], [1, 1])[0], if passes && write { depth } else { 0.5 });
    }
}

/// Depth rises by 1/256 a pixel, to 0.75 at most, whose last place is 2⁻²⁴.
#[rstest]
#[case::constant(DepthBias { constant: 1 << 14, slope: 0.0, clamp: 0.0 }, 1.0 / 1024.0)]
#[case::slope(DepthBias { constant: 0, slope: -2.0, clamp: 0.0 }, -2.0 / 256.0)]
#[case::clamped(DepthBias { constant: 0, slope: 8.0, clamp: 1.0 / 64.0 }, 1.0 / 64.0)]
#[case::held_to_the_range(DepthBias { constant: 0, slope: 999.0, clamp: 0.0 }, 0.5 - 8.5 / 256.0)]
fn bias_moves_depth(#[case] bias: DepthBias, #[case] offset: f32) {
    let corners = [([0.0, 0.0], 0.5), ([0.0, 64.0], 0.5), ([64.0, 0.0], 0.75)];
    let mut pass = Pass::new([64; 2], corners.map(|(place, depth)| at([64; 2], place, depth, 1.0)));
    (pass.state().depth.write, pass.state().depth.bias) = (true, bias);
    assert_eq!(floats(&pass.check()[3], [8, 3])[0], 0.5 + 8.5 / 256.0 + offset);
}

#[test]
fn a_discarded_fragment_hides_nothing() {
    let mut pass = Pass::new(
        [2; 2],
        [wall(0.9, [1.0, 0.0, 0.0, 0.25]), wall(0.5, [0.0, 1.0, 0.0, 1.0])].concat(),
    );
    (pass.state().depth.compare, pass.state().depth.write) = (Compare::Greater, true);
    pass.meshes[0].cut_below = Some(0.5);
    let images = pass.check();
    assert_eq!(
        (floats(&images[0], [0, 0]), floats(&images[3], [0, 0])[0]),
        ([0.0, 1.0, 0.0, 1.0], 0.5)
    );
}

/// Red is 2 over 8, alpha is ¼ over ½, and the constant is 3.
#[rstest]
#[case(SourceAlpha, OneMinusSourceAlpha, Add, 6.5)]
#[case(One, One, Subtract, -6.0)]
#[case(Destination, Zero, ReverseSubtract, -16.0)]
#[case(Constant, OneMinusConstant, Add, -10.0)]
#[case(DestinationAlpha, Source, Add, 17.0)]
#[case(OneMinusDestination, OneMinusSource, Add, -22.0)]
#[case(SourceAlphaSaturated, OneMinusDestinationAlpha, Add, 4.5)]
#[case(Zero, Zero, Min, 2.0)]
#[case(Zero, Zero, Max, 8.0)]
fn blending_follows_its_equation(
    #[case] source: BlendFactor,
    #[case] destination: BlendFactor,
    #[case] operation: BlendOperation,
    #[case] red: f32,
) {
    let mut pass = Pass::new([2; 2], wall(0.5, [8.0, 8.0, 8.0, 0.5]));
    let mut over = Pass::new([2; 2], wall(0.5, [2.0, 2.0, 2.0, 0.25]));
    let state = &mut over.state().colours[0];
    state.blend = Some([
        Blend { source, destination, operation },
        Blend { source: One, destination: One, operation: Add },
    ]);
    (state.constant, state.write) = ([3.0; 4], [true, false, true, true]);
    pass.meshes.extend(over.meshes);
    assert_eq!(floats(&pass.check()[0], [1, 0]), [red, 8.0, red, 0.75]);
}

#[test]
fn each_target_has_its_own_format() {
    let colours = vec![Format::Rgba8Unorm, Format::Rgba16Float, Format::Rg32Float];
    let images = Pass { colours, ..Pass::new([2; 2], wall(0.5, [0.5, 2.0, -1.0, 0.2])) }.check();
    assert_eq!(images[0].texel([0, 0])[0], 0x3300_ff80);
    assert_eq!(images[1].texel([0, 0])[1], 0x3c00_0000);
    assert_eq!(floats(&images[2], [1, 0])[..2], [1.5, 0.5]);
}

#[test]
fn a_sliver_with_no_plane_has_the_greatest_depth() {
    // In sub-pixel steps from a centre, these lie on y = x/4 and snap to either side of it.
    let corner = |steps: f32| at([16; 2], [4.5 + steps / 256.0, 4.5 + steps / 1024.0], 0.5, 1.0);
    let mut pass = Pass::new([16; 2], [-403.0, -401.0, 400.0].map(corner));
    pass.colours.clear();
    pass.state().depth.write = true;
    assert_eq!(floats(&pass.check()[0], [4, 4])[0], 1.0);
}
