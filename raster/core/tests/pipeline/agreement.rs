//! Every instruction set and thread count gives the plain path's bits.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use twinpass_maths::format::Format;
use twinpass_maths::lanes::Simd;
use twinpass_raster::{
    Blend, BlendFactor, BlendOperation, Compare, Cull, DepthBias, DepthState, Planes, Rect,
    Rounding, Rules, State, Winding,
};

use crate::support::{Mesh, Pass, Vertex, assert_same, at, floats, seeded, wall};

/// From far smaller than a pixel to far larger than the picture, and through the eye's plane.
fn triangle() -> impl Strategy<Value = [Vertex; 3]> {
    let corner = || (prop::array::uniform4(-1.0f32..1.0), prop::array::uniform5(0.0f32..1.0));
    let reach = select(&[0.004, 0.02, 0.02, 0.1, 0.1, 0.5, 3.0, 400.0][..]);
    ([-1.1f32..1.1, -1.1f32..1.1, 0.0f32..1.0], 0.2f32..5.0, reach, [corner(), corner(), corner()])
        .prop_map(|([x, y, z], w, reach, corners)| {
            corners.map(|([dx, dy, dz, dw], [red, green, blue, alpha, flat])| {
                let [x, y, z, w] =
                    [x + dx * reach, y + dy * reach, z + dz * reach, 1.0 + dw * reach]
                        .map(|it| it * w);
                [x, y, z, w, red, green, blue, alpha, flat]
            })
        })
}

fn blend() -> impl Strategy<Value = Blend> {
    use {BlendFactor::*, BlendOperation::*};
    let factor =
        || select(&[Zero, One, SourceAlpha, OneMinusSourceAlpha, Destination, Constant][..]);
    (factor(), factor(), select(&[Add, Subtract, ReverseSubtract, Min, Max][..]))
        .prop_map(|(source, destination, operation)| Blend { source, destination, operation })
}

fn state(size: [u32; 2]) -> impl Strategy<Value = State> {
    use Compare::*;
    let compare = select(
        &[Never, Less, Equal, LessEqual, Greater, Greater, Greater, NotEqual, GreaterEqual, Always]
            [..],
    );
    let bias = option::weighted(0.3, (-999..999, -2.0f32..2.0, select(&[0.0, 0.01, -0.01][..])));
    let faces = (
        select(&[Winding::Clockwise, Winding::CounterClockwise][..]),
        select(&[Cull::None, Cull::Front, Cull::Back][..]),
    );
    let viewport = option::weighted(
        0.3,
        ([-50.0f32..50.0, -50.0f32..50.0], select(&[0.0, 77.7, 300.0, 8192.0][..])),
    );
    let scissor = option::weighted(0.3, ([0u32..150, 0u32..80], [0u32..400, 0u32..200]));
    let colour =
        (option::weighted(0.4, [blend(), blend()]), option::weighted(0.2, any::<[bool; 4]>()));
    ((compare, any::<bool>(), bias), faces, viewport, scissor, colour).prop_map(
        move |((compare, write, bias), faces, viewport, scissor, (blend, channels))| {
            let mut state = State::new(size);
            let bias = bias.map(|(constant, slope, clamp)| DepthBias { constant, slope, clamp });
            state.depth = DepthState { compare, write, bias: bias.unwrap_or_default() };
            (state.front, state.cull) = faces;
            if let Some((origin, side)) = viewport {
                state.viewport =
                    twinpass_raster::Viewport { origin, size: [side; 2], depth: [0.25, 0.75] };
            }
            state.scissor = scissor.map_or(state.scissor, |(start, end)| Rect { start, end });
            let colour = &mut state.colours[0];
            (colour.blend, colour.write, colour.constant) =
                (blend, channels.unwrap_or([true; 4]), [0.3; 4]);
            state
        },
    )
}

fn mesh(size: [u32; 2]) -> impl Strategy<Value = Mesh> {
    (prop::collection::vec(triangle(), 0..40), state(size), option::of(0.0f32..1.0), 1u32..4)
        .prop_map(|(triangles, state, cut_below, stride)| {
            // A stride above one scatters the indices, which takes the front end's other route.
            let vertices =
                triangles.as_flattened().iter().flat_map(|&it| vec![it; stride as usize]);
            let indices = (0..3 * triangles.len() as u32).map(|index| index * stride).collect();
            Mesh { vertices: vertices.collect(), indices, instances: None, state, cut_below }
        })
}

