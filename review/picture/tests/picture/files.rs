use rstest::rstest;
use twinpass_picture::lossless::{self, Error};
use twinpass_picture::{Format, dump, export};

use crate::{fixture, noise};

#[test]
fn every_bit_of_every_format_survives() {
    for &format in Format::ALL {
        let picture = noise(format, [256, 40]);
        assert_eq!(lossless::decode(&lossless::encode(&picture).1), Ok(picture));
    }
}

#[rstest]
#[case("layout-1.png", Format::Bgra8UnormSrgb)]
#[case("layout-1.exr", Format::Rg11b10Ufloat)]
#[case("layout-1-words.exr", Format::Rgba16Snorm)]
fn the_first_layout_opens(#[case] name: &str, #[case] format: Format) {
    let bytes = std::fs::read(fixture(name)).unwrap();
    assert_eq!(lossless::decode(&bytes), Ok(noise(format, [5, 3])));
}

#[test]
fn a_later_layout_is_refused() {
    let mut bytes = lossless::encode(&noise(Format::R32Float, [5, 3])).1;
    let label = bytes.windows(10).position(|it| it == b"1 R32Float").unwrap();
    bytes[label] = b'2';
    assert_eq!(lossless::decode(&bytes), Err(Error::Newer(2)));
}

#[rstest]
fn a_file_cut_anywhere_is_refused(#[values(Format::Rgba8Unorm, Format::Rg16Float)] format: Format) {
    let bytes = lossless::encode(&noise(format, [5, 3])).1;
    for length in 0..bytes.len() - 4 {
        assert!(matches!(lossless::decode(&bytes[..length]), Err(Error::Damaged(_))), "{length}");
    }
}

#[test]
fn a_file_with_no_label_is_no_golden() {
    let bytes = export::exr(&noise(Format::R32Float, [5, 3]));
    assert!(lossless::decode(&bytes).unwrap_err().to_string().contains("doesn't name its format"));
}

#[test]
fn a_huge_size_is_refused_before_it_is_allocated() {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 100_000, 100_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    drop(writer);
    assert!(lossless::decode(&bytes).unwrap_err().to_string().contains("above the limit"));
}

/// Pillow and the OpenEXR library wrote these, each of two pixels. The second is the one given.
#[rstest]
#[case("grey.png", &[("colour", Format::Rgba8Unorm, &[0.2, 0.2, 0.2, 1.0][..])])]
#[case("palette.png", &[("colour", Format::Rgba8Unorm, &[1.0, 0.2, 0.0, 0.0][..])])]
#[case("grey-16.png", &[("colour", Format::Rgba16Unorm, &[0.25, 0.25, 0.25, 1.0][..])])]
#[case("layers.exr", &[
    ("colour", Format::Rgba16Float, &[1.5, 2.5, -3.0, 1.0][..]),
    ("Z", Format::Depth32Float, &[0.125][..]),
    ("diffuse.colour", Format::Rg32Float, &[4.0, 5.0][..]),
    ("id", Format::R32Uint, &[4e9][..]),
])]
fn other_programs_files_open_with_every_channel(
    #[case] name: &str,
    #[case] expected: &[(&str, Format, &[f64])],
) {
    let planes = dump::read(&fixture(name)).unwrap();
    assert_eq!(planes.len(), expected.len());
    for (plane, &(name, format, values)) in planes.iter().zip(expected) {
        assert_eq!((&*plane.name, plane.picture.format), (name, format));
        let texel = plane.picture.texel(1);
        assert!(texel.values().zip(values).all(|(a, b)| (a - b).abs() < 1e-5), "{name}: {texel}");
    }
}
