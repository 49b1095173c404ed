//! Bloom moves light, and makes none.

use twinpass_frame::passes::{FINAL, GLARE, HDR, SHRUNK};
use twinpass_scene::post::{Bloom, Dirt, Post, Quality};

use crate::support::Bench;

/// Each store to a half float may truncate this share away, and light passes through up to eleven.
const MOST_LOSS: f64 = 11.0 / 1024.0;
const CLEAN: Bloom = Bloom { scatter: 0.25, dirt: None, dirt_scatter: 0.0 };
const QUALITIES: [Quality; 3] = [Quality::Low, Quality::Medium, Quality::High];

fn post(quality: Quality, bloom: Bloom) -> Post {
    Post { quality, bloom: Some(bloom), ..Post::default() }
}

/// The glare of one pixel of radiance 4,096, on black.
fn glare_of_a_point(mut bench: Bench, point: [u32; 2]) -> Vec<[f32; 4]> {
    bench.paint(HDR, |pixel| [if pixel == point { 4096.0 } else { 0.0 }; 4]);
    bench.run(SHRUNK[0], GLARE);
    bench.texels(GLARE)
}

#[test]
fn a_point_gains_as_much_light_as_it_loses_wherever_it_is() {
    for quality in QUALITIES {
        for point in [[64, 32], [65, 35], [90, 21], [0, 0], [127, 40], [127, 63]] {
            let glare = glare_of_a_point(Bench::new(post(quality, CLEAN), [128, 64]), point);
            assert!(glare.iter().all(|texel| texel[3] == 0.25));
            // A texel of the glare covers four pixels.
            let gained: f64 = glare.iter().map(|texel| 4.0 * f64::from(texel[1])).sum();
            let kept = gained / (4096.0 * 0.25);
            assert!((1.0 - MOST_LOSS..=1.0).contains(&kept), "{quality:?} at {point:?}: {kept}");
        }
    }
}

#[test]
fn the_halo_falls_off_as_the_inverse_square() {
    let glare = glare_of_a_point(Bench::new(post(Quality::High, CLEAN), [512, 512]), [245, 245]);
    let light_within = |radius_px: f64| -> f64 {
        let offset = |texel: usize| 2.0 * texel as f64 + 1.0 - 245.5;
        let is_near = |at: usize| libm::hypot(offset(at % 256), offset(at / 256)) < radius_px;
        (0..glare.len()).filter(|&at| is_near(at)).map(|at| f64::from(glare[at][1])).sum()
    };
    // Under that law each doubling of the radius adds the same light: that of one level of six.
    // It holds out to half the width of the last level's texel, where the halo begins to end.
    for radius_px in [4.0, 8.0, 16.0] {
        let ring = (light_within(2.0 * radius_px) - light_within(radius_px)) / light_within(400.0);
        assert!((ring * 6.0 - 1.0).abs() < 0.15, "{ring} from {radius_px} px");
    }
}

#[test]
fn each_quality_reaches_twice_as_far() {
    let reach = QUALITIES.map(|quality| {
        let glare = glare_of_a_point(Bench::new(post(quality, CLEAN), [256, 1]), [0, 0]);
        glare.iter().filter(|texel| texel[0] > 0.0).count()
    });
    assert!(reach[1] >= 2 * reach[0] && reach[2] >= 2 * reach[1], "{reach:?}");
}

#[test]
fn flat_panes_keep_their_own_colours_at_any_size_and_under_any_dirt() {
    let colours = [[0.25, 0.5, 1.0], [64.0, 0.0, 0.125], [0.0, 0.75, 0.0], [0.0625; 3]];
    for (size, panes) in [([1, 1], 1), ([3, 2], 4), ([37, 23], 3), ([150, 27], 2), ([131, 67], 4)] {
        let [with, without] = [Some(Bloom::default()), None].map(|bloom| {
            let post = Post { quality: Quality::High, bloom, ..Post::default() };
            let mut bench = Bench::split(post, size, panes);
            let areas: Vec<_> = bench.frame.panes.iter().map(|it| it.sight.area).collect();
            bench.paint(HDR, |pixel| {
                let pane = areas.iter().position(|it| it.contains(pixel));
                let [red, green, blue] = pane.map_or([0.0; 3], |it| colours[it]);
                [red, green, blue, 1.0]
            });
            bench.run(SHRUNK[0], FINAL);
            bench.texels(FINAL)
        });
        assert!(with == without, "{panes} panes at {size:?}");
        assert!(with.iter().all(|texel| texel[3] == 1.0));
    }
}

#[test]
fn dirt_adds_to_the_share_that_is_scattered_and_is_cropped_to_the_pane() {
    // A square of dirt on a pane twice as wide shows only its middle half, from top to bottom.
    let dirt = Dirt::from_fn([3, 3], |[x, y]| x as f32 * 0.375 + y as f32 * 0.125);
    let bloom = Bloom { scatter: 0.125, dirt: Some(dirt), dirt_scatter: 0.5 };
    let mut bench = Bench::new(post(Quality::Low, bloom), [64, 32]);
    bench.paint(HDR, |_| [2.0; 4]);
    bench.run(SHRUNK[0], GLARE);
    for (x, y) in (0..16).flat_map(|y| (0..32).map(move |x| (x, y))) {
        let (across, down) = ((x as f32 + 0.5) / 32.0, 0.25 + (y as f32 + 0.5) / 32.0);
        let share = 0.125 + 0.5 * (0.75 * across + 0.25 * down);
        assert_eq!(bench.texel(GLARE, [x, y]), [2.0 * share, 2.0 * share, 2.0 * share, share]);
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    assert_eq!(Bloom::default().check(), Ok(()));
    let refusal = |scatter| Bloom { scatter, ..Bloom::default() }.check().unwrap_err();
    assert!(refusal(f32::NAN).contains("`scatter` is NaN"));
    assert!(refusal(0.95).contains("`scatter + dirt_scatter`"));
}
