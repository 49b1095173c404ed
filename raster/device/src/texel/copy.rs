//! Copies between buffers and textures, and between textures.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::blocks::SIDE;
use super::format::Aspect;
use super::plane::Plane;
use super::texture::Texture;
use crate::wgt::TexelCopyBufferLayout;

/// Where in a texture a copy starts.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub aspect: Aspect,
    pub level: u32,
    /// The column, the row, and the layer or slice.
    pub origin: [u32; 3],
}

/// Each `size` is in texels and layers or slices, and each `bytes` is a whole buffer.
impl Texture {
    /// Copies from a buffer.
    pub fn upload(&self, at: Corner, size: [u32; 3], bytes: &[u8], layout: TexelCopyBufferLayout) {
        let region = Region::new(self, at, size);
        let texel_bytes = region.plane.layout.format.bytes();
        region.plane.write(|words| {
            for (row, place) in region.rows().zip(region.buffer_rows(layout)) {
                match texel_bytes {
                    1 => widen::<1>(&bytes[place], &mut words[row]),
                    2 => widen::<2>(&bytes[place], &mut words[row]),
                    _ => cast_slice_mut(&mut words[row]).copy_from_slice(&bytes[place]),
                }
            }
        });
        self.decode(&region);
    }

    /// Copies to a buffer, leaving the padding between its rows as it was.
    pub fn download(
        &self,
        at: Corner,
        size: [u32; 3],
        bytes: &mut [u8],
        layout: TexelCopyBufferLayout,
    ) {
        let region = Region::new(self, at, size);
        let words = region.read();
        for (row, place) in region.rows().zip(region.buffer_rows(layout)) {
            match region.plane.layout.format.bytes() {
                1 => narrow::<1>(&words[row], &mut bytes[place]),
                2 => narrow::<2>(&words[row], &mut bytes[place]),
                _ => bytes[place].copy_from_slice(cast_slice(&words[row])),
            }
        }
    }

    /// The bytes of a buffer from the first that such a copy touches to the last.
    pub fn span(&self, at: Corner, size: [u32; 3], layout: TexelCopyBufferLayout) -> Range<usize> {
        let start = layout.offset as usize;
        start..Region::new(self, at, size).buffer_rows(layout).last().map_or(start, |row| row.end)
    }

    /// Copies one aspect from `source`, which may be another part of this texture.
    pub fn copy_from(&self, at: Corner, source: &Self, from: Corner, size: [u32; 3]) {
        let (region, source) = (Region::new(self, at, size), Region::new(source, from, size));
        let rows = source.rows().zip(region.rows());
        if std::ptr::eq(region.plane, source.plane) {
            region
                .plane
                .write(|words| rows.for_each(|(from, to)| words.copy_within(from, to.start)));
        } else {
            let source = source.read();
            region.plane.write(|words| {
                rows.for_each(|(from, to)| words[to].copy_from_slice(&source[from]));
            });
        }
        self.decode(&region);
    }

    /// Brings the texels that shaders read up to date with a region of blocks.
    fn decode(&self, region: &Region) {
        let Some((codec, _)) = self.blocks else { return };
        let (blocks, plane) = (region.read(), self.plane(Aspect::Colour));
        let [width, height, _] = plane.layout.sizes[region.level as usize];
        let row_words = SIDE as usize * codec.decoded().words();
        plane.write(|words| {
            for ([first, y, picture], row) in region.row_starts().zip(region.rows()) {
                for (x, block) in (first..).zip(blocks[row].chunks_exact(codec.opaque().words())) {
                    // A small level ends part of the way through its last blocks.
                    let (left, texels) = (x * SIDE, codec.decode(block));
                    for (y, row) in (y * SIDE..height).zip(texels.chunks(row_words).take(4)) {
                        let count = SIDE.min(width - left);
                        let run = plane.layout.run(region.level, [left, y, picture], count);
                        words[run.clone()].copy_from_slice(&row[..run.len()]);
                    }
                }
            }
        });
    }
}

/// A box in the plane that copies see, measured in its texels or blocks.
struct Region<'a> {
    plane: &'a Plane,
    level: u32,
    origin: [u32; 3],
    size: [u32; 3],
}

impl<'a> Region<'a> {
    fn new(texture: &'a Texture, at: Corner, [width, height, depth]: [u32; 3]) -> Self {
        let (plane, side) = match &texture.blocks {
            Some((_, blocks)) => (blocks, SIDE),
            None => (texture.plane(at.aspect), 1),
        };
        let ([x, y, z], samples) = (at.origin, texture.descriptor.samples);
        let origin = [x / side, y / side, z * samples];
        let size = [width.div_ceil(side), height.div_ceil(side), depth * samples];
        Self { plane, level: at.level, origin, size }
    }

    /// The plane, up to the end of this level.
    fn read(&self) -> super::Snapshot {
        self.plane.read(self.plane.layout.levels(0..self.level + 1))
    }

    fn row_starts(&self) -> impl Iterator<Item = [u32; 3]> {
        let ([x, y, z], [_, height, depth]) = (self.origin, self.size);
        (z..z + depth).flat_map(move |z| (y..y + height).map(move |y| [x, y, z]))
    }

    /// The words of each row.
    fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        self.row_starts().map(|start| self.plane.layout.run(self.level, start, self.size[0]))
    }

    /// The bytes of each row in a buffer.
    fn buffer_rows(&self, layout: TexelCopyBufferLayout) -> impl Iterator<Item = Range<usize>> {
        let length = self.size[0] as usize * self.plane.layout.format.bytes();
        let pitch = layout.bytes_per_row.map_or(length, |bytes| bytes as usize);
        let rows = layout.rows_per_image.unwrap_or(self.size[1]) as usize;
        self.row_starts().map(move |[_, y, z]| {
            let row = (z - self.origin[2]) as usize * rows + (y - self.origin[1]) as usize;
            let start = layout.offset as usize + row * pitch;
            start..start + length
        })
    }
}

/// Gives each texel of `N` bytes a word.
fn widen<const N: usize>(bytes: &[u8], words: &mut [u32]) {
    for (word, texel) in words.iter_mut().zip(bytes.as_chunks::<N>().0) {
        *word = texel.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    }
}

fn narrow<const N: usize>(words: &[u32], bytes: &mut [u8]) {
    for (texel, word) in bytes.as_chunks_mut::<N>().0.iter_mut().zip(words) {
        texel.copy_from_slice(&word.to_le_bytes()[..N]);
    }
}
