// The lightmap pass: the baked light of the nearest surface, from its lightmap or from the probes.

@vertex
fn vertex(in: Position, attributes: Attributes, ids: Ids) -> Varyings {
    return varyings(in.position, attributes, ids.vertex, ids.instance);
}

fn lit(in: Varyings, front_facing: bool, normal: vec3f) -> Targets {
    let ray = view.ray_from_pixel * vec3(in.position.xy, 1.0);
    let point = ray * (view.near_m / in.position.z);
    return Targets(baked_light(in.chart, front_facing, point, normal));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return lit(in, front_facing, mapped(in, front_facing).normal);
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    let here = mapped(in, front_facing);
    // After every sample that needs all four pixels of its quad.
    if is_cut_away(here.base.a) {
        discard;
    }
    return lit(in, front_facing, here.normal);
}
