// How much of the sun reaches a point, by the cascades of the shadow map.

fn filtered(cascade: u32, position: vec3f, normal: vec3f, cosine: f32) -> f32 {
    let here = footprint(view.shadows.cascades[cascade], position, normal, cosine);
    var light = vec4(0.0);
    for (var row = 0u; row < 4u; row++) {
        let first = here.corner + vec2(0u, row);
        let casters = vec4(
            textureLoad(shadow_depth, first, 0),
            textureLoad(shadow_depth, first + vec2(1u, 0u), 0),
            textureLoad(shadow_depth, first + vec2(2u, 0u), 0),
            textureLoad(shadow_depth, first + vec2(3u, 0u), 0),
        );
        light += row_light(here, row, casters);
    }
    return dot(light, here.weights_across);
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
