//! What a shader reads of an image: its own pixel, any pixel, or a square of depths.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Bits, Mask, Packed, Word};
use twinpass_maths::vector::{Vec2, Vec4, vec4};

use super::{BLOCKS_ACROSS, Image, PLANE_WORDS, Quads, TILE, load_texels, tiles};
use crate::tiled::inlined;
use crate::{convert, outlined};

impl Image {
    #[inline(always)]
    pub(crate) fn load<F: Packed>(&self, quads: Quads) -> Vec4<F> {
        // Depth is read first and most, and needs no decoding that would be worth a call.
        if self.format == Format::Depth32Float {
            let plane = &self.words()[quads.tile * PLANE_WORDS..][..PLANE_WORDS];
            let (depth, zero) = (F::from_bits(F::load_quads(plane, &quads.offsets)), F::splat(0.0));
            return vec4(depth, zero, zero, F::splat(1.0));
        }
        let colour: Vec4<F> = outlined!(F, {
            convert::with_common_format!(F, self.format, |format| self.load_as(format, quads))
        });
        // Copied part by part, or a depth would pass through memory too.
        vec4(colour.x, colour.y, colour.z, colour.w)
    }

    #[inline(always)]
    fn load_as<F: Packed>(&self, format: Format, Quads { tile, offsets }: Quads) -> Vec4<F> {
        let words = format.words() * PLANE_WORDS;
        convert::decode_packed(
            format,
            load_texels::<F>(&self.words()[tile * words..][..words], &offsets),
        )
    }

    /// [`Lane::load_texel`](crate::Lane::load_texel).
    #[inline(always)]
    pub(crate) fn load_at<F: Packed>(&self, [x, y]: [F::Word; 2]) -> Vec4<F> {
        outlined!(F, {
            convert::with_common_format!(
                F, self.format, |format| convert::decode_packed(format, self.words_at::<F>(format, [x, y])),
                R8Unorm Rgba8Unorm Rgba16Float Rg11b10Ufloat Depth32Float R32Float Rg16Float
            )
        })
    }

    /// A filter's lanes mostly lie within two blocks each way, and permuting those whole is then
    /// cheaper than a gather. The blocks are found by scalars, which don't wait for the vectors.
    #[inline(always)]
    fn words_at<F: Packed>(&self, format: Format, [x, y]: [F::Word; 2]) -> [F::Word; 4] {
        let (left, top, zero) = (F::first(x) & !3, F::first(y) & !3, F::Word::splat(0));
        let (across, down) = (x - left, y - top);
        if !F::has_fast_lookup() || (!((across | down) & !7).eq(zero)).any() {
            let place = self.column(format, x) + self.row(format, y);
            return by_plane(
                format,
                #[inline(always)]
                |start| F::gather(self.words(), place + start),
            );
        }
        let lane = (y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | x & 1;
        let (is_left, is_upper) = ((across & 4).eq(zero), (down & 4).eq(zero));
        let columns = [self.column(format, Bits(left)).0, self.column(format, Bits(left + 4)).0];
        let rows = [self.row(format, Bits(top)).0, self.row(format, Bits(top + 4)).0];
        let (blocks, last) = (&self.blocks[..], self.blocks.len().saturating_sub(1));
        by_plane(
            format,
            #[inline(always)]
            |start| {
                let [a, b, c, d] = inlined!(|it| {
                    let block = (start + rows[it / 2] + columns[it % 2]) as usize / 16;
                    // No lane chooses a block that lies past the image, so any may stand in for it.
                    F::lookup(&blocks[block.min(last)].0, lane)
                });
                let (upper, lower) =
                    (F::Word::select(is_left, a, b), F::Word::select(is_left, c, d));
                F::Word::select(is_upper, upper, lower)
            },
        )
    }

    /// [`Lane::depths_at`](crate::Lane::depths_at). A square lies within three quads each way, and
    /// a quad is four words in a row, so nine short loads for each lane hold all sixteen depths.
    #[inline(always)]
    pub(crate) fn load_square<F: Packed>(&self, corner: Vec2<F>) -> [[F; 4]; 4] {
        assert_eq!(self.format, Format::Depth32Float);
        outlined!(F, {
            let ([x, y], zero) = (self.clamped(corner, 4), F::Word::splat(0));
            let (even_x, even_y) = ((x & 1).eq(zero), (y & 1).eq(zero));
            let columns: [_; 3] =
                inlined!(|quad| self.column(Format::Depth32Float, (x + [0, 2, 3][quad]) & !1));
            let mut rows = [[zero; 4]; 6];
            for (pair, down) in rows.chunks_exact_mut(2).zip([0, 2, 3]) {
                let row = self.row(Format::Depth32Float, (y + down) & !1);
                let [a, b, c] = inlined!(|quad| F::gather4(self.words(), row + columns[quad]));
                for (words, at) in pair.iter_mut().zip([0, 2]) {
                    let five = [a[at], a[at + 1], b[at], b[at + 1], c[at]];
                    *words = inlined!(|x| F::Word::select(even_x, five[x], five[x + 1]));
                }
            }
            inlined!(|y| {
                inlined!(|x| F::from_bits(F::Word::select(even_y, rows[y][x], rows[y + 1][x])))
            })
        })
    }

    /// The nearest corner from which a square of this side lies in the image.
    #[inline(always)]
    pub(crate) fn clamped<F: Packed>(&self, corner: Vec2<F>, side: u32) -> [F::Word; 2] {
        inlined!(|axis| {
            let last = self.size[axis].saturating_sub(side) as f32;
            corner.to_array()[axis].clamp(F::splat(0.0), F::splat(last)).to_int()
        })
    }

    /// What a pixel's column adds to its place among the image's words.
    #[inline(always)]
    fn column<W: Word>(&self, format: Format, x: W) -> W {
        let tile = (x >> TILE[0].ilog2()) * (format.words() * PLANE_WORDS) as u32;
        tile | (x & (TILE[0] - 4)) << 2 | (x & 2) << 1 | x & 1
    }

    /// What its row adds.
    #[inline(always)]
    fn row<W: Word>(&self, format: Format, y: W) -> W {
        let band = tiles(self.size)[0] * format.words() * PLANE_WORDS;
        let blocks = (y & (TILE[1] - 4)) << (2 + BLOCKS_ACROSS.ilog2());
        ((y >> TILE[1].ilog2()) * band as u32) | blocks | (y & 2) << 2 | (y & 1) << 1
    }
}

/// A texel's words, each read from where its plane starts, and then zeros. A loop would not be
/// unrolled, and its results would pass through memory.
#[inline(always)]
fn by_plane<W: Word>(format: Format, read: impl Fn(u32) -> W) -> [W; 4] {
    let (zero, step) = (W::splat(0), PLANE_WORDS as u32);
    match format.words() {
        1 => [read(0), zero, zero, zero],
        2 => [read(0), read(step), zero, zero],
        _ => [read(0), read(step), read(2 * step), read(3 * step)],
    }
}
