//! The reference draws both paths, so no driver is needed.

use std::sync::Arc;

use rstest::rstest;
use twinpass_frame::passes::Formats;
use twinpass_passes::Reference;
use twinpass_raster::Rules;
use twinpass_scene::{Planner, Shot};

use super::*;
use crate::harness::{Simd, Target};

fn frame(scene: &str) -> Frame {
    let mut scene = Target::open(scene).unwrap().stage().clone();
    scene.shadows.iter_mut().for_each(|shadows| shadows.side = 256);
    Planner::new(&scene).frame(&Shot::new(scene.views().last().unwrap(), [160, 90]))
}

fn capture(frame: &Frame, shading: Shading) -> Capture {
    let frame = &frame.shaded(shading);
    let mut reference = Reference::new(Simd::best(), Rules::default(), Formats::Listed);
    reference.render(frame);
    frame.attachments().map(|it| (it, reference.image(it).into())).collect()
}

/// How many pixels disagree once the forward path alone is given the edited frame.
fn disagreeing(frame: &Frame, edit: fn(&mut Pane)) -> usize {
    let mut edited = frame.clone();
    edited.panes.iter_mut().for_each(edit);
    edited.update_views();
    let forward = capture(&edited, Shading::Forward);
    disagreements(frame, &forward, &capture(frame, Shading::Deferred)).len()
}

#[rstest]
fn the_paths_agree(#[values("msaa", "glassworks", "lamp-room", "lit-wall")] scene: &str) {
    assert_eq!(disagreeing(&frame(scene), |_| {}), 0);
}

#[rstest]
#[case::a_sun_three_per_cent_brighter("pole", |pane: &mut Pane| {
    pane.sight.view.sun_colour = pane.sight.view.sun_colour.map(|it| it * 1.03);
})]
#[case::no_shadows("pole", |pane: &mut Pane| pane.sight.view.shadows.count = 0)]
#[case::no_lights("lamp-room", |pane: &mut Pane| pane.lamps.clear())]
#[case::another_sky("cube", |pane: &mut Pane| pane.sight.view.horizon_colour[1] *= 1.05)]
#[case::a_rougher_material("closed-shapes", |pane: &mut Pane| {
    pane.sight.draws.iter_mut().for_each(|it| Arc::make_mut(&mut it.material).roughness += 0.03);
})]
fn a_forward_path_that_lights_otherwise_disagrees(
    #[case] scene: &str,
    #[case] edit: fn(&mut Pane),
) {
    let count = disagreeing(&frame(scene), edit);
    assert!(count > 20, "only {count} pixels disagree");
}

#[rstest]
#[case(Shading::Forward, OPAQUE_COLOUR)]
#[case(Shading::Msaa, SAMPLE_COLOUR)]
fn a_depth_with_no_colour_is_found(#[case] shading: Shading, #[case] colour: Attachment) {
    let mut capture = capture(&frame("cube"), shading);
    assert_eq!(unshaded(&capture).unwrap().count, 0);
    let picture = &mut capture[colour];
    let index = (0..picture.len()).find(|&it| texel(picture, it).w == 1.0).unwrap();
    picture.words[2 * index..][..2].fill(0);
    let expected = Some((colour, vec![picture.pixel(index)]));
    assert_eq!(unshaded(&capture).unwrap().first, expected);
}
