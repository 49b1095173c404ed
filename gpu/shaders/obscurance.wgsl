// Volumetric obscurance (Loos and Sloan 2010): how much of a sphere around each surface lies behind
// the depth buffer, beyond the half that a plane takes. Each sample measures one chord along the
// view. Samples come in opposite pairs, and depth is linear across the screen on any plane, so a
// plane's pairs cancel whatever its tilt.

// How depth changes over one step from a pixel: the gentler way, since the other may be off an edge.
fn slope_along(step: vec2i, pixel: vec2i, depth: f32) -> f32 {
    let to = depth - textureLoad(prepass_depth, pixel - step, 0);
    let on = textureLoad(prepass_depth, pixel + step, 0) - depth;
    return clamp(0.0, min(to, on), max(to, on));
}

// An end far in front of both the centre and its plane hides its chord, and voids the pair. All are
// heights in radii, and `rise` is the plane's at the end that is ahead.
fn trust(ahead: f32, behind: f32, rise: f32) -> f32 {
    return saturate(2.0 - max(ahead - max(rise, 0.0), behind + min(rise, 0.0)));
}

// The share that is solid, times the share of the chords that is trusted; then the latter.
fn sphere(texel: vec2i, depth: f32, radius_px: f32) -> vec2f {
    let pixel = texel << vec2(LEVEL);
    let centre = vec2f(pixel) + 0.5;
    // Both ends of a pair are drawn in at the pane's border, so that they stay opposite.
    let room = min(pixel - view.bounds[0].xy, view.bounds[0].zw - pixel);
    let radii_per_depth = view.obscurance.focal_px / (radius_px * depth);
    let across = slope_along(vec2(min(room.x, 1), 0), pixel, depth);
    let down = slope_along(vec2(0, min(room.y, 1)), pixel, depth);
    let slope = vec2(across, down) * radii_per_depth;
    let turn = view.obscurance.turns[(texel.x & 1) + (texel.y & 1) * 2];

    var arm = turn.xy * radius_px;
    var solid = 0.0;
    var trusted = 0.0;
    var chords = 0.0;
    for (var pair = 0u; pair < view.obscurance.pairs; pair++) {
        let area = (turn.z + f32(pair)) / f32(view.obscurance.pairs);
        let half_chord = sqrt(1.0 - area);
        let end = vec2i(centre + clamp(arm * sqrt(area), -vec2f(room), vec2f(room)));
        let ahead = (textureLoad(prepass_depth, end, 0) - depth) * radii_per_depth;
        let behind = (textureLoad(prepass_depth, pixel * 2 - end, 0) - depth) * radii_per_depth;
        let weight = trust(ahead, behind, dot(slope, vec2f(end - pixel)));
        let filled = clamp(ahead, -half_chord, half_chord) + clamp(behind, -half_chord, half_chord);
        // Air on one side lets no more light into a crease on another.
        solid += max(filled, 0.0) * weight;
        trusted += half_chord * weight;
        chords += half_chord;
        arm = arm * PAIR_TURN_COSINE + vec2(-arm.y, arm.x) * PAIR_TURN_SINE;
    }
    return vec2(solid * 0.5 - trusted * FLAT_SHARE, trusted) / chords;
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn compute(@builtin(global_invocation_id) id: vec3u) {
    let texel = view.bounds[LEVEL].xy + vec2i(id.xy);
    if any(texel > view.bounds[LEVEL].zw) {
        return;
    }
    let depth = textureLoad(prepass_depth, texel << vec2(LEVEL), 0);
    let radius_px = min(depth * view.obscurance.px_per_depth, view.obscurance.most_px);
    var found = vec2(0.0, 1.0);
    if radius_px > 1.0 {
        found = sphere(texel, depth, radius_px);
    }
    textureStore(obscurance_solid, texel, vec4(found, vec2f()));
}
