// How much of the sun reaches a point, by the cascades of the shadow map.

// A tent over three bilinear samples, as the weights of the four texels that those read.
fn tent(fraction: f32) -> vec4f {
    return vec4(1.0 - fraction, 2.0 - fraction, 1.0 + fraction, fraction) * 0.25;
}

// How far a plane rises to each of those texels. Where it falls the filter stays level, so that a
// normal which misleads can't sink it.
fn rises(fraction: f32, slope: f32) -> vec4f {
    return max((vec4(-1.0, 0.0, 1.0, 2.0) - fraction) * slope, vec4(0.0));
}

fn filtered(cascade: u32, position: vec3f, normal: vec3f, cosine: f32) -> f32 {
    let lookup = view.shadows.cascades[cascade];
    let across = lookup.map_from_world[0];
    let down = lookup.map_from_world[1];
    let up = lookup.map_from_world[2];
    let lifted = position + normal * lookup.lift_m + view.sun_direction.xyz * lookup.bias_m;
    let place = vec2(dot(across.xyz, lifted) + across.w, dot(down.xyz, lifted) + down.w);
    let depth = dot(up.xyz, lifted) + up.w;
    let steepness = -lookup.slope_m / max(cosine, LEAST_SUN_COSINE);
    let slope = vec2(dot(across.xyz, normal), dot(down.xyz, normal)) * steepness;

    // The filter keeps within its own cascade.
    let start = clamp(place - 1.5, lookup.first, lookup.first + (lookup.side - 4.0));
    let corner = floor(start);
    let fraction = start - corner;
    let weights_across = tent(fraction.x);
    let weights_down = tent(fraction.y);
    let depths_across = rises(fraction.x, slope.x) + depth;
    let rises_down = rises(fraction.y, slope.y);

    var light = vec4(0.0);
    for (var row = 0u; row < 4u; row++) {
        let first = vec2u(corner) + vec2(0u, row);
        let casters = vec4(
            textureLoad(shadow_depth, first, 0),
            textureLoad(shadow_depth, first + vec2(1u, 0u), 0),
            textureLoad(shadow_depth, first + vec2(2u, 0u), 0),
            textureLoad(shadow_depth, first + vec2(3u, 0u), 0),
        );
        let is_lit = casters <= depths_across + rises_down[row];
        light += select(vec4(0.0), vec4(weights_down[row]), is_lit);
    }
    return dot(light, weights_across);
}

// The share of the sun at `position`, on a surface whose `normal` is of unit length. It is 1 in a
// pane without cascades, and otherwise 0 on a surface that faces away.
fn sun_share(position: vec3f, normal: vec3f) -> f32 {
    if view.shadows.count == 0u {
        return 1.0;
    }
    let cosine = dot(normal, view.sun_direction.xyz);
    if cosine <= 0.0 {
        return 0.0;
    }
    // Each cascade takes what those before it have left, and the open sky takes the rest.
    let distance_m = length(position);
    var light = 0.0;
    var taken = 0.0;
    for (var cascade = 0u; cascade < view.shadows.count; cascade++) {
        let end_m = view.shadows.cascades[cascade].end_m;
        let hold = saturate((end_m - distance_m) * view.shadows.cascades[cascade].fade_per_m);
        if hold > taken {
            light += filtered(cascade, position, normal, cosine) * (hold - taken);
            taken = hold;
        }
    }
    return light + (1.0 - taken);
}
