//! Each rule, on scenes whose choices are known: what it must excuse, and what it must not.

use rstest::rstest;
use twinpass::{Bound, Counts, Gpu};
use wgpu::TextureFormat;

use crate::support::{Draw, texture};

/// Eight pixels each way. A corner is a column, a row, a depth and a value to draw.
const PREAMBLE: &str = "
    struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat) value: f32 }
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Out {
        let it = CORNERS[index];
        return Out(vec4f(it.x / 4 - 1, 1 - it.y / 4, it.z, 1), it.w);
    }";

/// Two triangles, whose diagonal runs through the centres of pixels. The right side passes 1/1024
/// of a pixel beyond the centres of column 5.
const SQUARE: &str = "vec4f(1, 1, .5, 1), vec4f(5.501, 1, .5, 1), vec4f(5.501, 5.501, .5, 1),
    vec4f(1, 1, .5, 1), vec4f(5.501, 5.501, .5, 1), vec4f(1, 5.501, .5, 1)";

/// Depth rises across the first and falls across the second. They cross at column 3's centres.
const CROSSING: &str = "vec4f(0, 0, .15, 1), vec4f(8, 0, .95, 1), vec4f(0, 8, .15, 1),
    vec4f(0, 0, .85, 2), vec4f(8, 0, .05, 2), vec4f(0, 8, .85, 2)";

const TWICE: &str = "vec4f(0, 0, .2, 1), vec4f(8, 0, .9, 1), vec4f(0, 8, .2, 1),
    vec4f(0, 0, .2, 2), vec4f(8, 0, .9, 2), vec4f(0, 8, .2, 2)";

const FLAT: &str = "return in.value;";
const STEP: &str = "return select(1.0, 2.0, in.at.x > 3.501);";
const CUT_OUT: &str = "if in.at.x < 3.6 { discard; } return in.value;";

/// What explains one pixel, if a driver leaves this value there and, if it is given, this depth.
fn judge(
    scene: [&str; 2],
    bound: Bound,
    [x, y]: [usize; 2],
    value: f32,
    depth: Option<f32>,
) -> Counts {
    let (gpu, [corners, body]) = (Gpu::builtin(), scene);
    let wgsl = &format!(
        "const CORNERS = array({corners}); {PREAMBLE}
        @fragment fn fragment(in: Out) -> @location(0) f32 {{ {body} }}"
    );
    let colour = &texture(&gpu, "value", TextureFormat::R32Float, [8; 2]);
    let depths = &texture(&gpu, "depth", TextureFormat::Depth32Float, [8; 2]);
    let (colour, vertices) = (Some(colour), 6);
    let draw = Draw { label: "pass", wgsl, vertices, colour, depth: Some(depths), resources: &[] };
    let fault = |_: &str, output: &str, words: &mut [u32]| {
        if let Some(planted) = if output == "value" { Some(value) } else { depth } {
            words[8 * y + x] = planted.to_bits();
        }
    };
    let frame = gpu.capture(|| draw.submit(&gpu));
    frame.replay(&gpu).bound_all(bound).with_output_fault(&fault).run().unwrap().counts()
}

/// The one rule that has any texel, or `unexplained` if that has.
fn rule(Counts { bound, edge, tie, threshold, unexplained, .. }: Counts) -> &'static str {
    let rules = [unexplained, edge, tie, threshold, bound];
    let names = ["unexplained", "edge", "tie", "threshold", "bound"];
    rules.iter().position(|&count| count > 0).map_or("same", |index| names[index])
}

#[rstest]
#[case::either_side_of_an_edge([SQUARE, FLAT], [5, 2], 1.0, Some(0.5), "edge")]
#[case::garbage_on_an_edge([SQUARE, FLAT], [5, 2], 0.5, Some(0.5), "unexplained")]
#[case::one_surface_with_the_depth_of_another([SQUARE, FLAT], [5, 2], 1.0, Some(1.0), "unexplained")]
#[case::a_hole_beside_an_edge([SQUARE, FLAT], [4, 2], 0.0, Some(1.0), "unexplained")]
#[case::a_spill_beside_an_edge([SQUARE, FLAT], [6, 2], 1.0, Some(0.5), "unexplained")]
#[case::a_crack_between_two_triangles([SQUARE, FLAT], [3, 3], 0.0, Some(1.0), "unexplained")]
#[case::the_hidden_surface_beside_a_tie([CROSSING, FLAT], [2, 1], 2.0, None, "unexplained")]
#[case::a_mix_of_tied_surfaces([CROSSING, FLAT], [3, 1], 1.5, None, "unexplained")]
#[case::a_copy_that_should_lose([TWICE, FLAT], [3, 1], 2.0, None, "unexplained")]
#[case::the_other_branch([SQUARE, STEP], [3, 2], 2.0, None, "threshold")]
#[case::between_the_branches([SQUARE, STEP], [3, 2], 1.5, None, "unexplained")]
#[case::the_other_branch_further_off([SQUARE, STEP], [2, 1], 2.0, None, "unexplained")]
#[case::kept_at_a_cut_off([SQUARE, CUT_OUT], [3, 2], 1.0, Some(0.5), "threshold")]
#[case::kept_further_off([SQUARE, CUT_OUT], [2, 1], 1.0, Some(0.5), "unexplained")]
fn a_texel_must_be_one_of_its_accounts(
    #[case] scene: [&str; 2],
    #[case] pixel: [usize; 2],
    #[case] value: f32,
    #[case] depth: Option<f32>,
    #[case] expected: &str,
) {
    assert_eq!(rule(judge(scene, Bound::ulp(4), pixel, value, depth)), expected);
}

#[test]
fn either_of_two_tied_surfaces_may_show() {
    let mut rules =
        [1.0, 2.0].map(|it| rule(judge([CROSSING, FLAT], Bound::ulp(4), [3, 1], it, None)));
    rules.sort_unstable();
    assert_eq!(rules, ["same", "tie"]);
}

#[rstest]
#[case(Bound::EXACT, 1f32.next_up(), false)]
#[case(Bound::ulp(1), 1f32.next_down(), true)]
#[case(Bound::ulp(1), 1f32.next_up().next_up(), false)]
#[case(Bound::absolute(0.25), 1.25, true)]
#[case(Bound::absolute(0.25), 1.26, false)]
#[case(Bound::ulp(1).or_relative(0.125), 0.875, true)]
#[case(Bound::relative(0.125), 0.87, false)]
#[case(Bound::ulp(u32::MAX), f32::NAN, false)]
#[case(Bound::ulp(u32::MAX), f32::INFINITY, false)]
fn a_bound_allows_just_what_it_says(#[case] bound: Bound, #[case] value: f32, #[case] holds: bool) {
    let found = rule(judge([SQUARE, FLAT], bound, [3, 2], value, None));
    assert_eq!(found, if holds { "bound" } else { "unexplained" });
}

#[test]
fn integers_are_exact_unless_they_are_named() {
    let fault = |_: &str, output: &str, words: &mut [u32]| words[0] += u32::from(output == "id");
    let replay = || super::FRAME.replay(&Gpu::builtin()).with_output_fault(&fault);
    assert!(!replay().bound("lighting", Bound::ulp(1)).run().unwrap().passed());
    assert!(replay().bound_output("lighting", "id", Bound::ulp(1)).run().unwrap().passed());
}
