//! The choices that graphics specifications leave to a driver.

/// How a driver snaps, interpolates and stores. The default is what lavapipe does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Vertices snap to this many binary places of a pixel, at most eight.
    pub subpixel_bits: u32,
    /// Which positions depth and varyings are interpolated between.
    pub planes: Planes,
    /// How a value is stored in a 16-bit float.
    pub half: Rounding,
    /// How a value is stored in an 11-bit or 10-bit float.
    pub packed_float: Rounding,
}

/// The source of a triangle's plane equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planes {
    /// The window positions as computed. Only coverage uses the snapped ones.
    Unsnapped,
    /// The snapped positions.
    Snapped,
}

/// What happens to the bits that a narrow float has no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// They are dropped, and a value too large becomes the largest finite one.
    TowardZero,
    /// To nearest, ties to even.
    Nearest,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            subpixel_bits: 8,
            planes: Planes::Unsnapped,
            half: Rounding::TowardZero,
            packed_float: Rounding::TowardZero,
        }
    }
}

impl Rules {
    /// How many steps a pixel is divided into, along each axis.
    #[inline(always)]
    pub fn steps_per_pixel(self) -> f32 {
        (1u32 << self.subpixel_bits) as f32
    }
}
