//! The judge, with the reference standing in for a driver so that no driver is needed.

use rstest::rstest;
use twinpass_frame::passes::{self, BASE_COLOUR, DEPTH, FINAL, HDR, NORMAL, OBJECT_ID};
use twinpass_raster::{Planes, Rounding, Rules};

use super::*;
use crate::harness::Target;

const SNAPPED: Rules = Rules {
    subpixel_bits: 4,
    planes: Planes::Snapped,
    half: Rounding::Nearest,
    packed_float: Rounding::Nearest,
};

fn frame(scene: &str) -> Frame {
    let scene = Target::open(scene).unwrap().scene;
    scene.frame(&scene.cameras[0], [200, 113])
}

fn capture(frame: &Frame, rules: Rules) -> Capture {
    let mut reference = Reference::new(Simd::best(), rules, Formats::Listed);
    reference.render(frame);
    Capture::try_from_fn(|it| Ok::<_, ()>(reference.image(it).into())).unwrap()
}

fn judge(rules: Rules) -> Judge {
    Judge::new(Simd::best(), Profile { rules, or_else: rules }, Formats::Listed)
}

fn unexplained(differences: &[Difference], attachment: Attachment) -> Vec<usize> {
    differences.iter().find(|it| it.attachment == attachment).unwrap().unexplained.clone()
}

/// The bounds are sound: they hold a known right answer at every texel, not just where it differs.
#[rstest]
fn the_reference_lies_within_its_own_bounds(
    #[values("materials", "ships")] scene: &str,
    #[values(Rules::default(), SNAPPED)] rules: Rules,
) {
    let frame = frame(scene);
    let (actual, mut judge) = (capture(&frame, rules), judge(rules));
    for group in groups() {
        let expected = judge.run(group, &frame);
        let verdicts = judge
            .case(group, &frame, &expected, &actual)
            .judge_pixels(&vec![true; actual[FINAL].len()], true);
        let outside =
            verdicts.iter().find(|(_, verdict)| *verdict != Verdict::Explained(Rule::Bound));
        assert_eq!((verdicts.len(), outside), (200 * 113, None), "{}", group[0].name);
    }
}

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
    let (mut actual, index) = (capture(&frame, Rules::default()), 65 * 200 + 95);
    assert_ne!(actual[OBJECT_ID].words[index], 0);
    let words = actual[attachment].format.words();
    actual[attachment].words[index * words] ^= flipped;
    let differences = judge(Rules::default()).compare(&frame, &actual);
    assert_eq!(unexplained(&differences, attachment), [index]);
    let mut earlier = passes::attachments().take_while(|&it| it != attachment);
    assert!(earlier.all(|it| unexplained(&differences, it).is_empty()));
}

/// A triangle whose left edge lies halfway between two snapped positions, one of them on a column
/// of centres. A nudge of two last places stands for a driver's own rounding, and tips it over.
#[test]
fn an_edge_texel_must_match_one_of_its_surfaces() {
    let with_edge_at = |x: f32| {
        let mut frame = Frame { size: [256, 64], ..frame("mirrored-triangle") };
        let (identity, draw) = (glam::Mat4::IDENTITY.to_cols_array_2d(), &mut frame.draws[0]);
        (frame.view.clip_from_world, draw.object.world_from_model) = (identity, identity);
        let mesh = std::sync::Arc::make_mut(&mut draw.mesh);
        mesh.positions = vec![[x, -0.75, 0.5], [0.9, 0.0, 0.5], [x, 0.75, 0.5]];
        (mesh.indices, draw.mirrored) = (vec![0, 1, 2], false);
        frame
    };
    let tie = (100.5 + 1.0 / 512.0) / 128.0 - 1.0;
    let (frame, mut judge) = (with_edge_at(tie), judge(Rules::default()));
    let mut actual = capture(&with_edge_at(tie + f32::EPSILON), Rules::default());
    let differences = judge.compare(&frame, &actual);
    assert!(differences.iter().all(|it| it.unexplained.is_empty()));
    assert_eq!(differences[1].explained, Explained { edge: 48, ..Explained::default() });

    // A colour that is neither the triangle's nor the background's, on those texels alone.
    let edge: Vec<_> = (8..56).map(|row| row * 256 + 100).collect();
    edge.iter().for_each(|&index| actual[BASE_COLOUR].words[index] = 0x0040_4040);
    assert_eq!(unexplained(&judge.compare(&frame, &actual), BASE_COLOUR), edge);

    // An edge that can't snap on to the centres excuses nothing.
    let actual = capture(&with_edge_at(tie + f32::EPSILON), Rules::default());
    let frame = with_edge_at(tie - 2.0 / 256.0 / 128.0);
    assert!(!judge.compare(&frame, &actual).iter().all(|it| it.unexplained.is_empty()));
}

/// Two objects in one place: either may win, but a texel can't take a part from each.
#[test]
fn a_tie_goes_wholly_to_one_surface() {
    let mut frame = frame("cube");
    let mut twin = frame.draws[0].clone();
    twin.object.id = 2;
    std::sync::Arc::make_mut(&mut twin.material).base_colour = [1.0, 0.0, 0.0, 1.0];
    frame.draws.push(twin);
    let mut swapped = frame.clone();
    swapped.draws.reverse();
    let (expected, mut actual) =
        (capture(&frame, Rules::default()), capture(&swapped, Rules::default()));

    let differences = judge(Rules::default()).compare(&frame, &actual);
    assert!(differences.iter().all(|it| it.unexplained.is_empty()));
    assert!(differences[1].explained.tie > 1000, "{:?}", differences[1].explained);

    actual[BASE_COLOUR] = expected[BASE_COLOUR].clone();
    let differences = judge(Rules::default()).compare(&frame, &actual);
    assert!(differences.iter().map(|it| it.unexplained.len()).sum::<usize>() > 1000);
}

/// A cut-off moved by less than a filter's error flips texels that a larger move could not.
#[rstest]
#[case(0.005, true)]
#[case(0.45, false)]
fn a_threshold_may_go_either_way(#[case] moved_by: f32, #[case] is_explained: bool) {
    let frame = frame("masked-quad");
    let mut moved = frame.clone();
    std::sync::Arc::make_mut(&mut moved.draws[1].material).alpha_cutoff = Some(0.5 + moved_by);
    let actual = capture(&moved, Rules::default());
    let ids = judge(Rules::default()).compare(&frame, &actual).swap_remove(1);
    assert!(ids.explained.threshold > 0);
    assert_eq!(ids.unexplained.is_empty(), is_explained);
}
