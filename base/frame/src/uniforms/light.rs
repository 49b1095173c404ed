//! What the shaders see of a point, spot or directional light.

crate::constants::constants! {}

uniforms! {
    /// One light.
    Light {
        /// Where it stands, then 1; or, for a directional light, the way to it, then 0.
        position: [f32; 4] = "vec4f",
        /// Its intensity.
        colour: [f32; 3] = "vec3f",
        /// The distance at which it has faded to nothing.
        range_m: f32 = "f32",
    }
}
