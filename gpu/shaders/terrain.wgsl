// The terrain pass: each vertex of a patch goes from the cube to the sphere, and is raised by the
// noise graph. It depends only on its point of the cube, so patches that share one agree to the bit.

fn times(it: Triple, factor: Real) -> Triple {
    return Triple(mul(it.x, factor), mul(it.y, factor), mul(it.z, factor));
}

// One over the root of a number from 1 to 3, by Newton's method from a line that is within 9% of it.
fn inverse_root(value: Real) -> Real {
    var root = affine(value, -0.2, 1.13);
    for (var round = 0u; round < 4u; round++) {
        root = mul(root, affine(mul(mul(root, root), value), -0.5, 1.5));
    }
    return root;
}

fn up_at(point: vec3i) -> Triple {
    let x = scaled(from_whole(point.x), CUBE_STEP);
    let y = scaled(from_whole(point.y), CUBE_STEP);
    let z = scaled(from_whole(point.z), CUBE_STEP);
    return times(Triple(x, y, z), inverse_root(square(Triple(x, y, z))));
}

fn of_globe(part: u32) -> Real {
    return joined(globe.high_m[part], globe.low_m[part]);
}

// Far ground is flat, and needs no graph.
fn height_at(up: Triple, level: Triple) -> Real {
    let relief = saturated(affine(square(level), -globe.fade_gain, globe.fade_bias));
    if !is_positive(relief) {
        return Real();
    }
    let floor_m = real(globe.floor_m);
    return mul(add(floor_m, positive(sub(graph(up), floor_m))), relief);
}

@compute @workgroup_size(WORKGROUP)
fn compute(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if id.x >= PATCH_VERTICES {
        return;
    }
    zero = groups.x >> 31u;
    let tile = patches[id.y];
    let point = tile.corner + tile.across * i32(id.x % PATCH_SIDE) + tile.down * i32(id.x / PATCH_SIDE);
    let up = up_at(point.xyz);
    let sphere = times(up, of_globe(3u));
    let level = Triple(sub(sphere.x, of_globe(0u)), sub(sphere.y, of_globe(1u)), sub(sphere.z, of_globe(2u)));
    let height = height_at(up, level);
    let rise = times(up, height);

    let x = parted(add(level.x, rise.x));
    let y = parted(add(level.y, rise.y));
    let z = parted(add(level.z, rise.z));
    let at = id.y * PATCH_VERTICES + id.x;
    terrain_position[at] = vec4(x.x, y.x, z.x, 1.0);
    terrain_residue[at] = vec4(x.y, y.y, z.y, 0.0);
    terrain_up[at] = vec4(parted(up.x).x, parted(up.y).x, parted(up.z).x, parted(height).x);
}
