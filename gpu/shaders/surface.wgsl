// A mesh's surface, as the G-buffer pass and the forward pass both see it: the varyings, the mapped
// normal and the rest of the material.

// A vertex's attributes, in world space.
struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) normal: vec3f,
    @location(1) tangent: vec4f,
    @location(2) uv: vec4f,
    @location(3) colour: vec4f,
    @location(4) @interpolate(flat) id: u32,
    // These two are in model space, before the mesh is moved, so that paint moves with it.
    // A patch has its place from the globe's origin and the way up, on the world's axes.
    @location(5) rest_position: vec3f,
    @location(6) rest_normal: vec3f,
    @location(7) chart: vec2f,
}

// A material at one point.
struct Finish {
    // Linear colour, then coverage.
    base: vec4f,
    // Of unit length, on the side that is seen.
    normal: vec3f,
    metal: f32,
    // Perceptual.
    roughness: f32,
    occlusion: f32,
    emission: vec3f,
    // The share of the sun that its own map lets through.
    sunlight: f32,
}

fn varyings(position: vec3f, attributes: Attributes, vertex: u32, instance: u32) -> Varyings {
    let ids = Ids(vertex, instance);
    let point = deformed(Point(position, attributes.normal, attributes.tangent), ids);
    let along = objects[instance].world_from_model * vec4(point.tangent.xyz, 0.0);
    var rest = Point(position, attributes.normal, vec4f());
    if DEFORM == TERRAIN {
        let up = terrain_up[objects[instance].first.x + vertex].xyz;
        rest.position = (objects[instance].world_from_model * vec4(point.position, 0.0)).xyz;
        rest.normal = objects[instance].world_from_normal * up;
    }
    return Varyings(
        clip_position(point.position, ids),
        unit(objects[instance].world_from_normal * point.normal),
        vec4(unit(along.xyz), point.tangent.w * objects[instance].handedness),
        attributes.uv,
        attributes.colour,
        objects[instance].id,
        rest.position,
        rest.normal,
        chart(attributes.uv.zw, instance),
    );
}

// Where a vertex lies in the lightmap, if its instance has a place there.
fn chart(uv: vec2f, instance: u32) -> vec2f {
    let place = objects[instance].first;
    let across = vec2f(place & vec2(0xffffu));
    let down = vec2f(place >> vec2(16u));
    if DEFORM != RIGID || across.y == 0.0 {
        return vec2(UNCHARTED);
    }
    return (vec2(across.x, down.x) + uv * vec2(across.y, down.y)) * view.baked.texels.xy;
}

fn finish(in: Varyings, front_facing: bool) -> Finish {
    var here = mapped(in, front_facing);
    if DEFORM == TERRAIN {
        here = grounded(here, in);
    }
    if COMPUTED {
        let spot = spot_at(in.rest_position, in.rest_normal);
        if paint.motif != 0u {
            here = patterned(here, spot);
        }
        if paint.scorch_count != 0u || paint.soot > 0.0 {
            here = burnt(here, spot);
        }
    }
    return here;
}

// What the material's factors and maps give.
fn mapped(in: Varyings, front_facing: bool) -> Finish {
    let polish = sample_map(METAL_ROUGHNESS_SLOT, metal_roughness_texture, metal_roughness_sampler, in.uv);
    let shade = sample_map(OCCLUSION_SLOT, occlusion_texture, occlusion_sampler, in.uv);
    let glow = sample_map(EMISSION_SLOT, emission_texture, emission_sampler, in.uv);
    var normal = unit(in.normal);
    var roughness = paint.roughness * polish.g;
    if has_map(NORMAL_SLOT) {
        let tilt = sample_map(NORMAL_SLOT, normal_texture, normal_sampler, in.uv).xyz * 2.0 - 1.0;
        normal = mapped_normal(normal, in.tangent, tilt, paint.normal_scale);
        if paint.toksvig != 0u {
            roughness = toksvig(roughness, tilt, paint.normal_scale);
        }
    }
    return Finish(
        base_colour(in.uv, in.colour),
        select(-normal, normal, front_facing),
        paint.metal * polish.b,
        roughness,
        mix(1.0, shade.r, paint.occlusion_strength),
        clamp(paint.emission * glow.rgb, vec3f(), vec3(MAX_RADIANCE)),
        1.0,
    );
}

fn mapped_normal(normal: vec3f, tangent: vec4f, tilt: vec3f, scale: f32) -> vec3f {
    let along = unit(tangent.xyz);
    let across = cross(normal, along) * tangent.w;
    return unit((along * tilt.x + across * tilt.y) * scale + normal * tilt.z);
}

// Toksvig's filter: unit normals whose mean has length `l` vary by `(1 − l)/l`, and twice that adds
// to GGX's α². Rounding to bytes can shorten a unit normal by √3/255, which doesn't count.
fn toksvig(roughness: f32, tilt: vec3f, scale: f32) -> f32 {
    let kept = min(length(tilt) + 0.0068, 1.0);
    let variance = (1.0 - kept) / kept * scale * scale;
    let alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + variance * 2.0, 1.0)));
}
