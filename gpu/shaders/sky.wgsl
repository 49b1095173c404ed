// A sky that fades from its horizon up to the zenith and down to the ground.

// What arrives from a direction of this height, the sun apart.
fn sky_radiance(height: f32) -> vec3f {
    let level = 1.0 - abs(height);
    let pole = select(view.ground_colour, view.zenith_colour.rgb, height > 0.0);
    return mix(pole, view.horizon_colour.rgb, level * level * level);
}

// The cosine-weighted mean of `sky_radiance` round a normal of this height. It is exact for a wall
// and for a floor, and fitted between.
fn sky_irradiance(height: f32) -> vec3f {
    let upward = height * mix(0.65, 0.5, height * height) + 0.5;
    let poles = mix(view.ground_colour, view.zenith_colour.rgb, upward);
    return mix(poles, view.horizon_colour.rgb, mix(0.307, 0.1, height * height));
}

// The sky as the camera sees it, with a halo round the sun.
fn background(ray: vec3f) -> vec3f {
    let halo = 0.003 / (1.01 - dot(ray, view.sun_direction.xyz));
    return sky_radiance(ray.y) + view.sun_colour.rgb * halo;
}
