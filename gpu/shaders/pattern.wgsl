// A material's second paint, laid where its motif says.

// Where a pixel lies on its mesh at rest, in model space.
struct Spot {
    position: vec3f,
    // Of any length.
    normal: vec3f,
    // How far the position moves along each axis, from one pixel to the next.
    blur: vec3f,
}

fn spot_at(position: vec3f, normal: vec3f) -> Spot {
    return Spot(position, normal, max(abs(dpdxFine(position)), abs(dpdyFine(position))));
}

fn widest(blur: vec3f) -> f32 {
    return max(max(blur.x, blur.y), blur.z);
}

// The two components that lie across the axis that `normal` is nearest to. Up is kept up.
fn flattened(vector: vec3f, normal: vec3f) -> vec2f {
    let facing = abs(normal);
    let upright = select(vector.xy, vector.zy, facing.z * AXIS_BIAS < facing.x);
    return select(upright, vector.xz, max(facing.x, facing.z) < facing.y * AXIS_BIAS);
}

// 1 from each even number to the next odd one, and 0 in between.
fn alternate(at: f32, blur: f32) -> f32 {
    return lines(at * 0.5 - 0.25, 0.5, blur * 0.5);
}

fn either(one: f32, other: f32) -> f32 {
    return mix(one, 1.0, other);
}

fn checker(at: vec2f, blur: vec2f) -> f32 {
    let column = alternate(at.x, blur.x);
    return mix(column, 1.0 - column, alternate(at.y, blur.y));
}

fn grid(at: vec2f, blur: vec2f) -> f32 {
    return either(lines(at.x, JOINT_WIDTH, blur.x), lines(at.y, JOINT_WIDTH, blur.y));
}

// A brick is half as tall as it is wide, and each course is half a brick along from the last.
fn bricks(at: vec2f, blur: vec2f) -> f32 {
    let odd = lines(at.x, JOINT_WIDTH, blur.x);
    let even = lines(at.x + 0.5, JOINT_WIDTH, blur.x);
    let ends = mix(odd, even, alternate(at.y * 2.0, blur.y * 2.0));
    return either(ends, lines(at.y * 2.0, 2.0 * JOINT_WIDTH, blur.y * 2.0));
}

fn stripes(at: vec3f, blur: vec3f) -> f32 {
    return alternate((at.x + at.y + at.z) * FRAC_1_SQRT_2, (blur.x + blur.y + blur.z) * FRAC_1_SQRT_2);
}

fn noise(at: vec3f, blur: f32) -> f32 {
    return saturate(blotches(octaves(at * BLOTCH_RATE, blur * BLOTCH_RATE)) + 0.5);
}

fn layer(height: f32, blur: f32, rate: f32) -> f32 {
    return wave(height * rate) * (1.0 - lost(blur * rate));
}

fn strata(at: vec3f, blur: vec3f) -> f32 {
    let height = at.y + blotches(octaves(at * WAVER_RATE, widest(blur) * WAVER_RATE)) * 0.5;
    let thick = layer(height, blur.y, 0.5);
    let thin = layer(height, blur.y, GOLDEN_RATIO) + layer(height, blur.y, OCTAVE) * 0.5;
    return saturate(thick * 0.375 + thin * 0.25 + 0.5);
}

// The share of a pixel that has the second paint.
fn motif(spot: Spot) -> f32 {
    let at = spot.position * paint.motifs_per_m;
    let blur = spot.blur * paint.motifs_per_m;
    if paint.motif == STRIPES_MOTIF {
        return stripes(at, blur);
    }
    if paint.motif == NOISE_MOTIF {
        return noise(at, widest(blur));
    }
    if paint.motif == STRATA_MOTIF {
        return strata(at, blur);
    }
    let flat_at = flattened(at, spot.normal);
    let flat_blur = flattened(blur, spot.normal);
    if paint.motif == CHECKER_MOTIF {
        return checker(flat_at, flat_blur);
    }
    if paint.motif == GRID_MOTIF {
        return grid(flat_at, flat_blur);
    }
    return bricks(flat_at, flat_blur);
}

fn patterned(under: Finish, spot: Spot) -> Finish {
    let cover = motif(spot);
    var out = under;
    out.base = vec4(mix(under.base.rgb, paint.pattern_colour, cover), under.base.a);
    out.roughness = mix(under.roughness, paint.pattern_roughness, cover);
    return out;
}
