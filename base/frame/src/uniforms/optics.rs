//! What a pane's lens and shutter do to its picture.

crate::constants::constants! {
    /// The farthest that a point is said to move in a tick, along each axis. One that was beside or
    /// behind the camera would overflow a half float.
    MAX_TRAVEL_PX = 4096.0;
    /// A circle of confusion up to this radius, in texels of half the size, lies within a pixel.
    SHARP_RADIUS = 0.25;
    /// Scales a weighted mean before it is stored. Stores truncate, so the mean of equal texels
    /// would otherwise fall by a whole step wherever rounding left it just short of them.
    MEAN_LIFT = 1.00003;
}

uniforms! {
    /// All zeros with neither motion blur nor depth of field. "Earlier" is a tick ago.
    Optics {
        /// The earlier projection. Earlier instances are placed relative to the earlier camera.
        earlier_clip_from_world: [[f32; 4]; 4] = "mat4x4f",
        /// Takes a pixel's `(x, y, 1)` to how much the sky there has gained in the tick: its column
        /// and its row from the pane's centre, each times `w`; then `w`, which is now 1.
        sky_shift_from_pixel: [[f32; 4]; 3] = "mat3x3f",
        /// The middle of the pane, in the whole frame.
        centre_px: [f32; 2] = "vec2f",
        /// Half of its width and height.
        half_size_px: [f32; 2] = "vec2f",
        /// From each of the pane's opaque and masked instances to its earlier self, in
        /// [`Frame::objects`](crate::Frame::objects).
        earlier_offset: u32 = "u32",
        /// Half the share of a tick for which the shutter is open: a streak goes both ways.
        streak_share: f32 = "f32",
        /// The farthest that a streak goes each way.
        longest_streak_px: f32 = "f32",
        /// The most stretches that it is cut into each way: half of the middle one, then a tap each.
        most_stretches: f32 = "f32",
        /// The depth that is in focus.
        focus_depth: f32 = "f32",
        /// What a circle of confusion's radius gains as depth falls by 1, in texels of half the size.
        radius_per_depth: f32 = "f32",
        /// The largest radius, in those texels.
        largest_radius: f32 = "f32",
        /// How many tiles away a streak or a circle may come from.
        tiles: i32 = "i32",
    }
}
