//! A planet: its noise graph, its patches, and its air.

use crate::constants::constants;

macro_rules! integers {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*

        /// Those integers by name, as shaders see them.
        pub const TERRAIN_INTEGERS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

integers! {
    /// The vertices along a patch's side.
    PATCH_SIDE = 33;
    /// All of its vertices, which lie in reading order.
    PATCH_VERTICES = PATCH_SIDE * PATCH_SIDE;
    /// How many values the layers of a graph can hand on to later ones.
    REGISTERS = 3;
    /// A [`Layer::source`]: gradient noise, mostly within ±0.7.
    NOISE_SOURCE = 0;
    /// A bowl down to −0.8 with a rim up to 0.2, in each cell of the lattice.
    CRATER_SOURCE = 1;
    /// The sine of the latitude.
    LATITUDE_SOURCE = 2;
    /// A [`Layer::shape`]: the source as it is.
    PLAIN_SHAPE = 0;
    /// A crest of 1 where the source is zero, which falls to 0 where it is `1 / sharpness`.
    RIDGE_SHAPE = 1;
    /// A smooth step from 0 to 1, as the source crosses a band that is `1 / sharpness` wide.
    STEP_SHAPE = 2;
    /// Odd multipliers that spread a lattice's columns, rows and layers over a word.
    STRIDE_X = 0x8da6_b343;
    /// See [`STRIDE_X`].
    STRIDE_Y = 0xd816_3841;
    /// See [`STRIDE_X`].
    STRIDE_Z = 0xcb1a_b31f;
    /// The odd multiplier of a hash's rounds.
    SCRAMBLE = 0x2c1b_3c6d;
    /// The Wang tiles that are laid along an axis before their pattern starts again.
    TILE_PERIOD = 256;
    /// How many sizes they are laid at.
    TILE_SIZES = 3;
    /// How many steps a ray takes through the air.
    AIR_STEPS = 8;
}

constants! {
    /// One step of the lattice on which the cube's corners are ±1.
    CUBE_STEP = 1.0 / (1 << 29) as f32;
    /// The side of the largest Wang tiles. Each next size is a quarter of the last.
    TILE_M = 32.0;
    /// The texels along a tile's side. Their atlas is four tiles each way.
    TILE_TEXELS = 64.0;
    /// Added to a place in tiles, so that none in view is negative.
    TILE_BIAS = 1024.0;
    /// The perceptual roughness of a sea.
    WET_ROUGHNESS = 0.32;
    /// That of dry ground.
    DRY_ROUGHNESS = 0.95;
}

uniforms! {
    /// What all the patches of a frame share. A pair of floats is a double-float.
    Globe {
        /// Where positions are measured from, on the planet's axes: the high halves, then the radius's.
        high_m: [f32; 4] = "vec4f",
        /// The low halves.
        low_m: [f32; 4] = "vec4f",
        /// Relief is scaled by `bias − gain · distance²` from that origin, kept between 0 and 1.
        fade_bias: f32 = "f32",
        /// See `fade_bias`.
        fade_gain: f32 = "f32",
        /// No ground is lower: a sea's level, or else far under the deepest basin.
        floor_m: f32 = "f32",
        /// Zero.
        unused: f32 = "f32",
    }

    /// A square of the cube's surface, in steps of [`CUBE_STEP`]. Each `w` is zero.
    Patch {
        /// Its first vertex.
        corner: [i32; 4] = "vec4i",
        /// From a vertex to the next in its row.
        across: [i32; 4] = "vec4i",
        /// From one row to the next.
        down: [i32; 4] = "vec4i",
    }

    /// One node of a noise graph. Its value is its shaped source times its gate.
    Layer {
        /// Such as [`NOISE_SOURCE`].
        source: u32 = "u32",
        /// Tells this lattice from any other layer's or planet's.
        seed: u32 = "u32",
        /// The lattice's cells in one radius.
        frequency: f32 = "f32",
        /// Moves the lattice along each axis, in cells.
        offset: f32 = "f32",
        /// Such as [`RIDGE_SHAPE`].
        shape: u32 = "u32",
        /// How narrow that shape is.
        sharpness: f32 = "f32",
        /// The gate is `gate_bias + gate_gain · registers[gate]`, kept between 0 and 1.
        gate: u32 = "u32",
        /// See `gate`.
        gate_gain: f32 = "f32",
        /// See `gate`.
        gate_bias: f32 = "f32",
        /// The register that becomes `keep` times itself, plus `feed` times the value.
        into: u32 = "u32",
        /// See `into`.
        keep: f32 = "f32",
        /// See `into`.
        feed: f32 = "f32",
        /// What a value of 1 adds to the height.
        height_m: f32 = "f32",
    }

    /// The planet that a pane shows. Lengths are in its radii.
    Planet {
        /// From the camera to its centre.
        centre: [f32; 3] = "vec3f",
        /// The camera's altitude, which here is always the square of the distance from the centre, less 1.
        altitude: f32 = "f32",
        /// The share of light that gas scatters in a radius at sea level.
        gas: [f32; 3] = "vec3f",
        /// The same for haze, which is grey and scatters forwards.
        haze: f32 = "f32",
        /// How many times the density halves in a unit of altitude.
        thinning: f32 = "f32",
        /// The altitude at which the air ends.
        top: f32 = "f32",
        /// How deep all the air would be at the density of sea level.
        depth: f32 = "f32",
        /// One over the radius.
        radii_per_m: f32 = "f32",
        /// Where the patches' positions are measured from, in the largest Wang tiles.
        origin_tiles: [u32; 4] = "vec4u",
    }
}
