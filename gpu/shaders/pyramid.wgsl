// The way back up the bloom pyramid.

// A picture of the next level, filtered bilinearly at a texel of this one. That is the transpose
// of `shrink`'s filter, so it too neither makes light nor loses it.
fn enlarged(picture: texture_2d<f32>, at: vec2i) -> vec4f {
    let near = at >> vec2(1u);
    let far = near + (at & vec2(1)) * 2 - 1;
    let sides = tap(picture, LEVEL + 1u, vec2(far.x, near.y)) + tap(picture, LEVEL + 1u, vec2(near.x, far.y));
    return (tap(picture, LEVEL + 1u, near) * 9.0 + sides * 3.0 + tap(picture, LEVEL + 1u, far)) * 0.0625;
}

// The mean of this level and the coarser ones, given the mean of those. Equal light in each octave
// of radius makes a halo that falls off as the inverse square.
fn joined(here: vec3f, beyond: vec3f) -> vec3f {
    let count = f32(max(view.display.bloom_levels, LEVEL) - LEVEL);
    return here + (beyond - here) * (count / (count + 1.0));
}
