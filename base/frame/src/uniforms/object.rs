//! Where an instance stands, and what moves its vertices.

uniforms! {
    /// One instance of a draw.
    Object {
        /// For positions and tangents.
        world_from_model: [[f32; 4]; 4] = "mat4x4f",
        /// For normals: the inverse transpose, up to a positive scale.
        world_from_normal: [[f32; 4]; 3] = "mat3x3f",
        /// What the G-buffer records. Zero is the background.
        id: u32 = "u32",
        /// −1 if the placement mirrors the mesh, which flips its bitangents; else 1.
        handedness: f32 = "f32",
        /// In a bake, the first records of the two frames to mix. For a skinned mesh or a patch,
        /// the first of these is where its vertices start in their pass's buffers. For a rigid
        /// one, the origin and the size of its place in the lightmap, each as two 16-bit halves.
        first: [u32; 2] = "vec2u",
        /// How far the wind moves a vertex at a height of 1, in model space.
        sway: [f32; 3] = "vec3f",
        /// The weight of a bake's second frame.
        blend: f32 = "f32",
    }

    /// The joints that move one vertex.
    Influence {
        /// Their numbers.
        joints: [u32; 8] = "array<u32, 8>",
        /// Their weights, greatest first, which sum to 1. A zero ends the list.
        weights: [f32; 8] = "array<f32, 8>",
    }

    /// What one morph target adds to one vertex. Each `w` is zero.
    Morph {
        /// To the position.
        position: [f32; 4] = "vec4f",
        /// To the normal.
        normal: [f32; 4] = "vec4f",
        /// To the tangent.
        tangent: [f32; 4] = "vec4f",
    }

    /// One dispatch of the skinning pass: a [`Skin`](crate::Skin).
    Job {
        /// How many vertices it has.
        vertices: u32 = "u32",
        /// Where they go in the output.
        first_vertex: u32 = "u32",
        /// Where its bones' rows start in the buffer of poses.
        first_row: u32 = "u32",
        /// Where its morph weights start there, each in the `x` of a row.
        first_weight: u32 = "u32",
        /// As [`Object::first`], for a bake.
        first: [u32; 2] = "vec2u",
        /// As [`Object::blend`].
        blend: f32 = "f32",
        /// How many morph targets it has.
        targets: u32 = "u32",
    }
}
