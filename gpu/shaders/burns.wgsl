// What fire leaves on a material: soot all over, and scorches with embers at their hearts.

// 1 at the centre of a scorch, and 0 at its rim and beyond.
fn heat_at(position: vec3f) -> f32 {
    var heat = 0.0;
    for (var number = 0u; number < paint.scorch_count; number++) {
        let scorch = paint.scorches[number];
        heat = max(heat, 1.0 - distance(position, scorch.xyz) / scorch.w);
    }
    return heat;
}

// A dull red that turns to orange as `glow` rises to 1.
fn ember_light(glow: f32) -> vec3f {
    return vec3(glow, glow * glow * EMBER_GREEN, glow * glow * EMBER_BLUE) * EMBER_RADIANCE;
}

fn burnt(under: Finish, spot: Spot) -> Finish {
    // The wind draws the marks out along the model's Z.
    let drawn_out = vec3(spot.position.xy, spot.position.z * 0.5);
    let sizes = octaves(drawn_out * BURNS_PER_M, widest(spot.blur) * BURNS_PER_M);
    let mottle = blotches(sizes);
    // The noise eats into the rim, and never reaches past it.
    let heat = heat_at(spot.position) * (mottle * 0.5 + 1.0) + min(mottle * 0.125 - 0.0625, 0.0);
    let singed = saturate(heat * 6.0);
    let black = either(saturate(heat * 4.0 - 0.25), saturate((mottle * 1.5 + 1.25) * paint.soot));
    let glow = saturate(heat * 2.5 - 1.125) * saturate(sizes.z * 1.5 + sizes.y * 0.5 + 0.125);

    let browned = under.base.rgb * mix(vec3(1.0), vec3(SINGE_RED, SINGE_GREEN, SINGE_BLUE), singed);
    var out = under;
    out.base = vec4(mix(browned, vec3(CHAR_ALBEDO), black), under.base.a);
    out.metal = under.metal * (1.0 - black);
    out.roughness = mix(under.roughness, 1.0, black);
    out.emission = under.emission * (1.0 - black) + ember_light(glow * paint.embers);
    return out;
}
