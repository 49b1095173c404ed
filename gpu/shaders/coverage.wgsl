// The depth prepass with four samples, so that only what is seen gets shaded.

@vertex
fn vertex(in: Position, ids: Ids) -> @builtin(position) @invariant vec4f {
    return clip_position(deformed_position(in.position, ids), ids);
}

@vertex
fn masked_vertex(in: Position, attributes: Attributes, ids: Ids) -> Cutout {
    let position = clip_position(deformed_position(in.position, ids), ids);
    return Cutout(position, attributes.uv, attributes.colour);
}

@fragment
fn masked_fragment(in: Cutout) -> @builtin(sample_mask) u32 {
    return kept_samples(base_colour(in.uv, in.colour).a);
}
