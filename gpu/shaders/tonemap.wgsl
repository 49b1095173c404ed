// From linear HDR to a picture: the blended layer over the lit image, exposure, a filmic curve,
// then gamma.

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
    let pixel = vec2u(position.xy);
    var light = textureLoad(radiance, pixel, 0).rgb;
    if runs(FORWARD_PASS) {
        let layer = textureLoad(forward_colour, pixel, 0);
        light = light * (1.0 - layer.a) + layer.rgb;
    }
    let exposed = light * view.exposure;
    let shown = vec3(gamma(filmic(exposed.r)), gamma(filmic(exposed.g)), gamma(filmic(exposed.b)));
    return Targets(vec4(shown, OPAQUE));
}
