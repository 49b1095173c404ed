//! How a pane's surfaces find their baked light.

use super::Lookup;

crate::constants::constants! {
    /// Both lightmap coordinates of an instance that has no place in the lightmap.
    UNCHARTED = -1.0;
    /// A fragment whose first coordinate is greater than this has one.
    LEAST_CHARTED = -0.5;
}

uniforms! {
    /// Where the [`BakedMaps`](crate::BakedMaps) lie. All zeros in a frame that has none.
    Baked {
        /// The sun map is read as a cascade is. Its depths are in metres, and it never fades.
        sun_map: Lookup = "Lookup",
        /// The first probe's position.
        first_probe: [f32; 3] = "vec3f",
        /// How far a surface is lifted along its normal, to read the probes on its own side.
        probe_lift_m: f32 = "f32",
        /// One over the probes' spacing along each axis.
        probes_per_m: [f32; 3] = "vec3f",
        /// One over the width of a baked shadow's penumbra.
        sharpness_per_m: f32 = "f32",
        /// How many probes there are along each axis; `w` is unused.
        probe_counts: [f32; 4] = "vec4f",
        /// The width and height of a texel of the lightmap, then of the probes' texture.
        texels: [f32; 4] = "vec4f",
    }
}
