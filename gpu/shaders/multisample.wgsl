// Forward shading of opaque and masked surfaces, for the samples at which each is nearest. It is
// done once, at the pixel's centre, which may lie outside the triangle.

struct Thinned {
    @location(0) colour: vec4f,
    @builtin(sample_mask) samples: u32,
}

@vertex
fn vertex(in: Position, attributes: Attributes, ids: Ids) -> Varyings {
    return varyings(in.position, attributes, ids.vertex, ids.instance);
}

fn colour(in: Varyings, here: Finish, front_facing: bool) -> vec4f {
    // Drivers differ on where in the pixel they take `position.z`.
    let point = point_seen(in.position.xy, in.position.w * view.near_m);
    let site = Site(point, openness(vec2u(in.position.xy)), in.chart, front_facing);
    // A centre beyond the horizon of the triangle's plane sees no point of it.
    return vec4(select(view.horizon_colour.rgb, shade(here, site), in.position.w > 0.0), OPAQUE);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Targets {
    return Targets(colour(in, finish(in, front_facing), front_facing));
}

@fragment
fn masked_fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> Thinned {
    let here = finish(in, front_facing);
    let samples = kept_samples(here.base.a);
    return Thinned(colour(in, here, front_facing), samples);
}
