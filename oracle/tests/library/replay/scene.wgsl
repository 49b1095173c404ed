// An ordinary renderer: lit, textured and shadowed, with a prepass, a cut-out, glass and a tone map.

struct Camera { turn: vec2f, tilt: vec2f }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage, read> places: array<vec4f>;
@group(0) @binding(2) var pattern: texture_2d<f32>;
@group(0) @binding(3) var linear: sampler;
@group(0) @binding(4) var shadow_map: texture_depth_2d;
@group(0) @binding(5) var hdr: texture_2d<f32>;
@group(0) @binding(6) var<storage, read_write> new_places: array<vec4f>;

const SUN = vec3f(0.48, 0.8, 0.36);

// Instance 0 stays where it was modelled. The rest stand in a ring, and cut into each other.
@compute @workgroup_size(8) fn place(@builtin(local_invocation_index) index: u32) {
    let angle = f32(index) * 0.9 + camera.turn.y;
    let ring = vec4f(1.3 * cos(angle), 0.45, 1.3 * sin(angle), 0.3 + 0.07 * f32(index));
    new_places[index] = select(ring, vec4f(0, 0, 0, 1), index == 0);
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @builtin(instance_index) instance: u32,
}

struct Surface {
    @builtin(position) @invariant position: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat) id: u32,
}

fn world_of(in: Vertex) -> vec3f {
    return in.position * places[in.instance].w + places[in.instance].xyz;
}

fn from_sun(world: vec3f) -> vec3f {
    let across = vec3f(0.6, 0, -0.8);
    return vec3f(dot(world, across) / 3, dot(world, cross(SUN, across)) / 3, 0.5 - dot(world, SUN) / 8);
}

@vertex fn caster(in: Vertex) -> @builtin(position) vec4f {
    return vec4f(from_sun(world_of(in)), 1);
}

fn turned(point: vec2f, by: vec2f) -> vec2f {
    return vec2f(point.x * by.x - point.y * by.y, point.x * by.y + point.y * by.x);
}

@vertex fn vertex(in: Vertex) -> Surface {
    let world = world_of(in);
    let level = turned(world.xz, camera.turn);
    let raised = turned(vec2f(world.y - 0.4, level.y), camera.tilt);
    let w = 4 - raised.y;
    return Surface(vec4f(1.5 * level.x, 2 * raised.x, w * 1.01 - 0.202, w), world, in.normal, in.uv, in.instance + 1);
}

@fragment fn cut_out(in: Surface) {
    if textureSample(pattern, linear, in.uv).a < 0.5 { discard; }
}

fn sunlight(world: vec3f) -> f32 {
    let at = from_sun(world);
    let texel = (at.xy * vec2f(0.5, -0.5) + 0.5) * 128;
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let near = clamp(vec2i(texel - 0.5) + vec2i(tap % 2, tap / 2), vec2i(0), vec2i(127));
        lit += select(0.0, 0.25, min(at.z, 1) <= textureLoad(shadow_map, near, 0));
    }
    return lit;
}

struct Lit { @location(0) colour: vec4f, @location(1) id: u32 }

@fragment fn light(in: Surface) -> Lit {
    let normal = normalize(in.normal);
    let base = textureSample(pattern, linear, in.uv).rgb;
    let highlight = pow(max(dot(normal, normalize(SUN + normalize(vec3f(0, 2, 4) - in.world))), 0.001), 24);
    let direct = (base * max(dot(normal, SUN), 0) + 0.5 * highlight) * sunlight(in.world);
    return Lit(vec4f(0.125 * base + 1.75 * direct, 1), in.id);
}

@fragment fn glass(in: Surface) -> @location(0) vec4f {
    return vec4f(0.25, 0.5, 0.875, 0.1875 + 0.3 * abs(in.normal.y));
}

@fragment fn plain(in: Surface) -> @location(0) vec4f {
    return vec4f(0.5 + 0.4375 * in.normal, 1);
}

struct Screen { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn screen(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(f32(index & 1), f32(index >> 1)) * 2;
    return Screen(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}

@fragment fn tone_map(in: Screen) -> @location(0) vec4f {
    let colour = textureLoad(hdr, vec2i(in.position.xy), 0).rgb * (1.125 - distance(in.uv, vec2f(0.5)));
    return vec4f(pow(colour / (1 + colour) + 0.001, vec3f(0.4545)), 1);
}
