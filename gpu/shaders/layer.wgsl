// Premultiplied layers.

fn under(light: vec3f, layer: vec4f) -> vec3f {
    return light * (1.0 - layer.a) + layer.rgb;
}
