//! Forward shading: each sample is judged by itself, and one sample against the leg's own depth.

use twinpass_frame::Shading;
use twinpass_frame::passes::{DEPTH, OPAQUE_COLOUR, SAMPLE_COLOUR, SAMPLE_DEPTH};
use twinpass_raster::samples;

use super::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
/// [`TIE`], moved to the second sample of column 100.
const SAMPLE_TIE: f32 = TIE + 0.375 / 128.0;

fn multisampled(draws: impl IntoIterator<Item = Draw>) -> Frame {
    painted(draws).shaded(Shading::Msaa)
}

fn sample_index(pixel: [u32; 2], sample: usize) -> usize {
    let [column, row] = samples::texel(pixel, sample);
    (row * 512 + column) as usize
}

/// Ambient occlusion comes between the prepass and the pass that is then judged alone.
fn occluded(draws: impl IntoIterator<Item = Draw>) -> Frame {
    let mut frame = painted(draws);
    let numbers = frame_at("forward", frame.size).panes[0].sight.view.obscurance;
    (frame.effects.occlusion, frame.panes[0].sight.view.obscurance) = (true, numbers);
    let frame = frame.shaded(Shading::Forward);
    assert!(groups(&frame).contains(&vec![OPAQUE_COLOUR.writer()]));
    frame
}

#[test]
fn an_edge_through_one_sample_may_fall_either_way() {
    let frame = multisampled([pennant(SAMPLE_TIE, 0.5, RED)]);
    let actual = capture(&multisampled([pennant(SAMPLE_TIE + f32::EPSILON, 0.5, RED)]));
    let found = difference(&frame, &actual, SAMPLE_COLOUR);
    let edges = (0..found.marks.len()).filter(|&it| found.marks[it] == Mark::Edge);
    assert_eq!(Vec::from_iter(edges), Vec::from_iter((8..56).map(|y| sample_index([100, y], 1))));
    assert_eq!(blame(&frame, &actual), None);
}

/// The prepass is left as it was, so only the samples can tell.
#[test]
fn an_edge_that_has_moved_past_a_sample_is_not_explained() {
    let at = |column: f32| multisampled([pennant(column / 128.0 - 1.0, 0.5, RED)]);
    let (frame, mut actual) = (at(100.55), capture(&at(100.7)));
    actual[DEPTH] = capture(&frame)[DEPTH].clone();
    let (attachment, texels) = blame(&frame, &actual).unwrap();
    assert_eq!(attachment, SAMPLE_DEPTH);
    assert!((8..56).all(|row| texels.contains(&sample_index([100, row], 3))));
}

#[test]
fn one_sample_with_the_colour_of_a_hidden_surface_is_not_explained() {
    let [near, far] = [pennant(-0.5, 0.6, RED), pennant(-0.5, 0.4, GREEN)];
    let (frame, hidden) = (multisampled([near, far.clone()]), capture(&multisampled([far])));
    let (mut actual, index) = (capture(&frame), sample_index([120, 32], 2));
    actual[SAMPLE_COLOUR].words[2 * index] = hidden[SAMPLE_COLOUR].words[2 * index];
    assert_eq!(blame(&frame, &actual), Some((SAMPLE_COLOUR, vec![index])));
}

#[test]
fn a_pass_judged_alone_follows_the_legs_depth_across_an_edge() {
    let (frame, tipped) =
        (occluded([pennant(TIE, 0.5, RED)]), occluded([pennant(TIPPED, 0.5, RED)]));
    let actual = capture(&tipped);
    assert_eq!(difference(&frame, &actual, OPAQUE_COLOUR).explained.edge, 48);
    assert_eq!(blame(&frame, &actual), None);
}

#[test]
fn a_pass_judged_alone_may_show_no_other_surface_than_that_depths() {
    let [near, far] = [pennant(-0.5, 0.6, RED), pennant(-0.5, 0.4, GREEN)];
    let (frame, hidden) = (occluded([near, far.clone()]), capture(&occluded([far])));
    let (mut actual, index) = (capture(&frame), 32 * 256 + 120);
    actual[OPAQUE_COLOUR].words[2 * index] = hidden[OPAQUE_COLOUR].words[2 * index];
    actual[OPAQUE_COLOUR].words[2 * index + 2..][..2].fill(0);
    assert_eq!(blame(&frame, &actual), Some((OPAQUE_COLOUR, vec![index, index + 1])));
}

/// Across a plane that slopes along the rows, mirroring a sample exchanges its depth with another's.
#[test]
fn depths_at_mirrored_samples_are_explained_only_on_a_driver_that_reads_them_so() {
    let mut sloping = pennant(-0.5, 0.25, RED);
    Arc::make_mut(&mut sloping.mesh).positions[1][2] = 0.75;
    let frame = multisampled([sloping]);
    let mut actual = capture(&frame);
    let [left, right] = [2, 1].map(|sample| sample_index([120, 32], sample));
    actual[SAMPLE_DEPTH].words.swap(left, right);
    assert_eq!(blame(&frame, &actual), Some((SAMPLE_DEPTH, vec![right, left])));

    let mut mirroring = judge(Rules::default());
    mirroring.profile.mirrors_samples = true;
    assert!(mirroring.compare(&frame, &actual).iter().all(|it| it.unexplained.is_empty()));
}
