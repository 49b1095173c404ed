//! Between an image's own order and reading order, four texels of a block at a time.

use rayon::prelude::*;
use twinpass_maths::format::Format;

use super::{BLOCKS_ACROSS, Image, PLANE_WORDS, TILE, offset, tiles};

/// Where the texels of a block's row lie, from the first of them.
const ALONG_ROW: [usize; 4] = [0, 1, 4, 5];

impl Image {
    /// An image of these texels, given in reading order.
    ///
    /// # Panics
    /// If there aren't [`Format::words`] words for each pixel.
    pub fn from_rows(format: Format, size: [u32; 2], rows: &[u32]) -> Self {
        let mut image = Self::new(format, size);
        let row_words = format.words() * size[0] as usize;
        assert_eq!(rows.len(), row_words * size[1] as usize);
        let scatter = match format.words() {
            1 => scatter::<1>,
            2 => scatter::<2>,
            _ => scatter::<4>,
        };
        let band_words = image.band_words();
        let bands = bytemuck::cast_slice_mut(&mut image.blocks).par_chunks_exact_mut(band_words);
        bands.zip(rows.par_chunks(row_words * TILE[1] as usize)).for_each(|(band, rows)| {
            (0..).zip(rows.chunks_exact(row_words)).for_each(|(y, row)| scatter(row, band, y));
        });
        image
    }

    /// The texels in reading order, [`Format::words`] words for each.
    pub fn to_rows(&self) -> Vec<u32> {
        let row_words = self.format.words() * self.size[0] as usize;
        let mut rows = vec![0; row_words * self.size[1] as usize];
        let gather = match self.format.words() {
            1 => gather::<1>,
            2 => gather::<2>,
            _ => gather::<4>,
        };
        let bands = self.words().par_chunks_exact(self.band_words());
        bands.zip(rows.par_chunks_mut(row_words * TILE[1] as usize)).for_each(|(band, rows)| {
            (0..).zip(rows.chunks_exact_mut(row_words)).for_each(|(y, row)| gather(row, band, y));
        });
        rows
    }

    /// How many words a row of tiles has.
    fn band_words(&self) -> usize {
        tiles(self.size)[0] * self.format.words() * PLANE_WORDS
    }
}

/// Where row `y` of a row of tiles starts in each block that it crosses, in the first plane.
fn starts<const WORDS: usize>(y: u32) -> impl Fn(usize) -> usize {
    let (first, across) = (offset([0, y]) as usize, BLOCKS_ACROSS as usize);
    move |block| block / across * WORDS * PLANE_WORDS + block % across * 16 + first
}

fn scatter<const WORDS: usize>(row: &[u32], band: &mut [u32], y: u32) {
    let start = starts::<WORDS>(y);
    let mut put = |block: usize, texels: &[[u32; WORDS]]| {
        for plane in 0..WORDS {
            let words = &mut band[start(block) + plane * PLANE_WORDS..][..6];
            texels.iter().zip(ALONG_ROW).for_each(|(texel, place)| words[place] = texel[plane]);
        }
    };
    let (whole, rest) = row.as_chunks::<WORDS>().0.as_chunks::<4>();
    whole.iter().enumerate().for_each(|(block, texels)| put(block, texels));
    if !rest.is_empty() {
        put(whole.len(), rest);
    }
}

fn gather<const WORDS: usize>(row: &mut [u32], band: &[u32], y: u32) {
    let start = starts::<WORDS>(y);
    let get = |block: usize, texels: &mut [[u32; WORDS]]| {
        for plane in 0..WORDS {
            let words = &band[start(block) + plane * PLANE_WORDS..][..6];
            texels.iter_mut().zip(ALONG_ROW).for_each(|(texel, place)| texel[plane] = words[place]);
        }
    };
    let (whole, rest) = row.as_chunks_mut::<WORDS>().0.as_chunks_mut::<4>();
    whole.iter_mut().enumerate().for_each(|(block, texels)| get(block, texels));
    if !rest.is_empty() {
        get(whole.len(), rest);
    }
}
