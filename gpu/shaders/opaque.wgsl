// Forward shading of the nearest opaque or masked surface, with one sample.

@vertex
fn vertex(in: Position, attributes: Attributes, ids: Ids) -> Varyings {
    return varyings(in.position, attributes, ids.vertex, ids.instance);
}

fn colour(in: Varyings, here: Finish, front_facing: bool) -> Targets {
    let point = point_seen(in.position.xy, in.position.z);
    let site = Site(point, openness(vec2u(in.position.xy)), in.chart, front_facing);
    return Targets(vec4(shade(here, site), OPAQUE));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return colour(in, finish(in, front_facing), front_facing);
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    let here = finish(in, front_facing);
    let out = colour(in, here, front_facing);
    // Last, so that every sample has all four pixels of its quad.
    if is_cut_away(here.base.a) {
        discard;
    }
    return out;
}
