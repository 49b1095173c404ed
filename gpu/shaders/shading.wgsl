// Forward shading: all the light that one point of a mesh sends to the eye.

fn has_slide(light: Light) -> bool {
    return PROJECTS && light.slide != 0u;
}

// What `surface` reflects of every light of the pane.
fn every_light(surface: Surface, point: vec3f) -> vec3f {
    var sum = vec3f();
    for (var number = view.first_light; number < view.first_light + view.light_count; number++) {
        let offset = offset_to(lights[number].position, point);
        if dot(offset, offset) < lights[number].reach_m2 {
            let light = lights[number];
            let arrival = arrive(light, offset);
            if arrival.falloff > 0.0 && dot(surface.normal, arrival.to_light) > 0.0 {
                sum += lamplight(light, arrival, surface, point);
            }
        }
    }
    return sum;
}

// Where a point lies, and what the light around it is known by.
struct Site {
    point: vec3f,
    // The share of ambient light that other surfaces let through.
    openness: f32,
    chart: vec2f,
    // Only the front of an opaque surface can have a place in the lightmap.
    may_be_mapped: bool,
}

fn shade(finish: Finish, site: Site) -> vec3f {
    let albedo = saturate(finish.base.rgb);
    var reflected = albedo;
    if paint.lit != 0.0 {
        let here = surface(finish.normal, albedo, saturate(finish.metal), saturate(finish.roughness));
        let ray = unit(site.point);
        let share = min(sun_share(site.point, here.normal), finish.sunlight);
        let openness = saturate(finish.occlusion) * site.openness;
        if BAKED {
            let baked = baked_light(site.chart, site.may_be_mapped, site.point, here.normal);
            reflected = baked_daylight(here, ray, min(share, baked.a), openness, baked.rgb);
        } else {
            reflected = daylight(here, ray, share, openness);
        }
        reflected += every_light(here, site.point);
    }
    return capped(reflected + finish.emission, MAX_RADIANCE);
}
