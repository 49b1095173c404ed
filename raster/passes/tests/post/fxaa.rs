//! FXAA turns stairs back into the line that made them.

use twinpass_frame::passes::{FINAL, SMOOTHED};
use twinpass_scene::post::{Fxaa, Post, Quality};

use crate::support::Bench;

fn smoothed(subpixel: f32, size: [u32; 2], panes: usize, grey: impl Fn([u32; 2]) -> f32) -> Bench {
    let post = Post { quality: Quality::High, fxaa: Some(Fxaa { subpixel }), ..Post::default() };
    let mut bench = Bench::split(post, size, panes);
    bench.paint(FINAL, |pixel| [grey(pixel), grey(pixel), grey(pixel), 1.0]);
    bench.run(SMOOTHED, SMOOTHED);
    assert_eq!(bench.frame.shown(), SMOOTHED);
    bench
}

#[test]
fn a_staircase_gets_the_coverage_of_its_line_in_every_direction() {
    // The walk is exact up to three pixels. Past that it strides, and may overshoot an end.
    for (run_px, most_error) in [(2, 0.5 / 255.0), (8, 0.09), (16, 0.09)] {
        for turn in 0..8 {
            let turned = |[x, y]: [u32; 2]| {
                let [x, y] = [if turn & 1 == 0 { x } else { 47 - x }, y];
                let [x, y] = [x, if turn & 2 == 0 { y } else { 47 - y }];
                if turn & 4 == 0 { [x, y] } else { [y, x] }
            };
            // How much of a pixel lies above a line that starts on a corner of the grid.
            let coverage = |pixel| {
                let [x, y] = turned(pixel).map(|it| it as f32);
                (12.0 + (x + 0.5) / run_px as f32 - y).clamp(0.0, 1.0)
            };
            let bench = smoothed(0.0, [48, 48], 1, |pixel| coverage(pixel).round());
            let pixels = (0..48).flat_map(|y| (0..48).map(move |x| [x, y]));
            for pixel in pixels.filter(|&it| (16..32).contains(&turned(it)[0])) {
                let (grey, expected) = (bench.texel(SMOOTHED, pixel)[1], coverage(pixel));
                let place = format!("run {run_px}, turn {turn}, at {pixel:?}");
                assert!((grey - expected).abs() <= most_error, "{place}: {grey}, not {expected}");
            }
        }
    }
}

#[test]
fn straight_edges_faint_stairs_and_the_borders_of_panes_are_left_alone() {
    let unchanged = |bench: Bench| bench.texels(SMOOTHED) == bench.texels(FINAL);
    assert!(unchanged(smoothed(0.0, [32, 32], 1, |[_, y]| f32::from(y < 13))));
    let stairs = |[x, y]: [u32; 2]| f32::from(x < 4 * y);
    assert!(unchanged(smoothed(1.0, [32, 32], 1, |it| stairs(it) * 7.0 / 255.0)));
    assert!(!unchanged(smoothed(1.0, [32, 32], 1, |it| stairs(it) * 8.0 / 255.0)));
    assert!(unchanged(smoothed(1.0, [32, 32], 1, |it| 0.88 + stairs(it) * 0.12)));
    assert!(unchanged(smoothed(1.0, [32, 32], 4, |[x, y]| f32::from((x < 16) == (y < 16)))));
    assert!(unchanged(smoothed(1.0, [1, 1], 1, |_| 0.5)));
}

#[test]
fn a_lone_pixel_gives_way_by_the_subpixel_setting() {
    let bench = smoothed(0.4, [9, 9], 1, |pixel| f32::from(pixel == [4, 4]));
    assert_eq!((bench.texel(SMOOTHED, [4, 4])[0] * 255.0).round(), 153.0);
}
