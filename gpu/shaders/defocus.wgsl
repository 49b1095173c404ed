// Lays what is out of focus over the sharp picture.

// The bokeh layer is filtered bilinearly, and has holes for sharp things. So that their edges keep
// the full size's detail, a blurred pixel takes the solid texels and a sharp one the rest, if it can.
fn defocused(sharp: vec3f, pixel: vec2i) -> vec3f {
    let blurred = blurriness(circle(textureLoad(prepass_depth, pixel, 0)));
    let towards = (pixel & vec2(1)) * 2 - 1;
    // Weighted radiance, then the weight.
    var sum = vec4f();
    for (var part = 0; part < 4; part++) {
        let corner = vec2(part % 2, part / 2);
        let layer = tap(bokeh_colour, 1u, (pixel >> vec2(1u)) + towards * corner);
        let solid = saturate(layer.a * 16.0 - 15.0);
        let likeness = max(mix(1.0 - blurred, blurred, solid), 1e-5);
        let weight = likeness * f32((3 - corner.x * 2) * (3 - corner.y * 2));
        sum += vec4(layer.rgb + sharp * (1.0 - layer.a), 1.0) * weight;
    }
    return sum.rgb * (MEAN_LIFT / sum.a);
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
