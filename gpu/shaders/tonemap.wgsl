// From linear HDR to a picture: the blended layer and the lens's glare over the lit image,
// exposure under a vignette, a filmic curve, gamma, then the grade.

// The share of light that reaches a pixel: the fourth power of the cosine of its ray's angle.
fn vignette(position: vec2f) -> f32 {
    let offset = position - view.display.centre;
    let secant_squared = dot(offset, offset) * view.display.vignette + 1.0;
    return 1.0 / (secant_squared * secant_squared);
}

// Narkowicz's rational fit of the ACES curve.
fn filmic(x: f32) -> f32 {
    return saturate(x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14));
}

// The sRGB curve. It is encoded here since drivers' sRGB targets round each in its own way.
fn gamma(linear: f32) -> f32 {
    return min(linear * 12.92, pow(max(linear, SRGB_KNEE), 1.0 / 2.4) * 1.055 - 0.055);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2i(position.xy);
    var light = textureLoad(radiance, pixel, 0).rgb;
    if runs(FORWARD_PASS) && !runs(COMPOSITE_PASS) {
        light = under(light, textureLoad(forward_colour, pixel, 0));
    }
    if view.display.bloom_levels != 0u {
        light = under(light, enlarged(glare_colour, pixel));
    }
    var exposure = view.exposure;
    if runs(EXPOSURE_PASS) {
        exposure = textureLoad(exposure_scale, vec2(0u, view.pane), 0).x;
    }
    let exposed = light * (exposure * vignette(position.xy));
    let encoded = vec3(gamma(filmic(exposed.r)), gamma(filmic(exposed.g)), gamma(filmic(exposed.b)));
    let shown = graded(encoded);
    return Targets(vec4(shown, OPAQUE));
}
