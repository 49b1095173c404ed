//! Lifetimes and plans of frames whose answers can be worked out on paper.

use bytemuck::Zeroable;
use proptest::prelude::*;
use twinpass_frame::passes::*;
use twinpass_frame::{Area, Format, Frame, Lamp, Pane, Sight};

use crate::*;

/// One byte a pixel is one page.
const SIZE: [u32; 2] = [256, 256];

/// A frame with two cascades, neither with a caster, and two lights over half of it each.
fn frame() -> Frame {
    let sight = |origin| {
        let area = Area { origin, size: SIZE };
        Sight { area, view: Zeroable::zeroed(), draws: Vec::new() }
    };
    let scissor = Area { origin: [0; 2], size: [SIZE[0], SIZE[1] / 2] };
    let pane = Pane {
        sight: sight([0; 2]),
        blended: Vec::new(),
        cascades: vec![sight([0; 2]), sight([SIZE[0], 0])],
        lamps: vec![Lamp { light: Zeroable::zeroed(), scissor }; 2],
    };
    Frame {
        size: SIZE,
        panes: vec![pane],
        objects: Vec::new(),
        skins: Vec::new(),
        slides: None,
        light_format: Format::Rgba16Float,
        effects: Default::default(),
    }
}

fn planes() -> Vec<Plane> {
    Plane::all(&frame(), Formats::Listed, &Lifetimes::of(&frame()))
}

/// The groups that have a guest, when any attachment of at least its size can host one.
fn shared(lifetimes: &Lifetimes) -> Vec<Vec<Attachment>> {
    let groups = lifetimes.share(|it| it.format.bytes() as u64, |_, _| true).into_iter();
    groups.filter(|it| it.len() > 1).map(|it| it.iter().map(|it| it.attachment).collect()).collect()
}

#[test]
fn an_attachment_lives_from_its_writer_to_its_last_reader() {
    let lifetimes = Lifetimes::of(&frame());
    let span = |attachment| {
        let it = lifetimes.iter().find(|it| it.attachment == attachment).unwrap();
        [it.first, it.last].map(|number| PASSES.get(number).map_or("kept", |pass| pass.name))
    };
    assert_eq!(span(SHADOW_MAP), ["shadow", "sunlight"]);
    assert_eq!(span(DEPTH), ["prepass", "lighting"]);
    assert_eq!(span(OBJECT_ID), ["gbuffer", "gbuffer"]);
    assert_eq!(span(HDR), ["lighting", "tonemap"]);
    assert_eq!(span(FINAL), ["tonemap", "kept"]);
    assert_eq!(Vec::from_iter(lifetimes.ending_with(SUNLIGHT.writer())), [SHADOW_MAP]);
}

#[test]
fn the_dead_make_room_and_the_kept_do_not() {
    let lifetimes = Lifetimes::of(&frame());
    let pairs = [[EVEN_LIGHTS, OBJECT_ID], [ODD_LIGHTS, SHADOW_MAP], [BASE_COLOUR, FINAL]];
    assert_eq!(shared(&lifetimes), pairs);
    for group in lifetimes.share(|_| 1, |_, _| true) {
        assert!(group.windows(2).all(|pair| pair[0].last < pair[1].first), "{group:?}");
    }
    let kept = lifetimes.keeping([OBJECT_ID, BLENDED]);
    assert!(!shared(&kept).concat().contains(&OBJECT_ID));
    assert!(shared(&Lifetimes::whole(&frame())).is_empty());
}

#[test]
fn traffic_counts_each_write_blend_test_and_read() {
    let planes = planes();
    let pages = |attachment| {
        let own = planes.iter().filter(|it| it.lifetime.attachment == attachment);
        Vec::from_iter(own.map(|it| [it.bytes, it.traffic_bytes].map(|it| it / PAGE_BYTES)))
    };
    // Each cascade is cleared, and read by `sunlight`.
    assert_eq!(pages(SHADOW_MAP), [[4, 4 * 2]; 2]);
    // Tested and written; tested by `gbuffer`; read by `sunlight`, two half lights and `lighting`.
    assert_eq!(pages(DEPTH), [[4, 4 * (2 + 1 + 3)]]);
    assert_eq!(pages(OBJECT_ID), [[4, 4]]);
    // Cleared, half of it read and written for one light, and read by `lighting`.
    assert_eq!(pages(EVEN_LIGHTS), [[8, 8 * 3]]);
}

