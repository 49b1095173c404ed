//! Passes that blend: lights that add up, and surfaces laid over each other.

use twinpass_frame::passes::{BLENDED, EVEN_LIGHTS, ODD_LIGHTS};

use super::*;

const ROSE: [f32; 4] = [0.9, 0.2, 0.3, 0.4];
const TEAL: [f32; 4] = [0.1, 0.6, 0.7, 0.3];

/// The texels in which two frames' attachments differ.
fn changed(frames: [&Frame; 2], attachment: Attachment) -> Vec<usize> {
    capture(frames[0])[attachment].differences(&capture(frames[1])[attachment])
}

/// The light gives a 256th of the whole, and a 128th of its own target.
#[rstest]
#[case(0, EVEN_LIGHTS)]
#[case(137, ODD_LIGHTS)]
#[case(255, ODD_LIGHTS)]
fn one_missing_light_of_256_is_unexplained(#[case] light: usize, #[case] target: Attachment) {
    let frame = frame_at("lit-wall", [24, 14]);
    let mut dimmed = frame.clone();
    dimmed.panes[0].lamps[light].light.colour = [0.0; 3];
    let wall = changed([&frame, &dimmed], target);
    assert!(wall.len() > 30);
    assert_eq!(blame(&frame, &capture(&dimmed)), Some((target, wall)));
}

#[test]
fn lights_may_differ_in_their_last_place() {
    let frame = frame_at("lamp-room", SIZE);
    let mut nudged = frame.clone();
    for lamp in &mut nudged.panes[0].lamps {
        lamp.light.colour = lamp.light.colour.map(|part| part.next_up().next_up());
    }
    assert!(!changed([&frame, &nudged], EVEN_LIGHTS).is_empty());
    assert_eq!(blame(&frame, &capture(&nudged)), None);
}

#[test]
fn a_light_must_keep_to_its_scissor_and_its_target() {
    let frame = frame_at("lit-wall", [24, 14]);
    let mut narrowed = frame.clone();
    narrowed.panes[0].lamps[4].scissor = twinpass_frame::Area { origin: [0; 2], size: [12, 14] };
    let beyond = changed([&frame, &narrowed], EVEN_LIGHTS);
    assert!(beyond.len() > 10 && beyond.iter().all(|index| index % 24 >= 12));
    assert_eq!(blame(&narrowed, &capture(&frame)), Some((EVEN_LIGHTS, beyond)));

    let frame = frame_at("lamp-room", SIZE);
    let mut swapped = frame.clone();
    swapped.panes[1].lamps.swap(0, 1);
    assert_eq!(blame(&frame, &capture(&swapped)).unwrap().0, EVEN_LIGHTS);
}

#[test]
fn a_light_must_project_its_own_slide() {
    let frame = frame("lamp-room");
    let mut other = frame.clone();
    let slides = frame.slides.as_ref().unwrap().layers().len() as u32;
    for lamp in other.panes[0].lamps.iter_mut().filter(|it| it.light.slide != 0) {
        lamp.light.slide = lamp.light.slide % slides + 1;
    }
    let (blamed, texels) = blame(&frame, &capture(&other)).unwrap();
    assert!(blamed.pass == "lights" && texels.len() > 100);
}

#[test]
fn two_layers_in_the_wrong_order_are_unexplained() {
    let [back, front] = [pennant(-0.8, 0.3, ROSE), pennant(-0.5, 0.6, TEAL)];
    let (frame, swapped) = (painted([back.clone(), front.clone()]), painted([front, back]));
    let overlap = changed([&frame, &swapped], BLENDED);
    assert!(overlap.len() > 3000);
    assert_eq!(blame(&frame, &capture(&swapped)), Some((BLENDED, overlap)));
}

/// Glass under seven lights, with too much red: under 1% if it is frosted. A glossy highlight
/// magnifies the doubt in a fragment's depth many times, so there it is twice the red.
#[rstest]
#[case::frosted(1.0, 8, 95)]
#[case::glossy(0.2, 1 << 10, 100)]
fn lit_glass_is_held_to_its_colour(
    #[case] roughness: f32,
    #[case] last_places: u32,
    #[case] least_per_cent: usize,
) {
    let mut frame = frame("lamp-room");
    for pane in &mut frame.panes {
        pane.lamps.iter_mut().for_each(|lamp| lamp.light.slide = 0);
        pane.blended
            .iter_mut()
            .for_each(|it| Arc::make_mut(&mut it.material).roughness = roughness);
    }
    let mut actual = capture(&frame);
    let glass = actual[BLENDED].words.chunks_exact_mut(2).filter(|texel| texel[1] != 0);
    let brightened = glass.map(|texel| texel[0] += last_places).count();
    assert!(brightened > 50);
    let found = difference(&frame, &actual, BLENDED).unexplained.len();
    assert!(100 * found >= least_per_cent * brightened, "{found} of {brightened}");
}

