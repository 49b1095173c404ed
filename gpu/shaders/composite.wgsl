// The blended layer over the lit image, so that the effects that follow see both.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let light = under(textureLoad(radiance, pixel, 0).rgb, textureLoad(forward_colour, pixel, 0));
    return Targets(vec4(light, OPAQUE));
}
