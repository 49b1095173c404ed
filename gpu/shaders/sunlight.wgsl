// The share of the sun that reaches each pixel's surface. The sky has it all.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let depth = textureLoad(prepass_depth, pixel, 0);
    var share = 1.0;
    if depth > 0.0 {
        let ray = view.ray_from_pixel * vec3(position.xy, 1.0);
        let normal = unit(textureLoad(gbuffer_normal, pixel, 0).xyz);
        share = sun_share(ray * (view.near_m / depth), normal);
        if BAKED {
            // The lesser and not the product: where both shadows fall, the sun is hidden only once.
            share = min(share, textureLoad(lightmap_light, pixel, 0).a);
        }
    }
    return Targets(share);
}
