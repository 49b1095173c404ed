// A mask's edge, smoothed as a triangle's is. Drivers dither alpha to coverage each in its own way,
// so the shader chooses the samples.

// One bit for each sample that isn't cut away, taking coverage to be linear across the pixel.
fn kept_samples(coverage: f32) -> u32 {
    let across = dpdxFine(coverage) * vec4(-0.125, 0.375, -0.375, 0.125);
    let down = dpdyFine(coverage) * vec4(-0.375, -0.125, 0.125, 0.375);
    let bits = select(vec4(1u, 2u, 4u, 8u), vec4u(), across + down + coverage < vec4(paint.alpha_cutoff));
    return bits.x + bits.y + bits.z + bits.w;
}
