@group(0) @binding(0) var<storage> a: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> b: array<vec4f>;
fn f(x: f32, y: f32) -> f32 { if x < y { return x * y - y; } return 1.0 / x + -y; }
@compute @workgroup_size(64) fn c(@builtin(local_invocation_index) i: u32) {
  var v = a[i]; let w = a[i + 1];
  for (var k = 0u; k < i % 5; k++) { v = v.yzwx * w + f(v.x, w.y); if v.z > 2.0 { continue; } v.w = min(v.x, -w.z); }
  let m = mat2x2f(v.xy, w.zw) * v.zw;
  b[i] = select(v, vec4(m, exp2(v.x), bitcast<f32>(bitcast<u32>(v.y + w.x) & 0xff000000u)), v <= w);
}
