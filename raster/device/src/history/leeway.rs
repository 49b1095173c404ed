//! How another rasterizer may differ from this one, for a caller that judges a driver.

use super::{Call, Primitive};

/// What to allow for. A history then includes near misses, and shades each fragment many ways.
pub trait Leeway: Sync {
    /// How far a corner of the draw's primitives may move along each axis, in pixels.
    fn slack(&self, call: &Call) -> f32;

    /// The other ways in which to shade a primitive at a pixel.
    fn nudges(&self, primitive: &Primitive, pixel: [u32; 2]) -> Vec<Nudge>;
}

/// A change to the inputs of a fragment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nudge {
    /// The caller's own name for its purpose.
    pub kind: u8,
    /// Moves the point at which depth and varyings are read, in pixels.
    pub shift: [f32; 2],
    /// Whether `position.xy` moves with it.
    pub moves_position: bool,
    /// Multiplies the distance to the rest of the quad, and so each derivative of a varying.
    pub spread: f32,
    /// Whether depth and varyings are held between their values at the corners, as they are by a
    /// rasterizer whose planes pass through the corners that it snapped.
    pub confined: bool,
}

impl Nudge {
    /// Changes nothing.
    pub const NONE: Self =
        Self { kind: 0, shift: [0.0; 2], moves_position: false, spread: 1.0, confined: false };
}

/// A fragment's coverage, if its corners may move by the slack. A set has a bit for each sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doubt {
    /// The samples that it may cover.
    pub possible: u8,
    /// Those that it must.
    pub certain: u8,
    /// By sample, the side that alone leaves it in doubt: the one that starts at this corner of
    /// [`Primitive::window`].
    pub sides: [Option<u8>; 4],
}
