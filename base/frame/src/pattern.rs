//! What a material computes in the shader, from a point's position in model space.

/// Covers part of a material with a second paint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    /// Where the second paint lies.
    pub motif: Motif,
    /// The width of one square, brick, band or blotch, in model space. Above zero.
    pub size_m: f32,
    /// The second paint's linear colour.
    pub colour: [f32; 3],
    /// Its perceptual roughness.
    pub roughness: f32,
}

/// The shape of a [`Pattern`]. A flat one is laid along the axis that a surface faces most, and a
/// surface shows a slice through a solid one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motif {
    /// Alternate squares. Flat.
    Checker,
    /// Diagonal bands. Solid.
    Stripes,
    /// The joints between squares. Flat.
    Grid,
    /// The mortar between courses of bricks. Flat.
    Bricks,
    /// Blotches of several sizes. Solid.
    Noise,
    /// Wavering horizontal layers, as of rock. Solid.
    Strata,
}

impl Motif {
    /// Every motif.
    pub const ALL: [Self; 6] =
        [Self::Checker, Self::Stripes, Self::Grid, Self::Bricks, Self::Noise, Self::Strata];

    /// Its name in shaders and in scene files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Stripes => "stripes",
            Self::Grid => "grid",
            Self::Bricks => "bricks",
            Self::Noise => "noise",
            Self::Strata => "strata",
        }
    }

    /// What a shader knows it by. Zero is left for no pattern.
    pub const fn number(self) -> u32 {
        self as u32 + 1
    }
}

/// What fire has done to a surface. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Burns {
    /// The centre and the radius of each scorch, in model space. One of radius 0 is not there.
    pub scorches: [[f32; 4]; Self::SCORCHES],
    /// How brightly the scorches' hearts still glow, from 0 to 1.
    pub embers: f32,
    /// How much of the whole surface soot has blackened, from 0 to 1.
    pub soot: f32,
}

impl Burns {
    /// How many scorches a material has room for.
    pub const SCORCHES: usize = 4;

    /// Whether there is anything to see.
    pub fn any(&self) -> bool {
        self.soot > 0.0 || self.present().next().is_some()
    }

    /// The scorches that are there.
    pub(crate) fn present(&self) -> impl Iterator<Item = [f32; 4]> {
        self.scorches.into_iter().filter(|&[.., radius]| radius > 0.0)
    }
}
