//! Images, stored in the order that the rasterizer touches them.
//!
//! An image is a grid of tiles. A tile has one plane for each word of a texel. A plane is a grid of
//! 4×4 blocks, each one cache line, and a block is four 2×2 quads. All are in reading order.

mod load;
mod rows;

use std::fmt;

use bytemuck::{Pod, Zeroable};
use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Packed, Word};

pub(crate) use self::rows::{gather_rows, scatter_rows};
use crate::Rect;

/// The greatest width or height of an image or a viewport.
pub const MAX_SIZE: u32 = 8192;

/// In pixels: a depth tile fits the first-level cache, and a G-buffer's fits the second.
pub(crate) const TILE: [u32; 2] = [128, 64];
pub(crate) const PLANE_WORDS: usize = (TILE[0] * TILE[1]) as usize;
pub(crate) const BLOCKS_ACROSS: u32 = TILE[0] / 4;

/// A picture that can be drawn into and read back.
#[derive(Clone)]
pub struct Image {
    format: Format,
    size: [u32; 2],
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([u32; 16]);

/// Up to four quads of one tile.
#[derive(Clone, Copy, Debug)]
pub struct Quads {
    pub(crate) tile: usize,
    /// Where each starts in a plane.
    pub(crate) offsets: [u32; 4],
}

impl Image {
    /// An image of zeros.
    ///
    /// # Panics
    /// If a side is zero or above [`MAX_SIZE`].
    pub fn new(format: Format, size: [u32; 2]) -> Self {
        Self { format, size, blocks: bytemuck::zeroed_vec(blocks_for(format, size)) }
    }

    /// How much memory [`new`](Self::new) takes, in whole tiles.
    ///
    /// # Panics
    /// If a side is zero or above [`MAX_SIZE`].
    pub fn bytes_for(format: Format, size: [u32; 2]) -> usize {
        blocks_for(format, size) * size_of::<Block>()
    }

    /// How much memory it holds, which after a [`recast`](Self::recast) may be more than it needs.
    pub fn held_bytes(&self) -> usize {
        size_of_val(&*self.blocks)
    }

    /// Becomes another image in the same memory, which grows if it must and never shrinks. Its
    /// texels are whatever that memory held.
    ///
    /// # Panics
    /// If a side is zero or above [`MAX_SIZE`].
    pub fn recast(&mut self, format: Format, size: [u32; 2]) {
        let more = blocks_for(format, size).saturating_sub(self.blocks.len());
        self.blocks.reserve_exact(more);
        self.blocks.resize(self.blocks.len() + more, Block::zeroed());
        (self.format, self.size) = (format, size);
    }

    /// Sets every word of the memory that it holds.
    pub fn fill_words(&mut self, word: u32) {
        self.blocks.fill(Block([word; 16]));
    }

    /// One texel's words, padded with zeros.
    pub fn texel(&self, pixel: [u32; 2]) -> [u32; 4] {
        let (tile, offset) = locate(self.size, pixel);
        let tile = self.tile(tile);
        std::array::from_fn(|plane| tile.get(plane * PLANE_WORDS + offset).copied().unwrap_or(0))
    }

    /// What the texels mean.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    #[inline(always)]
    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(&self.blocks)
    }

    #[inline(always)]
    fn tile(&self, tile: usize) -> &[u32] {
        let words = self.format.words() * PLANE_WORDS;
        &self.words()[tile * words..][..words]
    }

    pub(crate) fn tile_mut(&mut self, tile: usize) -> &mut [u32] {
        self.tiles_mut().nth(tile).expect("the tile is in the image")
    }

    pub(crate) fn tiles_mut(&mut self) -> std::slice::ChunksExactMut<'_, u32> {
        let used = &mut self.blocks[..blocks_for(self.format, self.size)];
        bytemuck::cast_slice_mut(used).chunks_exact_mut(self.format.words() * PLANE_WORDS)
    }
}

fn blocks_for(format: Format, size: [u32; 2]) -> usize {
    assert!(size.iter().all(|side| (1..=MAX_SIZE).contains(side)), "{size:?} is out of range");
    let [across, down] = tiles(size);
    across * down * format.words() * PLANE_WORDS / 16
}

/// How many tiles there are across and down.
#[inline(always)]
pub(crate) fn tiles([width, height]: [u32; 2]) -> [usize; 2] {
    [width.div_ceil(TILE[0]) as usize, height.div_ceil(TILE[1]) as usize]
}

/// A pixel's tile in an image of this size, and its place in each of that tile's planes.
#[inline(always)]
pub(crate) fn locate(size: [u32; 2], [x, y]: [u32; 2]) -> (usize, usize) {
    let tile = (y / TILE[1]) as usize * tiles(size)[0] + (x / TILE[0]) as usize;
    (tile, offset([x % TILE[0], y % TILE[1]]) as usize)
}

/// The pixels of the tile at `origin`.
#[inline(always)]
pub(crate) fn whole_tile(origin: [u32; 2]) -> Rect {
    Rect { start: origin, end: [origin[0] + TILE[0], origin[1] + TILE[1]] }
}

/// The part of `rect` that lies in the tile at `origin`.
#[inline(always)]
pub(crate) fn part_of_tile(rect: Rect, origin: [u32; 2]) -> Rect {
    rect.intersect(whole_tile(origin))
}

/// Where a tile's own column and row lie in each of its planes.
#[inline(always)]
pub(crate) fn offset([x, y]: [u32; 2]) -> u32 {
    let block = y / 4 * BLOCKS_ACROSS + x / 4;
    block << 4 | (y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | x & 1
}

/// A tile's own column and row at this [`offset`].
#[inline(always)]
pub(crate) fn pixel(offset: u32) -> [u32; 2] {
    let (column, row) = (offset / 16 % BLOCKS_ACROSS, offset / 16 / BLOCKS_ACROSS);
    [column << 2 | offset >> 1 & 2 | offset & 1, row << 2 | offset >> 2 & 2 | offset >> 1 & 1]
}

/// The column and row of the pixels at these offsets in a plane of the tile at `origin`.
#[inline(always)]
pub(crate) fn pixels<F: Packed>(offset: F::Word, origin: [u32; 2]) -> [F; 2] {
    let block = offset >> 4;
    let column = (block & (BLOCKS_ACROSS - 1)) << 2 | offset >> 1 & 2 | offset & 1;
    let row = block >> BLOCKS_ACROSS.ilog2() << 2 | offset >> 2 & 2 | offset >> 1 & 1;
    [F::from_int(column + origin[0]), F::from_int(row + origin[1])]
}

/// The words of these quads in each of a tile's planes.
#[inline(always)]
pub(crate) fn load_texels<F: Packed>(tile: &[u32], offsets: &[u32; 4]) -> [F::Word; 4] {
    let mut texels = [F::Word::splat(0); 4];
    for (word, plane) in texels.iter_mut().zip(tile.chunks_exact(PLANE_WORDS)) {
        *word = F::load_quads(plane, offsets);
    }
    texels
}

#[inline(always)]
pub(crate) fn fill(tile: &mut [u32], texel: [u32; 4]) {
    for (plane, word) in tile.chunks_exact_mut(PLANE_WORDS).zip(texel) {
        plane.fill(word);
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?}, {}×{})", self.format, self.size[0], self.size[1])
    }
}
