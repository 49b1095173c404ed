// One radiance from a pixel's samples, with the sky in those that nothing covers.

// In a plain mean, one sample far above white whitens the pixel and the edge is as jagged as ever.
// This weight takes the mean under Reinhard's curve instead, and then undoes the curve (Karis 2014).
fn weight(light: vec3f) -> f32 {
    return 1.0 / (max(max(light.r, light.g), light.b) * view.exposure + 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let ray = normalize(view.ray_from_pixel * vec3(position.xy, 1.0));
    let sky = capped(background(ray), MAX_RADIANCE);
    var sum = vec4f();
    for (var number = 0u; number < SAMPLES; number++) {
        let texel = textureLoad(samples, vec2u(position.xy), i32(number));
        let light = texel.rgb + sky * (1.0 - texel.a);
        sum += vec4(light, 1.0) * weight(light);
    }
    return Targets(vec4(sum.rgb / sum.w, OPAQUE));
}
