// Deferred lighting in linear HDR: a sun, and a sky that both diffuses and reflects.

fn ambient(surface: Surface, ray: vec3f) -> vec3f {
    // A rough surface sees a blurred sky, and gains less at a graze.
    let height = reflect(ray, surface.normal).y;
    let mirrored = mix(sky_radiance(height), sky_irradiance(height), surface.roughness);
    let f90 = max(surface.f0, vec3(1.0 - surface.roughness));
    let reflected = fresnel(surface.f0, f90, saturate(-dot(surface.normal, ray)));
    return mix(surface.diffuse * sky_irradiance(surface.normal.y), mirrored, reflected);
}

fn shade(pixel: vec2u, ray: vec3f) -> vec3f {
    let base = textureLoad(gbuffer_base_colour, pixel, 0);
    let normal = textureLoad(gbuffer_normal, pixel, 0);
    let material = textureLoad(gbuffer_material, pixel, 0);
    let emission = textureLoad(gbuffer_emission, pixel, 0);

    let albedo = base.rgb * base.rgb;
    let here = surface(unit(normal.xyz), albedo, material.x, material.y);
    let sun = reflectance(here, view.sun_direction.xyz, -ray) * view.sun_colour.rgb;
    return mix(albedo, sun + ambient(here, ray) * base.a, normal.w) + emission.rgb;
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let ray = normalize(view.ray_from_pixel * vec3(position.xy, 1.0));
    var radiance = background(ray);
    if textureLoad(prepass_depth, pixel, 0) > 0.0 {
        radiance = shade(pixel, ray);
    }
    // Written so that a NaN stays one, for the `finite` check to find; `min` would hide it.
    return Targets(vec4(select(radiance, vec3(MAX_RADIANCE), radiance > vec3(MAX_RADIANCE)), OPAQUE));
}
