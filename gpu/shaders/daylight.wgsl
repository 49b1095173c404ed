// A sun, and a sky that both diffuses and reflects, on one surface.

// What `surface` sends back along `ray`, under this share of the sun and this much of the sky.
fn daylight(surface: Surface, ray: vec3f, share: f32, openness: f32) -> vec3f {
    let around = ambient(surface, ray, sky_irradiance(surface.normal.y), mirrored_sky(surface, ray));
    return sunshine(surface, ray) * share + around * openness;
}

// The same, with a baked `irradiance` in place of the sky's. A bake knows no reflections, so the
// surface mirrors as much of the sky as the bake found, and evenly whatever it found beyond that.
fn baked_daylight(surface: Surface, ray: vec3f, share: f32, openness: f32, irradiance: vec3f) -> vec3f {
    let open = sky_irradiance(surface.normal.y);
    let of_sky = min(irradiance, open);
    let mirrored = mirrored_sky(surface, ray) * (of_sky / (open + TINY)) + (irradiance - of_sky);
    return sunshine(surface, ray) * share + ambient(surface, ray, irradiance, mirrored) * openness;
}

fn sunshine(surface: Surface, ray: vec3f) -> vec3f {
    return reflectance(surface, view.sun_direction.xyz, -ray) * view.sun_colour.rgb;
}

// A rough surface sees a blurred sky.
fn mirrored_sky(surface: Surface, ray: vec3f) -> vec3f {
    let height = reflect(ray, surface.normal).y;
    return mix(sky_radiance(height), sky_irradiance(height), surface.roughness);
}

// It also gains less at a graze.
fn ambient(surface: Surface, ray: vec3f, irradiance: vec3f, mirrored: vec3f) -> vec3f {
    let f90 = max(surface.f0, vec3(1.0 - surface.roughness));
    let reflected = fresnel(surface.f0, f90, saturate(-dot(surface.normal, ray)));
    return mix(surface.diffuse * irradiance, mirrored, reflected);
}
