// Baked light at one point: the irradiance over π, then the share of the sun that the static world
// lets through.

// For an opaque or masked surface, at `chart` in the lightmap if it has a place there.
fn baked_light(chart: vec2f, front_facing: bool, point: vec3f, normal: vec3f) -> vec4f {
    if is_mapped(chart, front_facing) {
        return mapped_light(chart);
    }
    return probed_light(point, normal);
}

fn is_mapped(chart: vec2f, front_facing: bool) -> bool {
    return front_facing && chart.x > LEAST_CHARTED;
}

// A distance survives filtering as a share of light wouldn't, so an edge is sharper than a texel.
fn mapped_light(chart: vec2f) -> vec4f {
    let texel = textureSampleLevel(baked_lightmap, baked_sampler, chart, 0.0);
    return vec4(texel.rgb, saturate(texel.a * view.baked.sharpness_per_m + 0.5));
}

// For any surface, whose `normal` is of unit length.
fn probed_light(point: vec3f, normal: vec3f) -> vec4f {
    return vec4(probed_irradiance(point, normal), static_share(point, normal));
}

// The sampler blends the probes within a storey of the grid, and this blends two storeys.
fn probed_irradiance(point: vec3f, normal: vec3f) -> vec3f {
    let counts = view.baked.probe_counts.xyz;
    let offset = point + normal * view.baked.probe_lift_m - view.baked.first_probe;
    let cell = clamp(offset * view.baked.probes_per_m, vec3f(), counts - 1.0);
    let storey = floor(cell.y);
    let place = vec2(cell.x, storey * counts.z + cell.z) + 0.5;
    let below = place * view.baked.texels.zw;
    let above = vec2(place.x, place.y + counts.z) * view.baked.texels.zw;

    var irradiance: vec3f;
    for (var colour = 0u; colour < 3u; colour++) {
        let lobe = mix(lobe_at(below, colour), lobe_at(above, colour), cell.y - storey);
        // Two bands ring: opposite a bright light they sum to less than nothing.
        irradiance[colour] = max(dot(lobe.xyz, normal) + lobe.w, 0.0);
    }
    return irradiance;
}

fn lobe_at(uv: vec2f, colour: u32) -> vec4f {
    return textureSampleLevel(baked_probes, baked_sampler, uv, colour, 0.0);
}

fn static_share(point: vec3f, normal: vec3f) -> f32 {
    let cosine = dot(normal, view.sun_direction.xyz);
    if cosine <= 0.0 {
        return 0.0;
    }
    let here = footprint(view.baked.sun_map, point, normal, cosine);
    var light = vec4(0.0);
    for (var row = 0u; row < 4u; row++) {
        let first = here.corner + vec2(0u, row);
        let casters = vec4(
            textureLoad(baked_sun_map, first, 0).x,
            textureLoad(baked_sun_map, first + vec2(1u, 0u), 0).x,
            textureLoad(baked_sun_map, first + vec2(2u, 0u), 0).x,
            textureLoad(baked_sun_map, first + vec2(3u, 0u), 0).x,
        );
        light += row_light(here, row, casters);
    }
    return dot(light, here.weights_across);
}
