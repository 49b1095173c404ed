//! How a pane's receivers read the shadow map.

/// The most cascades that a pane can have.
pub const MAX_CASCADES: usize = 4;

crate::constants::constants! {
    /// The filter tilts with its receiver until the cosine of the sun's angle to the normal falls
    /// to this. Any steeper, and it would reach far towards the sun, past what casts the shadow.
    LEAST_SUN_COSINE = 0.125;
}

uniforms! {
    /// A pane's cascades, nearest first.
    Shadows {
        /// Only the first `count` are read.
        cascades: [Lookup; MAX_CASCADES] = "array<Lookup, 4>",
        /// Zeros.
        padding: [u32; 3] = "vec3u",
        /// Zero if the sun casts no shadow.
        count: u32 = "u32",
    }

    /// One cascade, as a receiver sees it.
    Lookup {
        /// The rows that take a world position and 1 to the map's column, row and depth. A texel's
        /// centre is at a whole number and a half.
        map_from_world: [[f32; 4]; 3] = "array<vec4f, 3>",
        /// The cascade's first column and row in the map.
        first: [f32; 2] = "vec2f",
        /// Its width and height, in texels.
        side: f32 = "f32",
        /// The square of a texel's width, over the length that a depth of 1 stands for.
        slope_m: f32 = "f32",
        /// The distance from the camera at which it has given way to the next, or to no shadow.
        end_m: f32 = "f32",
        /// How much of its weight it loses in each metre, on the way there.
        fade_per_m: f32 = "f32",
        /// How far a receiver is lifted along its normal.
        lift_m: f32 = "f32",
        /// How far it is moved towards the sun.
        bias_m: f32 = "f32",
    }
}
