//! What a shader reads of an image: its own pixel, any pixel, or a square of depths.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Packed, Word};
use twinpass_maths::vector::{Vec2, Vec4, vec4};

use super::{BLOCKS_ACROSS, Image, PLANE_WORDS, Quads, TILE, load_texels, tiles};
use crate::tiled::inlined;
use crate::{convert, outlined};

impl Image {
    #[inline(always)]
    pub(crate) fn load<F: Packed>(&self, quads: Quads) -> Vec4<F> {
        // Depth is read first and most, and needs no decoding that would be worth a call.
        if self.format == Format::Depth32Float {
            return self.load_as(Format::Depth32Float, quads);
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
        convert::decode(format, load_texels::<F>(&self.words()[tile * words..][..words], &offsets))
    }

    /// [`Lane::load_texel`](crate::Lane::load_texel).
    #[inline(always)]
    pub(crate) fn load_at<F: Packed>(&self, [x, y]: [F::Word; 2]) -> Vec4<F> {
        outlined!(F, {
            let place = self.column::<F>(x) + self.row::<F>(y);
            convert::with_common_format!(
                F, self.format, |format| self.gather_as(format, place),
                R8Unorm Rgba8Unorm Rgba16Float Rg11b10Ufloat Depth32Float R32Float Rg16Float
            )
        })
    }

    #[inline(always)]
    fn gather_as<F: Packed>(&self, format: Format, place: F::Word) -> Vec4<F> {
        let mut texel = [F::Word::splat(0); 4];
        for (plane, word) in (0..).zip(&mut texel[..format.words()]) {
            *word = F::gather(self.words(), place + plane * PLANE_WORDS as u32);
        }
        convert::decode(format, texel)
    }

    /// [`Lane::depths_at`](crate::Lane::depths_at). A square lies within three quads each way, and
    /// a quad is four words in a row, so nine short loads for each lane hold all sixteen depths.
    #[inline(always)]
    pub(crate) fn load_square<F: Packed>(&self, corner: Vec2<F>) -> [[F; 4]; 4] {
        assert_eq!(self.format, Format::Depth32Float);
        outlined!(F, {
            let ([x, y], zero) = (self.clamped(corner, 4), F::Word::splat(0));
            let (even_x, even_y) = ((x & 1).eq(zero), (y & 1).eq(zero));
            let columns: [_; 3] = inlined!(|quad| self.column::<F>((x + [0, 2, 3][quad]) & !1));
            let mut rows = [[zero; 4]; 6];
            for (pair, down) in rows.chunks_exact_mut(2).zip([0, 2, 3]) {
                let row = self.row::<F>((y + down) & !1);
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
    fn column<F: Packed>(&self, x: F::Word) -> F::Word {
        let tile = (x >> TILE[0].ilog2()) * (self.format.words() * PLANE_WORDS) as u32;
        tile | (x & (TILE[0] - 4)) << 2 | (x & 2) << 1 | x & 1
    }

    /// What its row adds.
    #[inline(always)]
    fn row<F: Packed>(&self, y: F::Word) -> F::Word {
        let band = tiles(self.size)[0] * self.format.words() * PLANE_WORDS;
        let blocks = (y & (TILE[1] - 4)) << (2 + BLOCKS_ACROSS.ilog2());
        ((y >> TILE[1].ilog2()) * band as u32) | blocks | (y & 2) << 2 | (y & 1) << 1
    }
}
