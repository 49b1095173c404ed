// One light, added to the pixels under its scissor rectangle. A pixel that it doesn't reach is
// discarded, and as little of the G-buffer is read as will tell.

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let depth = textureLoad(prepass_depth, pixel, 0);
    if depth > 0.0 {
        let point = point_seen(position.xy, depth);
        let offset = offset_to(light.position, point);
        if dot(offset, offset) < light.reach_m2 {
            let arrival = arrive(light, offset);
            if arrival.falloff > 0.0 {
                let normal = textureLoad(gbuffer_normal, pixel, 0);
                if dot(normal.xyz, arrival.to_light) * normal.w > 0.0 {
                    let colour = vec4(shade(pixel, normal.xyz, arrival, point), 0.0);
                    return Targets(colour, colour);
                }
            }
        }
    }
    discard;
    return Targets();
}

fn shade(pixel: vec2u, normal: vec3f, arrival: Arrival, point: vec3f) -> vec3f {
    let base = textureLoad(gbuffer_base_colour, pixel, 0);
    let material = textureLoad(gbuffer_material, pixel, 0);
    let here = surface(unit(normal), base.rgb * base.rgb, material.x, material.y);
    return lamplight(light, arrival, here, point);
}

// The pipeline knows. Were it to ask the uniform, lavapipe 22.3 would compile it for each light.
fn has_slide(light: Light) -> bool {
    return PROJECTS;
}
