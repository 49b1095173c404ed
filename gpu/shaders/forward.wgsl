// The forward pass: blended surfaces, lit as opaque ones are, and premultiplied by their coverage.

@vertex
fn vertex(in: Position, attributes: Attributes, ids: Ids) -> Varyings {
    return varyings(in.position, attributes, ids.vertex, ids.instance);
}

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

fn shade(position: vec4f, finish: Finish) -> vec4f {
    let base = finish.base;
    let albedo = saturate(base.rgb);
    var reflected = albedo;
    if paint.lit != 0.0 {
        let point = point_seen(position.xy, position.z);
        let here = surface(finish.normal, albedo, saturate(finish.metal), saturate(finish.roughness));
        let share = sun_share(point, here.normal);
        reflected = daylight(here, unit(point), share, saturate(finish.occlusion));
        reflected += every_light(here, point);
    }
    let coverage = saturate(base.a);
    return vec4(capped(reflected + finish.emission, MAX_RADIANCE) * coverage, coverage);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return Targets(shade(in.position, finish(in, front_facing)));
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    let here = finish(in, front_facing);
    let colour = shade(in.position, here);
    // Last, so that every sample has all four pixels of its quad.
    if is_cut_away(here.base.a) {
        discard;
    }
    return Targets(colour);
}
