//! How a pane's receivers read the shadow map.

/// The most cascades that a pane can have.
pub const MAX_CASCADES: usize = 4;

crate::constants::constants! {}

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
        /// The rows that take a world position and 1 to the map's column, row and depth.
        map_from_world: [[f32; 4]; 3] = "array<vec4f, 3>",
        /// The distance from the camera at which it starts to give way to the next.
        fade_m: f32 = "f32",
        /// The distance at which it has.
        end_m: f32 = "f32",
        /// How far a receiver is lifted along its normal.
        lift_m: f32 = "f32",
        /// How far it is moved towards the sun.
        bias_m: f32 = "f32",
    }
}
