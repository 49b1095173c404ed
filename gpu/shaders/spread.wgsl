// One level up the bloom pyramid.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let at = vec2i(position.xy);
    let light = joined(textureLoad(own, at, 0).rgb, enlarged(coarser, at).rgb);
    return Targets(vec4(light, OPAQUE));
}
