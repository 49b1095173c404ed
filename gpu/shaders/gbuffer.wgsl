// The G-buffer pass: everything that lighting needs to know of the nearest surface.

@vertex
fn vertex(in: Position, attributes: Attributes, ids: Ids) -> Varyings {
    return varyings(in.position, attributes, ids.vertex, ids.instance);
}

fn surface(in: Varyings, here: Finish) -> Targets {
    let base = here.base;
    var out: Targets;
    out.object_id = in.id;
    out.base_colour = vec4(sqrt(saturate(base.rgb)), here.occlusion);
    out.normal = vec4(here.normal, paint.lit);
    out.material = vec2(here.metal, here.roughness);
    out.emission = vec4(here.emission, here.sunlight);
    return out;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return surface(in, finish(in, front_facing));
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    let here = finish(in, front_facing);
    // Last, so that every sample has all four pixels of its quad.
    if is_cut_away(here.base.a) {
        discard;
    }
    return surface(in, here);
}
