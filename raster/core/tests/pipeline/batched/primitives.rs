//! Which pixels points, lines, strips and instances cover.

use rstest::rstest;
use twinpass_raster::Cull;
use twinpass_raster::batched::Topology::{self, *};

use super::scene::Scene;
use crate::support::{at, wall};

const SIZE: [u32; 2] = [8, 4];
const RESTART: u32 = u32::MAX;

/// Vertices at these places, each with its own number as its flat varying.
fn scene(topology: Topology, places: &[[f32; 2]]) -> Scene {
    let vertices = places.iter().enumerate().map(|(index, &place)| {
        let mut vertex = at(SIZE, place, 0.5, 1.0);
        vertex[8] = index as f32;
        vertex
    });
    Scene::new(SIZE, topology, vertices)
}

/// For each pixel, the number of its primitive's first vertex.
fn drawing(scene: &Scene) -> String {
    let pixel = |&[_, _, flat, facing]: &[f32; 4]| {
        if facing == 0.0 { ".".into() } else { flat.to_string() }
    };
    let texels = scene.check().texels(1);
    texels.chunks(8).map(|row| row.iter().map(pixel).collect()).collect::<Vec<String>>().join(" ")
}

#[rstest]
#[case::points(PointList, &[[0.5, 0.5], [3.9, 1.1], [7.0, 3.0]], "0....... ...1.... ......2. ........")]
#[case::a_point_beside_the_view(PointList, &[[8.1, 0.5]], "........ ........ ........ ........")]
#[case::lines(LineList, &[[1.0, 0.5], [6.0, 0.5], [7.5, 4.0], [7.5, 1.0]], ".00000.. .......2 .......2 .......2")]
#[case::a_diagonal(LineList, &[[0.0, 0.0], [4.0, 4.0]], "0....... .0...... ..0..... ...0....")]
#[case::a_clipped_line(LineList, &[[-90.0, 2.5], [90.0, 2.5]], "........ ........ 00000000 ........")]
#[case::a_line_of_no_length(LineList, &[[2.5, 2.5], [2.5, 2.5]], "........ ........ ........ ........")]
#[case::a_line_strip(LineStrip, &[[0.0, 1.5], [3.0, 1.5], [7.0, 1.5]], "........ 0001111. ........ ........")]
#[case::a_strip(TriangleStrip, &[[0.0, 0.0], [0.0, 4.0], [8.0, 0.0], [8.0, 4.0]], "00000001 00000111 00011111 01111111")]
fn coverage(#[case] topology: Topology, #[case] places: &[[f32; 2]], #[case] expected: &str) {
    assert_eq!(drawing(&scene(topology, places)), expected);
}

/// The second strip starts after an odd number of indices, and must still face the front.
#[rstest]
fn a_restart_begins_a_new_strip(#[values(0, 4087, 4090, 4091, 4093, 8190)] padding: usize) {
    let columns = [0.0, 2.0, 6.0, 8.0].map(|x| [[x, 0.0], [x, 4.0]]);
    let mut scene = scene(TriangleStrip, columns.as_flattened());
    scene.state().cull = Cull::Back;
    scene.parts[0].mesh.indices =
        [&vec![RESTART; padding][..], &[0, 1, 2, 3, RESTART, 4, 5, 6, 7]].concat();
    assert_eq!(drawing(&scene), "00....44 01....45 01....45 11....55");
}

#[test]
fn instances_and_the_base_vertex_move_a_draw() {
    let mut scene = scene(PointList, &[[0.5, 0.5], [0.5, 1.5], [0.5, 3.5]]);
    (scene.parts[0].mesh.indices, scene.parts[0].spacing) = (vec![3, 2], 0.5);
    let primitives = &mut scene.draw().primitives;
    (primitives.base_vertex, primitives.first_instance, primitives.instances) = (u32::MAX, 1, 3);
    assert_eq!(drawing(&scene), "........ ..1.1.1. ........ ..2.2.2.");
}

/// Halfway along a line from `w = 1` to `w = 3`, perspective has gone a quarter of the way.
#[rstest]
fn perspective_and_linear_varyings(#[values(4.0, 40.0)] reach: f32) {
    let mut ends = [at(SIZE, [3.5 - reach, 0.5], 0.5, 1.0), at(SIZE, [3.5 + reach, 0.5], 0.5, 3.0)];
    ends[0][4..6].fill(0.0);
    let mut scene = Scene::new(SIZE, LineList, ends);
    scene.draw().interface.varyings.linear = 0b10;
    let [perspective, linear, ..] = scene.check().texels(0)[3];
    assert!(
        (perspective - 0.25).abs() < 1e-6 && (linear - 0.5).abs() < 1e-6,
        "{perspective} {linear}"
    );
}

#[rstest]
#[case(true, 0.0)]
#[case(false, 1.0)]
fn unclipped_depth_is_clamped(#[case] clip_depth: bool, #[case] expected: f32) {
    let mut scene = Scene::new(SIZE, TriangleList, wall(7.0, [1.0; 4]));
    (scene.draw().clip_depth, scene.state().depth.write) = (clip_depth, true);
    assert_eq!(scene.check().depth, [expected.to_bits(); 32]);
}

/// A linear varying that is `x` at the vertices is `x` everywhere, though a corner is cut off.
#[test]
fn linear_varyings_survive_clipping() {
    let corners =
        [([-3.0, -9.0], 1.0), ([-2.0, 20.0], 4.0), ([30.0, 1.0], 0.5)].map(|(place, w)| {
            let mut vertex = at(SIZE, place, 0.5, w);
            vertex[4] = place[0];
            vertex
        });
    let mut scene = Scene::new(SIZE, TriangleList, corners);
    scene.draw().interface.varyings.linear = 1;
    for (pixel, [x, ..]) in scene.check().texels(0).into_iter().enumerate() {
        assert!((x - (pixel % 8) as f32 - 0.5).abs() < 1e-4, "{x} in pixel {pixel}");
    }
}

#[test]
fn a_line_stays_in_its_viewport() {
    let mut scene = scene(LineList, &[[0.0, 0.0], [8.0, 0.0]]);
    (scene.state().viewport.origin, scene.state().viewport.size) = ([2.0, 1.0], [4.0, 2.0]);
    assert_eq!(drawing(&scene), "........ ........ ........ ........");
    scene.state().viewport.origin[1] = 1.25;
    assert_eq!(drawing(&scene), "........ ..0000.. ........ ........");
}
