//! The blended layer, exposure and the vignette, as the tone map applies them.

use twinpass_frame::passes::{BLENDED, COMPOSITE, EXPOSURE, FINAL, GLARE, HDR};
use twinpass_frame::{Draw, Material};
use twinpass_scene::post::{Bloom, Exposure, Lut, Post, Vignette};

use crate::support::Bench;

/// What the tone map makes of exposed light, in bytes and not yet rounded.
pub fn shown(exposed: f64) -> f64 {
    let x = exposed;
    let linear = (x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)).min(1.0);
    let curve = 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055;
    255.0 * if linear < 0.003_130_8 { 12.92 * linear } else { curve }
}

#[track_caller]
fn assert_shows(bench: &Bench, pixel: [u32; 2], exposed: f64) {
    let (byte, expected) = (f64::from(bench.texel(FINAL, pixel)[1]) * 255.0, shown(exposed));
    assert!((byte - expected).abs() < 0.51, "{byte} at {pixel:?}, and not {expected}");
}

fn exposure(bench: &Bench) -> f64 {
    bench.frame.panes[0].sight.view.exposure.into()
}

#[test]
fn the_blended_layer_is_laid_on_once_with_effects_or_without() {
    for bloom in [None, Some(Bloom::default())] {
        let has_effects = bloom.is_some();
        let mut bench = Bench::new(Post { bloom, ..Post::default() }, [8, 8]);
        bench.frame.panes[0].blended.push(Draw {
            mesh: Default::default(),
            material: Material { blended: true, ..Material::default() }.into(),
            deform: Default::default(),
            objects: 0..0,
            mirrored: false,
        });
        bench.frame.update_views();
        assert_eq!(bench.frame.runs(COMPOSITE.writer()), has_effects);
        bench.paint(HDR, |_| [0.5; 4]);
        bench.paint(BLENDED, |_| [0.0625, 0.0625, 0.0625, 0.75]);
        bench.run(COMPOSITE, FINAL);
        assert_shows(&bench, [3, 4], 0.1875 * exposure(&bench));
    }
}

#[test]
fn glare_is_enlarged_bilinearly_and_takes_its_share() {
    let mut bench = Bench::new(Post { bloom: Some(Bloom::default()), ..Post::default() }, [16, 16]);
    bench.paint(HDR, |_| [0.25; 4]);
    bench.paint(GLARE, |[x, y]| [0.0, x as f32 / 32.0 + y as f32 / 128.0, 0.0, 0.5]);
    bench.run(FINAL, FINAL);
    for pixel in [[1, 1], [2, 1], [7, 12], [14, 14]] {
        let [x, y] = pixel.map(|it| (f64::from(it) + 0.5) / 2.0 - 0.5);
        assert_shows(&bench, pixel, (0.125 + x / 32.0 + y / 128.0) * exposure(&bench));
    }
}

#[test]
fn each_pane_has_its_own_adapted_exposure() {
    let post = Post { exposure: Some(Exposure::default()), ..Post::default() };
    let mut bench = Bench::split(post, [8, 8], 2);
    bench.paint(HDR, |_| [0.25; 4]);
    bench.paint(EXPOSURE, |[_, pane]| [[0.5, 3.0][pane as usize]; 4]);
    bench.run(FINAL, FINAL);
    assert_shows(&bench, [4, 1], 0.125);
    assert_shows(&bench, [4, 6], 0.75);
}

#[test]
fn the_vignette_follows_the_cosines_fourth_power_in_each_pane() {
    // Two stops is the law's own loss at 45°.
    let post = Post { vignette: Some(Vignette { corner_stops: 2.0 }), ..Post::default() };
    let mut bench = Bench::split(post, [80, 60], 4);
    bench.paint(HDR, |_| [0.5; 4]);
    bench.run(FINAL, FINAL);
    for pixel @ [x, y] in (0..60).flat_map(|y| (0..80).map(move |x| [x, y])) {
        let radius_px = libm::hypot(f64::from(x % 40) - 19.5, f64::from(y % 30) - 14.5);
        let share = libm::pow(libm::cos(libm::atan(radius_px / 25.0)), 4.0);
        assert_shows(&bench, pixel, 0.5 * share * exposure(&bench));
    }
}

#[test]
fn the_bars_beside_a_split_screen_stay_black_under_a_grade_that_lifts_it() {
    let grading = Some(Lut::from_fn(2, |colour| colour * 0.5 + 0.5));
    let mut bench = Bench::split(Post { grading, ..Post::default() }, [64, 16], 2);
    bench.run(FINAL, FINAL);
    assert_eq!(bench.texel(FINAL, [0, 3]), [0.0, 0.0, 0.0, 1.0]);
    assert!(bench.texel(FINAL, [32, 3])[0] > 0.49);
}
