// One point, spot or directional light on one surface, as in glTF's KHR_lights_punctual.

// How a light arrives at a point.
struct Arrival {
    to_light: vec3f,
    // 1 for a directional light.
    distance_m: f32,
    // The irradiance over the light's colour. Where it isn't above zero, nothing is shaded.
    falloff: f32,
}

// The world position of what is seen at a pixel's centre and at this depth.
fn point_seen(centre: vec2f, depth: f32) -> vec3f {
    return view.ray_from_pixel * vec3(centre, 1.0) * (view.near_m / depth);
}

// From `point` to the light at `position`.
fn offset_to(position: vec4f, point: vec3f) -> vec3f {
    return position.xyz - point * position.w;
}

fn arrive(light: Light, offset: vec3f) -> Arrival {
    let distance_m2 = dot(offset, offset);
    let nearness = inverseSqrt(distance_m2 + TINY);
    let to_light = offset * nearness;
    let spent = distance_m2 * light.inverse_range_m2;
    let window = saturate(1.0 - spent * spent);
    let cone = saturate((dot(light.backward, to_light) - light.outer_cosine) * light.cone_scale);
    let falloff = min(nearness * nearness, MAX_FALLOFF) * window * (cone * cone);
    // From nothing at the cut-off to all at twice that, so that it leaves no ring.
    return Arrival(to_light, distance_m2 * nearness, min(falloff, (falloff - light.cutoff) * 2.0));
}

// The colour that the light's slide lets through to `point`.
fn projected(light: Light, point: vec3f, distance_m: f32) -> vec3f {
    let rows = light.slide_from_world;
    let at = vec4(point, 1.0);
    let divisor = abs(dot(rows[2], at)) + distance_m * light.slide_bend + TINY;
    let uv = vec2(dot(rows[0], at), dot(rows[1], at)) / divisor + light.slide_centre;
    return textureSampleLevel(slides, slide_sampler, uv, light.slide - 1u, 0.0).rgb;
}

// What `surface` sends to the eye. No light takes more than its share of the most that a pixel
// holds, so their sum is finite in a half float however it is rounded.
fn lamplight(light: Light, arrival: Arrival, surface: Surface, point: vec3f) -> vec3f {
    var irradiance = light.colour * arrival.falloff;
    if has_slide(light) {
        irradiance *= projected(light, point, arrival.distance_m);
    }
    let radiance = reflectance(surface, arrival.to_light, unit(-point)) * irradiance;
    return capped(radiance, MAX_RADIANCE / f32(view.light_count));
}
