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

    /// A filter's lanes mostly lie close together, and then whole blocks are cheaper than a gather.
    #[inline(always)]
    fn words_at<F: Packed>(&self, format: Format, [x, y]: [F::Word; 2]) -> [F::Word; 4] {
        if F::has_fast_lookup() && format.words() <= 2 {
            let (left, top) = (F::first(x), F::first(y));
            if let Some(texel) = self.nearby::<F, 2>(format, [left, top], [x, y]) {
                return texel;
            }
            // Room for taps at a stride of two, or with some jitter.
            let corner = [left.saturating_sub(2), top.saturating_sub(2)];
            if let Some(texel) = self.nearby::<F, 3>(format, corner, [x, y]) {
                return texel;
            }
        }
        let (place, zero) = (self.column(x) + self.row(y), F::Word::splat(0));
        inlined!(|plane| match plane < format.words() {
            true => F::gather(self.words(), place + (plane * PLANE_WORDS) as u32),
            false => zero,
        })
    }

    /// Each lane's texel, if all lie within `SIDE` blocks each way from the one that holds `corner`.
    #[inline(always)]
    fn nearby<F: Packed, const SIDE: usize>(
        &self,
        format: Format,
        corner: [u32; 2],
        [x, y]: [F::Word; 2],
    ) -> Option<[F::Word; 4]> {
        let (left, top, zero) = (corner[0] & !3, corner[1] & !3, F::Word::splat(0));
        // The shift is unsigned, so a lane that lies before the corner is far past it.
        let (across, down) = ((x - left) >> 2, (y - top) >> 2);
        if (!across.max(down).lt(F::Word::splat(SIDE as u32))).any() {
            return None;
        }
        let (lane, last) =
            ((y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | x & 1, self.blocks.len() - 1);
        let columns: [u32; SIDE] = inlined!(|it| self.column(Bits(left + 4 * it as u32)).0);
        let rows: [u32; SIDE] = inlined!(|it| self.row(Bits(top + 4 * it as u32)).0);
        Some(inlined!(|plane| match plane < format.words() {
            true => choose::<_, SIDE>(
                down,
                inlined!(|row| {
                    choose::<_, SIDE>(
                        across,
                        inlined!(|column| {
                            let word = (rows[row] + columns[column]) as usize + plane * PLANE_WORDS;
                            // No lane chooses a block that lies past the image, so any may stand in for it.
                            F::lookup(&self.blocks[(word / 16).min(last)].0, lane)
                        }),
                    )
                })
            ),
            false => zero,
        }))
    }

    /// [`Lane::depths_at`](crate::Lane::depths_at). A square lies within three quads each way, and
    /// a quad is four words in a row, so nine short loads for each lane hold all sixteen depths.
    #[inline(always)]
    pub(crate) fn load_square<F: Packed>(&self, corner: Vec2<F>) -> [[F; 4]; 4] {
        assert_eq!(self.format, Format::Depth32Float);
        outlined!(F, {
            let ([x, y], zero) = (self.clamped(corner, 4), F::Word::splat(0));
            let (even_x, even_y) = ((x & 1).eq(zero), (y & 1).eq(zero));
            let columns: [_; 3] = inlined!(|quad| self.column((x + [0, 2, 3][quad]) & !1));
            let mut rows = [[zero; 4]; 6];
            for (pair, down) in rows.chunks_exact_mut(2).zip([0, 2, 3]) {
                let row = self.row((y + down) & !1);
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
    fn column<W: Word>(&self, x: W) -> W {
        let tile = (x >> TILE[0].ilog2()) * (self.format.words() * PLANE_WORDS) as u32;
        tile | (x & (TILE[0] - 4)) << 2 | (x & 2) << 1 | x & 1
    }

    /// What its row adds.
    #[inline(always)]
    fn row<W: Word>(&self, y: W) -> W {
        let band = tiles(self.size)[0] * self.format.words() * PLANE_WORDS;
        let blocks = (y & (TILE[1] - 4)) << (2 + BLOCKS_ACROSS.ilog2());
        ((y >> TILE[1].ilog2()) * band as u32) | blocks | (y & 2) << 2 | (y & 1) << 1
    }
}

/// The option that each lane names.
#[inline(always)]
fn choose<W: Word, const N: usize>(number: W, options: [W; N]) -> W {
    let mut chosen = options[0];
    for (at, &option) in options.iter().enumerate() {
        chosen = W::select(number.eq(W::splat(at as u32)), option, chosen);
    }
    chosen
}
