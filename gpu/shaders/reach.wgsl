// Each tile's longest streak and largest circle of confusion.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let side = 1i << LEVEL;
    let corner = vec2i(position.xy) * side;
    // A pane may start before its first tile does. Its tiles then all reach back by as much.
    let first = view.bounds[0].xy - view.bounds[LEVEL].xy * side;
    var fastest = vec2f();
    var nearest = 0.0;
    var farthest = 1.0;
    for (var y = first.y; y < side; y++) {
        for (var x = first.x; x < side; x++) {
            let at = inside(0u, corner + vec2(x, y));
            let depth = textureLoad(prepass_depth, at, 0);
            nearest = max(nearest, depth);
            farthest = min(farthest, depth);
            if runs(VELOCITY_PASS) {
                fastest = faster(fastest, textureLoad(velocity_travel, at, 0).xy);
            }
        }
    }
    if farthest == 0.0 {
        fastest = faster(fastest, sky_travel(position.xy * f32(side)));
    }
    let longest = view.optics.longest_streak_px;
    let streak = fastest * view.optics.streak_share;
    let radius = max(abs(circle(nearest)), abs(circle(farthest)));
    return Targets(vec4(streak * (longest / max(length(streak), longest)), radius, 0.0));
}
