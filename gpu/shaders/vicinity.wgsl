// The longest streak and the largest circle of confusion that may reach each tile.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let tiles = view.optics.tiles;
    var streak = vec2f();
    var radius = 0.0;
    for (var y = -tiles; y <= tiles; y++) {
        for (var x = -tiles; x <= tiles; x++) {
            let other = tap(reach_blur, LEVEL, vec2i(position.xy) + vec2(x, y));
            let gap_px = vec2f((abs(vec2(x, y)) - 1) * (1i << LEVEL));
            if all(abs(other.xy) > gap_px) {
                streak = faster(streak, other.xy);
            }
            if other.z > max(gap_px.x, gap_px.y) * 0.5 {
                radius = max(radius, other.z);
            }
        }
    }
    return Targets(vec4(streak, radius, 0.0));
}
