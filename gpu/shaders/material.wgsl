// What the passes that draw meshes must agree on: a material's maps, and what its mask cuts away.

// What a pass that draws only depth needs of a masked material.
struct Cutout {
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec4f,
    @location(1) colour: vec4f,
}

fn has_map(slot: u32) -> bool {
    return bool(extractBits(paint.maps, slot, 1u));
}

// The slot's texel, or white if it has no map. `uv` holds both sets of coordinates.
fn sample_map(slot: u32, picture: texture_2d<f32>, filtering: sampler, uv: vec4f) -> vec4f {
    if !has_map(slot) {
        return vec4(1.0);
    }
    let across = paint.uv_rows[2u * slot];
    let down = paint.uv_rows[2u * slot + 1u];
    let chosen = vec3(select(uv.xy, uv.zw, bool(across.w)), 1.0);
    return textureSample(picture, filtering, vec2(dot(across.xyz, chosen), dot(down.xyz, chosen)));
}

// Linear colour, then coverage.
fn base_colour(uv: vec4f, colour: vec4f) -> vec4f {
    let texel = sample_map(BASE_COLOUR_SLOT, base_colour_texture, base_colour_sampler, uv);
    return paint.base_colour * colour * texel;
}

fn is_cut_away(coverage: f32) -> bool {
    return coverage < paint.alpha_cutoff;
}
