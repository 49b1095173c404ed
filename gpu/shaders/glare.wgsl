// The top of the bloom pyramid, as a layer that takes from each texel the share that it gives.

// How thick the dirt is, from 0 to 1. An entry of the table holds the four corners of a cell.
fn dirt(position: vec2f) -> f32 {
    let place = position * view.display.dirt_scale + view.display.dirt_origin;
    let cell = floor(place);
    let part = place - cell;
    let corners = table[u32(cell.y) * view.display.dirt_columns + u32(cell.x)];
    return mix(mix(corners.x, corners.y, part.x), mix(corners.z, corners.w, part.x), part.y);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let at = vec2i(position.xy);
    let light = joined(textureLoad(own, at, 0).rgb, enlarged(coarser, at).rgb);
    let share = dirt(position.xy) * view.display.dirt_scatter + view.display.scatter;
    return Targets(vec4(light * share, share));
}
