// The filter that reads a map of depths from the sun: a cascade, or the baked sun map.

// The filter, as it lies on a map.
struct Footprint {
    // The first of its four columns and four rows.
    corner: vec2u,
    weights_across: vec4f,
    weights_down: vec4f,
    // The receiver's depth at a texel is the sum of these, for its column and its row.
    depths_across: vec4f,
    rises_down: vec4f,
}

// A tent over three bilinear samples, as the weights of the four texels that those read.
fn tent(fraction: f32) -> vec4f {
    return vec4(1.0 - fraction, 2.0 - fraction, 1.0 + fraction, fraction) * 0.25;
}

// How far a plane rises to each of those texels. Where it falls the filter stays level, so that a
// normal which misleads can't sink it.
fn rises(fraction: f32, slope: f32) -> vec4f {
    return max((vec4(-1.0, 0.0, 1.0, 2.0) - fraction) * slope, vec4(0.0));
}

fn footprint(lookup: Lookup, position: vec3f, normal: vec3f, cosine: f32) -> Footprint {
    let across = lookup.map_from_world[0];
    let down = lookup.map_from_world[1];
    let up = lookup.map_from_world[2];
    let lifted = position + normal * lookup.lift_m + view.sun_direction.xyz * lookup.bias_m;
    let place = vec2(dot(across.xyz, lifted) + across.w, dot(down.xyz, lifted) + down.w);
    let depth = dot(up.xyz, lifted) + up.w;
    let steepness = -lookup.slope_m / max(cosine, LEAST_SUN_COSINE);
    let slope = vec2(dot(across.xyz, normal), dot(down.xyz, normal)) * steepness;

    // The filter keeps within its own square.
    let start = clamp(place - 1.5, lookup.first, lookup.first + (lookup.side - 4.0));
    let corner = floor(start);
    let fraction = start - corner;
    return Footprint(
        vec2u(corner),
        tent(fraction.x),
        tent(fraction.y),
        rises(fraction.x, slope.x) + depth,
        rises(fraction.y, slope.y),
    );
}

// The row's weight, in each column whose caster is no nearer to the sun than the receiver.
fn row_light(here: Footprint, row: u32, casters: vec4f) -> vec4f {
    let is_lit = casters <= here.depths_across + here.rises_down[row];
    return select(vec4(0.0), vec4(here.weights_down[row]), is_lit);
}
