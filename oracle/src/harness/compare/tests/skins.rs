//! The compute pass.

use twinpass_frame::passes::{SKINNED_NORMAL, SKINNED_POSITION, SKINNED_TANGENT};

use super::*;

#[rstest]
fn one_element_off_by_a_ten_thousandth_is_unexplained(
    #[values(SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT)] buffer: Attachment,
) {
    let frame = frame_at("puppet", [64, 36]);
    let (mut actual, vertex) = (capture(&frame), frame.skins.last().unwrap().first_vertex as usize);
    let y = &mut actual[buffer].words[4 * vertex + 1];
    *y = (f32::from_bits(*y) + 1e-4).to_bits();
    assert_eq!(blame(&frame, &actual), Some((buffer, vec![vertex])));
}

/// The later passes draw the leg's own vertices, so they too must be explained.
#[test]
fn vertices_may_differ_in_their_last_place() {
    let frame = frame_at("puppet", [64, 36]);
    let mut nudged = frame.clone();
    for row in nudged.skins.iter_mut().flat_map(|skin| skin.bones.as_flattened_mut()) {
        row[1] *= 1.0 + f32::EPSILON;
    }
    let actual = capture(&nudged);
    assert!(difference(&frame, &actual, SKINNED_POSITION).explained.bound > 10);
    assert_eq!(blame(&frame, &actual), None);
}

#[test]
fn an_element_that_no_invocation_writes_stays_zero() {
    let frame = frame_at("bent-quad", [64, 36]);
    let (mut actual, spare) = (capture(&frame), frame.skinned_vertices() as usize);
    actual[SKINNED_POSITION].words.copy_within(4 * (spare - 1)..4 * spare, 4 * spare);
    assert_eq!(blame(&frame, &actual), Some((SKINNED_POSITION, vec![spare])));
}
