//! Copies, compressed blocks, attachments, loads and stores.

use rstest::rstest;
use twinpass_maths::lanes::Simd;
use twinpass_wgsl::exec::{Lanes, Texel, Texture as _};

use super::{TIGHT, corner, texture, view};
use crate::texel::texture::Error;
use crate::texel::{Aspect, Bound, Texture, TextureDescriptor};
use crate::wgt::TextureViewDimension::{D2, D2Array};
use crate::wgt::{self, TextureFormat};

/// Calls `access` with each lane at the `[x, y, layer, level]` that is given for it.
fn at(places: &[[i32; 4]], access: impl FnOnce(&Texel, u64)) {
    let [x, y, layer, level]: [Lanes; 4] = std::array::from_fn(|part| {
        std::array::from_fn(|lane| places.get(lane).map_or(u32::MAX, |place| place[part] as u32))
    });
    let (coordinates, sample) = ([&x, &y, &[0; 64]], &[0; 64]);
    access(
        &Texel { coordinates, layer: &layer, level: &level, sample, is_flat: false },
        (1 << places.len()) - 1,
    );
}

fn load(bound: &Bound, simd: Simd, places: &[[i32; 4]]) -> Vec<[u32; 4]> {
    let mut result = [[7; 64]; 4];
    at(places, |texel, mask| bound.load(simd, texel, mask, &mut result));
    (0..places.len()).map(|lane| result.map(|lanes| lanes[lane])).collect()
}

#[test]
fn a_copy_touches_its_box_and_nothing_else() {
    let texture = texture(TextureFormat::Rg8Uint, true, [8, 6, 4], 2);
    let padded =
        wgt::TexelCopyBufferLayout { offset: 2, bytes_per_row: Some(6), rows_per_image: Some(2) };
    texture.upload(corner(1, [1, 2, 0]), [2, 1, 2], &Vec::from_iter(0..18), padded);
    texture.copy_from(corner(0, [6, 5, 3]), &texture, corner(1, [1, 2, 1]), [2, 1, 1]);

    let (mut fine, mut coarse) = ([9; 384], [9; 48]);
    texture.download(corner(0, [0; 3]), [8, 6, 4], &mut fine, TIGHT);
    texture.download(corner(1, [0; 3]), [4, 3, 2], &mut coarse, TIGHT);
    let written = |bytes: &[u8]| Vec::from_iter((0..).zip(bytes.to_vec()).filter(|it| it.1 != 0));
    assert_eq!(written(&fine), [(380, 14), (381, 15), (382, 16), (383, 17)]);
    assert_eq!(written(&coarse[..24]), [(18, 2), (19, 3), (20, 4), (21, 5)]);
    assert_eq!(written(&coarse[24..]), [(18, 14), (19, 15), (20, 16), (21, 17)]);
}

/// Red to blue, and the indices 0, 1, 2, 3.
const COLOURS: u128 = 0xe4 << 32 | 0x001f << 16 | 0xf800;

/// Blocks built from the Khronos Data Format Specification, and their first row of texels.
#[rstest]
#[case::bc1(TextureFormat::Bc1RgbaUnorm, COLOURS,
    [[255, 0, 0, 255], [0, 0, 255, 255], [170, 0, 85, 255], [85, 0, 170, 255]], 255)]
#[case::bc1_with_a_hole(TextureFormat::Bc1RgbaUnorm, 0xc4 << 32 | 0x07e0 << 16 | 0x001f,
    [[0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0; 4]], 1)]
#[case::bc2(TextureFormat::Bc2RgbaUnorm, COLOURS << 64 | 0xf510,
    [[15, 0, 0, 0], [0, 0, 15, 1], [10, 0, 5, 5], [5, 0, 10, 15]], 15)]
#[case::bc3(TextureFormat::Bc3RgbaUnorm, COLOURS << 64 | 0o7210 << 16 | 70,
    [[255, 0, 0, 70], [0, 0, 255, 0], [170, 0, 85, 60], [85, 0, 170, 10]], 255)]
#[case::bc4(TextureFormat::Bc4RUnorm, 0o7210 << 16 | 255,
    [[7, 0, 0, 7], [0, 0, 0, 7], [6, 0, 0, 7], [1, 0, 0, 7]], 7)]
#[case::bc5(TextureFormat::Bc5RgSnorm, (0o7210 << 16 | 0x7f) << 64 | 0o7620 << 16 | 0x7f80,
    [[-35, 35, 0, 35], [-21, 0, 0, 35], [-35, 30, 0, 35], [35, 5, 0, 35]], 35)]
// One region with ten-bit ends, from black to (1, 0, 1): 495 stands for a half's 0x3c00.
#[case::bc6h(TextureFormat::Bc6hRgbUfloat, 0xf0f0 << 64 | 495 << 55 | 495 << 35 | 0b00011,
    [[0, 0, 0, 1], [1, 0, 1, 1], [0, 0, 0, 1], [1, 0, 1, 1]], 1)]
