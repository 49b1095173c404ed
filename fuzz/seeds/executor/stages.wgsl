struct V { @builtin(position) p: vec4f, @location(0) u: vec2f }
@group(0) @binding(0) var<uniform> m: mat4x4f;
@group(0) @binding(1) var t: texture_2d<f32>;
@group(0) @binding(2) var s: sampler;
@vertex fn v(@location(0) p: vec3f, @builtin(vertex_index) i: u32) -> V { return V(m * vec4(normalize(p), 1), vec2(f32(i), p.x)); }
@fragment fn f(in: V) -> @location(0) vec4f {
  var c = textureSample(t, s, in.u); let d = dpdx(c.x);
  if c.y < 0.5 { discard; }
  while c.z < 3.0 { c += abs(textureLoad(t, vec2i(in.p.xy), 0)) + 1.0; }
  return mix(c, textureSample(t, s, in.p.zw), saturate(d));
}
