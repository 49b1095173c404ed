//! Where a bound view's texels lie among its words.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Packed, Word};

/// What a view's pictures make up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Layers. A 1D texture is one, a texel high.
    Flat,
    /// Cubes, six faces to each.
    Cube,
    /// The slices of a 3D texture.
    Volume,
}

/// The levels that a view has, each with all of the texture's pictures, and the layers it picks.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub format: Format,
    pub shape: Shape,
    /// The width, height and number of pictures of the first level.
    pub size: [u32; 3],
    pub levels: u32,
    /// The index of each level's first texel.
    pub starts: [u32; 16],
    pub first_layer: u32,
    /// How many, counting each face of a cube.
    pub layers: u32,
    pub samples: u32,
}

/// One level for each lane.
#[derive(Clone, Copy)]
pub(super) struct Level<W> {
    start: W,
    /// The width, height and depth.
    pub size: [W; 3],
}

impl Window {
    /// How many layers an element of the array takes.
    #[inline(always)]
    pub(super) fn faces(&self) -> u32 {
        if self.shape == Shape::Cube { 6 } else { 1 }
    }

    /// How long the array is.
    #[inline(always)]
    pub(super) fn elements(&self) -> u32 {
        self.layers / self.faces()
    }

    /// Gives something useless, and harmless, for a level that is out of range.
    #[inline(always)]
    pub(super) fn level<F: Packed>(&self, level: F::Word) -> Level<F::Word> {
        let depth = if self.shape == Shape::Volume { self.size[2] } else { 1 };
        let mut size =
            [F::Word::splat(self.size[0]), F::Word::splat(self.size[1]), F::Word::splat(depth)];
        if self.levels == 1 {
            return Level { start: F::Word::splat(0), size };
        }
        for side in &mut size {
            *side = side.shr_each(level & 15).max(F::Word::splat(1));
        }
        Level { start: F::lookup(&self.starts, level), size }
    }
}

impl<W: Word> Level<W> {
    /// The index of the texel at this column, row and picture.
    #[inline(always)]
    pub fn index(&self, [x, y, picture]: [W; 3]) -> W {
        self.start + (picture * self.size[1] + y) * self.size[0] + x
    }
}
