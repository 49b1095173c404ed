// Spreads each texel evenly over its circle of confusion, by gathering from every texel in reach.
//
// A nearer texel comes with its own circle, and covers this one. Any other shows only as far as this
// one is itself spread out of the way, so it comes with this one's circle.

// What a disc gives to a texel at `away` from its centre. Its rim fades over one texel, which adds a
// twelfth to the square of its radius.
fn share(radius: f32, away: f32) -> f32 {
    return saturate(radius + 0.5 - away) / (radius * radius * PI + PI / 12.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let texel = vec2i(position.xy);
    let centre = tap(focus_colour, LEVEL, texel);
    let reach = tap(vicinity_blur, REACH_LEVEL, texel >> vec2(REACH_LEVEL - LEVEL)).z + 0.5;
    // Weighted radiance, then the weight.
    var front = vec4f();
    var back = vec4(centre.rgb, 1.0) * share(abs(centre.a), 0.0);
    // One quarter of the disc, turned four times.
    for (var y = 0; f32(y) < reach; y++) {
        for (var x = 1; f32(x * x + y * y) < reach * reach; x++) {
            let away = sqrt(f32(x * x + y * y));
            var offset = vec2(x, y);
            for (var turn = 0; turn < 4; turn++) {
                let other = tap(focus_colour, LEVEL, texel + offset);
                let light = vec4(other.rgb, 1.0) * share(abs(min(other.a, centre.a)), away);
                if other.a < centre.a {
                    front += light;
                } else {
                    back += light;
                }
                offset = vec2(-offset.y, offset.x);
            }
        }
    }
    let covered = min(front.a, 1.0);
    let blurred = blurriness(centre.a);
    let light = front.rgb / max(front.a, 1.0) + back.rgb * ((1.0 - covered) * blurred / back.a);
    return Targets(vec4(light * MEAN_LIFT, mix(covered, 1.0, blurred)));
}
