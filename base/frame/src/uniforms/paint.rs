//! What the shaders see of a material.

use bytemuck::Zeroable;

use crate::Slot;

uniforms! {
    /// A [`Material`](crate::Material)'s numbers.
    Paint {
        /// Linear colour, then coverage.
        base_colour: [f32; 4] = "vec4f",
        /// Linear emitted radiance.
        emission: [f32; 3] = "vec3f",
        /// Less coverage than this is discarded, if the material is masked.
        alpha_cutoff: f32 = "f32",
        /// Metalness.
        metal: f32 = "f32",
        /// Perceptual roughness.
        roughness: f32 = "f32",
        /// Scales the tilt of the normal map.
        normal_scale: f32 = "f32",
        /// How much of the occlusion map applies.
        occlusion_strength: f32 = "f32",
        /// For each [`Slot`], the rows that take `(u, v, 1)` to the map's coordinates. The first
        /// row ends in the set of coordinates to read.
        uv_rows: [[f32; 4]; 10] = "array<vec4f, 10>",
        /// One bit for each [`Slot`] that has a map.
        maps: u32 = "u32",
        /// 0 for an unlit material, else 1.
        lit: f32 = "f32",
        /// 1 if a normal map's lost detail adds to the roughness, else 0.
        toksvig: u32 = "u32",
        /// Zero.
        padding: u32 = "u32",
    }
}

impl From<&crate::Material> for Paint {
    fn from(material: &crate::Material) -> Self {
        let mut paint = Self {
            base_colour: material.base_colour,
            emission: material.emission,
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            metal: material.metal,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            lit: if material.unlit { 0.0 } else { 1.0 },
            toksvig: material.toksvig.into(),
            ..Self::zeroed()
        };
        for slot in Slot::ALL {
            let Some(map) = material.map(slot) else { continue };
            let [[a, b, c], [d, e, f]] = map.transform;
            paint.uv_rows[2 * slot as usize] = [a, b, c, map.uv_set as f32];
            paint.uv_rows[2 * slot as usize + 1] = [d, e, f, 0.0];
            paint.maps |= 1 << slot as u32;
        }
        paint
    }
}
