// A sun, and a sky that both diffuses and reflects, on one surface.

// What `surface` sends back along `ray`, under this share of the sun and this much of the sky.
fn daylight(surface: Surface, ray: vec3f, share: f32, openness: f32) -> vec3f {
    let sun = reflectance(surface, view.sun_direction.xyz, -ray) * view.sun_colour.rgb;
    return sun * share + ambient(surface, ray) * openness;
}

fn ambient(surface: Surface, ray: vec3f) -> vec3f {
    // A rough surface sees a blurred sky, and gains less at a graze.
    let height = reflect(ray, surface.normal).y;
    let mirrored = mix(sky_radiance(height), sky_irradiance(height), surface.roughness);
    let f90 = max(surface.f0, vec3(1.0 - surface.roughness));
    let reflected = fresnel(surface.f0, f90, saturate(-dot(surface.normal, ray)));
    return mix(surface.diffuse * sky_irradiance(surface.normal.y), mirrored, reflected);
}
