//! The fixed-function state of a draw, in WebGPU's terms.

use twinpass_maths::lanes::{Mask, Real};

use crate::{ColourState, MAX_COLOURS, MAX_SIZE};

/// Everything about a draw that isn't a shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// Where clip space lands.
    pub viewport: Viewport,
    /// The only pixels that may be touched.
    pub scissor: Rect,
    /// Which way round a front face runs, as seen in the picture.
    pub front: Winding,
    /// Which faces are dropped.
    pub cull: Cull,
    /// Ignored in a pass with no depth target.
    pub depth: DepthState,
    /// By location.
    pub colours: [ColourState; MAX_COLOURS],
    /// Whether the targets hold four [samples](crate::samples) for each pixel, which is still shaded
    /// once, at its centre. [`batched`](crate::batched) ignores this: its targets have a count.
    pub multisampled: bool,
}

impl State {
    /// Overwrites the colours of a whole target of this size, with no culling and no use of depth.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            viewport: Viewport {
                origin: [0.0; 2],
                size: size.map(|length| length as f32),
                depth: [0.0, 1.0],
            },
            scissor: Rect { start: [0; 2], end: size },
            front: Winding::CounterClockwise,
            cull: Cull::None,
            depth: DepthState {
                compare: Compare::Always,
                write: false,
                bias: DepthBias::default(),
            },
            colours: [ColourState::default(); MAX_COLOURS],
            multisampled: false,
        }
    }

    /// How many pixels there are across and down in a target of this many texels.
    #[inline(always)]
    pub fn pixels(&self, size: [u32; 2]) -> [u32; 2] {
        if self.multisampled { [size[0] / 2, size[1] / 2] } else { size }
    }

    /// How far into the first pixel the origin of the planes lies: at its centre, or with several
    /// samples at its corner.
    #[inline(always)]
    pub(crate) fn inset(&self) -> f32 {
        if self.multisampled { 0.0 } else { 0.5 }
    }

    /// Whether a triangle that runs this way round faces the front, or `None` if it is culled.
    #[inline(always)]
    pub fn facing(&self, winding: Winding) -> Option<bool> {
        let front = winding == self.front;
        (self.cull != if front { Cull::Front } else { Cull::Back }).then_some(front)
    }
}

/// The box that clip space is mapped to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The top left corner, in pixels; within twice [`MAX_SIZE`] of zero.
    pub origin: [f32; 2],
    /// In pixels, from zero to [`MAX_SIZE`].
    pub size: [f32; 2],
    /// The least and the greatest depth.
    pub depth: [f32; 2],
}

impl Viewport {
    pub(crate) fn is_valid(&self) -> bool {
        let (limit, [least, greatest]) = (MAX_SIZE as f32, self.depth);
        self.origin.iter().all(|start| start.abs() <= 2.0 * limit)
            && self.size.iter().all(|length| (0.0..=limit).contains(length))
            && (0.0..=greatest).contains(&least)
            && greatest <= 1.0
    }
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The first column and row.
    pub start: [u32; 2],
    /// One past the last column and row.
    pub end: [u32; 2],
}

impl Rect {
    /// The part that lies in a target of this size.
    #[must_use]
    #[inline(always)]
    pub fn within(self, [width, height]: [u32; 2]) -> Self {
        let limit = |[x, y]: [u32; 2]| [x.min(width), y.min(height)];
        Self { start: limit(self.start), end: limit(self.end) }
    }

    /// The part that lies in `other`.
    #[must_use]
    #[inline(always)]
    pub fn intersect(self, other: Self) -> Self {
        let Self { start: [x, y], end } = self.within(other.end);
        Self { start: [x.max(other.start[0]), y.max(other.start[1])], end }
    }

    /// Whether it holds this pixel.
    #[inline(always)]
    pub fn contains(self, pixel: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.start[axis]..self.end[axis]).contains(&pixel[axis]))
    }
}

/// The way round that a triangle's vertices run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Winding {
    CounterClockwise,
    Clockwise,
}

/// The faces that are not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Cull {
    None,
    Front,
    Back,
}

/// How a draw uses the depth target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthState {
    /// A fragment survives if this holds between its depth and the stored one.
    pub compare: Compare,
    /// Whether a surviving fragment stores its depth.
    pub write: bool,
    /// Added to each fragment's depth before the test.
    pub bias: DepthBias,
}

/// An offset to depth, which keeps a surface from shadowing itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// In units of the last place of the triangle's greatest depth.
    pub constant: i32,
    /// Times the triangle's steepest change of depth per pixel.
    pub slope: f32,
    /// If not zero, the farthest that the bias goes in the direction of this sign.
    pub clamp: f32,
}

/// A relation between a new value and a stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl Compare {
    /// Where the relation holds.
    #[inline(always)]
    pub fn test<F: Real>(self, new: F, stored: F) -> F::Mask {
        match self {
            Self::Never => F::Mask::splat(false),
            Self::Less => new.lt(stored),
            Self::Equal => new.eq(stored),
            Self::LessEqual => new.le(stored),
            Self::Greater => new.gt(stored),
            Self::NotEqual => !new.eq(stored),
            Self::GreaterEqual => new.ge(stored),
            Self::Always => F::Mask::splat(true),
        }
    }
}
