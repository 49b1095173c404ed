//! Which pixels a triangle covers.

use proptest::prelude::*;
use rstest::rstest;
use twinpass_raster::{Blend, BlendFactor, BlendOperation, Cull, Rect, Winding};

use crate::support::{Pass, Vertex, at, floats, pixels, seeded, wall};

/// How many triangles cover each pixel.
fn counts(mut pass: Pass) -> Vec<u32> {
    let add = Blend {
        source: BlendFactor::One,
        destination: BlendFactor::One,
        operation: BlendOperation::Add,
    };
    pass.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices).for_each(|vertex| vertex[8] = 1.0);
    pass.state().colours[1].blend = Some([add; 2]);
    let flat = &pass.check()[1];
    pixels(pass.size).map(|pixel| floats(flat, pixel)[2] as u32).collect()
}

fn picture(pass: Pass) -> String {
    let width = pass.size[0] as usize;
    let row =
        |row: &[u32]| row.iter().map(|&count| b".123456789"[count as usize] as char).collect();
    counts(pass).chunks(width).map(row).collect::<Vec<String>>().join("/")
}

fn small(corners: [[f32; 2]; 3]) -> Pass {
    Pass::new([4; 2], corners.map(|corner| at([4; 2], corner, 0.5, 1.0)))
}

/// Every edge of these runs through pixel centres.
#[rstest]
#[case::top_and_left([[0.5, 0.5], [0.5, 3.5], [3.5, 0.5]], "111./11../1.../....")]
#[case::bottom_and_right([[3.5, 3.5], [3.5, 0.5], [0.5, 3.5]], "..../..1./.11./....")]
#[case::no_area([[0.5, 0.5], [1.5, 1.5], [3.5, 3.5]], "..../..../..../....")]
#[case::snapped_on_to_the_centres([[0.5019, 0.5], [0.5019, 3.5], [3.5, 0.5]], "111./11../1.../....")]
#[case::snapped_past_them([[0.502, 0.5], [0.502, 3.5], [3.5, 0.5]], ".11./.11./.1../....")]
fn the_top_left_rule_decides(#[case] corners: [[f32; 2]; 3], #[case] expected: &str) {
    let [a, b, c] = corners;
    assert_eq!(picture(small([a, b, c])), expected);
    assert_eq!(picture(small([b, a, c])), expected);
}

#[rstest]
#[case(Winding::CounterClockwise, Cull::Back, 1.0)]
#[case(Winding::CounterClockwise, Cull::Front, 0.0)]
#[case(Winding::Clockwise, Cull::Back, 0.0)]
#[case(Winding::Clockwise, Cull::None, -1.0)]
fn facing_follows_the_winding(#[case] front: Winding, #[case] cull: Cull, #[case] facing: f32) {
    let mut pass = small([[0.0, 0.0], [0.0, 4.0], [4.0, 0.0]]);
    (pass.state().front, pass.state().cull) = (front, cull);
    assert_eq!(floats(&pass.check()[1], [0, 0])[3], facing);
}

#[test]
fn the_viewport_and_the_scissor_both_confine() {
    let mut pass = Pass::new([5, 4], wall(0.5, [1.0; 4]));
    (pass.state().viewport.origin, pass.state().viewport.size) = ([1.0, -1.0], [9.0, 4.0]);
    pass.state().scissor = Rect { start: [0, 1], end: [4, 99] };
    assert_eq!(picture(pass), "...../.111./.111./.....");
}

#[test]
fn near_and_far_planes_clip() {
    let corners = [([0.0, -8.0], -0.5), ([0.0, 8.0], -0.5), ([16.0, 0.0], 3.5)];
    assert_eq!(
        picture(Pass::new([8, 1], corners.map(|(place, z)| at([8, 1], place, z, 1.0)))),
        "..1111.."
    );
}

#[test]
fn the_widest_picture_has_no_gap() {
    assert!(counts(Pass::new([8192, 3], wall(0.5, [1.0; 4]))).iter().all(|&count| count == 1));
}

/// A grid that overhangs the picture, each point moved by less than a third of a cell.
fn sheet(
    size: [u32; 2],
    cells: usize,
    points: &[([f32; 2], f32, bool)],
    on_centres: bool,
) -> Vec<Vertex> {
    let point = |column: usize, row: usize| {
        let (jitter, w, _) = points[row * (cells + 1) + column];
        let place = [0, 1].map(|axis| {
            let span = size[axis] as f32 + 40.0;
            let place = (([column, row][axis] as f32 + jitter[axis]) / cells as f32 * 2.0 - 0.5)
                * span
                - 20.0;
            if on_centres { place.floor() + 0.5 } else { place }
        });
        at(size, place, 0.5, if on_centres { 1.0 } else { w })
    };
    let cell = |index: usize| {
        let (x, y) = (index % cells, index / cells);
        let [a, b, c, d] = [point(x, y), point(x + 1, y), point(x, y + 1), point(x + 1, y + 1)];
        if points[index].2 { [a, b, c, b, c, d] } else { [a, b, d, a, d, c] }
    };
    (0..cells * cells).flat_map(cell).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    /// With `on_centres`, vertices and many edges lie exactly on pixel centres.
    #[test]
    fn a_shared_edge_is_covered_exactly_once(
        size in [1u32..200, 1u32..100],
        cells in 1usize..12,
        points in prop::collection::vec(([-0.15f32..0.15, -0.15f32..0.15], 0.1f32..9.0, any::<bool>()), 144),
        on_centres: bool,
        subpixel_bits in 4u32..=8,
    ) {
        let mut pass = Pass::new(size, sheet(size, cells, &points, on_centres));
        pass.rules.subpixel_bits = subpixel_bits;
        prop_assert_eq!(counts(pass).iter().position(|&count| count != 1), None);
    }
}