/// Each half float of `a`, moved halfway to that of `b`.
fn halfway(a: u32, b: u32) -> u32 {
    (a & 0xffff).midpoint(b & 0xffff) | (a >> 16).midpoint(b >> 16) << 16
}

/// `doubtful` is drawn in one frame and not in the other, between two layers that are in both.
#[rstest]
#[case::on_an_edge([pennant(TIE, 0.6, TEAL), pennant(TIPPED, 0.6, TEAL)], Rule::Edge)]
#[case::in_a_tie([pennant(-0.5, 0.5, TEAL), pennant(-0.5, 0.5f32.next_down(), TEAL)], Rule::Tie)]
fn a_doubtful_layer_is_drawn_wholly_or_not_at_all(#[case] doubtful: [Draw; 2], #[case] rule: Rule) {
    let [frame, without] = doubtful.map(|doubtful| {
        let [wall, rose] = [pennant(-0.95, 0.5, [1.0; 4]), pennant(-0.9, 0.7, ROSE)];
        painted([wall, rose.clone(), doubtful, rose])
    });
    let (expected, mut actual) = (capture(&frame), capture(&without));
    let texels = expected[BLENDED].differences(&actual[BLENDED]);
    assert!(texels.len() >= 48);
    let Explained { edge, tie, .. } = difference(&frame, &actual, BLENDED).explained;
    assert_eq!(if rule == Rule::Edge { edge } else { tie }, texels.len() as u64);

    let words = actual[BLENDED].words.iter_mut().zip(&expected[BLENDED].words);
    words.for_each(|(actual, &expected)| *actual = halfway(*actual, expected));
    assert_eq!(blame(&frame, &actual), Some((BLENDED, texels)));
}

#[rstest]
#[case::both(TIPPED, TIE)]
#[case::neither(TIE, TIPPED)]
fn a_shared_edge_is_drawn_exactly_once(#[case] left_ends: f32, #[case] right_begins: f32) {
    let kite = |left_ends: f32, right_begins: f32, left_corners: [u32; 3]| {
        let mut draw = pennant(right_begins, 0.5, TEAL);
        let mesh = Arc::make_mut(&mut draw.mesh);
        mesh.positions.extend([[left_ends, 0.75, 0.5], [-0.9, 0.0, 0.5], [left_ends, -0.75, 0.5]]);
        mesh.attributes.resize(6, Attributes::default());
        mesh.indices.extend(left_corners);
        painted([draw])
    };
    let [shared, apart] = [[2, 4, 0], [3, 4, 5]];
    let torn = capture(&kite(left_ends, right_begins, apart));
    assert_eq!(blame(&kite(TIE, TIE, shared), &torn), Some((BLENDED, tied_edge())));
    assert_eq!(blame(&kite(TIE, TIE, apart), &torn), None);
    assert_eq!(blame(&kite(TIE, TIE, shared), &capture(&kite(TIPPED, TIPPED, shared))), None);
}

#[test]
fn a_layer_behind_a_wall_is_unexplained() {
    let at = |depth: f32| painted([pennant(-0.9, 0.5, [1.0; 4]), pennant(-0.5, depth, TEAL)]);
    let (hidden, shown) = (at(0.4999), at(0.5001));
    let texels = changed([&hidden, &shown], BLENDED);
    assert!(texels.len() > 3000);
    assert_eq!(blame(&hidden, &capture(&shown)), Some((BLENDED, texels.clone())));
    assert_eq!(blame(&shown, &capture(&hidden)), Some((BLENDED, texels)));
}

/// Ten doubtful layers have 1,024 histories, which are too many to keep apart.
#[rstest]
fn merged_histories_hold_each_of_them(#[values(0x3ff, 0x155, 0x2aa, 0x01f, 0x200)] absent: u32) {
    let stack = |absent: u32| {
        painted((0..10).map(|layer| {
            let left = if absent >> layer & 1 == 0 { TIE } else { TIPPED };
            pennant(left, 0.5, [layer as f32 / 10.0, 0.5, 0.25, 0.05 + layer as f32 / 50.0])
        }))
    };
    let (frame, mut actual) = (stack(0), capture(&stack(absent)));
    assert_eq!(difference(&frame, &actual, BLENDED).explained.edge, 48);

    // No layer has more green than a half.
    tied_edge().into_iter().for_each(|index| actual[BLENDED].words[2 * index] |= 0x3c00 << 16);
    assert_eq!(blame(&frame, &actual), Some((BLENDED, tied_edge())));
}
