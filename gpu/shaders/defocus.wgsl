// Lays what is out of focus over the sharp picture.

// The bokeh layer, filtered bilinearly.
fn layer_at(pixel: vec2i) -> vec4f {
    let near = pixel >> vec2(1u);
    let far = near + (pixel & vec2(1)) * 2 - 1;
    let sides = tap(bokeh_colour, 1u, vec2(far.x, near.y)) + tap(bokeh_colour, 1u, vec2(near.x, far.y));
    return tap(bokeh_colour, 1u, near) * 0.5625 + sides * 0.1875 + tap(bokeh_colour, 1u, far) * 0.0625;
}

// The layer has holes for sharp things, a little larger than they are. A blurred pixel in one fills
// it from the layer's edge, and shows itself only if there is nothing else.
fn defocused(sharp: vec3f, pixel: vec2i) -> vec3f {
    let layer = layer_at(pixel);
    let blurred = blurriness(circle(textureLoad(prepass_depth, pixel, 0)));
    let kept = (1.0 - layer.a) * max(1.0 - blurred, 0.001);
    return (layer.rgb + sharp * kept) * (MEAN_LIFT / (layer.a + kept));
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
