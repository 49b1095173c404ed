// Linear blend skinning and the reading of bakes, for the skinning pass and the vertex stage alike.
// Each of those has a `bone_of` of its own, which says where a joint's bone comes from.

// The part of a vertex that a skeleton moves.
struct Point {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

// An affine map, by rows.
struct Bone {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

// Two frames of a bake: the first record of each, and the weight of the second.
struct Frames {
    first: vec2u,
    blend: f32,
}

// The weighted sum of a vertex's bones.
fn blended_bone(vertex: u32, frames: Frames) -> Bone {
    var sum = Bone();
    for (var slot = 0u; slot < 8u; slot++) {
        let weight = influences[vertex].weights[slot];
        if weight == 0.0 {
            break;
        }
        let bone = bone_of(influences[vertex].joints[slot], frames);
        sum = Bone(sum.x + bone.x * weight, sum.y + bone.y * weight, sum.z + bone.z * weight);
    }
    return sum;
}

// A normal is turned by the cofactors, which keeps it square to the surface under any scale and
// needs no division.
fn skinned(bone: Bone, rest: Point) -> Point {
    let place = vec4(rest.position, 1.0);
    let a = bone.x.xyz;
    let b = bone.y.xyz;
    let c = bone.z.xyz;
    let normal = rest.normal;
    let tangent = rest.tangent.xyz;
    return Point(
        vec3(dot(bone.x, place), dot(bone.y, place), dot(bone.z, place)),
        unit(vec3(dot(cross(b, c), normal), dot(cross(c, a), normal), dot(cross(a, b), normal))),
        vec4(unit(vec3(dot(a, tangent), dot(b, tangent), dot(c, tangent))), rest.tangent.w),
    );
}

// One of the three texels of a bake's record.
fn bake_texel(record: u32, part: u32) -> vec4f {
    let texel = 3u * record + part;
    let row = texel / BAKE_SIDE;
    return textureLoad(bake, vec2(texel % BAKE_SIDE, row % BAKE_SIDE), row / BAKE_SIDE, 0);
}

// One of a bake of bones.
fn bone_at(record: u32) -> Bone {
    return Bone(bake_texel(record, 0u), bake_texel(record, 1u), bake_texel(record, 2u));
}

// A joint's bone, between two frames. The second isn't read if it has no weight.
fn baked_bone(frames: Frames, joint: u32) -> Bone {
    let before = bone_at(frames.first.x + joint);
    if frames.blend == 0.0 {
        return before;
    }
    let after = bone_at(frames.first.y + joint);
    return Bone(
        mix(before.x, after.x, frames.blend),
        mix(before.y, after.y, frames.blend),
        mix(before.z, after.z, frames.blend),
    );
}

// One of a bake of vertices, which has no tangent.
fn vertex_at(record: u32) -> Point {
    let halves = bone_at(record);
    return Point(vec3(halves.x.xy, halves.y.x), vec3(halves.y.y, halves.z.xy), vec4f());
}

// A vertex between two frames. A bake holds no tangent, so the one at rest is made square to the
// normal.
fn baked_point(frames: Frames, vertex: u32, rest: Point) -> Point {
    let before = vertex_at(frames.first.x + vertex);
    let after = vertex_at(frames.first.y + vertex);
    let normal = unit(mix(before.normal, after.normal, frames.blend));
    let tangent = unit(rest.tangent.xyz - normal * dot(normal, rest.tangent.xyz));
    let position = mix(before.position, after.position, frames.blend);
    return Point(position, normal, vec4(tangent, rest.tangent.w));
}
