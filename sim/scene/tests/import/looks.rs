//! `.cube` files and pictures of dirt, as tools and people save them.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use twinpass_scene::ImportError;
use twinpass_scene::post::{Dirt, Lut};

const CUBE: &str = "TITLE \"No. #1\"\nLUT_3D_SIZE 2\n\
    1 1 1\n0 1 1\n1 0 1\n0 0 1\n1 1 0\n0 1 0\n1 0 0\n0 0 0\n";

/// What `read` makes of a file of these bytes. A refusal must name the file.
fn saved<T>(
    bytes: impl AsRef<[u8]>,
    read: fn(&std::path::Path) -> Result<T, ImportError>,
) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("My Löök.CUBE");
    std::fs::write(&path, bytes).unwrap();
    read(&path).map_err(|it| it.to_string()).inspect_err(|it| assert!(it.contains("My Löök")))
}

#[test]
fn every_spelling_of_a_cube_gives_the_same_grade() {
    let utf16 = "\u{feff}".encode_utf16().chain(CUBE.encode_utf16()).flat_map(u16::to_le_bytes);
    let spellings: [Vec<u8>; 10] = [
        CUBE.into(),
        format!("\u{feff}{}", CUBE.replace('\n', "\r\n")).into(),
        CUBE.replace('\n', "\r").into(),
        utf16.collect(),
        CUBE.to_lowercase().trim_end().into(),
        CUBE.replace(' ', " \t").replace('\n', " # why\n\n  ").into(),
        CUBE.replace("0 1 0", "-0.000 +1.E0 .0").into(),
        CUBE.replace("LUT_", "DOMAIN_MAX 1 1 1\nLUT_3D_INPUT_RANGE 0 1\nLUT_").into(),
        [b"# caf\xe9\n", CUBE.as_bytes()].concat(),
        format!("{CUBE}\u{1a}").into(),
    ];
    for bytes in spellings {
        let expected = Ok(Lut::from_fn(2, |colour| 1.0 - colour));
        assert_eq!(saved(&bytes, Lut::read), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_bad_cube_is_refused_with_its_line_and_its_cause() {
    let header = |lines: &str| CUBE.replace("LUT_", &format!("{lines}\nLUT_"));
    let cases = [
        (String::new(), "is empty"),
        ("# nothing\n".into(), "no LUT_3D_SIZE"),
        ("version https://git-lfs.github.com/spec/v1".into(), "git lfs pull"),
        (CUBE.replace("LUT_3D_SIZE 2\n", ""), "line 2: the table begins before"),
        (CUBE.replace("SIZE 2", "SIZE 1"), "line 2: the size is 1"),
        (CUBE.replace("SIZE 2", "SIZE 2.5"), "whole number"),
        (CUBE.replace("SIZE 2", "SIZE 4000000000"), "from 2 to 144"),
        (CUBE.replace("0 0 0\n", ""), "8 rows; it ends after 7"),
        (format!("{CUBE}0 0 0\n"), "line 11: the size calls for 8 rows"),
        (CUBE.replace("1 0 1", "1 0"), "line 5: it has 2 numbers"),
        (CUBE.replace("1 0 1", "1 0 1 1"), "line 5: it has 4 numbers"),
        (CUBE.replace("1 0 1", "1,0 0,0 1,0"), "line 5: `1,0` isn't a number; write decimals"),
        (CUBE.replace("1 0 1", "nan 0 1"), "line 5: `nan`"),
        (CUBE.replace("1 0 1", "1 1e39 1"), "line 5: `1e39`"),
        (format!("{CUBE}DOMAIN_MAX 2 2 2\n"), "line 11: DOMAIN_MAX comes after"),
        (header("LUT_2D_SIZE 4"), "line 2: `LUT_2D_SIZE` is neither"),
        (header("LUT_3D_SIZE 3"), "line 3: an earlier line"),
        (header("LUT_IN_VIDEO_RANGE 0"), "takes no value"),
        (header("DOMAIN_MIN 0 1 0"), "each must rise"),
        (header("LUT_1D_INPUT_RANGE 0 2"), "no LUT_1D_SIZE"),
        (header("DOMAIN_MAX 2 2 2\nLUT_3D_INPUT_RANGE 0 3"), "disagrees"),
    ];
    for (text, cause) in cases {
        let refusal = saved(&text, Lut::read).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

fn png(width: u32, height: u32, pixel: fn(u32, u32) -> Rgba<u8>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, pixel).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn a_picture_of_dirt_is_averaged_down_and_weighed_by_its_alpha() {
    let stripes = png(1024, 6, |x, y| Rgba([255, 255, 255, 255 * u8::from(x % 2 == 0 && y < 2)]));
    let expected = Dirt::from_fn([512, 3], |[_, y]| if y == 0 { 0.5 } else { 0.0 });
    assert_eq!(saved(stripes, Dirt::read), Ok(expected));
    let green = png(1, 1, |_, _| Rgba([0, 255, 0, 255]));
    assert_eq!(saved(&green, Dirt::read), Ok(Dirt::from_fn([2, 2], |_| 0.6)));

    let refusal = |bytes: &[u8]| saved(bytes, Dirt::read).unwrap_err();
    assert!(refusal(&green[..green.len() - 20]).contains("truncated"));
    assert!(refusal(&png(8193, 1, |_, _| Rgba([0; 4]))).contains("limit of 8192"));
    assert!(refusal(CUBE.as_bytes()).contains("save it as PNG or JPEG"));
}
