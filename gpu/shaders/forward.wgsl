// The forward pass: blended surfaces, lit as opaque ones are, and premultiplied by their coverage.

@vertex
fn vertex(in: Position, attributes: Attributes, ids: Ids) -> Varyings {
    return varyings(in.position, attributes, ids.vertex, ids.instance);
}

fn premultiplied(in: Varyings, here: Finish) -> Targets {
    let site = Site(point_seen(in.position.xy, in.position.z), 1.0, vec2f(), false);
    let coverage = saturate(here.base.a);
    return Targets(vec4(shade(here, site) * coverage, coverage));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return premultiplied(in, finish(in, front_facing));
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    let here = finish(in, front_facing);
    let out = premultiplied(in, here);
    // Last, so that every sample has all four pixels of its quad.
    if is_cut_away(here.base.a) {
        discard;
    }
    return out;
}
