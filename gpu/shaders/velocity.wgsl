// How far each pixel's surface has moved in the last tick. Every vertex is placed twice: as it is,
// and as its instance's earlier self was before the earlier camera.

struct Moving {
    @builtin(position) @invariant position: vec4f,
    // As `travel` takes it, then the earlier `w`.
    @location(0) shift: vec4f,
}

struct MovingCutout {
    @builtin(position) @invariant position: vec4f,
    @location(0) shift: vec4f,
    @location(1) uv: vec4f,
    @location(2) colour: vec4f,
}

fn moving(rest: vec3f, ids: Ids) -> Moving {
    let now = clip_position(deformed_position(rest, ids), ids);
    let past = Ids(ids.vertex, ids.instance + view.optics.earlier_offset);
    let place = objects[past.instance].world_from_model * vec4(deformed_position(rest, past), 1.0);
    let earlier = view.optics.earlier_clip_from_world * place;
    let across = vec2(now.x - earlier.x, earlier.y - now.y) * view.optics.half_size_px;
    return Moving(now, vec4(across, now.w - earlier.w, earlier.w));
}

@vertex
fn vertex(in: Position, ids: Ids) -> Moving {
    return moving(in.position, ids);
}

@vertex
fn masked_vertex(in: Position, attributes: Attributes, ids: Ids) -> MovingCutout {
    let point = moving(in.position, ids);
    return MovingCutout(point.position, point.shift, attributes.uv, attributes.colour);
}

@fragment
fn fragment(in: Moving) -> Targets {
    return Targets(travel(in.shift.xyz, in.shift.w, in.position.xy));
}

// What is cut away may tie in depth with what shows through it.
@fragment
fn masked_fragment(in: MovingCutout) -> Targets {
    if is_cut_away(base_colour(in.uv, in.colour).a) {
        discard;
    }
    return Targets(travel(in.shift.xyz, in.shift.w, in.position.xy));
}
