//! The judge, with the reference standing in for a driver so that no driver is needed.

mod layers;
mod samples;
mod shadows;
mod skins;
mod surfaces;

use std::sync::Arc;

use glam::Mat4;
use rstest::rstest;
use twinpass_frame::{Attributes, Deform, Draw, Material, Mesh};
use twinpass_raster::{Planes, Rounding, Rules};
use twinpass_scene::{Moment, Planner, Shot};

use super::*;
use crate::harness::Target;

const SIZE: [u32; 2] = [200, 113];

const SNAPPED: Rules = Rules {
    subpixel_bits: 4,
    planes: Planes::Snapped,
    half: Rounding::Nearest,
    packed_float: Rounding::Nearest,
};

/// In a [`canvas`], a left edge here lies halfway between two snapped positions, one of them on the
/// centres of column 100. A nudge of two last places stands for a driver's rounding, and tips it over.
const TIE: f32 = (100.5 + 1.0 / 512.0) / 128.0 - 1.0;
const TIPPED: f32 = TIE + f32::EPSILON;

/// A scene's last view, which is its split screen if it has one, with small cascades.
fn frame_at(scene: &str, size: [u32; 2]) -> Frame {
    let mut scene = Target::open(scene).unwrap().stage().clone();
    scene.shadows.iter_mut().for_each(|shadows| shadows.side = 128);
    let shot = Shot::new(scene.views().last().unwrap(), size);
    Planner::new(&scene).frame(&Shot { moment: Moment { tick: 17, clip: None }, ..shot })
}

fn frame(scene: &str) -> Frame {
    frame_at(scene, SIZE)
}

/// 256×64 pixels of nothing, in which positions are already in clip space.
fn canvas() -> Frame {
    let mut frame = frame_at("cube", [256, 64]);
    frame.panes[0].sight.draws.clear();
    frame.panes[0].sight.view.clip_from_world = Mat4::IDENTITY.to_cols_array_2d();
    frame.objects[0].world_from_model = Mat4::IDENTITY.to_cols_array_2d();
    frame
}

/// An unlit triangle for a [`canvas`], whose left edge runs down rows 8 to 55.
fn pennant(left: f32, depth: f32, base_colour: [f32; 4]) -> Draw {
    let mesh = Mesh {
        positions: vec![[left, -0.75, depth], [0.9, 0.0, depth], [left, 0.75, depth]],
        attributes: vec![Attributes::default(); 3],
        indices: vec![0, 1, 2],
    };
    let blended = base_colour[3] < 1.0;
    Draw {
        mesh: Arc::new(mesh),
        material: Arc::new(Material { base_colour, blended, unlit: true, ..Material::default() }),
        deform: Deform::Rigid,
        objects: 0..1,
        mirrored: false,
    }
}

/// A [`canvas`] with these draws, each in the list that its material belongs to.
fn painted(draws: impl IntoIterator<Item = Draw>) -> Frame {
    let mut frame = canvas();
    let pane = &mut frame.panes[0];
    (pane.blended, pane.sight.draws) = draws.into_iter().partition(|it| it.material.blended);
    frame.update_views();
    frame
}

/// The texels of a [`canvas`] on the edge of a [`pennant`] at [`TIE`].
fn tied_edge() -> Vec<usize> {
    (8..56).map(|row| row * 256 + 100).collect()
}

fn capture_under(rules: Rules, frame: &Frame) -> Capture {
    let mut reference = Reference::new(Simd::best(), rules, Formats::Listed);
    reference.render(frame);
    frame.attachments().map(|it| (it, reference.image(it).into())).collect()
}

fn capture(frame: &Frame) -> Capture {
    capture_under(Rules::default(), frame)
}

fn judge(rules: Rules) -> Judge {
    Judge::new(
        Simd::best(),
        Profile { rules, or_else: rules, mirrors_samples: false },
        Formats::Listed,
    )
}

/// How one attachment of `actual` differs from what `frame` should leave there.
fn difference<'a>(frame: &Frame, actual: &'a Capture, attachment: Attachment) -> Difference<'a> {
    let mut differences = judge(Rules::default()).compare(frame, actual).into_iter();
    differences.find(|it| it.attachment == attachment).unwrap()
}

/// The first attachment that has unexplained texels, and those.
fn blame(frame: &Frame, actual: &Capture) -> Option<(Attachment, Vec<usize>)> {
    let mut differences = judge(Rules::default()).compare(frame, actual).into_iter();
    differences.find(|it| !it.unexplained.is_empty()).map(|it| (it.attachment, it.unexplained))
}

/// The bounds are sound: they hold a known right answer at every texel, not just where it differs.
#[rstest]
#[case("materials", SIZE)]
#[case("ships", SIZE)]
#[case("lamp-room", [96, 72])]
#[case("lit-wall", [24, 14])]
#[case("pole", SIZE)]
#[case("puppet", [96, 54])]
#[case("troupe", [96, 54])]
#[case("msaa", [96, 54])]
#[case("forward", [96, 54])]
fn the_reference_lies_within_its_own_bounds(
    #[case] scene: &str,
    #[case] size: [u32; 2],
    #[values(Rules::default(), SNAPPED)] rules: Rules,
) {
    let frame = frame_at(scene, size);
    let (actual, mut judge) = (capture_under(rules, &frame), judge(rules));
    for group in &groups(&frame) {
        let expected = judge.run(group, &frame);
        let everything = vec![(1 << expected.len()) - 1; expected[0].1.len()];
        let verdicts = judge.case(group, &frame, &expected, &actual).judge_texels(&everything);
        let outside = verdicts.iter().position(|&it| it != Some(Verdict::Explained(Rule::Bound)));
        assert_eq!((verdicts.len(), outside), (everything.len(), None), "{}", group[0].name);
    }
}

/// One judge takes frames whose passes and sizes differ, and reads nothing left by an earlier one.
#[test]
fn only_the_passes_that_run_are_judged() {
    let mut judge = judge(Rules::default());
    for scene in ["puppet", "lamp-room", "cube", "cubes-afar"] {
        let frame = frame_at(scene, [64, 36]);
        let actual = capture(&frame);
        let differences = judge.compare(&frame, &actual);
        assert!(differences.iter().map(|it| it.attachment).eq(frame.attachments()), "{scene}");
        assert!(differences.iter().all(|it| *it.expected == *it.actual), "{scene}");
    }
}
