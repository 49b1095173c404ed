//! `diff` and `check`, on files that any renderer might write.

use crate::Sandbox;

/// A white square on black, 16 pixels each way, with these pixels set to these greys.
fn write_png(sandbox: &Sandbox, name: &str, size: u32, edits: &[([u32; 2], u8)]) {
    let grey = |index: u32| {
        let pixel = [index % size, index / size];
        let plain = if pixel.iter().all(|it| (3..13).contains(it)) { 255 } else { 0 };
        edits.iter().find(|(at, _)| *at == pixel).map_or(plain, |&(_, grey)| grey)
    };
    let file = std::fs::File::create(sandbox.path(name)).unwrap();
    let mut writer = png::Encoder::new(file, size, size).write_header().unwrap();
    writer.write_image_data(&Vec::from_iter((0..size * size).map(grey))).unwrap();
}

#[test]
fn diff_finds_one_step_in_one_pixel() {
    let sandbox = Sandbox::new();
    write_png(&sandbox, "a.png", 16, &[]);
    write_png(&sandbox, "É.PNG", 16, &[([7, 5], 254)]);
    write_png(&sandbox, "large.png", 20, &[]);
    sandbox.run("diff a.png a.png").expect(0, &["0 of 256 texels differ", "FLIP 0.000000"]);
    let found = ["1 of 256 texels differ", "first at (7, 5)", "1 step apart", "(LDR"];
    sandbox.run("diff a.png É.PNG --json out.json --out shown").expect(1, &found);
    let json = sandbox.json("out.json");
    assert!(json["differing"] == 1 && json["flip"].as_f64().unwrap() > 0.0, "{json}");
    for name in ["report.html", "difference.png", "flip.png"] {
        assert!(sandbox.path("shown").join(name).exists(), "{name}");
    }
    sandbox.run("diff a.png É.PNG --ulp 1").expect(0, &["1 of 256 texels differ, 0 beyond"]);
    sandbox.run("diff a.png large.png").expect(1, &["16x16 in A and 20x20 in B"]);
}

#[test]
fn check_holes_finds_a_pinhole_and_can_be_told_of_a_window() {
    let sandbox = Sandbox::new();
    write_png(&sandbox, "whole.png", 16, &[([3, 5], 0)]);
    write_png(&sandbox, "holed.png", 16, &[([7, 5], 0), ([9, 9], 0), ([10, 9], 0)]);
    sandbox.run("check holes whole.png").expect(0, &["0 pixels found"]);
    let found = ["3 pixels found, the first at (7, 5)", "a hole of 2 pixels at (9, 9)"];
    sandbox.run("check holes holed.png").expect(1, &found);
    sandbox.run("check holes holed.png --max-area 1").expect(1, &["1 pixel found"]);
    sandbox.run("check holes holed.png --background #808080").expect(0, &["in 0 pixels"]);
    sandbox.run("check holes holed.png --channel Z").expect(2, &["holed.png", "it has colour"]);
}

#[test]
fn both_read_what_render_writes() {
    let sandbox = Sandbox::new();
    for (folder, what) in [("a", "cube"), ("b", "cube --on builtin"), ("c", "tilted-shape")] {
        sandbox.run(&format!("render {what} --size 64x36 --out {folder}")).expect(0, &[]);
    }
    sandbox.run("diff a/lighting.hdr.exr b/lighting.hdr.exr").expect(0, &["FLIP 0.000000 (HDR"]);
    sandbox.run("diff a/lighting.hdr.exr c/lighting.hdr.exr").expect(1, &["ULP apart"]);
    sandbox.run("diff a/final.png a/tonemap.colour.exr").expect(0, &["compared as Rgba32Float"]);
    sandbox.run("check holes a/prepass.depth.exr").expect(0, &["the background is 0,"]);
    sandbox.run("check finite a/lighting.hdr.exr").expect(0, &["finite: 0 pixels found"]);
}

#[test]
fn a_file_that_is_no_picture_is_named() {
    let sandbox = Sandbox::new();
    write_png(&sandbox, "a.png", 16, &[]);
    let whole = std::fs::read(sandbox.path("a.png")).unwrap();
    std::fs::write(sandbox.path("cut.png"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(sandbox.path("words.exr"), "words").unwrap();
    sandbox.run("diff a.png cut.png").expect(2, &["cut.png", "not a whole PNG"]);
    sandbox.run("diff absent.png a.png").expect(2, &["absent.png", "cannot read it"]);
    sandbox.run("check holes words.exr").expect(2, &["words.exr", "neither a PNG nor"]);
}
