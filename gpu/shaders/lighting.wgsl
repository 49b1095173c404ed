// Deferred lighting in linear HDR: daylight, what the lights pass added up, and emission.

fn shade(pixel: vec2u, ray: vec3f) -> vec3f {
    let base = textureLoad(gbuffer_base_colour, pixel, 0);
    let normal = textureLoad(gbuffer_normal, pixel, 0);
    let material = textureLoad(gbuffer_material, pixel, 0);
    let emission = textureLoad(gbuffer_emission, pixel, 0);
    var share = emission.a;
    if runs(SUNLIGHT_PASS) {
        share = min(textureLoad(sunlight_share, pixel, 0).x, share);
    }

    let albedo = base.rgb * base.rgb;
    let here = surface(unit(normal.xyz), albedo, material.x, material.y);
    let open = base.a * openness(pixel);
    var reflected: vec3f;
    if BAKED {
        reflected = baked_daylight(here, ray, share, open, textureLoad(lightmap_light, pixel, 0).rgb);
    } else {
        reflected = daylight(here, ray, share, open);
    }
    if runs(LIGHTS_PASS) {
        reflected += textureLoad(lights_even, pixel, 0).rgb + textureLoad(lights_odd, pixel, 0).rgb;
    }
    return mix(albedo, reflected, normal.w) + emission.rgb;
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let ray = normalize(view.ray_from_pixel * vec3(position.xy, 1.0));
    var radiance = background(ray);
    if textureLoad(prepass_depth, pixel, 0) > 0.0 {
        radiance = shade(pixel, ray);
    }
    return Targets(vec4(capped(radiance, MAX_RADIANCE), OPAQUE));
}
