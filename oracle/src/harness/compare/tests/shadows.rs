//! The atlas of cascades, and the pass that filters it.

use twinpass_frame::passes::{SHADOW_MAP, SUNLIGHT};
use twinpass_frame::{Area, Sight};

use super::*;

/// Two cascades, one above the other, of which only the lower has a caster.
fn atlas(left: f32) -> Frame {
    let mut frame = canvas();
    let view = frame.panes[0].sight.view;
    let cascade =
        |row, draws| Sight { area: Area { origin: [0, row], size: [256, 64] }, view, draws };
    frame.panes[0].cascades =
        vec![cascade(0, vec![]), cascade(64, vec![pennant(left, 0.5, [1.0; 4])])];
    frame.update_views();
    frame
}

#[test]
fn a_casters_edge_has_its_depth_or_none() {
    let (frame, mut actual) = (atlas(TIE), capture(&atlas(TIPPED)));
    assert_eq!(blame(&frame, &actual), None);
    assert_eq!(difference(&frame, &actual, SHADOW_MAP).explained.edge, 48);

    let edge: Vec<_> = tied_edge().iter().map(|index| index + 64 * 256).collect();
    edge.iter().for_each(|&index| actual[SHADOW_MAP].words[index] = 0.25f32.to_bits());
    assert_eq!(blame(&frame, &actual), Some((SHADOW_MAP, edge)));
}

#[test]
fn a_caster_explains_nothing_in_another_cascade() {
    let frame = atlas(-0.5);
    let (mut actual, index) = (capture(&frame), 32 * 256 + 128);
    assert_eq!(actual[SHADOW_MAP].words[index + 64 * 256], 0.5f32.to_bits());
    actual[SHADOW_MAP].words[index] = 0.5f32.to_bits();
    assert_eq!(blame(&frame, &actual), Some((SHADOW_MAP, vec![index])));
}

#[test]
fn one_texel_of_a_caster_off_by_a_hundred_thousandth_is_unexplained() {
    let frame = atlas(-0.5);
    let (mut actual, index) = (capture(&frame), 96 * 256 + 128);
    actual[SHADOW_MAP].words[index] = 0.500_01f32.to_bits();
    assert_eq!(blame(&frame, &actual), Some((SHADOW_MAP, vec![index])));
}

/// The ground is clipped from 400 m across, so its depth is far less certain. These many last
/// places are about a thousandth of a cascade's depth.
#[rstest]
#[case(2, true)]
#[case(1 << 14, false)]
#[case(-1 << 14, false)]
fn one_texel_of_each_cascade_is_held_to_its_depth(#[case] ulps: i32, #[case] is_explained: bool) {
    let frame = frame("cubes-afar");
    let mut actual = capture(&frame);
    let map = &mut actual[SHADOW_MAP];
    let deepest = |cascade: &Sight| {
        let texels = (0..map.len()).filter(|&index| cascade.area.contains(map.pixel(index)));
        texels.max_by_key(|&index| map.words[index]).unwrap()
    };
    let mut texels: Vec<_> = frame.panes[0].cascades.iter().map(deepest).collect();
    texels.sort_unstable();
    assert!(texels.len() == 3 && texels.iter().all(|&index| map.words[index] != 0));
    texels.iter().for_each(|&index| map.words[index] = map.words[index].wrapping_add_signed(ulps));
    let unexplained = difference(&frame, &actual, SHADOW_MAP).unexplained;
    assert_eq!(unexplained, if is_explained { Vec::new() } else { texels });
}

/// Every texel of every penumbra, too light by two steps.
#[test]
fn a_wrong_share_on_a_shadows_edge_is_unexplained() {
    let frame = frame("pole");
    let mut actual = capture(&frame);
    let shares = &mut actual[SUNLIGHT].words;
    let penumbra: Vec<_> = (0..shares.len()).filter(|&it| (1..254).contains(&shares[it])).collect();
    assert!(penumbra.len() > 100);
    penumbra.iter().for_each(|&index| shares[index] += 2);
    assert_eq!(blame(&frame, &actual), Some((SUNLIGHT, penumbra)));
}

#[test]
fn a_masked_caster_has_holes_only_where_it_is_cut_away() {
    let frame = frame("pole");
    let with_cutoff = |cutoff: f32| {
        let mut frame = frame.clone();
        for draw in frame.panes[0].cascades.iter_mut().flat_map(|it| &mut it.draws) {
            let material = Arc::make_mut(&mut draw.material);
            material.alpha_cutoff = material.alpha_cutoff.map(|_| cutoff);
        }
        capture(&frame)
    };
    for (cutoff, what) in [(-1.0, "filled in"), (2.0, "cut away")] {
        assert_eq!(blame(&frame, &with_cutoff(cutoff)).map(|it| it.0), Some(SHADOW_MAP), "{what}");
    }
}
