struct Camera {
    clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    eye: vec4f,
    to_sun: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var paving: texture_2d<f32>;
@group(0) @binding(3) var paving_sampler: sampler;

struct Surface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec4f,
    @location(3) @interpolate(flat) id: u32,
}

struct Shaded {
    @location(0) hdr: vec4f,
    @location(1) id: u32,
}

@vertex
fn shadow(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return camera.shadow_from_world * vec4(position, 1.0);
}

@vertex
fn prepass(@location(0) position: vec3f) -> @builtin(position) @invariant vec4f {
    return camera.clip_from_world * vec4(position, 1.0);
}

@vertex
fn lit(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @builtin(instance_index) id: u32,
) -> Surface {
    let clip = camera.clip_from_world * vec4(position, 1.0);
    return Surface(clip, position, normal, colour, id);
}

// How much of the sun arrives: four texels of the map, each compared softly, and then blended.
fn sunlight(position: vec3f) -> f32 {
    let seen = camera.shadow_from_world * vec4(position, 1.0);
    let at = (seen.xy * vec2(0.5, -0.5) + 0.5) * vec2f(textureDimensions(shadow_map)) - 0.5;
    var share = vec4f();
    for (var tap = 0; tap < 4; tap++) {
        let blocker = textureLoad(shadow_map, vec2i(floor(at)) + vec2(tap & 1, tap >> 1), 0);
        share[tap] = saturate((blocker - seen.z) * 200.0 + 1.2);
    }
    let rows = mix(share.xz, share.yw, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}

@fragment
fn shade(surface: Surface) -> Shaded {
    let normal = normalize(surface.normal);
    let slab = textureSample(paving, paving_sampler, surface.position.xz * 0.5).r;
    let albedo = surface.colour.rgb * mix(1.0, slab, surface.colour.a);

    let halfway = normalize(normalize(camera.eye.xyz - surface.position) + camera.to_sun.xyz);
    let gloss = pow(max(dot(normal, halfway), 0.001), 48.0) * (1.0 - surface.colour.a);
    let sun = max(dot(normal, camera.to_sun.xyz), 0.0) * sunlight(surface.position + normal * 0.04);
    let sky = mix(vec3(0.22, 0.16, 0.12), vec3(0.2, 0.28, 0.45), normal.y * 0.5 + 0.5);
    let light = (albedo + gloss) * vec3(2.4, 2.0, 1.5) * sun + albedo * sky;
    return Shaded(vec4(light, 1.0), surface.id);
}
