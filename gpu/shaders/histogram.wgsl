// Counts a pane's squares in each bin. One workgroup strides over the pane, 16×16 texels at a time,
// and then each invocation writes one bin. Sums of integers are the same in any order.

var<workgroup> counts: array<atomic<u32>, BINS>;

fn bin_of(texel: vec2i) -> u32 {
    return u32(round(textureLoad(meter_bin, texel, 0).x * 255.0));
}

@compute @workgroup_size(GROUP_WIDTH)
fn compute(@builtin(local_invocation_index) index: u32) {
    let pane = view.bounds[METER_LEVEL];
    for (var row = pane.y + i32(index / 16u); row <= pane.w; row += 16) {
        for (var column = pane.x + i32(index % 16u); column <= pane.z; column += 16) {
            atomicAdd(&counts[bin_of(vec2(column, row))], 1u);
        }
    }
    workgroupBarrier();
    textureStore(histogram_count, vec2(index, view.pane), vec4(f32(atomicLoad(&counts[index]))));
}
