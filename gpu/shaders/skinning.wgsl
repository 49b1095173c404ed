// The skinning pass: each vertex of a skin is morphed and then skinned, once for all that draw it.

fn at_rest(vertex: u32) -> Point {
    let p = 3u * vertex;
    let a = 15u * vertex;
    return Point(
        vec3(positions[p], positions[p + 1u], positions[p + 2u]),
        vec3(attributes[a], attributes[a + 1u], attributes[a + 2u]),
        vec4(attributes[a + 3u], attributes[a + 4u], attributes[a + 5u], attributes[a + 6u]),
    );
}

fn morphed(vertex: u32, rest: Point) -> Point {
    var point = rest;
    for (var shape = 0u; shape < job.targets; shape++) {
        let weight = poses[job.first_weight + shape].x;
        if weight != 0.0 {
            let morph = morphs[vertex + shape * job.vertices];
            point.position += morph.position.xyz * weight;
            point.normal += morph.normal.xyz * weight;
            point.tangent += morph.tangent * weight;
        }
    }
    return point;
}

fn bone_of(joint: u32, frames: Frames) -> Bone {
    if DEFORM == BAKED_BONES {
        return baked_bone(frames, joint);
    }
    let row = job.first_row + 3u * joint;
    return Bone(poses[row], poses[row + 1u], poses[row + 2u]);
}

@compute @workgroup_size(WORKGROUP)
fn compute(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let vertex = id.x + id.y * groups.x * WORKGROUP;
    if vertex >= job.vertices {
        return;
    }
    let frames = Frames(job.first, job.blend);
    var point = at_rest(vertex);
    if DEFORM == BAKED_VERTICES {
        point = baked_point(frames, vertex, point);
    } else if DEFORM == SKINNED || DEFORM == BAKED_BONES {
        point = skinned(blended_bone(vertex, frames), morphed(vertex, point));
    }
    let at = job.first_vertex + vertex;
    skinning_position[at] = vec4(point.position, 1.0);
    skinning_normal[at] = vec4(point.normal, 0.0);
    skinning_tangent[at] = point.tangent;
}
