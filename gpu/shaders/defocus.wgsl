// Lays what is out of focus over the sharp picture.

// The bokeh layer is filtered bilinearly, and has holes for sharp things. A pixel that is itself
// blurred must not show through those, so it takes only the texels that are solid, if there are any.
fn defocused(sharp: vec3f, pixel: vec2i) -> vec3f {
    let nearest = pixel >> vec2(1u);
    let towards = (pixel & vec2(1)) * 2 - 1;
    var layer = vec4f();
    var solid = vec4f();
    for (var part = 0; part < 4; part++) {
        let texel = tap(bokeh_colour, 1u, nearest + towards * vec2(part % 2, part / 2));
        let weighted = texel * (f32((3 - part % 2 * 2) * (3 - part / 2 * 2)) * 0.0625);
        layer += weighted;
        solid += weighted * saturate(texel.a * 16.0 - 15.0);
    }
    let blurred = blurriness(circle(textureLoad(prepass_depth, pixel, 0)));
    let rest = max(1.0 - blurred, TINY);
    let over = layer.rgb + sharp * (1.0 - layer.a);
    return (solid.rgb * blurred + over * rest) * (MEAN_LIFT / (solid.a * blurred + rest));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2i(position.xy);
    var light = textureLoad(radiance, pixel, 0).rgb;
    if tap(vicinity_blur, REACH_LEVEL, pixel >> vec2(REACH_LEVEL)).z > SHARP_RADIUS {
        light = defocused(light, pixel);
    }
    return Targets(vec4(light, OPAQUE));
}
