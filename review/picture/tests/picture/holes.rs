use rstest::rstest;
use twinpass_picture::holes::{self, Background};
use twinpass_picture::{Format, Picture};

/// `#` is drawn, and `.` is not.
fn draw(rows: &str, format: Format, [clear, drawn]: [u32; 2]) -> Picture {
    let size = [rows.find('/').unwrap() as u32, rows.split('/').count() as u32];
    let words =
        rows.chars().filter(|&it| it != '/').map(|it| if it == '#' { drawn } else { clear });
    Picture { format, size, words: words.collect() }
}

#[rstest]
#[case::reversed_depth(Format::Depth32Float, [0, 0.5f32.to_bits()])]
#[case::standard_depth(Format::Depth32Float, [1f32.to_bits(), 0.5f32.to_bits()])]
#[case::ids(Format::R32Uint, [0, 7])]
#[case::alpha(Format::Rgba8Unorm, [0x0012_3456, 0xff12_3456])]
fn a_clear_value_is_known_even_where_the_border_has_none(
    #[case] format: Format,
    #[case] words: [u32; 2],
) {
    let picture = draw("######/#.#..#/####.#/######", format, words);
    assert_eq!(holes::find(&picture, &Background::guess(&picture)), [vec![7], vec![9, 10, 16]]);
}

#[test]
fn an_opaque_background_is_the_colour_round_the_border() {
    let picture = draw("......./.###.#./.#.#.../.###...", Format::Rgba8Unorm, [0xff4d_331a, !0]);
    assert_eq!(holes::find(&picture, &Background::guess(&picture)), [[16]]);
    assert_eq!(holes::find(&picture, &Background::Values(vec![0.102, 0.2, 0.302])), [[16]]);
    assert_eq!(holes::find(&picture, &Background::Values(vec![0.106, 0.2, 0.302])).len(), 0);
}
