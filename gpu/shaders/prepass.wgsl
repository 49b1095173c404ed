// The depth prepass. Only a masked material needs a fragment shader.

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec4f,
    @location(1) colour: vec4f,
}

@vertex
fn vertex(in: Position) -> @builtin(position) @invariant vec4f {
    return clip_position(in.position);
}

@vertex
fn masked_vertex(in: Position, attributes: Attributes) -> Varyings {
    return Varyings(clip_position(in.position), attributes.uv, attributes.colour);
}

@fragment
fn masked_fragment(in: Varyings) {
    if is_cut_away(base_colour(in.uv, in.colour).a) {
        discard;
    }
}
