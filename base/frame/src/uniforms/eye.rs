//! How a pane's exposure adapts. A stop is a factor of two, and a value in stops a logarithm.

crate::constants::constants! {
    /// The luminance that the histogram's first bin stands for.
    FIRST_BIN_STOPS = -16.0;
    /// The step from one bin to the next, with which they reach up to the most that a pixel holds.
    BIN_STOPS = 0.125;
}

uniforms! {
    /// What the exposure seeks, how fast, and where it starts.
    Eye {
        /// The mean is of the squares that rank between these shares, from the darkest up.
        shares: [f32; 2] = "vec2f",
        /// The least exposure that is sought, and the most.
        range_stops: [f32; 2] = "vec2f",
        /// How long the exposure takes to go half of the way down, and half of the way up.
        half_lives_s: [f32; 2] = "vec2f",
        /// The luminance that the mean is to be exposed to.
        key_stops: f32 = "f32",
        /// The exposure that it starts from, as a scale.
        last: f32 = "f32",
        /// Zeros.
        padding: [u32; 3] = "vec3u",
        /// How long it has to adapt.
        elapsed_s: f32 = "f32",
    }
}
