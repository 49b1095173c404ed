//! What the shaders see of a point, spot or directional light.

crate::constants::constants! {
    /// The falloff 1 cm from a light, which grows no brighter nearer than that.
    MAX_FALLOFF = 1e4;
}

uniforms! {
    /// One light. Its falloff at a point is its irradiance there, over its `colour`.
    Light {
        /// Where it stands, then 1; or, for a directional light, the way to it, then 0.
        position: [f32; 4] = "vec4f",
        /// Its intensity along its axis.
        colour: [f32; 3] = "vec3f",
        /// The square of the distance beyond which its falloff is below `cutoff` in every direction.
        reach_m2: f32 = "f32",
        /// The way back along its beam, of unit length.
        backward: [f32; 3] = "vec3f",
        /// The cosine of the angle from its axis at which its cone ends; −2 if it has none.
        outer_cosine: f32 = "f32",
        /// Takes a cosine, less that one, to 1 at the inner cone.
        cone_scale: f32 = "f32",
        /// One over the square of its range; zero if it has none.
        inverse_range_m2: f32 = "f32",
        /// The falloff at and below which it shades nothing.
        cutoff: f32 = "f32",
        /// The slide that it projects, plus one; zero if it has none.
        slide: u32 = "u32",
        /// The rows that take a world position and 1 to the slide's `u`, `v` and their divisor.
        slide_from_world: [[f32; 4]; 3] = "array<vec4f, 3>",
        /// Where its axis meets the slide.
        slide_centre: [f32; 2] = "vec2f",
        /// How much of the distance joins the divisor: 1 spreads the slide over a hemisphere.
        slide_bend: f32 = "f32",
        /// Zero.
        padding: u32 = "u32",
    }
}
