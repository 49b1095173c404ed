// A patch of ground: what its maps say, and from near by the grain of rock and soil.

// What the Wang tiles add at a point.
struct Grain {
    // How much lighter rock is, and loose ground.
    tones: vec2f,
    slope: vec3f,
}

// The colour, 0 or 1, of the edge at which a tile starts along one axis.
fn edge(along: u32, across: u32, stride: u32) -> u32 {
    return scramble(((along % TILE_PERIOD) * stride) ^ ((across % TILE_PERIOD) * STRIDE_Z)) >> 31u;
}

// The atlas's columns and rows have the edges 00, 01, 11 and 10, so each tile meets the next.
fn tile_number(along: u32, across: u32, stride: u32) -> f32 {
    let first = edge(along, across, stride);
    return f32(first * 2u + (first ^ edge(along + 1u, across, stride)));
}

fn wang(at: vec2f, origin: vec2u) -> vec4f {
    let whole = floor(at);
    let cell = vec2u(whole) + origin;
    let tile = vec2(tile_number(cell.x, cell.y, STRIDE_X), tile_number(cell.y, cell.x, STRIDE_Y));
    return textureSampleLevel(tiles, tile_sampler, (tile + (at - whole)) * 0.25, 0.0) - 0.5;
}

// Tiles are laid along all three axes, and blended by which the ground faces. They have no mip
// levels: each size fades out as a pixel grows from one of its texels to three.
fn grain(position: vec3f, blur: f32, normal: vec3f) -> Grain {
    let facing = max(abs(normal) - 0.5, vec3f());
    let weights = facing / (facing.x + facing.y + facing.z);
    var found: Grain;
    var per_m = 1.0 / TILE_M;
    var origin = view.planet.origin_tiles.xyz;
    for (var size = 0u; size < TILE_SIZES; size++) {
        let shares = weights * saturate(1.5 - blur * per_m * (TILE_TEXELS / 2.0));
        let at = max(position * per_m + TILE_BIAS, vec3f());
        if shares.x > 0.0 {
            let texel = wang(at.zy, origin.zy) * shares.x;
            found = Grain(found.tones + texel.xy, found.slope + vec3(0.0, texel.w, texel.z));
        }
        if shares.y > 0.0 {
            let texel = wang(at.xz, origin.xz) * shares.y;
            found = Grain(found.tones + texel.xy, found.slope + vec3(texel.z, 0.0, texel.w));
        }
        if shares.z > 0.0 {
            let texel = wang(at.xy, origin.xy) * shares.z;
            found = Grain(found.tones + texel.xy, found.slope + vec3(texel.z, texel.w, 0.0));
        }
        per_m *= 4.0;
        origin *= 4u;
    }
    return found;
}

// `under` is what the patch's maps give as any material's. Its alpha is 0 on water.
fn grounded(under: Finish, in: Varyings) -> Finish {
    let survey = sample_map(OCCLUSION_SLOT, occlusion_texture, occlusion_sampler, in.uv);
    let blur = sqrt(widest(abs(dpdxFine(in.rest_position))) * widest(abs(dpdyFine(in.rest_position))));
    let dry = under.base.a;
    let up = unit(in.rest_normal);
    var colour = under.base.rgb;
    var normal = mix(up, under.normal, dry);
    if paint.tiled != 0u {
        let found = grain(in.rest_position, blur, under.normal);
        let steep = 1.0 - dot(under.normal, up);
        let rock = saturate((survey.b + steep + found.tones.x * 0.5) * 4.0 - 1.5);
        let bands = wave(mix(paint.strata.x, paint.strata.y, survey.a)) * saturate(1.0 - blur) * 0.15;
        colour *= mix(found.tones.y * 0.7, found.tones.x + bands, rock) * dry + 1.0;
        normal -= found.slope * mix(0.15, mix(0.4, 1.0, rock), dry);
    }
    let roughness = mix(WET_ROUGHNESS, DRY_ROUGHNESS, dry);
    return Finish(vec4(colour, OPAQUE), unit(normal), 0.0, roughness, under.occlusion, under.emission, survey.g);
}
