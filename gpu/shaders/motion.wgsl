// Motion blur: spreads each pixel evenly along its streak, by gathering along the longest in reach.
//
// A nearer pixel comes with its own streak, and covers this one. Any other shows only for as long as
// this one has moved out of the way, so it comes with this one's streak.

// How far from the middle of its stretch of the streak each tap lies, in stretches. A 2×2 ordered
// dither turns ghosts into grain.
fn jitter(pixel: vec2i) -> f32 {
    return f32(((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1)) * 0.25 - 0.375;
}

// The share of a streak that lies in the stretch from `start` on, given how many it spans each way.
// The pixel itself stands for the middle one, so a streak that stays in that moves nothing.
fn share(stretches: f32, start: f32) -> f32 {
    return saturate(stretches - start) / max(stretches * 2.0, 1.0);
}

fn streaked(still: vec3f, position: vec2f, streak: vec2f) -> vec3f {
    let pixel = vec2i(position);
    let depth = textureLoad(prepass_depth, pixel, 0);
    var own = textureLoad(velocity_travel, pixel, 0).xy;
    if depth == 0.0 {
        own = sky_travel(position);
    }
    // No stretch is shorter than a pixel, and one of just that length needs no dither.
    let stretches = min(length(streak), view.optics.most_stretches);
    let per_px = stretches / length(streak);
    let stride = streak / stretches;
    let phase = jitter(pixel) * (1.0 - per_px);
    // Weighted radiance, then the weight.
    var sum = vec4f();
    for (var number = 1; f32(number) - 0.5 < stretches; number++) {
        for (var side = -1; side <= 1; side += 2) {
            let at = inside(0u, vec2i(floor(position + stride * (f32(number * side) + phase))));
            var moved = own;
            if textureLoad(prepass_depth, at, 0) > depth {
                moved = textureLoad(velocity_travel, at, 0).xy;
            }
            let spanned = min(length(moved) * (view.optics.streak_share * per_px), stretches);
            sum += vec4(textureLoad(radiance, at, 0).rgb, 1.0) * share(spanned, f32(number) - 0.5);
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
