// How a filter reads around a texel. A tap is clamped to its own pane, so that no effect crosses a
// split screen's border.

// The nearest texel of the pane, in a picture of this level.
fn inside(level: u32, at: vec2i) -> vec2i {
    return clamp(at, view.bounds[level].xy, view.bounds[level].zw);
}

fn tap(picture: texture_2d<f32>, level: u32, at: vec2i) -> vec4f {
    return textureLoad(picture, inside(level, at), 0);
}
