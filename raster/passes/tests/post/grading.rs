//! Grades from `.cube` files, against their tables worked in `f64`.

use std::path::PathBuf;

use glam::{DVec3, dvec3};
use twinpass_frame::passes::{FINAL, HDR};
use twinpass_scene::post::{Lut, Post};

use crate::display::shown;
use crate::support::Bench;

/// 32 levels of each channel, from black to past white, which `Rg11b10Ufloat` holds exactly.
fn radiance([x, y]: [u32; 2]) -> [f32; 3] {
    let level = |at: u32| match at {
        0 => 0.0,
        _ => (2 + at % 2) as f32 * (1 << (at / 2)) as f32 / 4096.0,
    };
    [x % 32, y % 32, x / 32 + y / 32 * 8].map(level)
}

fn graded(grading: Option<Lut>) -> Bench {
    let mut bench = Bench::new(Post { grading, ..Post::default() }, [256, 128]);
    bench.frame.panes[0].sight.view.exposure = 1.0;
    bench.paint(HDR, |pixel| glam::Vec3::from(radiance(pixel)).extend(1.0).into());
    bench.run(FINAL, FINAL);
    bench
}

#[track_caller]
fn assert_grades(lut: Lut, grade: impl Fn(DVec3) -> DVec3) {
    let bench = graded(Some(lut));
    for pixel in (0..128).flat_map(|y| (0..256).map(move |x| [x, y])) {
        let input = DVec3::from(radiance(pixel).map(|it| shown(it.into()) / 255.0));
        let expected = grade(input).clamp(DVec3::ZERO, DVec3::ONE);
        let found = DVec3::from_slice(&bench.texel(FINAL, pixel).map(f64::from));
        assert!(found.abs_diff_eq(expected, 0.51 / 255.0), "{input}: {found}, not {expected}");
    }
}

fn read(text: &str) -> Lut {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Lut::read(file.path()).unwrap()
}

#[test]
fn an_identity_changes_no_byte_however_it_was_rounded() {
    let plain = graded(None).texels(FINAL);
    for (size, decimals, [low, high]) in
        [(2, 0, [0.0, 1.0]), (4, 6, [0.0, 1.0]), (8, 3, [-0.1, 3.0])]
    {
        let at = |step: u32| low + (high - low) * f64::from(step % size) / f64::from(size - 1);
        let row = |[r, g, b]: [f64; 3]| format!("{r:.decimals$} {g:.decimals$} {b:.decimals$}\n");
        let curves = (0..size).map(|it| row([at(it); 3]));
        let cube = (0..size.pow(3)).map(|it| row([it, it / size, it / size / size].map(at)));
        let header = ["1D", "3D"]
            .map(|it| format!("LUT_{it}_SIZE {size}\nLUT_{it}_INPUT_RANGE {low} {high}\n"));
        let text: String = header.into_iter().chain(curves).chain(cube).collect();
        assert!(graded(Some(read(&text))).texels(FINAL) == plain, "size {size}");
    }
}

#[test]
fn a_cube_gives_any_linear_grade_and_keeps_greys_apart_from_colours() {
    let linear = |it: DVec3| dvec3(it.z, 1.0 - it.x, 0.9 * it.y + 0.4 * it.x - 0.1);
    assert_grades(Lut::from_fn(5, linear), linear);
    // These are linear within each tetrahedron of a cell, and trilinear filtering would miss them.
    let sorted = |it: DVec3| dvec3(it.max_element(), it.x.min(it.y), it.y.max(it.z));
    assert_grades(Lut::from_fn(3, sorted), sorted);
}

