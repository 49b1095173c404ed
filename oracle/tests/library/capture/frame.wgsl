struct Object { shift: vec2f, depth: f32, alpha: f32 }
struct Point { @builtin(position) at: vec4f, @location(0) uv: vec2f }

const TINT = vec3(1.0, 0.5, 0.25);
override gain: f32 = 1.0;
var<immediate> glow: f32;

@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var paint: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
@group(0) @binding(3) var shadows: texture_depth_2d_array;
@group(0) @binding(4) var noise: texture_2d_array<f32>;
@group(0) @binding(5) var blocks: texture_2d<f32>;
@group(0) @binding(6) var<storage, read_write> tally: atomic<u32>;
@group(0) @binding(7) var<storage, read_write> corners: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> launch: array<u32, 3>;
@group(0) @binding(9) var<storage, read_write> arguments: array<u32, 5>;
@group(0) @binding(10) var speckles: texture_storage_2d_array<rgba8unorm, write>;
@group(0) @binding(11) var<uniform> spread: f32;

@compute @workgroup_size(1) fn plan() {
    launch = array(3u, 1u, 1u);
    arguments = array(3u, 1u, 0u, 0u, 0u);
}

@compute @workgroup_size(1) fn grow(@builtin(workgroup_id) id: vec3u) {
    let angle = f32(id.x) * 2.1 + 0.3;
    corners[id.x] = vec4(spread * cos(angle), spread * sin(angle), 0.125 * f32(id.x), 1);
    textureStore(speckles, vec2(id.x, 1), id.x % 2, vec4(0.2, 0.4, f32(id.x) * 0.2, 1));
}

@vertex fn place(@location(0) corner: vec4f) -> Point {
    return Point(corner + vec4(object.shift, object.depth, 0), corner.xy * 3);
}

@fragment fn base(point: Point) -> @location(0) vec4f {
    return vec4(fract(point.uv), 0.5, 1);
}

fn lit(at: vec2u) -> f32 {
    return textureLoad(shadows, at / 2, 1, 0) + textureLoad(noise, at % 3, 0, 0).y;
}

@fragment fn shade(point: Point) -> @location(0) vec4f {
    let colour = textureSample(paint, smooth_sampler, point.uv).rgb * TINT;
    let detail = textureLoad(blocks, vec2u(point.at.xy) % 4, 0).rgb;
    return vec4(colour * gain * lit(vec2u(point.at.xy)) + detail * glow, object.alpha);
}

@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

@fragment fn halve(@builtin(position) at: vec4f) -> @location(0) vec4f {
    atomicAdd(&tally, 1u);
    return textureSampleLevel(paint, smooth_sampler, at.xy * 2 / vec2f(textureDimensions(paint)), 0);
}
