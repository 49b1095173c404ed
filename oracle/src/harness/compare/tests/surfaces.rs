//! Passes in which the nearest surface wins, and full-screen passes.

use twinpass_frame::passes::{BASE_COLOUR, DEPTH, FINAL, HDR, NORMAL, OBJECT_ID};

use super::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

/// The bounds are tight: a small error in one texel of any attachment is found there, and only there.
#[rstest]
#[case(DEPTH, 1 << 12)]
#[case(OBJECT_ID, 1)]
#[case(BASE_COLOUR, 2 << 8)]
#[case(NORMAL, 1 << 3)]
#[case(HDR, 2)]
#[case(FINAL, 2 << 16)]
fn one_wrong_texel_is_unexplained(#[case] attachment: Attachment, #[case] flipped: u32) {
    let frame = frame("tilted-shape");
    let (mut actual, index) = (capture(&frame), 65 * 200 + 95);
    assert_ne!(actual[OBJECT_ID].words[index], 0);
    let words = actual[attachment].format.words();
    actual[attachment].words[index * words] ^= flipped;
    assert_eq!(blame(&frame, &actual), Some((attachment, vec![index])));
}

#[test]
fn an_edge_texel_must_match_one_of_its_surfaces() {
    let with_edge_at = |left: f32| painted([pennant(left, 0.5, RED)]);
    let (frame, mut actual) = (with_edge_at(TIE), capture(&with_edge_at(TIPPED)));
    assert_eq!(blame(&frame, &actual), None);
    let explained = difference(&frame, &actual, OBJECT_ID).explained;
    assert_eq!(explained, Explained { edge: 48, ..Explained::default() });

    // An edge that can't snap on to the centres excuses nothing.
    assert!(blame(&with_edge_at(TIE - 2.0 / 256.0 / 128.0), &actual).is_some());

    // A colour that is neither the triangle's nor the background's, on those texels alone.
    tied_edge().into_iter().for_each(|index| actual[BASE_COLOUR].words[index] = 0x0040_4040);
    assert_eq!(blame(&frame, &actual), Some((BASE_COLOUR, tied_edge())));
}

/// The background's colours don't excuse a texel that has the triangle's depth.
#[test]
fn an_edge_texel_takes_its_depth_and_its_colours_from_one_side() {
    let frame = painted([pennant(TIE, 0.5, RED)]);
    let mut actual = capture(&painted([pennant(TIPPED, 0.5, RED)]));
    actual[DEPTH] = capture(&frame)[DEPTH].clone();
    assert_eq!(blame(&frame, &actual), Some((OBJECT_ID, tied_edge())));
}

/// Two objects in one place: either may win, but a texel can't take a part from each.
#[test]
fn a_tie_goes_wholly_to_one_surface() {
    let mut frame = frame("cube");
    frame.objects.push(twinpass_frame::uniforms::Object { id: 2, ..frame.objects[0] });
    let draws = &mut frame.panes[0].sight.draws;
    draws.push(Draw { objects: 1..2, ..draws[0].clone() });
    Arc::make_mut(&mut draws[1].material).base_colour = RED;
    let mut swapped = frame.clone();
    swapped.panes[0].sight.draws.reverse();

    let mut actual = capture(&swapped);
    assert_eq!(blame(&frame, &actual), None);
    assert!(difference(&frame, &actual, OBJECT_ID).explained.tie > 1000);

    actual[BASE_COLOUR] = capture(&frame)[BASE_COLOUR].clone();
    assert!(blame(&frame, &actual).unwrap().1.len() > 1000);
}

/// A cut-off moved by less than a filter's error flips texels that a larger move could not.
#[rstest]
#[case(0.005, true)]
#[case(0.45, false)]
fn a_threshold_may_go_either_way(#[case] moved_by: f32, #[case] is_explained: bool) {
    let frame = frame("masked-quad");
    let mut moved = frame.clone();
    for draw in &mut moved.panes[0].sight.draws {
        let material = Arc::make_mut(&mut draw.material);
        material.alpha_cutoff = material.alpha_cutoff.map(|cutoff| cutoff + moved_by);
    }
    let actual = capture(&moved);
    let ids = difference(&frame, &actual, OBJECT_ID);
    assert!(ids.explained.threshold > 0);
    assert_eq!(ids.unexplained.is_empty(), is_explained);
}

/// Sixteen instances of one draw, in a row. The judge must tell each from the rest.
#[test]
fn each_instance_is_held_to_its_own_place_and_id() {
    let row = |nudge: f32| {
        let mut frame = painted([Draw { objects: 1..17, ..pennant(-0.9, 0.5, RED) }]);
        for id in 1..17 {
            let mut object = twinpass_frame::uniforms::Object { id, ..frame.objects[0] };
            let depth = id as f32 / 64.0 + if id == 11 { nudge } else { 0.0 };
            object.world_from_model[0][0] = 1.0 / 16.0;
            object.world_from_model[3] = [(id as f32 - 8.5) / 8.0, 0.0, depth, 1.0];
            frame.objects.push(object);
        }
        frame
    };
    let (frame, mut actual) = (row(0.0), capture(&row(f32::EPSILON)));
    let ids = actual[OBJECT_ID].words.iter().enumerate();
    let eleventh: Vec<_> = ids.filter(|&(_, &id)| id == 11).map(|(index, _)| index).collect();
    assert!(eleventh.len() > 300);
    assert_eq!(blame(&frame, &actual), None);
    assert_eq!(difference(&frame, &actual, DEPTH).explained.bound, eleventh.len() as u64);

    assert_eq!(blame(&frame, &capture(&row(1e-4))), Some((DEPTH, eleventh.clone())));

    eleventh.iter().for_each(|&index| actual[OBJECT_ID].words[index] = 12);
    assert_eq!(blame(&frame, &actual), Some((OBJECT_ID, eleventh)));
}

/// No draw reaches the bars beside a pillar-boxed pane.
#[rstest]
fn a_texel_outside_every_pane_stays_clear(#[values(DEPTH, NORMAL, HDR)] attachment: Attachment) {
    let frame = frame("lamp-room");
    assert!(frame.panes.iter().all(|pane| !pane.sight.area.contains([0, 0])));
    let mut actual = capture(&frame);
    actual[attachment].words[0] = 0x3c00_3c00;
    assert_eq!(blame(&frame, &actual), Some((attachment, vec![0])));
}