#[test]
fn a_shaper_has_a_domain_for_each_channel_and_feeds_its_cube() {
    let header = "LUT_1D_SIZE 3\nDOMAIN_MIN 0.25 0 -1\nDOMAIN_MAX 0.75 2 1\n";
    let curves = "0 0 1\n1 0.5 1\n0 0.9 0\n";
    let shaped =
        |it: DVec3| dvec3((1.0 - 4.0 * (it.x - 0.5).abs()).max(0.0), it.y / 2.0, 1.0 - it.z);
    assert_grades(read(&format!("{header}{curves}")), shaped);
    let swap = "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
    let both = read(&format!("{header}LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n{curves}{swap}"));
    assert_grades(both, |it| glam::Vec3Swizzles::zyx(shaped(it)) / 2.0);
}

#[test]
fn video_levels_are_converted_on_the_way_in_and_out() {
    let with = |flag| read(&format!("LUT_1D_SIZE 2\nLUT_{flag}_VIDEO_RANGE\n0 0 0\n1 1 1\n"));
    assert_grades(with("IN"), |it| (64.0 + it * 876.0) / 1023.0);
    assert_grades(with("OUT"), |it| (it * 1023.0 - 64.0) / 876.0);
}

/// A table of a sample file, applied from its text with no help from the reader.
fn apply(rows: &[DVec3], size: usize, [low, high]: [DVec3; 2], colour: DVec3) -> DVec3 {
    let place = ((colour - low) / (high - low)).clamp(DVec3::ZERO, DVec3::ONE) * (size - 1) as f64;
    let cell = place.floor().min(DVec3::splat((size - 2) as f64));
    let (part, cell) = (place - cell, cell.to_array().map(|it| it as usize));
    if rows.len() == size {
        return [0, 1, 2].map(|it| rows[cell[it]].lerp(rows[cell[it] + 1], part[it])[it]).into();
    }
    let (mut axes, strides) = ([0, 1, 2], [1, size, size * size]);
    axes.sort_by(|&a, &b| part[b].total_cmp(&part[a]));
    let mut at: usize = (0..3).map(|axis| cell[axis] * strides[axis]).sum();
    axes.into_iter().fold(rows[at], |sum, axis| {
        at += strides[axis];
        sum + (rows[at] - rows[at - strides[axis]]) * part[axis]
    })
}

#[test]
fn each_sample_file_grades_as_its_table_says() {
    let Some(folder) = std::env::var_os("TWINPASS_SAMPLES").map(PathBuf::from) else {
        return eprintln!("skipped: TWINPASS_SAMPLES isn't set");
    };
    let unit = [DVec3::ZERO, DVec3::ONE];
    let samples = [
        ("iridas-Colour_Correct", 0, 4, unit),
        ("iridas-Demo", 3, 0, [DVec3::ZERO, dvec3(1.0, 2.0, 3.0)]),
        ("iridas-Unit", 0, 4, unit),
        ("iridas-eotf_sRGB_3D", 0, 8, [dvec3(-0.1, -0.15, -0.2), dvec3(1.5, 2.0, 3.0)]),
        ("resolve-LogC_Video", 16, 4, unit),
        ("resolve-Three_Dimensional_Table_With_Shaper", 10, 3, [-0.1, 3.0].map(DVec3::splat)),
    ];
    for (name, shaper_size, cube_size, domain) in samples {
        let path = folder.join(format!("luts/{name}.cube"));
        let row = |line: &str| {
            let numbers = line.split(' ').map(|it| it.parse().ok()).collect::<Option<Vec<_>>>()?;
            Some(DVec3::from_slice(&numbers))
        };
        let rows = Vec::from_iter(std::fs::read_to_string(&path).unwrap().lines().filter_map(row));
        let tables = [(&rows[..shaper_size], shaper_size), (&rows[shaper_size..], cube_size)];
        assert_grades(Lut::read(&path).unwrap(), |colour| {
            let tables = tables.iter().filter(|(_, size)| *size > 0);
            tables.fold(colour, |colour, &(rows, size)| apply(rows, size, domain, colour))
        });
    }
    let identity = Lut::read(&folder.join("luts/iridas-Unit.cube")).unwrap();
    assert!(graded(Some(identity)).texels(FINAL) == graded(None).texels(FINAL));
}
