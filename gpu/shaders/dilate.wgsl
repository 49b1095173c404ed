// Beside a silhouette most pairs of samples span two surfaces and say nothing, which would leave a
// bright halo. This grows what is known of the same surface into those gaps.

fn depth_of(texel: vec2i) -> f32 {
    return textureLoad(prepass_depth, texel << vec2(LEVEL), 0);
}

// What the surface at this depth has found around a texel. The step is even, so that every tap has
// the same pattern of samples.
fn around(texel: vec2i, depth: f32) -> vec2f {
    var sum = vec2f();
    for (var down = -4; down <= 4; down += 4) {
        for (var across = -4; across <= 4; across += 4) {
            let at = inside(LEVEL, texel + vec2(across, down));
            sum += textureLoad(obscurance_solid, at, 0).xy * likeness(depth_of(at) / depth);
        }
    }
    return sum;
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let texel = vec2i(position.xy);
    let depth = depth_of(texel);
    var found = textureLoad(obscurance_solid, texel, 0).xy;
    if found.y < ENOUGH_TRUST {
        found += around(texel, depth) * (ENOUGH_TRUST - found.y);
    }
    return Targets(vec2(found.x / max(found.y, LEAST_TOTAL_WEIGHT), depth * DEPTH_SCALE));
}
