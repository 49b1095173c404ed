// A planet's air: the sunlight that it scatters once towards the eye, and what it lets through.
// Lengths are in the planet's radii.

// Nearly e⁻ᵈᵉᵖᵗʰ, with a longer tail that stands for light which is scattered more than once.
fn let_through(depth: vec3f) -> vec3f {
    return 1.0 / ((depth * 0.5 + 1.0) * depth + 1.0);
}

// The share of the sun that reaches air of this density, where its height has this sine.
fn sun_reaching(density: f32, sine: f32, extinction: vec3f) -> vec3f {
    let above = density * view.planet.depth / (max(sine, 0.0) + 0.04);
    let twilight = saturate(sine * 8.0 + 1.0);
    return let_through(extinction * above) * (twilight * twilight);
}

// Of the light that air takes from a beam, what it sends on at an angle with this cosine.
fn scattered(cosine: f32, extinction: vec3f) -> vec3f {
    let by_gas = view.planet.gas * (cosine * cosine * 0.06 + 0.14);
    let by_haze = view.planet.haze * (0.035 / (1.1 - cosine) + 0.08);
    return (by_gas + by_haze) / (extinction + TINY) * view.sun_colour.rgb;
}

// The sun's disc, and its glare.
fn space(cosine: f32) -> vec3f {
    let nearness = 0.0001 / (1.00002 - min(cosine, 1.0));
    return view.sun_colour.rgb * (nearness * nearness);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let air = view.planet;
    let sight = view.ray_from_pixel * vec3(position.xy, 1.0);
    let ray = normalize(sight);
    let cosine = dot(ray, view.sun_direction.xyz);

    // How far along the ray it passes the centre, and leaves the air or meets something.
    let nearest = dot(ray, air.centre);
    let reach = sqrt(max(nearest * nearest - air.altitude + air.top, 0.0));
    var end = max(nearest + reach, 0.0);
    var behind = space(cosine);
    let depth = textureLoad(prepass_depth, pixel, 0);
    if depth > 0.0 {
        end = min(end, length(sight) * (view.near_m * air.radii_per_m) / depth);
        // From outside the air, coarse patches sag under the sphere by enough to show.
        if air.altitude > air.top {
            end = min(end, nearest - sqrt(max(nearest * nearest - air.altitude, 0.0)));
        }
        behind = textureLoad(radiance, pixel, 0).rgb;
    }
    let start = max(nearest - reach, 0.0);
    let stride = max(end - start, 0.0) / f32(AIR_STEPS);

    let extinction = air.gas + air.haze;
    let centre_sunwards = dot(air.centre, view.sun_direction.xyz);
    var light = vec3f();
    var through = vec3(1.0);
    for (var step = 0u; step < AIR_STEPS; step++) {
        let along = stride * (f32(step) + 0.5) + start;
        let altitude = max((along - nearest * 2.0) * along + air.altitude, 0.0);
        let density = exp2(-min(altitude, air.top) * air.thinning);
        let kept = let_through(extinction * (density * stride));
        light += through * (1.0 - kept) * sun_reaching(density, along * cosine - centre_sunwards, extinction);
        through *= kept;
    }
    return Targets(vec4(capped(behind * through + light * scattered(cosine, extinction), MAX_RADIANCE), OPAQUE));
}
