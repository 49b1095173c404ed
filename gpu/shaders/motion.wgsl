// Motion blur: spreads each pixel evenly along its streak, by gathering along the longest in reach.
//
// A nearer pixel comes with its own streak, and covers this one. Any other shows only for as long as
// this one has moved out of the way, so it comes with this one's streak.

// Where in its stretch of the streak each tap lies. A 2×2 ordered dither turns ghosts into grain.
fn jitter(pixel: vec2i) -> f32 {
    return f32(((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1)) * 0.25 + 0.125;
}

// The share of a streak that lies in one stretch, given how many it spans each way. What is too
// short to fill the first leaves the rest to the pixel itself.
fn share(stretches: f32, stretch: f32) -> f32 {
    return saturate(stretches - stretch) * 0.5 / max(stretches, 1.0);
}

fn streaked(still: vec3f, position: vec2f, streak: vec2f) -> vec3f {
    let pixel = vec2i(position);
    let depth = textureLoad(prepass_depth, pixel, 0);
    var own = textureLoad(velocity_travel, pixel, 0).xy;
    if depth == 0.0 {
        own = sky_travel(position);
    }
    // A short streak needs no more than a tap for each pixel.
    let last = min(floor(length(streak)), view.optics.last_tap);
    let taps = last + 1.0;
    let stride = streak / taps;
    let stretches_per_px = view.optics.streak_share / length(stride);
    let phase = jitter(pixel);
    // Weighted radiance, then the weight.
    var sum = vec4f();
    for (var stretch = 0; f32(stretch) <= last; stretch++) {
        var start = stretch;
        for (var side = 0; side < 2; side++) {
            let at = inside(0u, vec2i(floor(position + stride * (f32(start) + phase))));
            var moved = own;
            if textureLoad(prepass_depth, at, 0) > depth {
                moved = textureLoad(velocity_travel, at, 0).xy;
            }
            let weight = share(min(length(moved) * stretches_per_px, taps), f32(stretch));
            sum += vec4(textureLoad(radiance, at, 0).rgb, 1.0) * weight;
            start = -1 - start;
        }
    }
    return (sum.rgb + still * max(1.0 - sum.a, 0.0)) * (MEAN_LIFT / max(sum.a, 1.0));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2i(position.xy);
    var light = textureLoad(radiance, pixel, 0).rgb;
    let streak = tap(vicinity_blur, REACH_LEVEL, pixel >> vec2(REACH_LEVEL)).xy;
    // A shorter one stays within its pixel.
    if length(streak) > 0.5 {
        light = streaked(light, position.xy, streak);
    }
    return Targets(vec4(light, OPAQUE));
}