// Mode 6, from nothing to an opaque red, at the weights 0, 64, 34 and 4 of 64.
#[case::bc7(TextureFormat::Bc7RgbaUnorm, 0x18f1 << 64 | 127 << 56 | 127 << 14 | 1 << 6,
    [[0; 4], [255, 1, 1, 255], [135, 1, 1, 135], [16, 0, 0, 16]], 255)]
fn blocks_are_kept_and_decoded(
    #[case] format: TextureFormat,
    #[case] block: u128,
    #[case] expected: [[i16; 4]; 4],
    #[case] one: i16,
) {
    let block = &block.to_le_bytes()[..format.block_copy_size(None).unwrap() as usize];
    // The second level is 6×2, so its blocks hang over both edges.
    let [source, texture] = [1, 2].map(|levels| texture(format, false, [12, 4, 1], levels));
    source.upload(corner(0, [8, 0, 0]), [4, 4, 1], block, TIGHT);
    for x in [0, 4] {
        texture.copy_from(corner(1, [x, 0, 0]), &source, corner(0, [8, 0, 0]), [4, 4, 1]);
    }
    let mut kept = vec![0; block.len()];
    texture.download(corner(1, [4, 0, 0]), [4, 4, 1], &mut kept, TIGHT);
    assert_eq!(kept, block);

    let places = [0, 1, 2, 3, 4, 5].map(|x| [x, 0, 0, 1]);
    let texels = load(&view(&texture, D2, 0, 0).bind(false), Simd::best(), &places);
    for (texel, expected) in texels.iter().zip(expected.iter().cycle()) {
        let scaled = texel.map(|bits| f32::from_bits(bits) * f32::from(one));
        let close = scaled.iter().zip(expected).all(|(a, &b)| (a - f32::from(b)).abs() < 1e-4);
        assert!(close, "{scaled:?} is not {expected:?}");
    }
}

#[test]
fn two_layers_are_drawn_into_while_a_third_is_read() {
    let texture = texture(TextureFormat::R32Uint, false, [1, 1, 3], 1);
    let views = [0, 1, 2].map(|layer| view(&texture, D2Array, 0, layer));
    texture.upload(corner(0, [0; 3]), [1, 1, 3], bytemuck::cast_slice(&[1u32, 2, 3]), TIGHT);
    let mut targets = [0, 1].map(|layer| views[layer].target(Aspect::Colour, 0));
    let read = load(&views[2].bind(false), Simd::best(), &[[0; 4]])[0][0];
    targets.iter_mut().for_each(|target| target[0] += 10 * read);
    drop(targets);
    assert_eq!(views.map(|view| view.read(Aspect::Colour, 0)[0]), [31, 32, 3]);
}

#[test]
fn texels_out_of_range_load_as_zeros_and_are_not_stored() {
    let outside = [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 2, 0], [0, 0, 0, 2], [1, 0, 0, 1]];
    let outside = [&outside[..], &[[-1, 0, 1, 0], [0, 0, -1, 0], [0, 0, 0, i32::MIN]]].concat();
    for simd in Simd::available() {
        let texture = texture(TextureFormat::Rgba16Sint, false, [4, 2, 3], 3);
        let bound = view(&texture, D2Array, 1, 1).bind(true);
        let places = [&[[1, 0, 1, 0]; 2], &outside[..]].concat();
        let lanes: Lanes = std::array::from_fn(|lane| !lane as u32);
        at(&places, |texel, mask| bound.store(simd, texel, mask, [&lanes; 4]));

        let loaded = load(&bound, simd, &places);
        assert_eq!(loaded[..2], [[!1; 4]; 2], "the last lane wins");
        assert!(loaded[2..].iter().all(|texel| *texel == [0; 4]));
        let plane = texture.plane(Aspect::Colour);
        let words = plane.read(plane.layout.levels(0..3));
        assert_eq!(Vec::from_iter((0..words.len()).filter(|&at| words[at] != 0)), [58, 59]);
    }
}

#[test]
fn what_cannot_be_held_is_an_error() {
    let make = |format, side| {
        let size = wgt::Extent3d { width: side, height: side, depth_or_array_layers: side };
        let dimension = wgt::TextureDimension::D3;
        Texture::new(&TextureDescriptor { size, levels: 1, samples: 1, dimension, format })
    };
    assert!(matches!(make(TextureFormat::Etc2Rgb8Unorm, 4), Err(Error::Format(_))));
    assert!(matches!(make(TextureFormat::R8Unorm, 2048), Err(Error::Size(_))));
    assert!(matches!(make(TextureFormat::Rgba32Float, 1024), Err(Error::Size(_))));
}
