@group(0) @binding(0) var hdr: texture_2d<f32>;

@vertex
fn tone(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
}

// The sky shows wherever the lit pass left no alpha.
@fragment
fn expose(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let lit = textureLoad(hdr, vec2i(pixel.xy), 0);
    let down = pixel.y / f32(textureDimensions(hdr).y);
    let sky = mix(vec3(0.12, 0.35, 1.1), vec3(1.9, 1.4, 1.0), down);
    let light = lit.rgb + sky * (1.0 - lit.a);
    return vec4(sqrt(1.0 - exp2(light * -1.2)), 1.0);
}