pub fn pass() -> impl Strategy<Value = Pass> {
    use Format::*;
    let first = select(
        &[Rgba8Unorm, Rgba8UnormSrgb, Rg8Unorm, Rgba16Float, Rg11b10Ufloat, Rgba32Float][..],
    );
    let rounding = select(&[Rounding::TowardZero, Rounding::Nearest][..]);
    let rules = (4u32..=8, select(&[Planes::Unsnapped, Planes::Snapped][..]), rounding).prop_map(
        |(subpixel_bits, planes, half)| Rules { subpixel_bits, planes, half, packed_float: half },
    );
    let size = prop_oneof![1 => Just([1, 1]), 1 => Just([333, 77]), 8 => [1u32..300, 1u32..150]];
    let meshes = size.prop_flat_map(|size| (Just(size), prop::collection::vec(mesh(size), 1..4)));
    (meshes, rules, option::weighted(0.8, 0.0f32..1.0), first, 0usize..4).prop_map(
        |((size, meshes), rules, depth, first, targets)| {
            let colours = [first, Rgba32Float, Rgba32Float][..targets].into();
            Pass { size, rules, depth, colours, meshes }
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn simd_equals_scalar(pass in pass()) {
        pass.check();
    }

    /// A plain prepass has a loop of its own, which few of the passes above reach.
    #[test]
    fn a_prepass_equals_scalar(
        triangles in prop::collection::vec(triangle(), 1..60),
        range in select(&[[0.0, 1.0], [0.25, 0.75], [0.5, 0.5]][..]),
        cleared in select(&[0.0, 0.4, -1.0][..]),
    ) {
        // In a picture of this size, nearly every edge is short.
        let mut pass = Pass::new([128; 2], triangles.into_iter().flatten());
        (pass.depth, pass.colours) = (Some(cleared), Vec::new());
        let state = pass.state();
        (state.depth.compare, state.depth.write) = (Compare::Greater, true);
        state.viewport.depth = range;
        pass.check();
    }

    #[test]
    fn no_vertex_or_index_can_upset_it(
        mut pass in pass(),
        damage in prop::collection::vec(
            (any::<prop::sample::Index>(), 0usize..5, select(&[f32::NAN, f32::INFINITY, f32::MAX, -1e30, 1e-40, 0.0][..])),
            20,
        ),
    ) {
        pass.colours.fill(Format::Rgba32Float);
        for mesh in pass.meshes.iter_mut().filter(|mesh| !mesh.indices.is_empty()) {
            for (place, part, value) in &damage {
                match part {
                    4 => *place.get_mut(&mut mesh.indices) = value.to_bits(),
                    _ => place.get_mut(&mut mesh.vertices)[*part] = *value,
                }
            }
        }
        pass.check();
    }
}

/// A depth pass takes another route for edges of under 128 pixels.
#[test]
fn edges_on_each_side_of_the_short_limit_cover_the_same() {
    for length in [127.99, 128.0, 128.01, -127.99, -128.0, -128.01] {
        let corners = [[130.3, 131.6], [130.3 + length, 140.0], [120.0, 131.6 + length]];
        let mut pass = Pass::new([384; 2], corners.map(|it| at([384; 2], it, 0.5, 1.0)));
        pass.colours.clear();
        pass.state().depth =
            DepthState { compare: Compare::Greater, write: true, bias: DepthBias::default() };
        assert!(pass.check()[0].to_rows().iter().filter(|&&it| it != 0).count() > 7000);
    }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Many chunks of overlapping triangles, of which each pixel must show the last.
#[test]
fn draw_order_holds_at_any_thread_count() {
    let size = [300, 150];
    let triangle = |index: u32| {
        let [x, y] = [index * 37 % 295, index * 53 % 146].map(|it| it as f32);
        let mut corners =
            [[x, y], [x, y + 7.3], [x + 9.1, y]].map(|place| at(size, place, 0.5, 1.0));
        corners[0][8] = index as f32;
        corners
    };
    let pass = Pass::new(size, (0..30_000).flat_map(triangle));
    let plain = pass.run(Simd::Scalar);
    for threads in [1, 2, 7] {
        assert_same(
            &plain,
            &on_threads(threads, || pass.run(Simd::best())),
            &format!("{threads} threads"),
        );
    }
}

/// More draws than are binned at once: a later wave must not clear what an earlier one drew.
#[test]
fn a_pass_of_many_draws_is_cleared_once() {
    let mut pass = Pass::new([2; 2], wall(0.5, [1.0; 4]));
    let add = Blend {
        source: BlendFactor::One,
        destination: BlendFactor::One,
        operation: BlendOperation::Add,
    };
    pass.state().colours[0].blend = Some([add; 2]);
    pass.meshes = vec![pass.meshes[0].clone(); 2500];
    assert_eq!(floats(&pass.check()[0], [1, 1]), [2500.0; 4]);
}
