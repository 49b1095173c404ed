// The vertex stage of the passes that draw meshes: what moves a vertex, and where it lands.

// Which vertex this is, of which instance.
struct Ids {
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
}

fn bone_of(joint: u32, frames: Frames) -> Bone {
    return baked_bone(frames, joint);
}

// A vertex in its model's space, once moved.
fn deformed(rest: Point, ids: Ids) -> Point {
    if DEFORM == SWAYING {
        let height = rest.position.y;
        let position = rest.position + objects[ids.instance].sway * (height * height);
        return Point(position, rest.normal, rest.tangent);
    }
    if DEFORM == SKINNED {
        let at = objects[ids.instance].first.x + ids.vertex;
        return Point(skinning_position[at].xyz, skinning_normal[at].xyz, skinning_tangent[at]);
    }
    if DEFORM == BAKED_BONES {
        return skinned(blended_bone(ids.vertex, frames_of(ids)), rest);
    }
    if DEFORM == BAKED_VERTICES {
        return baked_point(frames_of(ids), ids.vertex, rest);
    }
    if DEFORM == TERRAIN {
        return Point(terrain_position[objects[ids.instance].first.x + ids.vertex].xyz, rest.normal, rest.tangent);
    }
    return rest;
}

fn frames_of(ids: Ids) -> Frames {
    return Frames(objects[ids.instance].first, objects[ids.instance].blend);
}

// Every pass finds a vertex's position here, and so they agree to the bit.
fn clip_position(position: vec3f, ids: Ids) -> vec4f {
    return view.clip_from_world * (objects[ids.instance].world_from_model * vec4(position, 1.0));
}

// For a pass that wants only the position.
fn deformed_position(position: vec3f, ids: Ids) -> vec3f {
    return deformed(Point(position, vec3f(), vec4f()), ids).position;
}
