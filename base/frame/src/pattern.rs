//! What a material computes in the shader, from a point's position in model space.

/// Covers part of a material with a second paint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    /// Where the second paint lies.
    pub motif: Motif,
    /// The width of one repeat, in model space.
    pub size_m: f32,
    /// The second paint's linear colour.
    pub colour: [f32; 3],
    /// Its perceptual roughness.
    pub roughness: f32,
}

/// The shape of a [`Pattern`]. Each is solid: a surface shows a slice through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motif {
    /// Alternate cubes.
    Checker,
    /// Diagonal bands.
    Stripes,
    /// The joints between cubes.
    Grid,
    /// The mortar between courses of bricks.
    Bricks,
    /// Blotches of several sizes.
    Noise,
    /// Wavering horizontal layers, as of rock.
    Strata,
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
}
