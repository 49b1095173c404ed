//! `render --ticks`, read back as a viewer would read it.

use std::io::Cursor;

use rstest::rstest;

use crate::Sandbox;

/// The pixels of each frame of a PNG, and for how many seconds an animated one shows it.
fn frames(sandbox: &Sandbox, name: &str) -> Vec<(Vec<u8>, Option<f64>)> {
    let bytes = std::fs::read(sandbox.path(name)).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let count = reader.info().animation_control.map_or(1, |it| it.num_frames);
    let frame = |_| {
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let control = reader.info().frame_control;
        (pixels, control.map(|it| f64::from(it.delay_num) / f64::from(it.delay_den)))
    };
    (0..count).map(frame).collect()
}

#[rstest]
#[case::played("shed-wing")]
#[case::played_on_wgpu("shed-wing --on builtin")]
#[case::animated_from_another_camera("puppet --view 1")]
fn each_frame_is_the_picture_of_its_tick(#[case] scene: &str) {
    let (sandbox, render) = (Sandbox::new(), format!("render {scene} --size 63x35 --out é"));
    sandbox.run(&format!("{render} --ticks 10..28 --every 6 --json a.json")).expect(0, &[]);
    assert!(sandbox.json("a.json")["files"][0].as_str().unwrap().ends_with("animation.png"));
    assert_eq!(sandbox.path("é").read_dir().unwrap().count(), 1);

    let pictures = [10, 16, 22].map(|tick| {
        sandbox.run(&format!("{render} --tick {tick}")).expect(0, &[]);
        (frames(&sandbox, "é/final.png").remove(0).0, Some(0.1))
    });
    assert!(pictures[1] != pictures[2], "nothing moves");
    assert!(frames(&sandbox, "é/animation.png") == pictures);
}

/// After tick 0, the camera looks up from dark ground to a bright sky.
const GLANCE: &str = "version = 1
sun.intensity = 0
sky = { ground = [0.02, 0.02, 0.02], horizon = [0.5, 0.5, 0.5], zenith = [0.5, 0.5, 0.5] }
post.exposure = {}
[[cameras]]
position = [0, 0, 0]
keys = [{ tick = 0, target = [0, -5, -1] }, { tick = 1, target = [0, 5, -1] }]
[end]
";

#[rstest]
fn an_eye_is_dazzled_and_then_adapts(#[values("reference", "builtin")] leg: &str) {
    let (sandbox, render) =
        (Sandbox::new(), format!("render a.toml --size 8x8 --out . --on {leg}"));
    std::fs::write(sandbox.path("a.toml"), GLANCE).unwrap();
    sandbox.run(&format!("{render} --ticks 0..=240 --every 12")).expect(0, &[]);
    sandbox.run(&format!("{render} --tick 240")).expect(0, &[]);

    let greys = Vec::from_iter(frames(&sandbox, "animation.png").iter().map(|it| it.0[0]));
    let settled = frames(&sandbox, "final.png")[0].0[0];
    assert!(greys[1] > settled + 40 && greys[1..].iter().rev().is_sorted(), "{greys:?}");
    assert_eq!(greys[20], settled);
}

#[rstest]
#[case("2..5", 3)]
#[case("2..=5", 4)]
#[case("..1", 1)]
#[case("0..5 --every 2", 3)]
#[case("0..5 --every 600", 1)]
fn a_range_is_read_as_rust_reads_it(#[case] ticks: &str, #[case] count: usize) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("render cube --size 8x8 --out . --ticks {ticks}")).expect(0, &[]);
    assert_eq!(frames(&sandbox, "animation.png").len(), count);
}

#[rstest]
#[case("--ticks 9", "such as 60..180")]
#[case("--ticks 9..", "such as 60..180")]
#[case("--ticks 0..=18446744073709551615", "such as 60..180")]
#[case("--ticks 9..9", "no tick in 9..9")]
#[case("--ticks 9..2", "no tick in 9..2")]
#[case("--ticks 0..18446744073709551615", "may have 36000")]
#[case("--ticks 0..150 --size 8192x8192", "may have 149")]
#[case("--ticks 999999..1000002", "past the last, 1000000")]
#[case("--ticks 0..9 --every 0", "--every")]
#[case("--every 2", "--ticks")]
#[case("--ticks 0..9 --tick 0", "--tick for a picture")]
#[case("--ticks 0..9 --view 1", "there is no view 1")]
#[case("--ticks 0..9 --on shipped", "needs a driver")]
fn a_refused_animation_leaves_the_last_one(#[case] options: &str, #[case] phrase: &str) {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("animation.png"), "the last one").unwrap();
    sandbox.run(&format!("render shed-wing --out . {options}")).expect(2, &[phrase]);
    assert_eq!(std::fs::read(sandbox.path("animation.png")).unwrap(), b"the last one");
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}
