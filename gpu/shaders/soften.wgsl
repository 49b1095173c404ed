// Blurs the obscurance within each surface, and brings it to full size. Even and odd taps weigh the
// same along each axis, so the 2×2 pattern of samples cancels.

// The weight of a tap this many texels away, for a pixel on this side of its texel: −1 or 1.
fn tent(step: i32, side: f32) -> f32 {
    return select(0.25 + side * (f32(step) * 0.125), 0.5, step == 0);
}

fn blurred(pixel: vec2i, depth: f32) -> f32 {
    let side = vec2f((pixel & vec2(1)) * 2 - 1);
    let per_depth = 1.0 / (depth * DEPTH_SCALE);
    var solid = 0.0;
    var total = 0.0;
    for (var down = -1; down <= 1; down++) {
        for (var across = -1; across <= 1; across++) {
            let found = tap(dilate_solid, 1u, (pixel >> vec2(1u)) + vec2(across, down));
            let weight = tent(across, side.x) * tent(down, side.y) * likeness(found.y * per_depth);
            solid += found.x * weight;
            total += weight;
        }
    }
    return solid / max(total, LEAST_TOTAL_WEIGHT);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2i(position.xy);
    let depth = textureLoad(prepass_depth, pixel, 0);
    var open = 1.0;
    if depth > 0.0 {
        open -= blurred(pixel, depth) * view.obscurance.strength;
    }
    return Targets(open);
}
