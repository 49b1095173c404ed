// The picture at half the size, with each texel's circle of confusion. That is the circle of its
// nearest pixel, so nothing sharp is spread with what lies behind it.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    var sum = vec3f();
    var nearest = 0.0;
    for (var part = 0; part < 4; part++) {
        let at = inside(0u, vec2i(position.xy) * 2 + vec2(part % 2, part / 2));
        sum += textureLoad(radiance, at, 0).rgb;
        nearest = max(nearest, textureLoad(prepass_depth, at, 0));
    }
    return Targets(vec4(sum * 0.25, circle(nearest)));
}
