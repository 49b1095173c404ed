//! How ambient occlusion samples a pane's depth.

crate::constants::constants! {
    /// The cosine of the turn from one pair of samples to the next: the golden section of a half
    /// turn, since a pair is the same after that.
    PAIR_TURN_COSINE = 0.362_374_9;
    /// Its sine.
    PAIR_TURN_SINE = 0.932_032_4;
    /// Up to this share of solid counts as none. It is far more than depth's rounding gives a
    /// plane, and hides the facets of a curved mesh.
    FLAT_SHARE = 0.02;
    /// A texel with a lesser share of trusted samples borrows from its neighbours.
    ENOUGH_TRUST = 0.25;
    /// No total of weights is divided by if it is less than this: the effect fades instead.
    LEAST_TOTAL_WEIGHT = 0.125;
    /// Moves depth, which is at most 1, to the top of a half float's range.
    DEPTH_SCALE = 32768.0;
}

uniforms! {
    /// The sphere that is sampled around each surface.
    Obscurance {
        /// For each texel of a 2×2 square: the direction of its first pair, and how far into each
        /// ring's area its pairs lie; `w` is unused.
        turns: [[f32; 4]; 4] = "array<vec4f, 4>",
        /// How many pixels a metre spans at a metre's distance.
        focal_px: f32 = "f32",
        /// The sphere's radius on screen, over the depth of its centre.
        px_per_depth: f32 = "f32",
        /// Close to the camera the sphere shrinks, so that its radius on screen stays within this.
        most_px: f32 = "f32",
        /// How much ambient light is lost for each share of solid.
        strength: f32 = "f32",
        /// Zeros.
        padding: [u32; 3] = "vec3u",
        /// How many pairs of samples each texel takes.
        pairs: u32 = "u32",
    }
}
