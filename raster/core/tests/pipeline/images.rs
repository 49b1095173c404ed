//! Images in and out of reading order, and loads at computed coordinates.

use rstest::rstest;
use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Bits, Simd, each};
use twinpass_maths::vector::{Vec2, Vec4};
use twinpass_raster::{Compute, Dispatch, Image, Index, Lane, Rasterizer, Rules, convert};

use crate::support::pixels;

#[rstest]
fn every_texel_keeps_its_place(
    #[values(Format::R32Uint, Format::Rg32Uint, Format::Rgba32Uint)] format: Format,
    #[values([1, 1], [128, 64], [259, 131])] size: [u32; 2],
) {
    let words = format.words();
    let rows = Vec::from_iter(1..=size[0] * size[1] * words as u32);
    let image = Image::from_rows(format, size, &rows);
    for (pixel, texel) in pixels(size).zip(rows.chunks(words)) {
        assert_eq!(&image.texel(pixel)[..words], texel, "at {pixel:?}");
    }
    assert_eq!(image.to_rows(), rows);
}

const SIZE: [u32; 2] = [133, 70];

/// Loads one image at given places.
struct Taps<'a>(&'a Image, &'a [[f32; 2]]);

impl Compute for Taps<'_> {
    #[inline(always)]
    fn compute<F: Lane>(&self, invocation: Index<F>) -> [Vec4<F>; 3] {
        [F::texel_at(self.0, F::fetch(self.1, invocation).into()); 3]
    }
}

/// Each stride takes another way to the texels: four blocks, nine, or a gather.
#[rstest]
fn neighbouring_taps_read_every_half_float_as_the_portable_code_does(
    #[values(Format::Rgba16Float, Format::Rg16Float)] format: Format,
    #[values(1, 2, 5)] stride: u32,
) {
    let size = [259, 131];
    let half = |at: u32| Some(at & 0xffff).filter(|it| it & 0x7e00 != 0x7c00).unwrap_or(0x7c00);
    let words = 0..size[0] * size[1] * format.words() as u32;
    let words = Vec::from_iter(words.map(|it| half(2 * it) | half(2 * it + 1) << 16));
    let image = Image::from_rows(format, size, &words);
    let square = |[x, y]: [u32; 2]| {
        pixels([4, 4]).map(move |[i, j]| [3 * x + stride * i, 3 * y + stride * j])
    };
    let texels = pixels(size.map(|it| it.div_ceil(3))).flat_map(square);
    let texels = Vec::from_iter(texels.map(|[x, y]| [x.min(size[0] - 1), y.min(size[1] - 1)]));
    let places = Vec::from_iter(texels.iter().map(|it| it.map(|it| it as f32)));

    for simd in Simd::available() {
        let mut outputs = [(); 3].map(|()| vec![[0.0; 4]; places.len()]);
        let dispatch =
            Dispatch { program: Taps(&image, &places), elements: 0..places.len() as u32 };
        let buffers = outputs.each_mut().map(|it| &mut it[..]);
        Rasterizer::new(simd, Rules::default()).compute(buffers, &[dispatch]);
        for (found, &texel) in outputs[0].iter().zip(&texels) {
            let expected = convert::decode::<f32>(format, image.texel(texel).map(Bits)).to_array();
            assert_eq!(found.map(f32::to_bits), expected.map(f32::to_bits), "{simd} at {texel:?}");
        }
    }
}

/// At each place: one row of the square of depths, the one depth, and the one colour.
struct Loads<'a> {
    depths: &'a Image,
    colours: &'a Image,
    places: &'a [[f32; 2]],
    row: usize,
}

impl Compute for Loads<'_> {
    #[inline(always)]
    fn compute<F: Lane>(&self, invocation: Index<F>) -> [Vec4<F>; 3] {
        let place = Vec2::from(F::fetch(self.places, invocation));
        let row = F::depths_at(self.depths, place)[self.row];
        [row.into(), F::texel_at(self.depths, place), F::texel_at(self.colours, place)]
    }
}

#[rstest]
fn a_load_reads_its_own_column_and_row_or_the_nearest(#[values(0, 1, 2, 3)] row: usize) {
    let name = |[x, y]: [u32; 2]| (1000 * y + x) as f32;
    let depths = Vec::from_iter(pixels(SIZE).map(|it| name(it).to_bits()));
    let colours = Vec::from_iter(pixels(SIZE).flatten().map(|it| (it as f32).to_bits()));
    let depths = &Image::from_rows(Format::Depth32Float, SIZE, &depths);
    let colours = &Image::from_rows(Format::Rg32Float, SIZE, &colours);
    let mut places =
        Vec::from_iter(pixels(SIZE.map(|it| it + 4)).map(|it| it.map(|it| it as f32 - 2.0)));
    places.extend([[f32::NAN, 1e30], [f32::INFINITY, -1e30]]);

    for simd in Simd::available() {
        let mut outputs = [(); 3].map(|()| vec![[0.0; 4]; places.len()]);
        let program = Loads { depths, colours, places: &places, row };
        let dispatch = Dispatch { program, elements: 0..places.len() as u32 };
        let buffers = outputs.each_mut().map(|it| &mut it[..]);
        Rasterizer::new(simd, Rules::default()).compute(buffers, &[dispatch]);
        for (index, place) in places.iter().enumerate() {
            let within = |side: u32| each(|axis| (place[axis] as u32).min(SIZE[axis] - side));
            let ([left, top], [x, y]) = (within(4), within(1));
            let expected = [
                each(|column| name([left + column as u32, top + row as u32])),
                [name([x, y]), 0.0, 0.0, 1.0],
                [x as f32, y as f32, 0.0, 1.0],
            ];
            assert_eq!(outputs.each_ref().map(|it| it[index]), expected, "{simd} at {place:?}");
        }
    }
}
