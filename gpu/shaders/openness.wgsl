// The share of ambient light that reaches the opaque surface at a pixel.
fn openness(pixel: vec2u) -> f32 {
    if runs(SOFTEN_PASS) {
        return textureLoad(soften_openness, pixel, 0).x;
    }
    return 1.0;
}
