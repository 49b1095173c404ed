struct S { n: atomic<u32>, w: array<i32> }
@group(0) @binding(0) var<storage, read_write> s: S;
var<workgroup> g: array<u32, 70>;
var<private> p: array<i32, 40>;
override k: u32 = 3;
@compute @workgroup_size(70) fn c(@builtin(local_invocation_index) i: u32, @builtin(num_workgroups) n: vec3u) {
  g[i] = (i * k) << (n.x >> 1u); workgroupBarrier();
  var x = s.w[i]; var t = array(1, 2, 3); var turn = 0;
  loop { switch x % 4 { case 0, 1: { x = x / 3 + t[i % 3]; } case 2: { break; } default: { p[i] = x; return; } }
    continuing { t[g[69 - i] % 4] += 2; turn++; break if turn > t[0] % 4 || x < 0; } }
  s.w[i] = clamp(x, -5, i32(atomicAdd(&s.n, 1))) ^ p[x];
}
