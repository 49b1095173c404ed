//! The numbers of bloom, the vignette, grading and FXAA. Zeros switch each of them off.

uniforms! {
    /// How one pane's radiance becomes a picture.
    Display {
        /// The grade's curves, one for each channel.
        shaper: Lattice = "Lattice",
        /// Its table over all three channels, which follows them.
        cube: Lattice = "Lattice",
        /// The pane's centre, in pixels.
        centre: [f32; 2] = "vec2f",
        /// The squared tangent of a ray's angle to the lens's axis, for each squared pixel.
        vignette: f32 = "f32",
        /// How many levels the pane's bloom has. A small pane may have fewer than the frame.
        bloom_levels: u32 = "u32",
        /// The dirt's cells in one texel of the first level, across and down.
        dirt_scale: [f32; 2] = "vec2f",
        /// Where that level's origin lies among those cells.
        dirt_origin: [f32; 2] = "vec2f",
        /// How many cells a row of the dirt has.
        dirt_columns: u32 = "u32",
        /// The share of light that clean glass scatters.
        scatter: f32 = "f32",
        /// How much more the thickest dirt does.
        dirt_scatter: f32 = "f32",
        /// The most that FXAA takes from the neighbour of a lone pixel.
        subpixel: f32 = "f32",
        /// Zeros.
        padding: [u32; 3] = "vec3u",
        /// How many steps FXAA takes each way along an edge.
        edge_steps: u32 = "u32",
    }

    /// The evenly spaced inputs at which a part of a table is given.
    Lattice {
        /// The least input of each channel.
        low: [f32; 3] = "vec3f",
        /// How many points an axis has; zero if there is no such part.
        size: u32 = "u32",
        /// The greatest input.
        high: [f32; 3] = "vec3f",
        /// The part's first entry in the table.
        first: u32 = "u32",
        /// How many cells an input of 1 spans.
        density: [f32; 3] = "vec3f",
        /// The number of an axis's last cell.
        last_cell: f32 = "f32",
    }
}
