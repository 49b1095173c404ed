// The G-buffer pass: everything that lighting needs to know of the nearest surface.

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) normal: vec3f,
    @location(1) tangent: vec4f,
    @location(2) uv: vec4f,
    @location(3) colour: vec4f,
}

@vertex
fn vertex(in: Position, attributes: Attributes) -> Varyings {
    let normal = unit(object.world_from_normal * attributes.normal);
    let tangent = unit((object.world_from_model * vec4(attributes.tangent.xyz, 0.0)).xyz);
    return Varyings(
        clip_position(in.position),
        normal,
        vec4(tangent, attributes.tangent.w * object.handedness),
        attributes.uv,
        attributes.colour,
    );
}

fn mapped_normal(in: Varyings) -> vec3f {
    let normal = unit(in.normal);
    if !has_map(NORMAL_SLOT) {
        return normal;
    }
    let tangent = unit(in.tangent.xyz);
    let bitangent = cross(normal, tangent) * in.tangent.w;
    let tilt = sample_map(NORMAL_SLOT, normal_texture, normal_sampler, in.uv).xyz * 2.0 - 1.0;
    return unit((tangent * tilt.x + bitangent * tilt.y) * paint.normal_scale + normal * tilt.z);
}

fn surface(in: Varyings, base: vec4f, front_facing: bool) -> Targets {
    let finish = sample_map(METAL_ROUGHNESS_SLOT, metal_roughness_texture, metal_roughness_sampler, in.uv);
    let shade = sample_map(OCCLUSION_SLOT, occlusion_texture, occlusion_sampler, in.uv);
    let glow = sample_map(EMISSION_SLOT, emission_texture, emission_sampler, in.uv);
    let normal = mapped_normal(in);
    let occlusion = mix(1.0, shade.r, paint.occlusion_strength);
    let emission = clamp(paint.emission * glow.rgb, vec3f(), vec3(MAX_RADIANCE));

    var out: Targets;
    out.object_id = object.id;
    out.base_colour = vec4(sqrt(saturate(base.rgb)), occlusion);
    out.normal = vec4(select(-normal, normal, front_facing), paint.lit);
    out.material = vec2(paint.metal * finish.b, paint.roughness * finish.g);
    out.emission = vec4(emission, OPAQUE);
    return out;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return surface(in, base_colour(in.uv, in.colour), front_facing);
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    let base = base_colour(in.uv, in.colour);
    let out = surface(in, base, front_facing);
    // Last, so that every sample has all four pixels of its quad.
    if is_cut_away(base.a) {
        discard;
    }
    return out;
}
