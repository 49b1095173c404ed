// One level down the bloom pyramid. The filter is 1, 3, 3, 1 each way: every finer texel gives the
// same weight in all, so a glint keeps its light as it moves, and doesn't flicker.

fn weighed(a: vec3f, b: vec3f, c: vec3f, d: vec3f) -> vec3f {
    return ((a + d) + (b + c) * 3.0) * 0.125;
}

fn row(at: vec2i) -> vec3f {
    return weighed(
        tap(finer, LEVEL - 1u, at + vec2(-1, 0)).rgb,
        tap(finer, LEVEL - 1u, at).rgb,
        tap(finer, LEVEL - 1u, at + vec2(1, 0)).rgb,
        tap(finer, LEVEL - 1u, at + vec2(2, 0)).rgb,
    );
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let at = vec2i(position.xy) << vec2(1u);
    let light = weighed(row(at + vec2(0, -1)), row(at), row(at + vec2(0, 1)), row(at + vec2(0, 2)));
    return Targets(vec4(light, OPAQUE));
}
