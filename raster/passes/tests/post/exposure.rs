//! Adaptive exposure, on pictures whose luminances are powers of two.

use rstest::rstest;
use twinpass_frame::passes::{EXPOSURE, HDR, HISTOGRAM, METER};
use twinpass_scene::Daylight;
use twinpass_scene::post::{Exposure, Post};

use crate::support::Bench;

/// Ten squares by ten.
const SIZE: [u32; 2] = [80, 80];

/// An eye that has finished adapting, with room to go anywhere.
const SETTLED: Exposure = Exposure {
    key: 0.25,
    dark_share: 0.0,
    bright_share: 0.0,
    most_down_stops: 32.0,
    most_up_stops: 32.0,
    down_half_life_s: 0.25,
    up_half_life_s: 1.0,
    head_start_s: 1e3,
};

fn bench(exposure: Exposure, size: [u32; 2], panes: usize) -> Bench {
    Bench::split(Post { exposure: Some(exposure), ..Post::default() }, size, panes)
}

/// Each pane's exposure in stops, for a grey picture with these luminances in stops.
fn expose(bench: &mut Bench, stops: impl Fn([u32; 2]) -> f32) -> Vec<f32> {
    bench.paint(HDR, |pixel| [libm::exp2f(stops(pixel)); 4]);
    bench.run(METER, EXPOSURE);
    bench.texels(EXPOSURE).iter().map(|it| libm::log2f(it[0])).collect()
}

#[track_caller]
fn assert_near(stops: &[f32], expected: &[f32]) {
    let is_near = stops.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near && stops.len() == expected.len(), "{stops:?}, not {expected:?}");
}

#[rstest]
fn a_grey_card_is_shown_at_the_key(
    #[values(-13.0, 0.0, 15.0)] stops: f32,
    #[values([1, 1], [83, 37])] size: [u32; 2],
) {
    assert_near(&expose(&mut bench(SETTLED, size, 1), |_| stops), &[-2.0 - stops]);
}

#[rstest]
#[case([1.0, 0.0, 0.0], 110)]
#[case([0.0, 1.0, 0.0], 124)]
#[case([0.0, 0.0, 1.0], 98)]
#[case([0.0; 3], 0)]
#[case([64000.0; 3], 255)]
fn a_colour_is_counted_by_its_luminance(#[case] colour: [f32; 3], #[case] bin: usize) {
    let mut bench = bench(SETTLED, SIZE, 1);
    bench.paint(HDR, |_| [colour[0], colour[1], colour[2], 1.0]);
    bench.run(METER, HISTOGRAM);
    let counts = bench.texels(HISTOGRAM).into_iter().map(|it| it[0]).enumerate();
    assert_eq!(Vec::from_iter(counts.filter(|it| it.1 != 0.0)), [(bin, 100.0)]);
}

/// Columns of squares at −10, 0 and 10 stops: three, six and one of them.
#[rstest]
#[case(0.0, 0.0, -2.0)]
#[case(0.3, 0.1, 0.0)]
#[case(0.3, 0.0, 10.0 / 7.0)]
#[case(0.25, 0.25, -1.0)]
#[case(0.95, 0.0, 10.0)]
fn the_mean_leaves_out_the_darkest_and_the_brightest(
    #[case] dark_share: f32,
    #[case] bright_share: f32,
    #[case] mean_stops: f32,
) {
    let mut bench = bench(Exposure { dark_share, bright_share, ..SETTLED }, SIZE, 1);
    let stops = |[x, _]: [u32; 2]| match x / 8 {
        ..3 => -10.0,
        3..9 => 0.0,
        _ => 10.0,
    };
    assert_near(&expose(&mut bench, stops), &[-2.0 - mean_stops]);
}

#[test]
fn each_pane_adapts_by_itself_and_stays_in_its_range() {
    let mut bench =
        bench(Exposure { most_down_stops: 3.0, most_up_stops: 2.0, ..SETTLED }, [75, 43], 4);
    let areas = Vec::from_iter(bench.frame.panes.iter().map(|it| it.sight.area));
    let pane = |pixel| areas.iter().position(|it| it.contains(pixel)).expect("they fill it");
    let own = libm::log2f(Daylight::default().exposure);
    let stops = expose(&mut bench, |pixel| [-12.0, -2.0, 0.0, 12.0][pane(pixel)]);
    assert_near(&stops, &[own + 2.0, 0.0, -2.0, own - 3.0]);
}

/// In a second, it goes 15/16 of the way down and half of the way up.
#[rstest]
#[case(8.0, 0.5)]
#[case(-8.0, -4.0)]
fn sixty_ticks_adapt_as_far_as_one_second(#[case] start_stops: f32, #[case] end_stops: f32) {
    for steps in [1_u8, 60] {
        let (mut bench, mut stops) = (bench(SETTLED, [8, 8], 1), vec![start_stops]);
        for _ in 0..steps {
            bench.frame.adapt_exposure(&[libm::exp2f(stops[0])], 1.0 / f32::from(steps));
            stops = expose(&mut bench, |_| -2.0);
        }
        assert_near(&stops, &[end_stops]);
    }
}

#[rstest]
fn with_no_sound_last_exposure_it_starts_from_the_daylight(
    #[values(0.0, -1.0, f32::NAN, f32::INFINITY)] last: f32,
) {
    let mut bench = bench(Exposure { head_start_s: 1.0, ..SETTLED }, [8, 8], 1);
    bench.frame.adapt_exposure(&[last], 5.0);
    assert_near(&expose(&mut bench, |_| -2.0), &[libm::log2f(Daylight::default().exposure) / 2.0]);
}

#[test]
fn shares_that_leave_out_everything_are_refused() {
    assert_eq!(Exposure::default().check(), Ok(()));
    let error = Exposure { dark_share: 0.5, bright_share: 0.5, ..SETTLED }.check().unwrap_err();
    assert_eq!(error, "`dark_share + bright_share` is 1, but must be from 0 to 0.99");
}
