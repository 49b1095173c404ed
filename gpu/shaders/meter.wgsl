// The histogram's bin for each square of pixels, from four of them. Rounding the logarithm is left
// to the store, so that the pass which counts has nothing but whole numbers to deal with.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let corner = vec2i(position.xy) << vec2(LEVEL);
    // A rotated grid, so that each tap has a row and a column of its own.
    let sum = tap(radiance, 0u, corner + vec2(3, 1)).rgb
        + tap(radiance, 0u, corner + vec2(7, 3)).rgb
        + tap(radiance, 0u, corner + vec2(1, 5)).rgb
        + tap(radiance, 0u, corner + vec2(5, 7)).rgb;
    let luminance = dot(sum * 0.25, vec3(0.2126, 0.7152, 0.0722));
    return Targets((log2(luminance + TINY) - FIRST_BIN_STOPS) / (BIN_STOPS * 255.0));
}
