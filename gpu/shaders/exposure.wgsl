// Moves a pane's exposure towards the one that shows its mean luminance at the key. All of it is in
// stops, where n steps of one tick come to the same as one step of n.

// The mean bin of the squares that rank between the eye's two shares. It is the sum, over the bins,
// of the share of those squares that lies above each.
fn mean_bin() -> f32 {
    let pane = view.bounds[METER_LEVEL];
    let size = pane.zw - pane.xy + 1;
    let ranks = view.eye.shares * f32(size.x * size.y);
    var rank = 0.0;
    var above = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        rank += textureLoad(histogram_count, vec2(bin, view.pane), 0).x;
        above += ranks.y - clamp(rank, ranks.x, ranks.y);
    }
    return above / (ranks.y - ranks.x);
}

fn adapted(sought_stops: f32) -> f32 {
    let excess = log2(view.eye.last) - sought_stops;
    let left = exp2(-view.eye.elapsed_s / view.eye.half_lives_s);
    return sought_stops + max(excess, 0.0) * left.x + min(excess, 0.0) * left.y;
}

@compute @workgroup_size(GROUP_WIDTH)
fn compute() {
    let mean_stops = mean_bin() * BIN_STOPS + FIRST_BIN_STOPS;
    let range = view.eye.range_stops;
    let sought_stops = clamp(view.eye.key_stops - mean_stops, range.x, range.y);
    textureStore(exposure_scale, vec2(0u, view.pane), vec4(exp2(adapted(sought_stops))));
}
