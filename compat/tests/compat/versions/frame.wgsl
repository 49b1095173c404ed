// A compute shader places triangles and writes the arguments that draw them, blended and textured.

override twist: f32;
override gamma = twist + 1.5;
@id(3) override tinted = false;

@group(0) @binding(0) var<storage, read_write> corners: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> arguments: array<atomic<u32>, 4>;

@compute @workgroup_size(12)
fn place1(@builtin(global_invocation_id) id: vec3u) {
    let angle = f32(id.x * 3u) * twist;
    let w = 1.0 + fract(angle);
    corners[id.x] = vec4f(vec2f(cos(angle), sin(angle)) * 1.1, fract(f32(id.x) * 0.37), 1.0) * w;
    atomicAdd(&arguments[0], 1u);
    atomicStore(&arguments[1], 1u);
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var tiling: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) index: u32,
}

@vertex
fn vertex(@location(0) corner: vec4f, @builtin(vertex_index) index: u32) -> Varyings {
    return Varyings(corner, corner.xy, index);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let tint = unpack4x8unorm(in.index * 0x9e3779b9u) * f32(tinted) * sin(twist);
    return vec4f(pow(textureSample(picture, tiling, in.uv).rgb + tint.rgb, vec3f(gamma)), 0.6);
}
