//! What happens to each sample: coverage, masks, depth and stencil.

use rstest::rstest;
use twinpass_maths::format::Format;
use twinpass_raster::StencilOperation::{self, *};
use twinpass_raster::batched::Topology::TriangleList;
use twinpass_raster::{Compare, Stencil, StencilFace, Winding};

use super::scene::Scene;
use crate::support::{at, wall};

/// One pixel, left of `x = 1/2` covered by a triangle whose red is `x`, and whose green is `y`.
fn left_half() -> Scene {
    let corners = [[0.5, -1.0], [-3.0, 0.5], [0.5, 2.0]].map(|place| {
        let mut vertex = at([1, 1], place, 0.5, 1.0);
        vertex[4..6].copy_from_slice(&place);
        vertex
    });
    Scene { samples: 4, ..Scene::new([1, 1], TriangleList, corners) }
}

fn rounded(texels: Vec<[f32; 4]>) -> Vec<[f32; 2]> {
    texels.into_iter().map(|[x, y, ..]| [x, y].map(|it| (it * 1024.0).round() / 1024.0)).collect()
}

#[test]
fn the_standard_samples_resolve_to_their_mean() {
    let mut scene = left_half();
    // Clipping would cut the triangle in two inside the pixel.
    (scene.state().viewport.origin, scene.state().viewport.size) = ([-4.0; 2], [9.0; 2]);
    scene.parts[0]
        .mesh
        .vertices
        .iter_mut()
        .for_each(|it| it[..2].iter_mut().for_each(|it| *it /= 9.0));
    let picture = scene.check();
    assert_eq!(rounded(picture.texels(0)), [[0.5; 2], [0.0; 2], [0.5; 2], [0.0; 2]]);
    assert_eq!(
        (picture.texels(3)[0][1], f32::from_bits(picture.resolved[3])),
        (0b0101 as f32, 0.5)
    );

    scene.draw().interface.varyings.centroid = 0b11;
    assert_eq!(rounded(scene.check().texels(0))[2], [0.375, 0.125]);
}

#[test]
fn each_sample_can_be_shaded_on_its_own() {
    let mut scene = left_half();
    let interface = &mut scene.draw().interface;
    (interface.per_sample, interface.varyings.sample) = (true, 0b11);
    let picture = scene.check();
    assert_eq!(rounded(picture.texels(0)), [[0.375, 0.125], [0.0; 2], [0.125, 0.625], [0.0; 2]]);
    assert_eq!(rounded(picture.texels(3)), [[0.0, 1.0], [0.0; 2], [2.0, 4.0], [0.0; 2]]);
}

#[rstest]
#[case::the_draws_mask(0b0110, None, None, 0b0110)]
#[case::the_shaders_mask(0b1110, Some(0b1011), None, 0b1010)]
#[case::no_alpha(0b1111, None, Some(0.0), 0b0000)]
#[case::half_alpha(0b1111, None, Some(0.5), 0b0011)]
#[case::full_alpha(0b1111, None, Some(1.0), 0b1111)]
fn masks_combine(
    #[case] mask: u32,
    #[case] written: Option<u8>,
    #[case] alpha: Option<f32>,
    #[case] expected: u32,
) {
    let blue = (f32::from(written.unwrap_or(0)) + 0.5) / 16.0;
    let mut scene =
        Scene::new([1, 1], TriangleList, wall(0.5, [1.0, 1.0, blue, alpha.unwrap_or(0.0)]));
    scene.samples = 4;
    let draw = scene.draw();
    (draw.multisample.mask, draw.multisample.alpha_to_coverage) = (mask, alpha.is_some());
    (draw.interface.writes_sample_mask, draw.counted) = (written.is_some(), true);
    let picture = scene.check();
    let drawn = picture.texels(3).into_iter().rfold(0, |bits, texel| bits << 1 | texel[3] as u32);
    assert_eq!((drawn, picture.passed[0]), (expected, expected.count_ones().into()));
}

#[rstest]
#[case::float(Format::Depth32Float, false, 0, 0.25f32.to_bits())]
#[case::from_the_shader(Format::Depth32Float, true, 0, 1f32.to_bits())]
#[case::unorm(Format::Depth16Unorm, false, 0, 16384)]
#[case::unorm_biased(Format::Depth16Unorm, false, 100, 16484)]
fn depth_is_stored(
    #[case] format: Format,
    #[case] from_shader: bool,
    #[case] bias: i32,
    #[case] expected: u32,
) {
    let mut scene = Scene::new([1, 1], TriangleList, wall(0.25, [3.0; 4]));
    (scene.depth, scene.draw().interface.writes_depth) = (Some((format, 0)), from_shader);
    (scene.state().depth.write, scene.state().depth.bias.constant) = (true, bias);
    assert_eq!(scene.check().depth, [expected]);
}

/// Replaces the stencil with `start`, and then draws again with `stencil`, whose reference is 6.
fn stencilled(start: u8, stencil: Stencil, depth: Compare, front: Winding) -> (u32, u64) {
    let mut scene = Scene::new([1, 1], TriangleList, wall(0.5, [1.0; 4]));
    let replace = StencilFace { pass: Replace, ..StencilFace::default() };
    scene.draw().stencil =
        Stencil { front: replace, reference: start, write_mask: 0xff, ..Stencil::default() };
    let mut second = scene.parts[0].clone();
    (second.draw.stencil, second.draw.counted) = (Stencil { reference: 6, ..stencil }, true);
    (second.mesh.state.depth.compare, second.mesh.state.front) = (depth, front);
    scene.parts.push(second);
    let picture = scene.check();
    (picture.stencil[0], picture.passed[1])
}

#[rstest]
#[case(Keep, [0, 9, 255])]
#[case(Zero, [0, 0, 0])]
#[case(Replace, [6, 6, 6])]
#[case(Invert, [255, 246, 0])]
#[case(IncrementClamp, [1, 10, 255])]
#[case(DecrementClamp, [0, 8, 254])]
#[case(IncrementWrap, [1, 10, 0])]
#[case(DecrementWrap, [255, 8, 254])]
fn stencil_operations(#[case] pass: StencilOperation, #[case] expected: [u32; 3]) {
    let front = StencilFace { pass, ..StencilFace::default() };
    let stencil = Stencil { front, write_mask: 0xff, ..Stencil::default() };
    let after =
        [0, 9, 255].map(|it| stencilled(it, stencil, Compare::Always, Winding::CounterClockwise).0);
    assert_eq!(after, expected);
}

#[rstest]
#[case::passes(0x17, Compare::Always, Winding::CounterClockwise, (0x18, 1))]
#[case::fails_depth(0x17, Compare::Never, Winding::CounterClockwise, (0x10, 0))]
#[case::fails(0x15, Compare::Always, Winding::CounterClockwise, (0x1a, 0))]
#[case::from_behind(0x15, Compare::Always, Winding::Clockwise, (0x15, 1))]
fn stencil_outcomes(
    #[case] start: u8,
    #[case] depth: Compare,
    #[case] front: Winding,
    #[case] expected: (u32, u64),
) {
    let face =
        StencilFace { compare: Compare::Less, fail: Invert, depth_fail: Zero, pass: IncrementWrap };
    let stencil = Stencil { front: face, read_mask: 0x0f, write_mask: 0x0f, ..Stencil::default() };
    assert_eq!(stencilled(start, stencil, depth, front), expected);
}
