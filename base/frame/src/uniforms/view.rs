//! The camera, the sun and the sky.

use super::Shadows;
use crate::passes::LEVELS;

uniforms! {
    /// What holds for a whole pane. "World" is world space moved so that the camera is at zero.
    View {
        /// Reversed-Z with no far plane: depth is the near distance over the distance.
        clip_from_world: [[f32; 4]; 4] = "mat4x4f",
        /// Takes a pixel's `(x, y, 1)`, in the whole frame, to a world direction through it that
        /// goes one metre forward.
        ray_from_pixel: [[f32; 4]; 3] = "mat3x3f",
        /// Towards the sun, of unit length; `w` is unused, here and below.
        sun_direction: [f32; 4] = "vec4f",
        /// The irradiance on a surface that faces the sun.
        sun_colour: [f32; 4] = "vec4f",
        /// The sky's radiance straight up.
        zenith_colour: [f32; 4] = "vec4f",
        /// The sky's radiance at the horizon.
        horizon_colour: [f32; 4] = "vec4f",
        /// The radiance from straight down.
        ground_colour: [f32; 3] = "vec3f",
        /// Scales radiance before the tone map.
        exposure: f32 = "f32",
        /// The distance to the near plane.
        near_m: f32 = "f32",
        /// The pane's number.
        pane: u32 = "u32",
        /// Where the pane's lights start, in the lights of every pane laid end to end.
        first_light: u32 = "u32",
        /// How many it has.
        light_count: u32 = "u32",
        /// One bit for each pass that runs in this frame, by its place in the pass list.
        passes: [u32; 4] = "vec4u",
        /// For each level, the pane's first column and row, then its last.
        bounds: [[i32; 4]; LEVELS] = "array<vec4i, 8>",
        /// How to read the pane's cascades.
        shadows: Shadows = "Shadows",
        /// Its lens and its shutter.
        optics: super::Optics = "Optics",
        /// How to sample its ambient occlusion.
        obscurance: super::Obscurance = "Obscurance",
        /// How its exposure adapts.
        eye: super::Eye = "Eye",
        /// How its radiance becomes a picture.
        display: super::Display = "Display",
        /// How to read the baked light.
        baked: super::Baked = "Baked",
        /// Where the planet is, and what its air is like.
        planet: super::Planet = "Planet",
    }
}