#[test]
fn a_small_pool_goes_where_it_saves_most_and_splits_planes() {
    let plan = Plan::new(&planes(), 6);
    let pooled = |pass| {
        let own = plan.placements.iter().filter(|it| it.plane.lifetime.attachment.pass == pass);
        own.map(|it| it.pool.count()).sum::<u64>()
    };
    // Depth moves six times its size. Normals come next, at four; but a cascade at two and then a
    // sum of lights at three fit in their time. The picture comes when all of those are dead.
    assert_eq!(["prepass", "gbuffer", "shadow", "lights", "tonemap"].map(pooled), [4, 0, 2, 2, 4]);
    assert_eq!(plan.saved_bytes(), (4 * 6 + 2 * (2 + 3) + 4) * PAGE_BYTES);
    // At `lighting`, 4 + 4 + 8 + 2 + 8 + 1 + 16 + 4 pages are live.
    assert_eq!((plan.main_pages(), plan.unshared_pages()), (47 - 6, 47 + 8 + 4 + 4));
}

#[test]
fn a_large_pool_takes_all_the_traffic_and_an_empty_one_none() {
    let (ample, none) = (Plan::new(&planes(), 1000), Plan::new(&planes(), 0));
    assert_eq!((ample.used_pool_pages(), ample.main_pages()), (47, 0));
    assert_eq!(ample.saved_bytes(), ample.traffic_bytes());
    assert_eq!((none.used_pool_pages(), none.main_pages(), none.saved_bytes()), (0, 47, 0));
}

fn any_plane() -> impl Strategy<Value = Plane> {
    (0..8_usize, 0..8_usize, 1..6 * PAGE_BYTES, 1..9_u64).prop_map(|(a, b, bytes, touches)| {
        let lifetime = Lifetime { attachment: HDR, first: a.min(b), last: a.max(b), users: 0 };
        Plane { lifetime, part: Part::Whole, bytes, traffic_bytes: bytes * touches }
    })
}

proptest! {
    #[test]
    fn no_page_has_two_owners_and_none_is_wasted(
        planes in prop::collection::vec(any_plane(), 0..14),
        pool_pages in 0..20_u64,
    ) {
        let plan = Plan::new(&planes, pool_pages);
        for (it, plane) in plan.placements.iter().zip(&planes) {
            prop_assert_eq!(it.pool.count() + it.main.count(), plane.bytes.div_ceil(PAGE_BYTES));
        }
        let busiest = |memory: fn(&Placement) -> &Pages| {
            let in_use = |pass| {
                let is_live = |it: &&Placement| {
                    (it.plane.lifetime.first..=it.plane.lifetime.last).contains(&pass)
                };
                let runs = plan.placements.iter().filter(is_live).flat_map(|it| &memory(it).0);
                let mut pages = Vec::from_iter(runs.cloned().flatten());
                pages.sort_unstable();
                assert!(pages.windows(2).all(|pair| pair[0] < pair[1]), "{pages:?}");
                pages.len() as u64
            };
            (0..8).map(in_use).max().unwrap()
        };
        prop_assert_eq!(busiest(|it| &it.main), plan.main_pages());
        prop_assert_eq!(busiest(|it| &it.pool), plan.used_pool_pages());
        prop_assert!(plan.used_pool_pages() <= pool_pages);
    }
}

#[test]
fn a_timeline_names_everything_and_survives_any_title() {
    let (frame, plan) = (frame(), Plan::new(&planes(), 6));
    let title = "<ünï> & \u{1b}".repeat(40);
    let timeline = Timeline::new(&title, &plan, &Vec::from_iter(frame.passes()));
    let svg = timeline.svg();
    for text in ["&lt;ünï&gt; &amp; ?", ">tonemap<", ">shadow.depth cascade 1<", "0.4 of 0.4 MiB"]
    {
        assert!(svg.contains(text), "{text}");
    }
    let ([width, height], pixels) = timeline.pixels();
    assert_eq!(pixels.len(), (width * height) as usize);
    // Paper, ink, the unused and eleven tints.
    assert_eq!(std::collections::BTreeSet::from_iter(pixels).len(), 14);
}
