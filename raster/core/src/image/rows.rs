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
        let band_words = image.band_words();
        let bands = bytemuck::cast_slice_mut(&mut image.blocks).par_chunks_exact_mut(band_words);
        bands.zip(rows.par_chunks(row_words * TILE[1] as usize)).for_each(|(band, rows)| {
            scatter_rows(format, rows.chunks_exact(row_words), band);
        });
        image
    }

    /// The texels in reading order, [`Format::words`] words for each.
    pub fn to_rows(&self) -> Vec<u32> {
        let row_words = self.format.words() * self.size[0] as usize;
        let mut rows = vec![0; row_words * self.size[1] as usize];
        let bands = self.words().par_chunks_exact(self.band_words());
        bands.zip(rows.par_chunks_mut(row_words * TILE[1] as usize)).for_each(|(band, rows)| {
            gather_rows(self.format, rows.chunks_exact_mut(row_words), band);
        });
        rows
    }

    /// How many words a row of tiles has.
    fn band_words(&self) -> usize {
        tiles(self.size)[0] * self.format.words() * PLANE_WORDS
    }
}

/// Copies rows into a tile, or a row of tiles, from the top down.
pub(crate) fn scatter_rows<'a>(
    format: Format,
    rows: impl Iterator<Item = &'a [u32]>,
    band: &mut [u32],
) {
    let scatter = match format.words() {
        1 => scatter::<1>,
        2 => scatter::<2>,
        _ => scatter::<4>,
    };
    for (y, row) in (0..).zip(rows) {
        let tiles = band.as_chunks_mut().0.chunks_exact_mut(format.words());
        let parts = row.chunks(TILE[0] as usize * format.words());
        parts.zip(tiles).for_each(|(part, planes)| scatter(part, planes, y));
    }
}

/// The opposite.
pub(crate) fn gather_rows<'a>(
    format: Format,
    rows: impl Iterator<Item = &'a mut [u32]>,
    band: &[u32],
) {
    let gather = match format.words() {
        1 => gather::<1>,
        2 => gather::<2>,
        _ => gather::<4>,
    };
    for (y, row) in (0..).zip(rows) {
        let tiles = band.as_chunks().0.chunks_exact(format.words());
        let parts = row.chunks_mut(TILE[0] as usize * format.words());
        parts.zip(tiles).for_each(|(part, planes)| gather(part, planes, y));
    }
}

/// Where the texels of row `y` lie in a plane, in this block along it.
#[inline(always)]
fn places(block: usize, y: u32) -> [usize; 4] {
    let first = offset([0, y % TILE[1]]) as usize + block % BLOCKS_ACROSS as usize * 16;
    ALONG_ROW.map(|place| first + place)
}

fn scatter<const WORDS: usize>(row: &[u32], planes: &mut [[u32; PLANE_WORDS]], y: u32) {
    let planes = &mut planes[..WORDS];
    let mut put = |block: usize, texels: &[[u32; WORDS]]| {
        for (word, plane) in planes.iter_mut().enumerate() {
            texels.iter().zip(places(block, y)).for_each(|(texel, at)| plane[at] = texel[word]);
        }
    };
    let (whole, rest) = row.as_chunks::<WORDS>().0.as_chunks::<4>();
    whole.iter().enumerate().for_each(|(block, texels)| put(block, texels));
    put(whole.len(), rest);
}

fn gather<const WORDS: usize>(row: &mut [u32], planes: &[[u32; PLANE_WORDS]], y: u32) {
    let planes = &planes[..WORDS];
    let get = |block: usize, texels: &mut [[u32; WORDS]]| {
        for (word, plane) in planes.iter().enumerate() {
            texels.iter_mut().zip(places(block, y)).for_each(|(texel, at)| texel[word] = plane[at]);
        }
    };
    let (whole, rest) = row.as_chunks_mut::<WORDS>().0.as_chunks_mut::<4>();
    whole.iter_mut().enumerate().for_each(|(block, texels)| get(block, texels));
    get(whole.len(), rest);
}
